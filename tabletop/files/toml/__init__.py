"""TOML as people type it: parsing it, editing it in place, and writing values."""
