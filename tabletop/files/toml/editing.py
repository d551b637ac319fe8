"""A TOML text that is edited a table at a time, so that the rest stays as it was typed.

tomlkit alone will not do. It gathers tables of one name together, and it gives the comment above
a table to the table before.
"""

import json
import re
import tomllib
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import tomlkit

from tabletop.files.toml.dumping import Table, lines, toml_value
from tabletop.text import loose, match

TOKEN = re.compile(
    r'"""(?:[^\\]|\\.)*?"{3,5}' r"|'''.*?'{3,5}" r'|"(?:[^"\\]|\\.)*"' r"|'[^']*'|#[^\n]*|[\[\]]",
    re.DOTALL,
)
MOST_COMPARISONS = 100_000
Meaning = Callable[[Any], Table]
"""A function from a table as it was typed to the same table as we would write it."""


@dataclass(frozen=True)
class Block:
    name: str
    """The first key of its header. The keys above every header have none."""
    body: str
    lead: str = "\n"
    """The comments and blank lines above it."""


def comments(text: str) -> list[str]:
    return [token for token in TOKEN.findall(text) if token.startswith("#")]


def with_comments_of(old: str, new: str) -> str:
    """The new text, with any comments of the old text that it lacks added at the end."""
    kept = {comment.rstrip() for comment in comments(new)}
    return new + "".join(f"{each}\n" for each in comments(old) if each.rstrip() not in kept)


class EditableToml:
    """A TOML text held as blocks, one for each table, which are edited separately."""

    def __init__(self, text: str) -> None:
        self.blocks = _blocks(text if text.endswith("\n") or not text else text + "\n")

    def __str__(self) -> str:
        return "".join(block.lead + block.body for block in self.blocks)

    def set_top(self, old: Table, new: Table) -> None:
        head = self.blocks[0]
        self.blocks[0] = replace(head, body=_edited(head.body, lambda top: top, old, new, {}))

    def set_table(self, name: str, old: Table, new: Table) -> None:
        for number, block in enumerate(self.blocks):
            if block.name == name or (not number and match(name, tomllib.loads(block.body))):
                body = _edited(block.body, lambda top: top[match(name, top)], old, new, {})
                self.blocks[number] = replace(block, body=body)
                return
        self.blocks.insert(1, Block(name, f"[{name}]\n{lines(new)}"))

    def set_list(
        self, name: str, new: Sequence[Table], meaning: Meaning, spellings: Mapping[str, str]
    ) -> None:
        """Make the [[name]] tables say `new`, in that order."""
        top = tomllib.loads(self.blocks[0].body)
        if key := match(name, top):
            if [meaning(each) for each in top[key]] == list(new):
                return
            self.set_top({name: top[key]}, {})
        places = [n for n, block in enumerate(self.blocks) if block.name == name]
        old = [meaning(_only(tomllib.loads(self.blocks[n].body))) for n in places]
        pairs = _paired(old, new)
        free = iter(places[n] for n in sorted(pairs.values()))
        place = places[min(pairs.values(), default=0)] if places else len(self.blocks)
        placed = defaultdict(list)
        for number, table in enumerate(new):
            block = Block(name, f"[[{name}]]\n{lines(table)}")
            if (was := pairs.get(number)) is not None:
                place, block = next(free), self.blocks[places[was]]
                block = replace(block, body=_edited(block.body, _only, old[was], table, spellings))
            placed[place].append(block)
        # What stands above a deleted table may be about those that follow it too.
        gone = {places[n] for n in set(range(len(old))) - set(pairs.values())}
        blocks = []
        for number, block in enumerate(self.blocks):
            if block.name != name:
                blocks.append(block)
            elif number in gone and block.lead.strip():
                blocks.append(Block("", "", block.lead))
            blocks += placed[number]
        self.blocks = blocks + placed[len(self.blocks)]

    def rewrite(self, names: Collection[str], edit: Callable[[str], str]) -> None:
        """Pass the top-level keys and the named tables to `edit` as one text; keep its result."""
        head, *rest = self.blocks
        chosen = [block for block in rest if block.name in names]
        others = [block for block in rest if block.name not in names]
        place = rest.index(chosen[0]) if chosen else len(rest)
        head, *new = _blocks(edit("".join(each.lead + each.body for each in [head, *chosen])))
        new = [replace(block, lead=block.lead or "\n") for block in new]
        self.blocks = [head, *others[:place], *new, *others[place:]]


def _headers(text: str) -> Iterator[int]:
    """The offset of each line that opens a table. Brackets in a string or a list do not count."""
    depth = 0
    for token in TOKEN.finditer(text):
        if token[0] == "[" and not depth:
            start = text.rfind("\n", 0, token.start()) + 1
            if not text[start : token.start()].strip():
                yield start
        depth += {"[": 1, "]": -1}.get(token[0], 0)


def _blocks(text: str) -> list[Block]:
    starts = [*_headers(text), len(text)]
    blocks = [Block("", text[: starts[0]], "")]
    for start, end in pairwise(starts):
        body, last = text[start:end], blocks.pop()
        ((key, value),) = tomllib.loads(body.partition("\n")[0]).items()
        if loose(key) == last.name and isinstance(value, dict) and value:
            blocks.append(replace(last, body=last.body + body))
        else:
            above, lead = _parted(last.body)
            blocks += [replace(last, body=above), Block(loose(key), body, lead)]
    return blocks


def _parted(text: str) -> tuple[str, str]:
    """A table, and the lines at its end that belong to the next one."""
    rows = re.findall(r".*\n", text)
    end = len(rows)
    while end and rows[end - 1].strip()[:1] in ("", "#") and not _ends_string(rows[end - 1]):
        end -= 1
    end = next((n for n in range(end, len(rows)) if not rows[n].strip()), end)
    return "".join(rows[:end]), text[sum(map(len, rows[:end])) :]


def _ends_string(row: str) -> bool:
    return '"""' in row or "'''" in row


def _only(document: Any) -> Any:
    return document[next(iter(document))][0]


def _fingerprint(value: object) -> str:
    """A text that is equal for equal values. Unlike `==`, it heeds the order of keys."""
    return json.dumps(value, default=str)


def _paired(old: Sequence[Table], new: Sequence[Table]) -> dict[int, int]:
    """The index of the old table that each new table came from, for those that have one."""
    same = defaultdict(list)
    for number, table in reversed(list(enumerate(old))):
        same[_fingerprint(table)].append(number)
    pairs = {n: twins.pop() for n, table in enumerate(new) if (twins := same[_fingerprint(table)])}
    spare = set(range(len(old))) - set(pairs.values())
    wanting = [n for n in range(len(new)) if n not in pairs]
    if len(spare) * len(wanting) > MOST_COMPARISONS:
        # So many change at once only when the whole map does, which keeps their order.
        return pairs | dict(zip(wanting, sorted(spare), strict=False))
    ranked = sorted((-_likeness(old[o], new[n]), abs(n - o), n, o) for n in wanting for o in spare)
    for _, _, n, o in ranked:
        if n not in pairs and o in spare:
            pairs[n] = o
            spare.remove(o)
    return pairs


def _likeness(old: Table, new: Table) -> float:
    score = 0.0
    for key in old.keys() & new.keys():
        if old[key] == new[key]:
            score += 3 if key in ("name", "figure") else 1
        elif isinstance(old[key], list) and isinstance(new[key], list):
            shared = sum(a == b for a, b in zip(old[key], new[key], strict=False))
            score += shared / max(len(old[key]), len(new[key]))
    return score


def _edited(
    text: str, find: Callable[[Any], Any], old: Table, new: Table, spellings: Mapping[str, str]
) -> str:
    if _fingerprint(old) == _fingerprint(new):
        return text
    document = tomlkit.parse(text)
    _update(find(document), old, new, spellings)
    return with_comments_of(text, document.as_string())


def _update(table: Any, old: Table, new: Table, spellings: Mapping[str, str]) -> None:
    as_typed = {loose(spellings.get(loose(key), key)): key for key in table}
    for key in old | new:
        name = as_typed.get(loose(key), key)
        if key not in new:
            table.pop(name, None)
        elif key in old and _fingerprint(old[key]) == _fingerprint(new[key]):
            continue
        elif name in table and _keeps_order(old.get(key), new[key]):
            _update(table[name], old[key], new[key], {})
        else:
            table[name] = toml_value(new[key])


def _keeps_order(old: object, new: object) -> bool:
    """Whether both are tables, and editing the old one key by key gives the new one's order.

    Order matters because in some tables a later key overrides an earlier.
    """
    if not isinstance(old, dict) or not isinstance(new, dict):
        return False
    return [key for key in old | new if key in new] == list(new)
