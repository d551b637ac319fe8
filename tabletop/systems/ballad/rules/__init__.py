"""The rules of Ballad. They import nothing of the panels, the log or the planner."""
