"""Checks that an altered save still makes sense, so that damage is not met in mid-play.

Past a limit these raise BadInput. Any other error means damage. They must pass whatever play can
produce, since to refuse a good save is to lose a game.
"""

import re
from collections.abc import Iterable

from tabletop.board.facts import Moved, WallAdded, WallChanged
from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.board.objectives import WITH_A_ZONE
from tabletop.board.position import AnyPosition
from tabletop.board.scenario import MAX_FIGURES, AnyScenario
from tabletop.engine.dice import Throw
from tabletop.engine.journal import Entry
from tabletop.errors import BadInput
from tabletop.files.maps.imports import MAX_SIDE, check_limits
from tabletop.files.scenarios.pieces import check_pieces
from tabletop.geometry.plane import Point
from tabletop.geometry.walls import Wall
from tabletop.session import queries
from tabletop.session.match import Match

FARTHEST = 1e10
"""The largest coordinate allowed, in yards. An imported wall may run far off its map."""
MOST_DICE = 10_000


def check_scenario(scenario: AnyScenario) -> None:
    battlemap, names = scenario.map, {sheet.name for sheet in scenario.figures}
    _require(isinstance(scenario.picture, bytes), "the picture")
    _require(all(0 < side < FARTHEST for side in (*battlemap.size, battlemap.square)), "the size")
    check_limits(battlemap.size, sum(len(wall.points) - 1 for wall in battlemap.walls))
    if len(scenario.figures) > MAX_FIGURES:
        raise BadInput(f"it has {len(scenario.figures):,} figures, and the limit is {MAX_FIGURES}.")
    _check_points([battlemap.grid_origin])
    for sheet in scenario.figures:
        _require(all(-1 < sheet.at[i] < battlemap.size[i] + 1 for i in (0, 1)), "a figure’s place")
    for wall in battlemap.walls:
        _check_wall(wall)
    zones = [each.zone for each in scenario.objectives if each.zone or each.goal in WITH_A_ZONE]
    for zone in (*zones, *(ground.points for ground in battlemap.ground)):
        _check_points(zone, fewest=3)
    for platform in battlemap.platforms:
        _check_points(platform.points, fewest=3)
    for patch in battlemap.scenery:
        _check_points(patch.points, fewest=3)
    check_pieces(battlemap)
    _require(len(names) == len(scenario.figures), "the figures")
    _require(all({o.figure, o.target or o.figure} <= names for o in scenario.orders), "the orders")
    _require(all(re.fullmatch("#[0-9a-fA-F]{6}", c) for c in scenario.colours.values()), "a colour")


def check_game(match: Match) -> None:
    """Try out a loaded game, so that any damage raises an error now.

    Every entry is put into words, and the present position is shown as the window will ask.
    """
    journal, cursor = match.journal, match.journal.cursor
    opening = [(name, figure.side, figure.at) for name, figure in journal.states[0].figures.items()]
    _require(opening == [(s.name, s.side, s.at) for s in match.scenario.figures], "the opening")
    for number, entry in enumerate(journal.entries[1:], 1):
        _check_entry(entry)
        match.log.has_lines(number)
        _check_position(match, journal.states[number])
        if entry.waiting:  # Undo may come back to it, and its step is then run again.
            journal.cursor = number
            match.log.unfinished()
    journal.cursor = cursor
    queries.summary(match)
    for side in match.state.sides if match.state.rules.fog else ():
        match.log_for(Viewer(side)).phases()
    system, position = match.system, match.position
    for name in position.figures:
        system.presenter.card(position, name)
    list(system.presenter.marks(position))
    if not match.question and (declarer := match.declarer):
        system.editor.controls(position, order := match.first_draft(declarer, REFEREE))
        system.editor.preview(position, order, None)


def _check_entry(entry: Entry) -> None:
    throws = [throw for record in entry.records for throw in record.throws]
    for throw in (*throws, *(answer for answer in entry.answers if isinstance(answer, Throw))):
        _require(throw.dice.count <= MOST_DICE and 0 < throw.dice.sides <= MOST_DICE, "a roll")
    for record in entry.records:
        if isinstance(record.fact, Moved):
            _check_points(record.fact.path.points, within=2 * MAX_SIDE)
        elif isinstance(record.fact, WallAdded | WallChanged):
            _check_wall(record.fact.wall)


def _check_position(match: Match, position: AnyPosition) -> None:
    who = match.system.presenter.turn(position).who
    _require({*position.turn_order, *filter(None, [who])} <= position.figures.keys(), "the turns")


def _check_wall(wall: Wall) -> None:
    _check_points(wall.points, fewest=3 if wall.kind == "solid" else 2)


def _check_points(points: Iterable[Point], fewest: int = 1, within: float = FARTHEST) -> None:
    sizes = [abs(x) + abs(y) for x, y in points]
    _require(len(sizes) >= fewest and all(size <= 2 * within for size in sizes), "an outline")


def _require(is_sound: bool, what: str) -> None:
    if not is_sound:
        raise ValueError(f"{what} cannot be right")
