"""The panels round the map: the order, the question, the odds, the strip and the log."""
