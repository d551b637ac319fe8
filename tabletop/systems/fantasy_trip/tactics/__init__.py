"""How figures act when nobody plays them."""
