"""Writing a scenario as TOML, into the text that it was opened from if there is one."""

import base64
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path
from typing import Any

from tomlkit.exceptions import TOMLKitError

from tabletop.board.allegiances import Allegiances
from tabletop.board.events import Event
from tabletop.board.scenario import AnyScenario
from tabletop.errors import BadInput
from tabletop.files.disk import (
    MAX_BYTES,
    about,
    check_output,
    decode,
    named_file,
    noting_inputs,
    read_bytes,
    real,
    write_like,
)
from tabletop.files.maps.companions import Companions, beside, relative
from tabletop.files.maps.portraits import read_portrait
from tabletop.files.scenarios.entries import (
    MapEntry,
    ObjectiveEntry,
    SideEntry,
    WallEntry,
    objective_of,
    walls_of,
)
from tabletop.files.scenarios.events import event_of
from tabletop.files.scenarios.house_rules import with_rules
from tabletop.files.scenarios.pieces import LISTINGS, Listing
from tabletop.files.scenarios.reading import FORMAT, KEYS, read_scenario
from tabletop.files.scenarios.rulebooks import RULE_KEYS, rules_of
from tabletop.files.scenarios.tables import (
    map_entry,
    objective_table,
    piece_table,
    side_table,
    wall_table,
)
from tabletop.files.schema import keyed, read
from tabletop.files.toml.dumping import Table, typed
from tabletop.files.toml.editing import EditableToml, Meaning, with_comments_of
from tabletop.files.toml.parsing import parse_toml, strict_toml
from tabletop.geometry.openings import fitted
from tabletop.systems.registry import DEFAULT, SYSTEMS
from tabletop.text import match


def write_scenario(scenario: AnyScenario, path: Path, original: Path | None = None) -> None:
    """Write a scenario to a TOML file.

    `original` is the file whose comments, order and spelling are to be kept. Nothing is written
    unless it would load. Raises TabletopError.
    """
    if scenario.map_file and real(path) == real(Path(scenario.map_file)):
        raise BadInput(f"{path} is the map itself. Choose another name, ending in .toml.")
    data, text = _original(original)
    home = (original or path).parent
    with beside(path) as companions, noting_inputs() as named:
        document = parse_toml(text.encode())
        _note_portraits(document, home, companions)
        with about(f"{path.name} would not open again, so nothing was saved"):
            draft = _Draft(scenario, companions, document)
            result = draft.over(f"format = {FORMAT}\n", path.parent)
            meant = _read_back(result, path)
        if text:
            result = with_comments_of(text, result)
            # Should a rare layout defeat the editing, the fresh text stands, with every comment.
            with suppress(TOMLKitError, BadInput, LookupError, TypeError, ValueError):
                edited = draft.over(text, home)
                result = edited if _read_back(edited, path) == meant else result
        check_output(path, named)
        write_like(path, result, like=data)


def _original(path: Path | None) -> tuple[bytes, str]:
    """The bytes of the file that was opened, and as much of its text as can be reused.

    A broken file gives only its comments, and a missing one nothing. Neither is an error, since the
    user's work must still be saved.
    """
    if path:
        with suppress(BadInput):
            data = read_bytes(path)
            with suppress(BadInput):
                return data, strict_toml(data)
            return data, "".join(re.findall(r"(?m)^#.*\n", decode(data)))
    return b"", ""


def _read_back(text: str, path: Path) -> AnyScenario:
    if len(data := text.encode()) > MAX_BYTES:
        raise BadInput("it is too big, and the limit is 256 MB.")
    return replace(read_scenario(parse_toml(data), path.parent, path.stem), warnings=())


def _old_map(document: Table) -> MapEntry:
    with suppress(BadInput):
        return read(MapEntry, document.get(match("map", document) or "map", {}))
    return MapEntry()


def _old_alliances(document: Table, sides: list[str]) -> list[tuple[str, ...]]:
    """Each [[side]] of the file, followed by the allies that it names."""
    with suppress(BadInput):
        entries = read(tuple[SideEntry, ...], document.get(match("side", document) or "side", []))
        return [tuple(match(s, sides) or s for s in (e.name, *e.allies)) for e in entries]
    return []


def _note_portraits(document: Table, home: Path, companions: Companions) -> None:
    """Tell `companions` which portraits already have files, so that none is written twice."""
    figures, folder = document.get(match("figure", document) or "figure"), companions.owner.parent
    for figure in figures if isinstance(figures, list) else []:
        if isinstance(figure, dict) and (key := match("portrait", figure)):
            with suppress(BadInput):
                name = read(str, figure[key])
                picture = base64.b64decode(read_portrait(named_file(home, name)))
                companions.names.setdefault(picture, _moved(name, home, folder))


def _moved(name: str, home: Path, folder: Path) -> str:
    """What a file that was named from `home` is called from `folder`."""
    return name if real(home) == real(folder) else relative(named_file(home, name), folder)


class _Draft:
    """A scenario's tables, ready to be laid over a text."""

    def __init__(self, scenario: AnyScenario, companions: Companions, old: Table) -> None:
        self.scenario, self.path = scenario, companions.owner
        self.system = SYSTEMS[scenario.system]
        self.names = [sheet.name for sheet in scenario.figures]
        self.sides = list(dict.fromkeys(sheet.side for sheet in scenario.figures))
        self.map, drawn = map_entry(scenario, _old_map(old), companions)
        self._written = _old_alliances(old, self.sides)
        seats, colours = scenario.seats, scenario.colours
        allies, neutral = (
            {side: self._allies(side) for side in self.sides},
            scenario.allegiances.neutral,
        )
        self.lists: dict[str, list[Table]] = {
            "wall": [wall_table(wall, scenario.rules.geometry) for wall in drawn.walls],
            **{
                key: [piece_table(listing, piece) for piece in getattr(drawn, listing.field)]
                for key, listing in LISTINGS.items()
            },
            "objective": [objective_table(each) for each in scenario.objectives],
            "side": [
                side_table(side, seats.get(side), colours.get(side), allies[side], side in neutral)
                for side in self.sides
                if side in seats or side in colours or allies[side] or side in neutral
            ],
            "figure": [
                typed(self._on_its_hex(companions.with_portrait_named(each)))
                for each in scenario.figures
            ],
            "event": [typed(event) for event in scenario.events],
            "order": [typed(order) for order in scenario.orders],
        }

    def over(self, text: str, home: Path) -> str:
        """The text, edited to describe this scenario.

        `home` is the folder from which the text names other files.
        """
        document, editable = keyed(parse_toml(text.encode()), KEYS), EditableToml(text)
        editable.set_top(*self._top(document, home))
        editable.set_table("map", typed(_old_map(document)), typed(self.map))
        self._set_lists(editable, document)
        folder, rules = self.path.parent, self.scenario.rules
        with suppress(BadInput):
            edited = keyed(parse_toml(str(editable).encode()), KEYS)
            if rules_of(edited, self.system, folder) == rules:
                return str(editable)
        editable.rewrite(RULE_KEYS, lambda part: with_rules(part, self.system, rules, folder))
        return str(editable)

    def _top(self, document: Table, home: Path) -> tuple[Table, Table]:
        scenario = self.scenario
        keys = ("title", "description", "system", "house_rules")
        old = {key: read(str, document[key]) for key in keys if key in document}
        new = {"title": scenario.title}
        if "map" in document:
            old.setdefault("title", self.path.stem)
        if scenario.description:
            new["description"] = scenario.description
        if match(old.get("system", DEFAULT), [scenario.system]):
            old.pop("system", None)
        else:
            new["system"] = scenario.system
        if old.get("house_rules"):
            new["house_rules"] = _moved(old["house_rules"], home, self.path.parent)
        return old, new

    def _set_lists(self, editable: EditableToml, document: Table) -> None:
        readers: dict[str, tuple[Any, Callable[[Any], Table]]] = {
            "wall": (WallEntry, self._wall),
            **{key: (each.entry, partial(_piece, each)) for key, each in LISTINGS.items()},
            "objective": (
                ObjectiveEntry,
                lambda e: objective_table(objective_of(e, self.sides, self.names)),
            ),
            "side": (SideEntry, self._side),
            "figure": (self.system.sheet, self._figure),
            "event": (Event, self._event),
            "order": (self.system.order, self._order),
        }
        for name, (kind, table) in readers.items():
            new, meaning = self.lists[name], _meaning(kind, table)
            if name == "wall" and self._has_these_walls(document):
                continue
            if name == "side":
                # Their order means nothing, so the user's is kept.
                places = {meaning(e)["name"]: n for n, e in enumerate(document.get(name, []))}
                new = sorted(new, key=lambda side: places.get(side["name"], len(places)))
            editable.set_list(name, new, meaning, getattr(kind, "also_spelt", {}))

    def _has_these_walls(self, document: Table) -> bool:
        """Whether the text gives the same walls, once its doors have cut their gaps in them."""
        measures = self.scenario.rules.geometry
        entries = (read(WallEntry, entry) for entry in document.get("wall", []))
        with suppress(BadInput):
            walls = fitted(tuple(wall for entry in entries for wall in walls_of(entry, measures)))
            return [wall_table(wall, measures) for wall in walls] == self.lists["wall"]
        return False

    def _wall(self, entry: WallEntry) -> Table:
        measures = self.scenario.rules.geometry
        return wall_table(_single(walls_of(entry, measures)), measures)

    def _side(self, entry: SideEntry) -> Table:
        name, *allies = (match(side, self.sides) or side for side in (entry.name, *entry.allies))
        return side_table(name, entry.seat, entry.colour, tuple(allies), entry.neutral)

    def _allies(self, side: str) -> tuple[str, ...]:
        """The allies to write in a side's table.

        The file's own lists are kept while they make the same alliances. Otherwise the first side
        of each alliance names the rest.
        """
        wanted = self.scenario.allegiances
        as_written = reduce(Allegiances.allied, self._written, Allegiances(neutral=wanted.neutral))
        if as_written == wanted:
            return next((each[1:] for each in self._written if each[0] == side), ())
        first, *others = (each for each in self.sides if each in wanted.team(side))
        return tuple(others) if side == first else ()

    def _on_its_hex(self, sheet: Any) -> Any:
        """The sheet moved to the centre of its hex, on a map that has hexes.

        The coordinates are rounded down, so as never to leave the map.
        """
        if (hexes := self.scenario.rules.hexes) is None:
            return sheet
        return replace(sheet, at=tuple(int(v * 100 + 1e-6) / 100 for v in hexes.snapped(sheet.at)))

    def _figure(self, sheet: Any) -> Table:
        sheet = self._on_its_hex(sheet)
        side = match(sheet.side, self.sides)
        # A side takes its spelling from its first figure, which must therefore have it exactly.
        first = next((each.name for each in self.scenario.figures if each.side == side), None)
        return dict(typed(sheet if first in (None, sheet.name) else replace(sheet, side=side)))

    def _event(self, event: Event) -> Table:
        return dict(typed(event_of(event, self.scenario.figures, self.scenario.map.walls)))

    def _order(self, order: Any) -> Table:
        figure = match(order.figure, self.names) or order.figure
        target = order.target and (match(order.target, self.names) or order.target)
        return dict(typed(replace(order, figure=figure, target=target)))


def _meaning(kind: Any, table: Callable[[Any], Table]) -> Meaning:
    def meaning(written: Any) -> Table:
        entry = read(kind, written)
        try:
            return table(entry)
        except BadInput:  # It names what is gone, such as a side, and will be written over.
            return dict(typed(entry))

    return meaning


def _piece(listing: Listing, entry: Any) -> Table:
    return piece_table(listing, _single(listing.pieces_of(entry)))


def _single(parts: list[Any]) -> Any:
    if len(parts) > 1:
        raise BadInput("its outline was split, and each part needs a table of its own.")
    return parts[0]
