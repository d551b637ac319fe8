"""Ballad's facets, put together as a system."""

from tabletop.systems.ballad.interface.authoring import BalladAuthoring
from tabletop.systems.ballad.interface.editor import BalladEditor
from tabletop.systems.ballad.interface.presenter import BalladPresenter
from tabletop.systems.ballad.interface.queries import BalladQueries
from tabletop.systems.ballad.rules.rulings import BalladRulings
from tabletop.systems.ballad.rules.sequence import BalladRules
from tabletop.systems.ballad.tactics.advice import BalladTactics
from tabletop.systems.protocol.system import System

RULES, EDITOR = BalladRules(), BalladEditor()
SYSTEM = System(
    "ballad",
    "Ballad",
    RULES,
    EDITOR,
    BalladPresenter(),
    BalladTactics(RULES, EDITOR),
    BalladRulings(RULES),
    BalladQueries(),
    BalladAuthoring(),
)
