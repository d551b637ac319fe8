"""Scenario files, with the rule tables and the house rules that they may change."""
