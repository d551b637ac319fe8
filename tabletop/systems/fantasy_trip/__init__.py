"""The Fantasy Trip on hexes, with the Counter."""
