"""The rules that loading a save of format 1 ran, frozen over raw JSON for its migration.

They repeat the live rules on purpose. Never bring them up to date: old games would be rewritten.
"""
