"""Orders that follow from a figure's last one."""

from dataclasses import replace

from tabletop.systems.common.orders import repeated
from tabletop.systems.step.rules.legality import objections
from tabletop.systems.step.rules.orders import StepOrder
from tabletop.systems.step.rules.state import Encounter


def again(position: Encounter, name: str) -> StepOrder | None:
    """The figure's last action, to be taken again without moving."""
    last = position[name].last
    if last is None or last.action in ("hold", "run"):
        return None
    target = last.target if last.target in position.figures else None
    return replace(repeated(last, position.phase), target=target)


def carrying_on(position: Encounter, name: str) -> StepOrder | None:
    """The order that keeps a spell going.

    It is the first draft, so that none is lost by an oversight.
    """
    hero = position[name]
    order = StepOrder(figure=name, phase=position.phase)
    if now := hero.progress:
        order = replace(order, action=now.action, using=now.name)
        aimed = hero.last.target if hero.last else None
    elif hero.sustaining:
        order, aimed = replace(order, action="concentrate"), None
    else:
        return None
    tries = [replace(order, target=aimed)] if aimed in position.figures else []
    return next((each for each in (*tries, order) if not objections(position, each)), None)
