"""A watcher who sees and is not seen stays out of the other side's view, log and questions."""

import pytest

from tabletop.board.knowledge import Viewer
from tabletop.files.schema import read
from tabletop.session import queries
from tabletop.session.session import Session
from tabletop.session.wire import view_to_json
from tests.support import figure, scenario
from tests.uneven import block, built_up

CREW = Viewer("Crew")


def watched(system, **watcher):
    """Ada stands under a lamp, and the watcher 30 yd off in the dark. Dov is out of all sight."""
    figures = [
        {"name": "Ada", "side": "Crew", "at": [5, 10]},
        {"name": "Dov", "side": "Wardens", "at": [58, 38]},
        {"name": "Watcher", "side": "Wardens", "at": [35, 10], **watcher},
    ]
    night = {"map": {"size": [60, 40], "light": "dark"}, "light": [{"at": [5, 11], "radius": 4}]}
    return scenario(*figures, system=system, options={"fog": True}, **night)


def views(played, **orders):
    """All that the Crew is shown in three phases, in which everyone else holds."""
    session = Session.of(played, 1)
    session.begin()
    match, shown = session.match, []
    assert (
        queries.sight(match, "Watcher", "Ada")["seen"]
        and not queries.sight(match, "Ada", "Watcher")["seen"]
    )
    while match.state.phase < 3 and not match.state.ending:
        name = match.declarer
        if name == "Ada" or (match.question and match.question.who == "Ada"):
            shown.append(view_to_json(session.player(CREW).view))
        if match.question:
            match.play_on(match.state.phase, auto=False)
        elif name:
            match.declare(read(match.system.order, {"figure": name, **orders.get(name, {})}))
        else:
            match.step()
    assert shown
    return [*shown, view_to_json(session.player(CREW).view)]


@pytest.mark.parametrize("system", ["ballad", "petal-throne", "fantasy-trip", "step"])
def test_where_a_watcher_stands_in_the_dark_changes_nothing_for_the_lit(system):
    here = views(watched(system))
    assert here == views(watched(system, at=[33, 20]))
    assert not any("Watcher" in view for view in here)


@pytest.mark.parametrize("order", [{"action": "aim", "target": "Ada"}, {"action": "covering fire"}])
def test_aiming_or_waiting_in_the_dark_changes_nothing_for_the_lit(order):
    played = watched("ballad", adr=8, weapon="rifle")
    assert views(played, Watcher=order) == views(played)


def test_a_watcher_in_the_street_is_a_secret_from_a_figure_that_lies_on_a_roof():
    """Her back clears the edge from 5.5 yd out, and her eye finds his head only from 6.7."""

    def street(x):
        figures = figure("Ada", (11, 7), stance="prone"), figure("Watcher", (x, 7), "Wardens")
        return built_up(scenario(*figures, options={"fog": True}), [block(10, -1, 21, 15, 4)])

    here = views(street(4))
    assert here == views(street(3.6))
    assert not any("Watcher" in view for view in here)
