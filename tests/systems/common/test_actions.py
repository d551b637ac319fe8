from typing import get_args, get_type_hints

import pytest

from tabletop.systems.fantasy_trip.rules.actions import ACTIONS as TRIP
from tabletop.systems.petal_throne.rules.actions import ACTIONS as PETAL
from tabletop.systems.registry import SYSTEMS
from tabletop.systems.step.rules.actions import ACTIONS as STEP


@pytest.mark.parametrize(
    ("name", "actions"), [("fantasy-trip", TRIP), ("petal-throne", PETAL), ("step", STEP)]
)
def test_every_action_that_an_order_can_name_is_described(name, actions):
    order = SYSTEMS[name].order
    written = get_args(get_type_hints(order)["action"])
    assert {order(figure="Ada", action=each).action for each in written} == set(actions)
