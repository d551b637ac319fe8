"""The rule systems on offer. No other module names one."""

from collections import UserDict
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tabletop.systems.protocol.system import AnySystem


class _Systems(UserDict[str, Any]):
    """Each is imported when it is first wanted, which keeps starting quick."""

    def __getitem__(self, name: str) -> "AnySystem":
        if isinstance(self.data[name], str):
            self.data[name] = resolve_name(self.data[name])
        system: AnySystem = self.data[name]
        return system


DEFAULT = "ballad"
SYSTEMS = _Systems(
    {
        "ballad": "tabletop.systems.ballad.system:SYSTEM",
        "petal-throne": "tabletop.systems.petal_throne.system:SYSTEM",
        "fantasy-trip": "tabletop.systems.fantasy_trip.system:SYSTEM",
        "step": "tabletop.systems.step.system:SYSTEM",
    }
)
