"""The rules, which can be read without the interface or the tactics."""
