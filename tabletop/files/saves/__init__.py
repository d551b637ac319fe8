"""Saved games and autosaves: their format, its migrations, and storing them safely."""
