"""Song of Swords melee, for any number of fighters and sides, inside a Ballad game."""
