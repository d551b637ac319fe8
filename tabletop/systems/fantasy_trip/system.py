"""The Fantasy Trip, as the rest of the program sees it."""

from tabletop.systems.fantasy_trip.interface.authoring import TripAuthoring
from tabletop.systems.fantasy_trip.interface.editor import TripEditor
from tabletop.systems.fantasy_trip.interface.presenter import TripPresenter
from tabletop.systems.fantasy_trip.interface.queries import TripQueries
from tabletop.systems.fantasy_trip.rules.rulings import TripRulings
from tabletop.systems.fantasy_trip.rules.sequence import TripRules
from tabletop.systems.fantasy_trip.tactics.doctrine import TripTactics
from tabletop.systems.protocol.system import System

RULES, EDITOR = TripRules(), TripEditor()
SYSTEM = System(
    "fantasy-trip",
    "The Fantasy Trip",
    RULES,
    EDITOR,
    TripPresenter(),
    TripTactics(RULES, EDITOR),
    TripRulings(RULES),
    TripQueries(RULES),
    TripAuthoring(),
)
