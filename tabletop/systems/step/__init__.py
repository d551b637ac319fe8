"""Interphaze STEP combat: everyone declares, and the count resolves together."""
