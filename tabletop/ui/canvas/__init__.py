"""A map that can be zoomed, panned and pointed at, for play and for the editor."""
