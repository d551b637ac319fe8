"""The painted table: terrain in its materials, with shadows, smoke and night."""
