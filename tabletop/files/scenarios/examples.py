"""The scenarios that come with the program."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from tabletop.bundled import resource
from tabletop.systems.registry import DEFAULT, SYSTEMS

FIRST_EXAMPLE = "depot"


@dataclass(frozen=True)
class Example:
    name: str
    system: str
    title: str
    description: str
    path: Path

    @property
    def picture(self) -> Path:
        return resource("pictures", f"{self.name}.jpg")


@cache
def examples() -> tuple[Example, ...]:
    found = []
    for path in resource("scenarios").glob("*.toml"):
        document = tomllib.loads(path.read_text(encoding="utf-8"))
        system = document.get("system", DEFAULT)
        found.append(Example(path.stem, system, document["title"], document["description"], path))
    found.sort(key=lambda e: (e.name != FIRST_EXAMPLE, [*SYSTEMS].index(e.system), e.name))
    return tuple(found)
