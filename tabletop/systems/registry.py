"""The rule systems on offer. No other module names one."""

from tabletop.systems.ballad.system import Ballad
from tabletop.systems.protocol import AnySystem

SYSTEMS: dict[str, AnySystem] = {system.name: system for system in [Ballad()]}
DEFAULT = Ballad.name
