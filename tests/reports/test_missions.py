"""A mission's maps on paper."""

import pytest

from tabletop.files.opening import open_match
from tabletop.reports.layout import KEY_ROOM
from tabletop.reports.maps import _marks, phase_map
from tabletop.reports.scope import reader_for
from tabletop.session.session import Session
from tabletop.systems.protocol.marks import Zone
from tests.support import Scripted
from tests.systems.ballad.cast import ada, bo


def test_a_long_key_takes_its_room_from_the_map(qapp):
    (match := open_match("envoy", 1)).play(1)
    reader = reader_for(Session(match), "Crew")
    image = phase_map(reader, reader.log.phases()[0], None, 250, 300)
    assert image.deviceIndependentSize().height() <= 300 + KEY_ROOM


@pytest.mark.parametrize(("item", "style"), [("grenade", "blast"), ("smoke grenade", "smoke")])
def test_a_grenade_that_misses_leaves_one_circle(item, style):
    game = Scripted(ada((5, 10), kit=[item]), bo((50, 30)))
    game.phase(0, 1, Ada={"action": "throw", "at": [14, 10]})
    assert [m.style for m in _marks(game.log.phases()[0]) if isinstance(m, Zone)] == [style]
