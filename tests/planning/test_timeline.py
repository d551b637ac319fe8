from dataclasses import replace

import pytest

from tabletop.board.knowledge import Viewer
from tabletop.board.plans import Plan
from tabletop.files.opening import open_match
from tabletop.files.scenarios.examples import examples
from tabletop.planning import timeline
from tabletop.planning.sandbox import Sandbox
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.systems.protocol.marks import Ghost
from tests.support import figure, run, scenario, shoot, wall


def sandbox_of(match, side="Crew"):
    match.begin_phase()
    return Sandbox.of(Session(match).spectator(Viewer(side)))


def planned(figures, **rows):
    """Each row is a figure's orders, from phase 1."""
    orders = [
        {"figure": name, "phase": phase, **keys}
        for name, row in rows.items()
        for phase, keys in enumerate(row, 1)
    ]
    plan = Plan("Test", "Crew", scenario(*figures, order=orders).orders)
    return sandbox_of(Match(scenario(*figures), 1)).with_plan(plan)


def row(sandbox, name):
    return [timeline.cell(sandbox.at(phase), name) for phase in sandbox.phases]


def duel(**ada):
    return figure("Ada", (5, 5), **ada), figure("Bo", (12, 5), adr=9)


def test_later_phases_spend_actions_and_rounds_and_nobody_is_hit():
    sandbox = planned(duel(weapon="rifle"), Ada=[shoot("Bo")] * 6, Bo=[shoot("Ada")] * 6)
    cells = row(sandbox, "Ada")
    assert [cell.left for cell in cells[:4]] == [
        "3 Actions, 5 rounds",
        "2 Actions, 4 rounds",
        "1 Action, 3 rounds",
        "3 Actions, 2 rounds",
    ]
    assert [cell.warnings for cell in cells] == [()] * 5 + [("The rifle is empty. Reload first.",)]
    assert not any(each.wounds for each in sandbox.at(7).start.figures.values())


def test_aiming_in_one_phase_betters_the_odds_in_the_next():
    sandbox = planned(duel(proficiency=9), Ada=[{"action": "aim", "target": "Bo"}, shoot("Bo")])
    # Four successes or more, of eleven dice.
    assert sandbox.at(2).preview("Ada").assessment.chance == 1816 / 2048


def test_a_missing_action_is_warned_of():
    cells = row(planned(duel(adr=5), Ada=[shoot("Bo")] * 3), "Ada")
    assert sum(bool(cell.warnings) for cell in cells) == 1


def test_a_later_shot_at_an_enemy_out_of_sight_is_refused_only_unless_it_moves():
    walled = scenario(*duel(), walls=[wall((9, 0), (9, 10))])
    plan = planned(duel(), Ada=[shoot("Bo")] * 2).plan
    now, later = row(sandbox_of(Match(walled, 1)).with_plan(plan), "Ada")
    assert now.warnings[0].startswith("Ada cannot see Bo")
    assert later.warnings[0].startswith("Unless Bo moves: Ada cannot see Bo")


def test_a_friend_who_will_have_walked_into_the_line_is_warned_of():
    figures = *duel(), figure("Cyr", (9, 8), adr=4)
    first, second = row(planned(figures, Ada=[shoot("Bo")] * 2, Cyr=[run((9, 5))]), "Ada")
    assert not first.warnings and second.warnings[0].startswith("A friend is in the line")


def test_a_signal_that_the_plan_gives_later_is_warned_of():
    figures = *duel(), figure("Cyr", (9, 8))
    sandbox = planned(figures, Ada=[{"wait_for": "Go"}], Cyr=[{}, {}, {"signal": "Go"}])
    assert row(sandbox, "Ada")[0].warnings == ("The signal comes 2 phases later, from Cyr.",)


def test_ghosts_stand_where_a_figure_has_been_and_will_be():
    sandbox = planned(duel(), Ada=[run((5, 8)), run((5, 11)), run((5, 14))]).at(2)
    assert sandbox.start["Ada"].at == (5, 8)
    marks = timeline.ghosts(sandbox, timeline.moves(sandbox))
    ghosts = [mark.at for mark in marks if isinstance(mark, Ghost)]
    assert ghosts == [(5, 5), (5, 11), (5, 14)]


def test_a_route_fills_its_figures_cells_from_the_phase_looked_at():
    sandbox = planned(duel(), Ada=[run((5, 8))]).at(2)
    route = sandbox.system.tactics.routes(sandbox.start, "Ada", (5, 35))[1]
    routed = sandbox.with_route("Ada", route)
    assert len(routed.phases) == 1 + len(route.legs) > 2
    assert routed.at(routed.phases.stop).start["Ada"].at == pytest.approx((5, 35))


def test_a_plan_that_play_has_passed_can_begin_now():
    match = Match(scenario(*duel()), 1)
    match.play(2)
    late = sandbox_of(match).with_plan(planned(duel(), Ada=[run((5, 8)), shoot("Bo")]).plan)
    assert (late.delay, late.all_orders()) == (2, [])
    assert [order.phase for order in late.begun_now().all_orders()] == [3, 4]


@pytest.mark.parametrize("name", {e.system: e.name for e in examples()}.values())
def test_every_system_is_looked_ahead_in_with_nobody_hurt(name):
    match = open_match(name, 1)
    sandbox, tactics = sandbox_of(match, match.state.sides[0]), match.system.tactics
    first = sandbox.base
    for phase in range(first.phase, first.phase + 4):
        start = sandbox.at(phase).start
        assert start.phase == phase
        names = (name for name in start.figures if tactics.may_be_ordered(start, name))
        orders = (tactics.doctrine(start, name, "rush") for name in names)
        sandbox = sandbox.with_orders(replace(order, phase=phase) for order in orders)
    last, card = sandbox.at(first.phase + 4).start, match.system.presenter.card
    assert any(last[name].at != first[name].at for name in first.figures)
    for name in first.figures:
        assert last[name].is_fighting == first[name].is_fighting
        assert card(last, name).wounds == card(first, name).wounds
        assert row(sandbox, name)[0].words or not first[name].is_fighting
