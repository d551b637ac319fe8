"""Holding today's objects against what a release made of its own files, as kept in JSON.

In that JSON an object names fields, and fields added since are ignored. A list is a sequence of
just that length. `{"mapping": {...}}` has just those keys, in that order, and `{"set": [...]}`
just those members. Bytes are `{"hex": "..."}`. No class is named.
"""

import json
import lzma
import math

from tests.support import FIXTURES

FORMAT_1 = FIXTURES / "format-1"
RENAMED = {"sight": "explored", "all_sides": "sides_met", "order": "turn_order"}
"""Fields of a position that are not stored, and have been renamed since they were frozen."""
GROWING = ("rules.armour",)
"""Rule tables that have gained rows, which an old game takes from the defaults."""
MISSING = "<no such field>"


def unpacked(packed, folder):
    """Returns the path of an uncompressed copy, made in the folder."""
    path = folder / packed.stem
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(lzma.decompress(packed.read_bytes()))
    return path


def recorded(packed):
    return json.loads(lzma.decompress(packed.read_bytes()))


def changed(frozen, route, value):
    """Returns a copy with one part replaced. The parts that did not change are shared."""
    if not route:
        return value
    copy = frozen.copy()
    copy[route[0]] = changed(frozen[route[0]], route[1:], value) if route[1:] else value
    return copy


def differences(frozen, live, where="", alike=None):
    """Returns a line for each frozen value that the live object no longer has.

    `alike` remembers the pairs found equal, as one position shares most of itself with the last.
    """
    if not isinstance(frozen, dict | list):
        are_numbers = isinstance(frozen, float) and isinstance(live, int | float)
        same = math.isclose(frozen, live, abs_tol=1e-9) if are_numbers else frozen == live
        return [] if same else [f"{where} was {frozen!r} and is {live!r}"]
    alike = {} if alike is None else alike
    if (id(frozen), id(live)) in alike:
        return []
    if live is None:
        return [f"{where} is now None"]
    found = [
        line
        for name, old, new in _parts(frozen, live, where)
        for line in differences(old, new, where + name, alike)
    ]
    if not found:
        alike[id(frozen), id(live)] = frozen, live
    return found


def _parts(frozen, live, where):
    match frozen:
        case list():
            yield "’s length", len(frozen), len(live)
            for number, (old, new) in enumerate(zip(frozen, live, strict=False)):
                yield f"[{number}]", old, new
        case {"mapping": items}:
            now = {str(key): value for key, value in live.items()}
            if where.endswith(GROWING):
                now = {key: value for key, value in now.items() if key in items}
            yield "’s keys", str(list(items)), str(list(now))
            yield from ((f"[{key}]", old, now[key]) for key, old in items.items() if key in now)
        case {"set": members}:
            yield "", members, sorted(live)
        case {"hex": digits}:
            yield "", digits, live.hex()
        case _:
            for name, old in frozen.items():
                yield f".{name}", old, getattr(live, _name_now(name, frozen), MISSING)


def _name_now(name, frozen):
    return RENAMED.get(name, name) if "figures" in frozen else name
