"""Dice, questions, facts, the journal and exact odds. No game rules, no geometry and no Qt."""
