"""The page on which a game is played, and its map."""
