"""Turn reports."""
