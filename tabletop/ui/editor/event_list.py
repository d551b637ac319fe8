"""The Mission tab's events, each edited from lists that offer only what the scenario has."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from tabletop.board.editing import changed, fresh_name
from tabletop.board.events import MAX_THENS, MAX_WORDS, Clause, Event, Then, When
from tabletop.board.mentions import names
from tabletop.board.scenario import AnyScenario
from tabletop.errors import BadInput
from tabletop.geometry.lamps import LIGHTS
from tabletop.geometry.plane import corners
from tabletop.systems.protocol.display import Field
from tabletop.ui.editor.document import Document
from tabletop.ui.editor.sentences import Sentences

ANYBODY, NOTHING, PICK = "any side", "Nothing more", "Click a door on the map…"
WORDS = Then(say="Something stirs.")
Keep = Callable[[Any, AnyScenario], None]
"""Takes a finished clause, and the scenario in which its door has a name."""


class EventList(Sentences):
    """A form's key is a clause's place, 0 for the when, and perhaps "value" or "side"."""

    def __init__(self, document: Document) -> None:
        super().__init__(document, "event")

    def starters(self) -> Mapping[str, Callable[[], None]]:
        def add(when: When, scenario: AnyScenario) -> None:
            self.put(None, Event(when, (WORDS,)), scenario=scenario)

        return {text: partial(self._begin, When, k, add) for text, k in self._keys(When).items()}

    def fields(self, piece: Event) -> list[Field]:
        whens, thens = tuple(self._keys(When)), tuple(self._keys(Then))
        fields = [Field("0", "When", piece.when.kind.label, whens), *self._details(0, piece.when)]
        for n, then in enumerate(piece.then, 1):
            choices = (*thens, NOTHING) if piece.then[1:] else thens
            fields += [Field(str(n), "Then" if n == 1 else "And", then.kind.label, choices)]
            fields += self._details(n, then)
        more = Field(str(len(piece.then) + 1), "And", NOTHING, (NOTHING, *thens))
        return fields + [more] * (len(piece.then) < MAX_THENS)

    def edit(self, key: str, value: Any) -> None:
        number = self.number
        assert number is not None
        scenario, (place, _, part) = self.document.scenario, key.partition(".")
        event = scenario.events[number]
        clauses: list[Any] = [event.when, *event.then]
        n, kind = int(place), When if place == "0" else Then

        def keep(clause: Any, scenario: AnyScenario) -> None:
            when, *thens = filter(None, [*clauses[:n], clause, *clauses[n + 1 :]])
            topic = f"event {number} {key}" if isinstance(clause, Then) and clause.say else ""
            self.put(number, Event(when, tuple(thens)), topic, scenario)

        if not part and value == NOTHING:
            keep(None, scenario)
        elif not part:
            self._begin(kind, self._keys(kind)[value], keep)
        elif part == "side":
            is_anybody = value not in names(scenario, "side")
            keep(replace(clauses[n], side=None if is_anybody else value), scenario)
        elif clauses[n].kind.takes == "door" and value == PICK:
            self._pick_door(kind, clauses[n].key, keep)
        elif clauses[n].key == "say" and not 0 < len(value.strip()) <= len(value) <= MAX_WORDS:
            raise BadInput(f"Type the words to show, in up to {MAX_WORDS:,} letters.")
        else:
            keep(replace(clauses[n], **{clauses[n].key: value}), scenario)

    def _keys(self, kind: type[When | Then]) -> dict[str, str]:
        """The key of each when or then that this scenario has a use for, by its label."""
        scenario = self.document.scenario
        lacking = set() if scenario.figures else {"figure", "side", "doctrine"}
        lacking |= set() if any(wall.kind == "door" for wall in scenario.map.walls) else {"door"}
        return {
            each.label: key
            for key, each in kind.kinds.items()
            if each.takes not in lacking
            and (self.document.has_guards or key not in ("alarm", "alert"))
        }

    def _details(self, n: int, clause: Clause) -> list[Field]:
        scenario, takes = self.document.scenario, clause.kind.takes
        sides = names(scenario, "side")
        if takes == "zone":
            return [Field(f"{n}.side", "   Of", clause.side or ANYBODY, (ANYBODY, *sides))]
        choices = {
            "figure": names(scenario, "figure"),
            "side": sides,
            "door": (*names(scenario, "door"), PICK),
            "light": LIGHTS,
            "doctrine": self.document.system.rules.doctrines,
        }.get(takes, ())
        value = Field(f"{n}.value", f"   {takes.title()}", clause.value, choices, (1, 1000))
        return (
            [Field(f"{n}.side", "   Side", clause.side, sides), value] if clause.side else [value]
        )

    def _begin(self, kind: type[Any], key: str, keep: Keep) -> None:
        """Make a clause with a likely value, or have the user give one on the map."""
        scenario, takes = self.document.scenario, kind.kinds[key].takes
        if takes == "zone":
            self.zone_wanted.emit(lambda ring: keep(When(enters=corners(ring)), scenario))
        elif takes == "door" and not names(scenario, "door"):
            self._pick_door(kind, key, keep)
        else:
            side = {"side": _likely(scenario, "alarm", "side")} if takes == "doctrine" else {}
            keep(kind(**{key: _likely(scenario, key, takes)}, **side), scenario)

    def _pick_door(self, kind: type[Any], key: str, keep: Keep) -> None:
        scenario = self.document.scenario

        def picked(number: int) -> None:
            name = scenario.map.walls[number].name or fresh_name("door 1", names(scenario, "door"))
            named = changed(scenario, [("wall", number)], lambda _, door: replace(door, name=name))
            keep(kind(**{key: name}), named)

        self.door_wanted.emit(picked)


def _likely(scenario: AnyScenario, key: str, takes: Any) -> Any:
    """The value that a new clause starts with."""
    figures = scenario.figures
    if key == "arrive":
        uncalled = [s for s in figures if not any(e.calls(s.name) for e in scenario.events)]
        uncalled = [sheet for sheet in uncalled if not sheet.captive]
        waiting = [sheet for sheet in uncalled if sheet.arrives == "event"]
        return (waiting or uncalled or figures)[-1].name
    if key in ("alarm", "alert"):
        return next((s for s in figures if getattr(s, "unaware", False)), figures[-1]).side
    if takes in ("figure", "side", "door"):
        return names(scenario, takes)[0]
    light = "dark" if scenario.map.light == "lit" else "lit"
    return {"round": 2, "words": WORDS.say, "light": light, "doctrine": "advance"}[takes]
