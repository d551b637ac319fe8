"""The window. It shows a match and changes it only through the match's own gate."""
