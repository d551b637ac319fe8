"""What the rest of the program knows of a rule system: its facets, and the data they give."""
