"""Marks on fields that say who may know them, and building what one side knows of a value.

One mechanism serves positions, facts and questions. A class that has any `Open` field is secret by
default: only its marked fields are carried over, and the others take their defaults. A figure is
named in a field typed `Who`, never in text, so nothing is ever matched against a name.

When a side does not know a `Who`, the nearest optional value around it becomes None, or the
nearest tuple or mapping loses that item. If there is neither, the side knows nothing of the value.
"""

import dataclasses
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Generic, TypeVar, Union, get_args, get_origin, get_type_hints

from tabletop.memo import Memo, altered, memo_of

T = TypeVar("T")


class Mark(Enum):
    OPEN = auto()
    OWN = auto()
    SECRET = auto()
    WHO = auto()
    WHOEVER = auto()
    OURS = auto()
    SIDE = auto()
    OUR_SIDE = auto()
    WALL = auto()


@dataclass(frozen=True)
class StandIn:
    """What is shown in place of a secret field that has no default."""

    value: object


Open = Annotated[T, Mark.OPEN]
"""A field that is known to whoever knows the figure or the position that has it."""
Own = Annotated[T, Mark.OWN]
"""A field that is known only to the side of the figure that has it."""
Secret = Annotated[T, Mark.SECRET]
"""A field that only the referee knows."""

Who = Annotated[str, Mark.WHO]
"""A figure's name."""
Whoever = Annotated[str, Mark.WHOEVER]
"""A figure's name, or `UNSEEN` for a side that does not know the figure."""
Ours = Annotated[str, Mark.OURS]
"""A figure's name, in something that only its own side is told."""
Side = Annotated[str, Mark.SIDE]
"""A side's name."""
OurSide = Annotated[str, Mark.OUR_SIDE]
"""A side's name, in something that only that side is told."""
WallNumber = Annotated[int, Mark.WALL]
"""A wall's place in the terrain. A side that has not seen every wall numbers them its own way."""

UNSEEN = ""


def named(who: str | None) -> str:
    """A `Whoever`, as it reads in a sentence."""
    return who or "someone unseen"


@dataclass(frozen=True)
class Acquaintance:
    """The figures, sides and walls that one side knows of."""

    side: str | None
    """None for onlookers, who belong to no side."""
    figures: Mapping[str, str]
    """The side of each."""
    sides: Collection[str]
    walls: Mapping[int, int] | None = None
    """The side's own number for each wall that it has seen whole. None if it knows them all."""

    def of(self, value: T, **given: object) -> T | None:
        """What the side knows of a dataclass, if anything. `given` fields are taken as they are."""
        found = _record(value, self, False, given)
        return None if found is _UNKNOWN else found

    def of_figure(self, figure: T) -> T | None:
        """As `of`, but the result is kept for as long as those whom it mentions are known alike.

        Most figures are the same object from one position to the next.
        """
        memo, key = memo_of(figure), (_Kept, self.side)
        kept: _Kept[T] | None = memo.get(key)
        if not (kept and kept.holds_for(self)):
            kept = memo.keep(key, self._worked_out(figure))
        return kept.known

    def _worked_out(self, figure: T) -> "_Kept[T]":
        """A figure changes a field or two at a time, so the rest are taken from the last time."""
        kind: Any = type(figure)
        new, asking = vars(figure), _Asking(self.figures)
        layout, same = _layout(kind), {}
        key = kind, new.get(layout.owner or ""), self.side
        old, last = _latest.get(key) or (new, None)
        if last and last.known and last.holds_for(self):
            known = vars(last.known)
            same = {name: known[name] for name, _ in layout.told_to_us if old[name] is new[name]}
            asking.asked.update(last.asked)
        found = _record(figure, altered(self, figures=asking), False, same)
        kept = _Kept(None if found is _UNKNOWN else found, asking.asked, self.walls)
        _latest.keep(key, (new, kept))
        return kept

    def is_ours(self, name: str) -> bool:
        return self.side is not None and self.figures.get(name) == self.side


@dataclass(slots=True)
class _Kept(Generic[T]):
    """A figure as a side knows it. Threads may share one, since it is never changed."""

    known: T | None
    asked: dict[str, str | None]
    """The names that were looked up in building `known`, with the side that was found for each."""
    walls: Mapping[int, int] | None

    def holds_for(self, knows: Acquaintance) -> bool:
        if not self.asked or self.walls is not knows.walls:
            return False
        return [*map(knows.figures.get, self.asked)] == [*self.asked.values()]


class _Asking(Mapping[str, str]):
    """Known figures, noting which of them are looked up."""

    def __init__(self, figures: Mapping[str, str]) -> None:
        self._figures = figures
        self.asked: dict[str, str | None] = {}

    def get(self, name: str, default: Any = None) -> Any:
        side = self.asked[name] = self._figures.get(name)
        return default if side is None else side

    def __contains__(self, name: Any) -> bool:
        side = self.asked[name] = self._figures.get(name)
        return side is not None

    def __getitem__(self, name: str) -> str:
        self.get(name)
        return self._figures[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._figures)

    def __len__(self) -> int:
        return len(self._figures)


_latest = Memo(2000)
"""For each figure and side: the fields of the version last worked out, and what was known of it."""
_UNKNOWN: Any = object()
_EMPTY = ()
_Teller = Callable[[Any, Acquaintance, bool], Any]
"""From a value to what is known of it. The flag says whether it is a figure's of that side."""

_NAMES: dict[Mark, _Teller] = {
    Mark.WHO: lambda name, knows, _: name if name in knows.figures else _UNKNOWN,
    Mark.WHOEVER: lambda name, knows, _: name if name in knows.figures else UNSEEN,
    Mark.OURS: lambda name, knows, _: name if knows.is_ours(name) else _UNKNOWN,
    Mark.SIDE: lambda side, knows, _: side if side in knows.sides else _UNKNOWN,
    Mark.OUR_SIDE: lambda side, knows, _: side if side == knows.side else _UNKNOWN,
    Mark.WALL: lambda n, knows, _: n if knows.walls is None else knows.walls.get(n, _UNKNOWN),
}


@dataclass(frozen=True)
class _Layout:
    """How the fields of one class are carried over."""

    owner: str | None
    """The field that names the figure to which a value belongs."""
    fields: tuple[str, ...]
    told: tuple[tuple[str, _Teller], ...]
    told_to_us: tuple[tuple[str, _Teller], ...]
    """Those and the `Own` fields, for the side to which the value belongs."""
    secret: dict[str, object]
    """The stand-in for each."""
    own_or_secret: dict[str, object]
    """The same, for any other side."""
    without_stand_in: tuple[str, ...]


@cache
def _layout(kind: Any) -> _Layout:
    hints, fields = get_type_hints(kind, include_extras=True), dataclasses.fields(kind)
    marks = {field.name: getattr(hints[field.name], "__metadata__", ()) for field in fields}
    is_guarded = any(Mark.OPEN in each for each in marks.values())
    told, ours, own, secret = [], [], {}, {}
    for field in fields:
        name = field.name
        if Mark.OWN in marks[name]:
            if teller := _teller(hints[name]):
                ours.append((name, teller))
            own[name] = _stand_in(field, marks[name])
        elif Mark.SECRET in marks[name] or (is_guarded and Mark.OPEN not in marks[name]):
            secret[name] = _stand_in(field, marks[name])
        elif teller := _teller(hints[name]):
            told.append((name, teller))
    owner = next((name for name in list(marks)[:1] if Mark.WHO in marks[name]), None)
    needed = tuple(name for name, stand_in in (own | secret).items() if stand_in is _UNKNOWN)
    return _Layout(owner, tuple(marks), tuple(told), (*told, *ours), secret, own | secret, needed)


def _stand_in(field: dataclasses.Field[Any], marks: tuple[object, ...]) -> object:
    if field.default is not dataclasses.MISSING:
        return field.default
    if field.default_factory is not dataclasses.MISSING:
        return field.default_factory()
    return next((mark.value for mark in marks if isinstance(mark, StandIn)), _UNKNOWN)


def _record(
    value: Any, knows: Acquaintance, is_ours: bool, given: Mapping[str, object] = {}
) -> Any:
    kind: Any = type(value)
    layout, old = _layout(kind), vars(value)
    if layout.owner:
        is_ours = knows.is_ours(old[layout.owner])
    new = old | (layout.secret if is_ours else layout.own_or_secret)
    # What the value has cached is never copied. Most often that is its memo.
    new.pop("_memo", None)
    if len(new) != len(layout.fields):
        new = {name: new[name] for name in layout.fields}
    for name, teller in layout.told_to_us if is_ours else layout.told:
        if (part := old[name]) is not None and part is not _EMPTY and name not in given:
            part = new[name] = teller(part, knows, is_ours)
            if part is _UNKNOWN:
                return _UNKNOWN
    new.update(given)
    for name in layout.without_stand_in:
        if new[name] is _UNKNOWN:
            return _UNKNOWN
    made = object.__new__(kind)
    object.__setattr__(made, "__dict__", new)
    return made


def _teller(hint: Any) -> _Teller | None:
    """None for a type in which nothing is secret, so that its values are carried over whole."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        marks = (mark for mark in arguments[1:] if isinstance(mark, Mark) and mark in _NAMES)
        return next(map(_NAMES.get, marks), None) or _teller(arguments[0])
    if origin in (Union, UnionType):
        return _union(arguments)
    if origin in (tuple, frozenset):
        return _collection(origin, arguments)
    if origin in (dict, Mapping):
        return _mapping(*map(_teller, arguments))
    if isinstance(hint, TypeVar):
        return _record
    if hasattr(hint, "__dataclass_fields__"):
        layout = _layout(hint)
        return _record if layout.told or layout.own_or_secret else None
    return None


def _union(options: tuple[Any, ...]) -> _Teller | None:
    tellers = [_teller(option) for option in options if option is not NoneType]
    if not any(tellers):
        return None
    if len(tellers) > 1 and not all(o is NoneType or dataclasses.is_dataclass(o) for o in options):
        raise TypeError(f"a name in {options} cannot be told apart from the other values")
    teller = tellers[0] if len(tellers) == 1 and tellers[0] else _record

    def optional(value: Any, knows: Acquaintance, is_ours: bool) -> Any:
        found = None if value is None else teller(value, knows, is_ours)
        return None if found is _UNKNOWN else found

    return optional if NoneType in options else teller


def _collection(kind: Any, items: tuple[Any, ...]) -> _Teller | None:
    tellers = [_teller(item) for item in items if item is not ...]
    if not any(tellers):
        return None
    first = tellers[0] or _as_it_is

    def any_number(values: Any, knows: Acquaintance, is_ours: bool) -> Any:
        if not values:
            return values
        if first is _NAMES[Mark.WHO]:
            # The same as below, but quick enough for the turn order of a big battle.
            return kind(filter(knows.figures.__contains__, values))
        found = [first(value, knows, is_ours) for value in values]
        return kind([each for each in found if each is not _UNKNOWN])

    def fixed(values: Any, knows: Acquaintance, is_ours: bool) -> Any:
        pairs = zip(tellers, values, strict=True)
        found = tuple((teller or _as_it_is)(value, knows, is_ours) for teller, value in pairs)
        return _UNKNOWN if any(each is _UNKNOWN for each in found) else found

    return any_number if kind is frozenset or items[-1] is ... else fixed


def _mapping(of_key: _Teller | None, of_value: _Teller | None) -> _Teller | None:
    if not (of_key or of_value):
        return None
    key, value = of_key or _as_it_is, of_value or _as_it_is

    def mapping(values: Any, knows: Acquaintance, is_ours: bool) -> Any:
        if not values:
            return {}
        pairs = ((key(k, knows, is_ours), value(v, knows, is_ours)) for k, v in values.items())
        return {k: v for k, v in pairs if k is not _UNKNOWN and v is not _UNKNOWN}

    return mapping


def _as_it_is(value: Any, knows: Acquaintance, is_ours: bool) -> Any:
    return value
