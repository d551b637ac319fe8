"""Tabletop's Python interface. What is exported here is kept working in every later release."""

from tabletop.api import Game, load, measure, odds, play, report
from tabletop.errors import TabletopError

__all__ = ["Game", "TabletopError", "load", "measure", "odds", "play", "report"]
