"""Empire of the Petal Throne, as the rest of the program meets it."""

from tabletop.systems.petal_throne.interface.authoring import PetalAuthoring
from tabletop.systems.petal_throne.interface.editor import PetalEditor
from tabletop.systems.petal_throne.interface.presenter import PetalPresenter
from tabletop.systems.petal_throne.interface.queries import PetalQueries
from tabletop.systems.petal_throne.rules.rulings import PetalRulings
from tabletop.systems.petal_throne.rules.sequence import PetalRules
from tabletop.systems.petal_throne.tactics.doctrine import PetalTactics
from tabletop.systems.protocol.system import System

RULES, EDITOR = PetalRules(), PetalEditor()
SYSTEM = System(
    "petal-throne",
    "Empire of the Petal Throne",
    RULES,
    EDITOR,
    PetalPresenter(),
    PetalTactics(RULES, EDITOR),
    PetalRulings(RULES),
    PetalQueries(RULES),
    PetalAuthoring(),
)
