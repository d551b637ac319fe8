"""The Plan window."""
