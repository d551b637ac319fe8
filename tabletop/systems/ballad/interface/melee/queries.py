"""The odds of a blow, for the command line and programs. Their keys are a public interface."""

from dataclasses import replace
from typing import Any

from tabletop.engine.odds import chance, odds
from tabletop.errors import Refused
from tabletop.systems.ballad.interface.melee.suggestion import suggestion
from tabletop.systems.ballad.interface.melee.wording import verb
from tabletop.systems.ballad.rules.melee.blows import defence_to, land_blow, roll_blow
from tabletop.systems.ballad.rules.melee.manoeuvres import declared, dice_for
from tabletop.systems.ballad.rules.melee.sequence import combat_pool
from tabletop.systems.ballad.rules.melee.state import Duel, Round
from tabletop.systems.ballad.rules.rolls import dice_in
from tabletop.systems.ballad.rules.state import Firefight, Referee
from tabletop.systems.common.attacks import Outcome


def blow(position: Firefight, attacker: str, target: str) -> dict[str, Any]:
    """The odds of the blow that has been declared, or else of the first between these two alone."""
    enemies = {enemy.name for enemy in position.possible_targets(position[attacker])}
    if target not in enemies.intersection(position.bout(position[attacker])):
        raise Refused(f"{attacker} is engaged, and can attack only an opponent in that bout.")
    if not _blows_at(position, attacker, target):
        position = _with_manoeuvres(_face_to_face(position, attacker, target), attacker)
    if not (numbers := _blows_at(position, attacker, target)):
        raise Refused(f"{attacker}’s manoeuvres have no blow at {target}.")
    position, number = _with_manoeuvres(position, target), numbers[0]

    def result(referee: Referee) -> Outcome:
        landed = land_blow(referee, roll_blow(referee, attacker, number), bool(number))
        return Outcome(True, landed.level, landed.fells) if landed else Outcome(False)

    results, move = odds(result, position), position[attacker].duel.manoeuvres.attacks[number]
    dice = dice_for(position, position[attacker], move, bool(number))
    rolls = [("attack", f"dice to {verb(move)} at the {move.zone}", dice)]
    if guard := defence_to(position, position[attacker], number):
        saves = dice_for(position, position[target], guard)
        rolls.append(("defence", f"dice {saves.purpose}", saves))
    hit = float(chance(results, lambda each: each.hit))
    return {
        "hit": hit,
        "struck": {target: hit},
        "wounds": {
            str(n): float(sum(share for each, share in results.items() if each.damage == n))
            for n in range(6)
        },
        "down": float(chance(results, lambda each: each.fells)),
        "pool": dice.count,
        "tn": dice.tn,
        "cover": "none",
        "modifiers": [
            {"reason": f"{why}, at TN {d.tn}", "value": d.count, "applies_to": role, "chance": 1.0}
            for role, why, d in rolls
        ],
    }


def _blows_at(position: Firefight, attacker: str, target: str) -> list[int]:
    blows = position[attacker].duel.manoeuvres.attacks if position.melee else []
    return [number for number, each in enumerate(blows) if each.against == target]


def _face_to_face(position: Firefight, attacker: str, target: str) -> Firefight:
    """The position with these two alone in a round, at full pools. The attacker has initiative."""
    for name in position.bout(position[attacker]):
        position = position.changed(name, duel=Duel(inside=position[name].duel.inside))
    for name, foe in ((attacker, target), (target, attacker)):
        pool = dice_in(combat_pool(position, position[name]))
        duel = replace(position[name].duel, pool=pool, full_pool=pool, fought=position.phase)
        duel = replace(duel, target=foe, initiative=name == attacker, paused=False, is_new=False)
        position = position.changed(name, duel=duel)
    return replace(position, melee=Round((attacker, target), stage="declare"))


def _with_manoeuvres(position: Firefight, name: str) -> Firefight:
    fighter = position[name]
    if fighter.duel.declared or (wanted := suggestion(position, fighter)).surrender:
        return position
    return declared(position, fighter, wanted).apply(position)
