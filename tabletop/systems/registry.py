"""The rule systems on offer. No other module names one."""

from tabletop.systems.ballad.system import Ballad
from tabletop.systems.fantasy_trip.system import FantasyTrip
from tabletop.systems.petal_throne.system import PetalThrone
from tabletop.systems.protocol import AnySystem
from tabletop.systems.step.system import Step

_ON_OFFER: list[AnySystem] = [
    Ballad(),
    PetalThrone(),
    Step(),
    FantasyTrip(),
]
SYSTEMS = {system.name: system for system in _ON_OFFER}
DEFAULT = Ballad.name
