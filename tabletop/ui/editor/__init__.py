"""Making and changing a scenario in the window."""
