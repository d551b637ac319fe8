"""Arrivals and events, in play and in files."""

import math
import random

import pytest
import shapely

from tabletop.board.arrivals import bring_on
from tabletop.board.commands import work_door
from tabletop.board.facts import Triggered
from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.board.triggering import _first_entry
from tabletop.errors import BadInput
from tabletop.files.opening import open_match
from tabletop.files.saves import store
from tabletop.files.scenarios.writing import write_scenario
from tabletop.session import queries
from tabletop.session.intents import Spot, Take
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.systems.registry import SYSTEMS
from tabletop.text import place
from tests.support import figure, scenario, wall

ADA, ROOK = figure("Ada", (5, 5), "Crew", mob=8), figure("Rook", (50, 30), "Wardens")
DOOR = wall((20, 20), (22, 20), door=True, name="Vault door")


def strip(left, right):
    return [[left, 0], [right, 0], [right, 10], [left, 10]]


def event(when, *then):
    return {"when": when, "then": list(then)}


def game(*events, figures=(ADA, ROOK), **more):
    return Match(scenario(*figures, event=list(events), **{"walls": [DOOR]} | more), seed=1)


def lines(match, viewer=REFEREE):
    return [told.line.text for told in match.log_for(viewer).entries() if told.line]


def fired(match):
    return [t.fact.number for t in match.log.entries() if isinstance(t.fact, Triggered)]


def later(arrives, at=(40, 30), side="Wardens"):
    return figure("Pike", at, side, arrives=arrives)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_figure_arrives_as_its_round_begins_and_has_a_turn_in_it(system):
    sheets = [{key: f[key] for key in ("name", "side", "at")} for f in (ADA, ROOK, later(2))]
    sheets[-1]["arrives"] = 2
    match, each_round = game(figures=sheets, system=system), 3 if system == "ballad" else 1
    match.play(each_round)
    assert "Pike" not in match.state.turn_order
    assert [each["name"] for each in queries.summary(match)["figures"]] == ["Ada", "Rook"]
    match.play(1)
    orders = (match.system.rules.order_in(told.fact) for told in match.log.phases()[-1].entries)
    assert "Pike" in {order.figure for order in orders if order}


@pytest.mark.parametrize("fog", [False, True])
def test_only_its_own_side_knows_a_figure_that_is_waiting(fog):
    match = game(figures=(ADA, ROOK, later(2, (7, 5))), options={"fog": fog})
    match.play(3)
    assert "Pike" not in repr(match.log_for(Viewer("Crew")).position())
    assert match.known_to(Viewer("Wardens"))["Pike"].is_waiting
    match.play(1)
    assert f"Pike arrives at {place((7, 5))}." in lines(match, Viewer("Crew"))


def test_an_arrival_steps_aside_from_whoever_has_its_place():
    order = [{"figure": "Ada", "path": [[8, 5]]}]
    match = game(figures=(ADA, ROOK, later(2, (8, 5))), order=order)
    match.play(4)
    assert match.state["Ada"].at == pytest.approx((8, 5))
    assert math.dist(match.state["Pike"].at, (8, 5)) == pytest.approx(0.8, abs=0.1)


@pytest.mark.parametrize(
    ("arrives", "events", "winner"),
    [
        (3, [], None),
        ("event", [event({"round": 3}, {"arrive": "Pike"})], None),
        ("event", [event({"opened": "vault door"}, {"arrive": "Pike"})], "Crew"),
    ],
)
def test_a_side_is_not_beaten_while_a_figure_waits_for_a_round(arrives, events, winner):
    order = [{"figure": "Rook", "action": "surrender"}]
    match = game(*events, figures=(ADA, ROOK, later(arrives)), order=order)
    match.play(2)
    assert queries.summary(match)["winner"] == winner


def test_a_side_that_is_all_in_ambush_has_not_lost():
    ambush = event({"enters": strip(20, 22)}, {"arrive": "Pike"})
    match = game(ambush, figures=(ADA, later("event")))
    match.play(3)
    assert match.state.ending is None


def test_the_referee_can_bring_a_figure_on():
    session = Session.of(scenario(ADA, ROOK, later("event")), 1)
    referee, spot = session.player(REFEREE), Spot((40, 30), "Pike")
    (offer,) = [offer for offer in referee.offers_at(spot) if offer.label.startswith("Bring")]
    referee.send(Take(offer.key, spot))
    assert session.match.state["Pike"].is_fighting


def test_zones_fire_once_and_in_the_order_that_the_path_meets_them():
    zones = [strip(9, 10), strip(6, 7), strip(4, 5.5), strip(30, 31)]
    events = [event({"enters": zone}, {"say": "Click."}) for zone in zones]
    theirs = event({"enters": strip(6, 7), "side": "Wardens"}, {"say": "No."})
    orders = [
        {"figure": "Ada", "phase": 1, "path": [[11, 5]], "mode": "hasty"},
        {"figure": "Ada", "phase": 4, "path": [[5, 5]], "mode": "hasty"},
    ]
    match = game(*events, theirs, order=orders)
    match.play(3)
    assert fired(match) == [1, 0]
    match.play(1)
    assert fired(match) == [1, 0, 2]
    assert "Event 2: Ada enters its zone." in lines(match)


def test_the_first_entry_is_where_small_steps_find_it():
    rng, zone = random.Random(1), shapely.Polygon([(2, 2), (8, 2), (8, 8), (5, 4), (2, 8)])
    for _ in range(60):
        points = tuple((rng.uniform(0, 10), rng.uniform(0, 10)) for _ in range(rng.randint(2, 4)))
        line = shapely.LineString(points)
        steps = [n / 500 for n in range(int(line.length * 500))]
        inside = shapely.intersects(zone, shapely.line_interpolate_point(line, steps))
        entries = (s for s, a, b in zip(steps[1:], inside, inside[1:], strict=False) if b and not a)
        assert _first_entry(zone, points) == pytest.approx(next(entries, None), abs=0.003)


def test_the_players_read_what_is_said_and_not_why():
    match = game(event({"round": 1}, {"say": "A <b>bell</b> rings."}, {"light": "dim"}))
    match.play(1)
    assert "Event 1: round 1 begins." in lines(match)
    told = lines(match, Viewer("Crew"))
    assert "“A <b>bell</b> rings.”" in told and not any("Event" in line for line in told)
    assert match.known_to(Viewer("Crew")).events == ()
    assert match.state.light == "dim"


def test_a_ring_of_events_ends():
    other = wall((30, 20), (32, 20), door=True, name="Gate")
    match = game(
        event({"opened": "gate"}, {"shut": "Gate"}, {"open": "vault door"}),
        event({"opened": "vault door"}, {"shut": "vault door"}, {"open": "gate"}),
        walls=[DOOR, other],
    )
    match.do(lambda referee: work_door(referee, "Gate", "open"))
    assert fired(match) == [0, 1]
    assert [door.open for door in match.state.terrain.walls] == [False, True]


def test_a_fall_calls_for_help_before_the_fight_is_judged():
    sheets = [
        {"name": "Ada", "side": "Crew", "at": [5, 5]},
        {"name": "Rook", "side": "Wardens", "at": [6, 5]},
        {"name": "Pike", "side": "Wardens", "at": [40, 5], "arrives": "event"},
        {"name": "Bo", "side": "Crew", "at": [40, 35], "arrives": "event"},
    ]
    calls = (event({"down": a}, {"arrive": b}) for a, b in (("Rook", "Pike"), ("Ada", "Bo")))
    match = game(*calls, figures=sheets, system="step")
    while not fired(match):
        assert match.state.phase < 60
        match.play(1, auto=True)
    assert match.state.ending is None


def test_an_event_can_change_a_doctrine_lock_a_door_and_win():
    match = game(
        event({"round": 1}, {"side": "wardens", "doctrine": "hold"}, {"lock": "vault door"}),
        event({"round": 2}, {"win": "crew"}, {"win": "Wardens"}, {"say": "Dawn."}),
        side=[{"name": "Wardens", "dice": "real"}],
        walls=[DOOR, wall((30, 0), (30, 40))],
    )
    match.play(9)
    seat = match.state.seats["Wardens"]
    assert (seat.doctrine, seat.dice, match.state.terrain.walls[0].locked) == ("hold", "real", True)
    assert (queries.summary(match)["winner"], match.state.phase) == ("Crew", 4)
    assert "“Dawn.”" in lines(match) and lines(match)[-1].endswith("Victory to Crew.")


def test_a_side_is_not_told_that_its_enemy_has_taken_another_doctrine():
    match = game(event({"round": 1}, {"side": "Wardens", "doctrine": "rush"}))
    match.play(1)
    assert any("rush" in line for line in lines(match))
    assert not any("rush" in line for line in lines(match, Viewer("Crew")))


def test_an_event_cannot_make_a_neutral_side_win():
    figures = ADA, ROOK, figure("Vi", (9, 9), "Villagers")
    win, side = event({"round": 1}, {"win": "Villagers"}), {"name": "Villagers", "neutral": True}
    match = game(win, figures=figures, side=[side])
    match.play(1)
    assert fired(match) and match.state.ending is None
    assert any("Villagers is neutral and never wins" in each for each in match.scenario.warnings)


def test_words_with_their_own_quotation_marks_get_no_more():
    match = game(event({"round": 1}, {"say": "“At last,” she says."}))
    match.play(1)
    assert "“At last,” she says." in lines(match)


def test_undo_lets_an_event_fire_again_and_a_save_does_not(tmp_path):
    match = game(event({"opened": "vault door"}, {"arrive": "Pike"}), figures=(ADA, later("event")))
    match.do(lambda referee: work_door(referee, "Vault door", "open"))
    store.save(match, tmp_path / "game.tabletop")
    loaded = store.load(tmp_path / "game.tabletop")
    assert loaded.state == match.state and loaded.state.fired == {0}
    match.journal.undo()
    assert match.state["Pike"].is_waiting and not match.state.fired
    match.do(lambda referee: bring_on(referee, "Pike"))
    match.do(lambda referee: work_door(referee, "Vault door", "open"))
    assert sum("Pike arrives" in line for line in lines(match)) == 1


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (event({"down": "Rok"}, {"say": "x"}), "no figure “Rok”. Did you mean “Rook”"),
        (event({"round": 1}, {"open": "valt door"}), "Did you mean “Vault door”"),
        (event({"alarm": "Warden"}, {"say": "x"}), "Did you mean “Wardens”"),
        (event({}, {"say": "x"}), "it needs one of round, enters"),
        (event({"round": 1}, {"say": "x", "win": "Crew"}), "both say and win"),
        (event({"round": 1, "side": "Crew"}, {"say": "x"}), "round takes no side"),
        (event({"round": 1}, {"doctrine": "hold"}), "Add side"),
        (event({"round": 1}), "it is empty"),
        (event({"enters": [[0, 0], [2, 2], [2, 0], [0, 2]]}, {"say": "x"}), "do not cross"),
    ],
)
def test_a_faulty_event_is_named(row, message):
    with pytest.raises(BadInput, match=rf"\[\[event\]\] 1.*{message}"):
        game(row)


def test_too_many_events_are_refused_and_idle_parts_are_noted():
    with pytest.raises(BadInput, match="501 events, and the limit is 500"):
        game(*[event({"round": 1}, {"say": "x"})] * 501)
    idle = game(event({"round": 1}, {"arrive": "Rook"}), figures=(ADA, ROOK, later("event")))
    assert [warning[:22] for warning in idle.scenario.warnings] == [
        "An event calls for Roo",
        "Pike waits for an even",
    ]


def test_events_are_written_as_they_were_read(tmp_path):
    rows = [
        event({"enters": strip(6, 7), "side": "Crew"}, {"say": 'A "bell".'}, {"arrive": "Pike"}),
        event({"round": 2}, {"side": "Crew", "doctrine": "rush"}, {"unlock": "Vault door"}),
    ]
    first = game(*rows, figures=(ADA, ROOK, later("event"))).scenario
    write_scenario(first, tmp_path / "one.toml")
    again = open_match(str(tmp_path / "one.toml"), 1).scenario
    assert (again.events, again.figures) == (first.events, first.figures)
    assert str(again.events[1]) == (
        "When round 2 begins: Crew take the “rush” doctrine; unlock “Vault door”."
    )


def test_an_event_alerts_a_side_whose_alarm_sets_off_another():
    match = game(
        event({"round": 1}, {"alert": "Wardens"}),
        event({"alarm": "Wardens"}, {"say": "Bells."}),
        figures=(ADA, ROOK | {"unaware": True}),
        walls=[wall((30, 0), (30, 40))],
    )
    match.play(2)
    assert fired(match) == [0, 1]
