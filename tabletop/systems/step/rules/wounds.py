"""What a count's damage comes to: wounds, death, and coming back from it."""

from tabletop.board.placing import set_down
from tabletop.errors import BadInput
from tabletop.geometry.plane import Point
from tabletop.systems.step.rules.facts import Died, Revived, Tallied
from tabletop.systems.step.rules.state import Encounter, Hero, Referee
from tabletop.text import counted


def tally(referee: Referee) -> None:
    position = referee.state
    for hero in position.figures.values():
        hp = position.hp_after(hero)
        if hero.harm or hero.armour_cracked or hp != hero.hp:
            referee.record(Tallied(hero.name, hp, hero.armour_broken or hero.armour_cracked))
        if not hp and hero.status != "dead":
            referee.record(Died(hero.name))


def why_not_revive(position: Encounter, hero: Hero) -> str:
    if hero.status != "dead":
        return f"{hero.name} is not dead."
    counts = 0 if hero.died_in is None else position.phase - hero.died_in
    hours = position.rules.revival.hours
    if hero.hours_dead + counts * position.rules.counts.seconds / 3600 >= hours:
        return f"{hero.name} has been dead for {counted(hours, 'hour')} or more."
    return "" if _room(position, hero) else f"There is no room for {hero.name} to rise."


def _room(position: Encounter, hero: Hero) -> Point | None:
    try:
        return set_down(position.terrain, hero.name, hero.at, list(position.bases().values()))
    except BadInput:
        return None


def revive(referee: Referee, name: str) -> None:
    position = referee.state
    hero, revival = position[name], position.rules.revival
    hp, ep = min(revival.hp, position.number(hero, "hp")), hero.ep * revival.ep_share // 100
    referee.record(Revived(name, hp, ep, _room(position, hero) or hero.at))
