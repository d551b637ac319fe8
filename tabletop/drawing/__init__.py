"""Paints the map, for the screen and for paper. It uses QtGui and no widgets."""
