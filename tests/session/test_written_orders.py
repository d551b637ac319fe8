"""Signals, fallbacks, adopted orders and kept plans."""

from dataclasses import replace

import pytest

from tabletop.board.facts import FellBack, Lapsed, Postponed, Withdrew
from tabletop.board.knowledge import ONLOOKERS, REFEREE, Viewer
from tabletop.board.plans import Plan
from tabletop.errors import BadInput, Refused
from tabletop.files.opening import open_match
from tabletop.files.saves import store
from tabletop.files.saves.autosave import About, generations
from tabletop.files.saves.autosave_writing import AutosaveSession
from tabletop.files.scenarios.examples import examples
from tabletop.files.scenarios.writing import write_scenario
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.simulation import replayed
from tabletop.session import queries
from tabletop.session.intents import Adopt, Declare, DropPlan, KeepPlan, Place, Resolve, Take, Undo
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.session.wire import view_to_json
from tests.support import figure, run, scenario, shoot, wall

CREW, WARDENS = Viewer("Crew"), Viewer("Wardens")
SYSTEMS = {example.system: example.name for example in examples()}.values()


def yard(*orders, **more):
    figures = figure("Ada", (5, 5), adr=7), figure("Cyr", (5, 15)), figure("Bo", (12, 5), adr=9)
    return scenario(*figures, figure("Dov", (50, 30), adr=10), order=list(orders), **more)


def order(name, phase, **keys):
    return {"figure": name, "phase": phase, **keys}


def at_the_table(made):
    session = Session.of(made, 1)
    session.begin()
    return session, session.player(REFEREE)


def log(match, viewer=REFEREE):
    return [line.text for page in match.log_for(viewer).phases() for line in page.lines]


def facts(match, kind):
    return [entry.fact for entry in match.log.entries() if isinstance(entry.fact, kind)]


def places(match, name, phases):
    found = []
    for _ in range(phases):
        match.play(1)
        found.append(match.state[name].at)
    return found


WAITING = order("Ada", 1, wait_for="Zulu", **run((5, 8))), order("Ada", 2, **run((5, 11)))


def test_an_order_goes_in_the_phase_of_its_signal_and_the_later_ones_slip():
    match = Match(yard(*WAITING, order("Cyr", 3, signal="zulu")), 1)
    assert places(match, "Ada", 5) == [(5, 5), (5, 5), (5, 8), (5, 11), (5, 11)]
    assert log(match, CREW).count("Ada waits for the signal “Zulu”.") == 2
    assert "Cyr gives the signal “zulu”." in log(match, CREW)
    assert "signal" not in " ".join(log(match, WARDENS) + log(match, ONLOOKERS))


def test_playing_the_written_orders_plays_those_that_slipped():
    match = Match(yard(*WAITING, order("Cyr", 3, signal="Zulu")), 1)
    match.play()
    assert (match.state.phase, match.state["Ada"].at) == (4, (5, 11))


def test_one_signal_frees_the_order_that_gives_the_next():
    chain = order("Cyr", 1, wait_for="First", signal="Zulu"), order("Eve", 2, signal="First")
    made = yard(*WAITING, chain[0])
    eve = replace(made.figures[0], name="Eve", at=(20.0, 20.0))
    last = type(made.orders[0])(**chain[1])
    match = Match(replace(made, figures=(*made.figures, eve), orders=(*made.orders, last)), 1)
    assert places(match, "Ada", 2) == [(5, 5), (5, 8)]


def test_with_nobody_at_the_table_a_signal_that_cannot_come_is_not_waited_for():
    assert places(Match(yard(*WAITING, order("Bo", 3, signal="Zulu")), 1), "Ada", 1) == [(5, 8)]
    match = Match(yard(*WAITING, order("Cyr", 9, signal="Zulu")), 1)
    match.play(1)
    match.note(Withdrew("Cyr", "left"))
    assert places(match, "Ada", 1) == [(5, 8)]


def test_a_player_gives_a_signal_at_the_table():
    session, referee = at_the_table(yard(*WAITING))
    assert referee.view.draft.order.path == ()
    assert "Ada’s order waits for the signal “Zulu”." in referee.view.draft.preview.cautions
    assert not any("Zulu" in view_to_json(session.view(each)) for each in (WARDENS, ONLOOKERS))
    referee.send(Declare(rest_hold=True))
    referee.send(Resolve())
    assert [each.phase for each in session.view(CREW).orders] == [2, 3]
    crew = session.player(CREW)
    crew.send(Take(next(o.key for o in crew.view.offers if o.label == "Give the signal “Zulu”")))
    assert crew.view.draft.order.path == ((5, 8),)
    assert not any("signal" in offer.label for offer in crew.view.offers)


def test_an_order_waits_until_its_side_knows_that_an_enemy_is_down():
    orders = order("Ada", 1, wait_for_down="bo", **run((5, 8)))
    match = Match(yard(orders), 1)
    assert places(match, "Ada", 2) == [(5, 5)] * 2
    match.note(Withdrew("Bo", "surrendered"))
    assert places(match, "Ada", 1) == [(5, 8)]
    unseen = Match(yard(orders, walls=[wall((9, 0), (9, 40))], options={"fog": True}), 1)
    unseen.note(Withdrew("Bo", "surrendered"))
    assert places(unseen, "Ada", 1) == [(5, 5)]
    assert "Ada waits until someone unseen is down." in log(unseen, CREW)


@pytest.mark.parametrize(
    ("fallback", "action", "stance"),
    [("hold", "hold", "standing"), ("shoot", "shoot", "standing"), ("take cover", "hold", "prone")],
)
def test_a_fallback_takes_the_place_of_an_order_that_is_overtaken(fallback, action, stance):
    match = Match(yard(order("Cyr", 2, fallback=fallback, **shoot("Dov"))), 1)
    match.play(1)
    match.note(Withdrew("Dov", "surrendered"))
    match.do(lambda referee: match.system.rulings.relocate(referee, "Bo", (9, 15)))
    match.play(1)
    given = match.state["Cyr"].declared or match.state["Cyr"].last_plan
    assert (given.order.action, match.state["Cyr"].stance) == (action, stance)
    assert [fact.who for fact in facts(match, Lapsed)] == ["Cyr"]
    assert "fallback" not in " ".join(log(match, WARDENS))
    assert ("fallback" in " ".join(log(match, CREW))) == (fallback != "hold")


@pytest.mark.parametrize(("fallback", "shots"), [("hold", 0), ("shoot", 0), ("advance", 1)])
def test_a_doctrine_that_is_the_fallback_takes_the_reactions_left_open(fallback, shots):
    pair = figure("Ada", (5, 5), proficiency=15), figure("Bo", (12, 5))
    walking = order("Ada", 1, path=[[5, 8]], fallback=fallback)
    match = Match(scenario(*pair, order=[walking]), 1)
    match.play(1)
    ada = match.state["Ada"]
    assert (ada.at, ada.gun.rounds - ada.ammo) == ((5, 8), shots)
    assert not facts(match, FellBack)


@pytest.mark.parametrize("fallback", ["shoot", "take cover", "advance"])
@pytest.mark.parametrize("name", SYSTEMS)
def test_every_system_waits_and_falls_back(name, fallback):
    made = open_match(name).scenario
    first = made.figures[0]
    enemy = next(sheet.name for sheet in made.figures if sheet.side != first.side)
    kind = Match(made).system.order
    waits = kind(figure=first.name, wait_for_down=enemy, fallback=fallback)
    match = Match(replace(made, orders=(waits,)), 1)
    match.play(2)
    assert len(facts(match, Postponed)) == len(facts(match, FellBack)) >= 1
    assert not facts(match, Lapsed)


def test_signals_and_fallbacks_are_written_to_a_scenario_and_read_back(tmp_path):
    keys = {"signal": "B", "wait_for": "A", "wait_for_down": "Bo", "fallback": "take cover"}
    write_scenario(made := yard(order("Ada", 2, **keys)), path := tmp_path / "plan.toml")
    (read,) = open_match(path).scenario.orders
    assert read == made.orders[0] and {key: getattr(read, key) for key in keys} == keys
    with pytest.raises(BadInput, match="Bob"):
        yard(order("Ada", 1, wait_for_down="Bob"))


def adopted(*orders):
    session, referee = at_the_table(yard(order("Ada", 3, **run((5, 2)))))
    sandbox = Sandbox.of(session.spectator(CREW)).with_plan(Plan("A", "Crew", yard(*orders).orders))
    referee.send(sandbox.adoption())
    return session, referee


def test_an_adopted_plan_takes_the_place_of_the_scenarios_orders():
    session, _ = adopted(order("Ada", 2, **run((5, 8))))
    assert places(session.match, "Ada", 3) == [(5, 5), (5, 8), (5, 8)]
    session, _ = adopted(order("Cyr", 2, **run((5, 18))))
    assert places(session.match, "Ada", 3) == [(5, 5)] * 3


def test_an_adopted_order_says_what_has_changed_when_its_turn_comes():
    _, referee = adopted(order("Ada", 1, **shoot("Bo")))
    assert referee.view.draft.preview.cautions == ()
    referee.send(Place("Bo", (19, 5)))
    # Seven dice need four successes at 7 yards, and five at 14.
    assert referee.view.draft.preview.cautions == (
        "Changed since it was planned: Bo is 7.0 yd from where the plan supposed. "
        "The odds are 23%, and were 50%.",
    )


def test_an_adopted_move_says_that_its_path_is_blocked():
    _, referee = adopted(order("Ada", 1, **run((5, 9))))
    referee.send(Place("Bo", (5, 8)))
    assert "The path is blocked" in referee.view.draft.preview.cautions[0]


def test_at_the_table_the_fallback_is_offered_and_logged():
    session, referee = adopted(order("Ada", 1, fallback="take cover", **shoot("Bo")))
    session.match.note(Withdrew("Bo", "surrendered"))
    changed, _, offered = referee.view.draft.preview.cautions
    assert changed.endswith("Bo is out of the fight.") and offered.endswith("take cover.")
    assert session.view(ONLOOKERS).draft.preview.cautions == ()
    referee.send(Declare())
    assert "Ada’s fallback: take cover." in log(session.match, CREW)


def test_kept_plans_outlast_undoing_saves_and_autosaves(tmp_path):
    session, referee = at_the_table(yard())
    crew, autosaves = session.player(CREW), AutosaveSession(tmp_path)
    plans = [Plan(name, "Crew", yard(*WAITING).orders) for name in ("Left", "Right", "Bad")]
    referee.send(Declare())
    autosaves.keep(session, about := About("game", "Test", ""))
    saved = session.revision
    for plan in plans:
        crew.send(KeepPlan(plan))
    crew.send(DropPlan("Crew", "Bad"))
    assert session.has_changed_since(saved) and not session.has_changed_since(session.revision)
    referee.send(Undo())
    assert list(crew.view.plans) == plans[:2]
    assert [session.view(each).plans for each in (WARDENS, ONLOOKERS, REFEREE)] == [()] * 3
    autosaves.keep(session, about)
    store.save(session.match, path := tmp_path / "game.tabletop")
    assert list(store.load(path).plans) == plans[:2]
    assert list(generations(autosaves.folder)[0].load().plans) == plans[:2]
    autosaves.end()


@pytest.mark.parametrize(
    "request_", [KeepPlan(Plan("A", "Crew")), DropPlan("Crew", "A"), Adopt("Wardens", (), ("Ada",))]
)
def test_a_side_cannot_touch_anothers_plans(request_):
    with pytest.raises(Refused):
        at_the_table(yard())[0].player(WARDENS).send(request_)


def test_taking_cover_runs_behind_the_nearest_low_wall():
    waits = order("Ada", 1, wait_for_down="Bo", fallback="take cover")
    match = Match(yard(waits, walls=[wall((8, 6), (8, 9), height=1.0)]), 1)
    assert queries.sight(match, "Bo", "Ada")["cover"] == "none"
    match.play(1)
    assert queries.sight(match, "Bo", "Ada")["cover"] != "none" and match.state["Ada"].at != (5, 5)


def test_a_simulated_plan_waits_as_play_does():
    session, _ = at_the_table(yard(*WAITING, order("Cyr", 3, signal="Zulu")))
    trial = Sandbox.of(session.spectator(CREW)).trial()
    match = replayed(trial, 1, 0).match
    assert log(match, CREW).count("Ada waits for the signal “Zulu”.") == 2
