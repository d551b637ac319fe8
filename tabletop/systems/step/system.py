"""STEP as the rest of the program knows it."""

from tabletop.systems.protocol.system import System
from tabletop.systems.step.interface.authoring import StepAuthoring
from tabletop.systems.step.interface.editor import StepEditor
from tabletop.systems.step.interface.presenter import StepPresenter
from tabletop.systems.step.interface.queries import StepQueries
from tabletop.systems.step.rules.rulings import StepRulings
from tabletop.systems.step.rules.sequence import StepRules
from tabletop.systems.step.tactics.doctrine import StepTactics

RULES, EDITOR = StepRules(), StepEditor()
SYSTEM = System(
    "step",
    "Interphaze STEP",
    RULES,
    EDITOR,
    StepPresenter(),
    StepTactics(RULES, EDITOR),
    StepRulings(RULES),
    StepQueries(RULES),
    StepAuthoring(),
)
