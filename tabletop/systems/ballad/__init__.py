"""Ballad: Song of Swords with guns, played with miniatures."""
