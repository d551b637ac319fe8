"""A bout as players and programs meet it: the manoeuvre panel, the ladder and the log."""
