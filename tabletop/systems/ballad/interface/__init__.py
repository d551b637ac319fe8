"""Ballad as players and programs meet it: the order panel, previews, the log and queries."""
