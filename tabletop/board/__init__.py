"""The map and its figures, as every rule system shares them."""
