"""Printouts: turn reports, figure cards, order sheets and the map at true scale."""
