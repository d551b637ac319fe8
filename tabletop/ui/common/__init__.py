"""The theme, and small widgets that every page uses."""
