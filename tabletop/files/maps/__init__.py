"""Maps and pictures that were made elsewhere."""
