"""Miniatures, painted from above. Lengths are in radii of the base, and +x is straight ahead."""
