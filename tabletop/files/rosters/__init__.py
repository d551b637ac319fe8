"""Figures kept outside a scenario: rosters in spreadsheets, and the library."""
