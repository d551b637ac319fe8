"""The manoeuvre panel: what is on offer, why the rest is not, and how the pool is split."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from tabletop.engine.dice import total
from tabletop.systems.ballad.interface.melee.suggestion import best_attack, full_evasion
from tabletop.systems.ballad.interface.melee.wording import noun, verb
from tabletop.systems.ballad.rules.melee.bout import opponents, partner, targeters
from tabletop.systems.ballad.rules.melee.manoeuvres import costs, dice_for, unlawful
from tabletop.systems.ballad.rules.melee.state import ATTACKS, STROKES, Kind, Manoeuvres, Move
from tabletop.systems.ballad.rules.state import Fighter, Firefight
from tabletop.systems.protocol.display import Control, Menu, Slider
from tabletop.text import capital, counted

DEFENCES: tuple[Kind, ...] = ("parry", "block", "void", "partial evasion")
Row = list[Control | Menu | Slider]


def _threats(position: Firefight, fighter: Fighter) -> Iterator[tuple[Fighter, int, Move | None]]:
    """Each blow at the fighter, and each foe who may strike it but has yet to declare.

    A defence against one of those is set blind.
    """
    for foe in opponents(position, fighter):
        blows = [blow for blow in foe.duel.manoeuvres.attacks if blow.against == fighter.name]
        yield from ((foe, number, blow) for number, blow in enumerate(blows))
        may_strike = fighter.name == foe.duel.target or foe.name == fighter.duel.target
        if may_strike and foe.duel.declared is None and not foe.duel.paused:
            yield foe, 0, None


def controls(position: Firefight, fighter: Fighter, wanted: Manoeuvres) -> list[Row]:
    def control(key: str, label: str, chosen: bool, hint: str = "", shortcut: str = "") -> Control:
        tried = pressed(position, fighter, wanted, key)
        reasons = (
            []
            if chosen
            else unlawful(position, fighter, tried) or _too_dear(position, fighter, tried)
        )
        return Control(key, label, hint, chosen, " ".join(reasons), shortcut)

    def tn(move: Move, second: bool = False) -> str:
        return f"TN {dice_for(position, fighter, move, second).tn}"

    def slider(move: Move, label: str) -> Row:
        number = next(n for n, each in enumerate(wanted.moves) if each is move)
        return [Slider(f"dice {number}:", label, move.dice, fighter.duel.pool)]

    def zones(number: int, blow: Move) -> Menu:
        parts = (
            control(f"zone {number}:{z}", capital(z), blow.zone == z) for z in position.rules.body
        )
        return Menu(capital(blow.zone), tuple(parts), shows_choice=False)

    attacks, target = wanted.attacks, wanted.change_target or fighter.duel.target
    first = attacks[0] if attacks else None
    kinds = (
        control(
            f"attack:{blow.kind}",
            verb(blow).title(),
            bool(first and first.kind == blow.kind),
            f"{blow.kind.title()}, {tn(blow)}",
            key,
        )
        for blow, key in zip((Move(kind, "", 1) for kind in ATTACKS), "SRO", strict=True)
        if blow.kind in STROKES or fighter.stats.gun
    )
    rows: list[Row] = [[*kinds, *([zones(0, first)] if first else [])]]
    if first:
        rows.append(slider(first, f"At {first.against}"))
    for blow in attacks[1:]:
        kinds = (
            control(f"second kind:{k}", k.title(), blow.kind == k, tn(Move(k, "", 1), True))
            for k in STROKES
        )
        rows += [[*kinds, zones(1, blow)], slider(blow, f"Then {blow.against}")]
    foe = partner(position, fighter)
    if wanted.steal or (
        first
        and foe
        and fighter.duel.initiative
        and foe.duel.initiative
        and not wanted.change_target
    ):
        rows.append([Slider("speed:", "Speed", wanted.speed, fighter.duel.pool)])
    flees = any(move.kind == "full evasion" for move in wanted.moves)
    if flees:
        rows += [slider(move, f"From {move.against}") for move in wanted.moves]
    for other, number, coming in () if flees else _threats(position, fighter):
        guard = next(iter(wanted.guards_against(other.name)[number:]), None)
        ways = tuple(
            control(
                f"defend {number} {kind}:{other.name}",
                f"{kind.title()}, {tn(Move(kind, '', 1))}",
                bool(guard and guard.kind == kind),
            )
            for kind in DEFENCES
        )
        threat = (
            f"{noun(coming)}, {counted(coming.dice, 'die', 'dice')}" if coming else "yet to declare"
        )
        rows.append(
            [
                Menu(
                    f"Against {other.name} ({threat}): {guard.kind if guard else 'nothing'}",
                    ways,
                    shows_choice=False,
                )
            ]
        )
        rows += [slider(guard, guard.kind.title())] if guard else []
    others = [other.name for other in targeters(position, fighter)]
    more = (
        *(
            control(f"change:{n}", f"Change Target to {n}", wanted.change_target == n)
            for n in others
            if n != fighter.duel.target
        ),
        *(
            control(
                f"second:{n}",
                f"Double Attack, second blow at {n}",
                any(b.against == n for b in attacks[1:]),
            )
            for n in dict.fromkeys(filter(None, [target, *others]))
        ),
        control("surrender:", "Surrender", wanted.surrender),
    )
    steal = control(
        "steal:", "Steal", wanted.steal, "Steal Initiative: it costs the foe’s PER.", "I"
    )
    flee = control(
        "flee:", "Full Evasion", flees, "Won against every targeter, it may leave the bout.", "U"
    )
    return [*rows, [steal, flee, Menu("More", more)]]


def _too_dear(position: Firefight, fighter: Fighter, wanted: Manoeuvres) -> list[str]:
    least = replace(wanted, speed=0, moves=tuple(replace(move, dice=1) for move in wanted.moves))
    price = total(costs(position, fighter, least))
    return [f"That takes at least {price} CP."] if price > fighter.duel.pool else []


def pressed(position: Firefight, fighter: Fighter, wanted: Manoeuvres, key: str) -> Manoeuvres:
    """The manoeuvres after a button is pressed or a slider moved.

    Whatever is pressed gets its dice, and the other manoeuvres give way.
    """
    name, _, value = key.partition(":")
    deed, *words = name.split(" ", 2)
    if deed == "surrender":
        return Manoeuvres(surrender=not wanted.surrender)
    if deed == "flee":
        return _fitted(position, fighter, _fleeing(position, fighter, wanted))
    if deed == "speed":
        return _fitted(position, fighter, replace(wanted, speed=int(value)))
    if deed == "dice":
        moves, number = list(wanted.moves), int(words[0])
        most = fighter.stats.mob if moves[number].kind == "full evasion" else int(value)
        moves[number] = replace(moves[number], dice=max(1, min(most, int(value))))
        return _fitted(position, fighter, replace(wanted, moves=tuple(moves)), last=number)
    wanted = replace(
        wanted,
        surrender=False,
        step_out=False,
        moves=tuple(m for m in wanted.moves if m.kind != "full evasion"),
    )
    change = _defending if deed == "defend" else _attacking
    return _fitted(position, fighter, change(position, fighter, wanted, name, value))


def _fleeing(position: Firefight, fighter: Fighter, wanted: Manoeuvres) -> Manoeuvres:
    if any(move.kind == "full evasion" for move in wanted.moves):
        return Manoeuvres()
    return full_evasion(position, fighter)


def _defending(
    position: Firefight, fighter: Fighter, wanted: Manoeuvres, name: str, foe: str
) -> Manoeuvres:
    _, number, words = name.split(" ", 2)
    kind: Any = words
    old = next(iter(wanted.guards_against(foe)[int(number) :]), None)
    if old and old.kind == kind:
        return replace(wanted, moves=tuple(move for move in wanted.moves if move is not old))
    new = Move(kind, foe, old.dice if old else max(1, fighter.duel.pool // 2))
    moves = (
        tuple(new if move is old else move for move in wanted.moves)
        if old
        else (*wanted.moves, new)
    )
    if kind != "block" and any(blow.against == foe for blow in wanted.attacks[:1]):
        return replace(
            wanted, moves=tuple(m for m in moves if m.kind not in ATTACKS), steal=False, speed=0
        )
    return replace(wanted, moves=moves)


def _attacking(
    position: Firefight, fighter: Fighter, wanted: Manoeuvres, name: str, value: Any
) -> Manoeuvres:
    attacks, guards, half = wanted.attacks, wanted.defences, max(1, fighter.duel.pool // 2)
    if name == "change":
        wanted = replace(
            wanted,
            change_target=None if wanted.change_target == value else value,
            steal=False,
            speed=0,
        )
        attacks = []
    elif name == "steal":
        wanted = replace(wanted, steal=not wanted.steal, speed=0)
    elif name == "attack" and attacks and attacks[0].kind == value:
        return replace(wanted, moves=tuple(guards), steal=False, speed=0)
    target = position[
        wanted.change_target or fighter.duel.target or opponents(position, fighter)[0].name
    ]
    attacks = attacks or [best_attack(position, fighter, target, half)]
    if name == "attack" or name == "second kind":
        number = int(name != "attack")
        attacks[number] = replace(attacks[number], kind=value)
    elif name.startswith("zone"):
        number = int(name[-1])
        attacks[number] = replace(attacks[number], zone=value)
    elif name == "second":
        is_on = any(blow.against == value for blow in attacks[1:])
        attacks = attacks[:1] + (
            [] if is_on else [best_attack(position, fighter, position[value], half, True)]
        )
    if len(attacks) > 1 and attacks[0].kind not in STROKES:
        # A shot is no part of a Double Attack, so whichever was pressed takes the other's place.
        stroke = best_attack(position, fighter, target, attacks[0].dice, kinds=STROKES)
        attacks = [stroke, attacks[1]] if name == "second" else attacks[:1]
    guards = [guard for guard in guards if guard.against != target.name or guard.kind == "block"]
    guards = [guard for guard in guards if len(attacks) < 2 or guard.kind not in ("parry", "block")]
    return replace(wanted, moves=(*attacks, *guards))


def _fitted(
    position: Firefight, fighter: Fighter, wanted: Manoeuvres, last: int | None = None
) -> Manoeuvres:
    """The manoeuvres, cut down until the pool will pay for them.

    Dice come off the largest first, and the move numbered `last` gives way last.
    """
    while total(costs(position, fighter, wanted)) > fighter.duel.pool:
        moves = list(wanted.moves)
        if spare := [n for n, move in enumerate(moves) if move.dice > 1]:
            number = max(spare, key=lambda n: (n != last, moves[n].dice))
            if number != last or not wanted.speed:
                moves[number] = replace(moves[number], dice=moves[number].dice - 1)
                wanted = replace(wanted, moves=tuple(moves))
                continue
        if not wanted.speed:
            break
        wanted = replace(wanted, speed=wanted.speed - 1)
    return wanted


def picked(position: Firefight, fighter: Fighter, wanted: Manoeuvres, name: str) -> Manoeuvres:
    """The manoeuvres after a click on a figure. A click on a targeter turns on it."""
    is_other = name != fighter.duel.target and position[name] in targeters(position, fighter)
    return pressed(position, fighter, wanted, f"change:{name}") if is_other else wanted
