"""The ways to open a round of melee, each with the exact odds of who is wounded first.

A round is played by the real rules down every branch, until the fighter deals or takes a wound.
Everyone else, and the fighter after its first exchange, does as the app would, but with no Quick
Defense. A bout of more than two has too many branches to follow beyond the first exchange.
"""

from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction
from functools import partial

from tabletop.engine.odds import endings
from tabletop.engine.referee import Choice, Rule
from tabletop.engine.run import Run
from tabletop.progress import go_on, report
from tabletop.systems.ballad.interface.melee.suggestion import spending, suggestion
from tabletop.systems.ballad.rules.lookahead import next_phase
from tabletop.systems.ballad.rules.melee.bout import fighters
from tabletop.systems.ballad.rules.melee.facts import Bout
from tabletop.systems.ballad.rules.melee.manoeuvres import declare
from tabletop.systems.ballad.rules.melee.responses import resolving, respond
from tabletop.systems.ballad.rules.melee.sequence import begin_round, whats_next
from tabletop.systems.ballad.rules.melee.state import Orientation
from tabletop.systems.ballad.rules.melee.targeting import ORIENTATION, orientations
from tabletop.systems.ballad.rules.state import Firefight, Referee
from tabletop.systems.protocol.display import Slice
from tabletop.systems.protocol.tactics import Gambit

SHARES = Fraction(1, 3), Fraction(2, 3), Fraction(1)
"""The shares of its pool that a fighter is tried spending in the first exchange."""


def gambits(position: Firefight, name: str) -> list[Gambit]:
    """A fighter's ways to open the exchange that it is about to fight, or else its next round."""
    start = position if _has_yet_to_declare(position, name) else _next_round(position, name)
    fighter = start[name]
    choices: dict[Orientation | None, str] = {None: ""}
    if start.melee and start.melee.stage == "orient" and fighter.duel.paused:
        choices = choices if fighter.duel.taunted else orientations(start, fighter)
    splits = dict.fromkeys(max(1, round(fighter.duel.pool * share)) for share in SHARES)
    tries = [(orientation, dice) for orientation in choices for dice in splits]
    found = []
    for number, (orientation, dice) in enumerate(tries):
        report("Fighting out each way", number / len(tries))
        ends = _Round(start, name, orientation or "none", dice).endings()
        label = f"{dice} of {fighter.duel.pool} CP"
        found.append(
            _gambit(", ".join(filter(None, [choices[orientation], label])), start, name, ends)
        )
    return found


def _has_yet_to_declare(position: Firefight, name: str) -> bool:
    now = position.melee
    if now is None or name not in now.fighters:
        return False
    return now.exchange == 1 and now.stage != "resolve" and not position[name].duel.declared


def _next_round(position: Firefight, name: str) -> Firefight:
    if position[name].duel.fought == position.phase:
        position = next_phase(position)
    bout = position.bout(position[name])
    names = tuple(
        each.name for each in position.in_order() if each.name in bout and each.is_fighting
    )
    for each in names:
        duel = replace(position[each].duel, declared=None, orientation=None, guard="neutral")
        position = position.changed(each, duel=duel)
    return Run(partial(begin_round, names=names), position, (), lambda *_: None).state


class _Round:
    def __init__(self, start: Firefight, name: str, orientation: str, dice: int) -> None:
        self._start, self._name, self._orientation, self._dice = start, name, orientation, dice
        self._is_a_duel = len(fighters(start)) == 2

    def endings(self) -> list[tuple[Firefight, Fraction]]:
        return endings(self._start, self._step, self._key, self._answer)

    def _step(self, state: Firefight) -> Rule[Firefight] | None:
        go_on()
        if (now := state.melee) is None or any(_harm(self._start, state, self._name)):
            return None
        if now.exchange == 2 and not self._is_a_duel:
            return None
        who, step = whats_next(state) or (None, None)
        if step is respond:
            return lambda referee: referee.record(Bout(round=resolving(state, now.ladder)))
        return step or partial(self._declare, name=who or "")

    def _declare(self, referee: Referee, name: str) -> None:
        position, fighter = referee.state, referee.state[name]
        is_ours = name == self._name and position.melee and position.melee.exchange == 1
        wanted = spending(position, fighter, self._dice) if is_ours else None
        declare(referee, name, wanted or suggestion(position, fighter))

    def _answer(self, choice: Choice) -> str:
        if (choice.who, choice.key) == (self._name, ORIENTATION):
            return self._orientation
        return choice.advice or choice.default

    def _key(self, state: Firefight) -> Hashable:
        if any(harm := _harm(self._start, state, self._name)) or state.melee is None:
            return harm
        # Initiative turns on whether a blow told, and on how soundly it was beaten.
        beaten = -state.rules.melee.void_margin
        clashes = tuple(
            (
                replace(c, successes=c.successes > 0, saves=c.saves > 0),
                max(beaten, min(1, c.margin)),
            )
            for c in state.melee.clashes
            if self._is_a_duel and state.melee.exchange == 1
        )
        duels = tuple((f.is_fighting, f.stance, f.duel) for f in fighters(state))
        return replace(state.melee, clashes=()), clashes, duels


def _harm(start: Firefight, state: Firefight, name: str) -> tuple[int, int]:
    """What the fighter has dealt and taken: 0 for nothing, 1 for a wound and 2 for a fall."""

    def of(other: str) -> int:
        return (state[other].wounds != start[other].wounds) * (1 + (not state[other].is_fighting))

    clashes = state.melee.clashes if state.melee else ()
    dealt = (of(c.blow.against) for c in clashes if c.attacker == name and c.margin > 0)
    return max(dealt, default=0), of(name)


def _gambit(
    label: str, start: Firefight, name: str, ends: list[tuple[Firefight, Fraction]]
) -> Gambit:
    harms = [(_harm(start, end, name), share) for end, share in ends]

    def chance(dealt: tuple[int, ...], taken: tuple[int, ...]) -> Fraction:
        return sum((share for (a, b), share in harms if a in dealt and b in taken), Fraction())

    bar = (
        Slice("fells a foe", chance((2,), (0,)), "good", 0.4),
        Slice("wounds a foe", chance((1,), (0,)), "good"),
        Slice("no wound", chance((0,), (0,)), "plain"),
        Slice("both wounded", chance((1, 2), (1, 2)), "stray"),
        Slice("is wounded", chance((0,), (1,)), "warning"),
        Slice("falls", chance((0,), (2,)), "bad"),
    )
    return Gambit(label, chance((1, 2), (0, 1, 2)), chance((0, 1, 2), (1, 2)), bar)
