"""Trying things out without touching the game: a sandbox, comparisons and simulation."""
