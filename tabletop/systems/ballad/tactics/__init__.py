"""Playing for a side, and advising the planner."""
