"""Which sides are allied, and which are neutral."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from tabletop.secrecy import Side


@dataclass(frozen=True)
class Allegiances:
    alliances: tuple[tuple[Side, ...], ...] = ()
    """Groups of sides that count as one. No side is in two."""
    neutral: tuple[Side, ...] = ()

    def team(self, side: str | None) -> tuple[str, ...]:
        """A side and its allies. Onlookers, who have no side, have no team."""
        for alliance in self.alliances:
            if side in alliance:
                return alliance
        return () if side is None else (side,)

    def allied(self, sides: Iterable[str]) -> "Allegiances":
        """With these sides allied, and so their allies too."""
        joined = sorted({ally for side in sides for ally in self.team(side)})
        others = [each for each in self.alliances if each[0] not in joined]
        if len(joined) < 2:
            return self
        return replace(self, alliances=tuple(sorted([*others, tuple(joined)])))

    def renamed(self, new_name: Callable[[str], str | None]) -> "Allegiances":
        """With each side under its new name, and without those that have none."""
        neutral = {name for side in self.neutral if (name := new_name(side))}
        found = Allegiances(neutral=tuple(sorted(neutral)))
        for alliance in self.alliances:
            found = found.allied(name for side in alliance if (name := new_name(side)))
        return found
