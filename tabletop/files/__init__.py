"""Scenarios, saves and maps. Everything that comes in is checked here."""
