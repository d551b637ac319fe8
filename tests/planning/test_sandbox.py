import pytest

from tabletop.board.knowledge import Viewer
from tabletop.files.opening import open_match
from tabletop.files.saves import store
from tabletop.files.scenarios.examples import examples
from tabletop.planning.sandbox import Sandbox
from tabletop.planning.simulation import fight
from tabletop.planning.wording import cell
from tabletop.session.intents import Adopt
from tabletop.session.match import Match
from tabletop.session.session import Session
from tests.hiding import SECRETS, behind_a_wall, play_on
from tests.support import figure, scenario


def begun(*figures, **more):
    match = Match(scenario(*figures, **more), 1)
    match.begin_phase()
    return match


def sandbox_of(match, side="Crew"):
    return Sandbox.of(Session(match).spectator(Viewer(side)))


def shot(match, name, target):
    return match.system.order(figure=name, action="shoot", target=target)


def test_shooting_now_is_set_beside_aiming_and_calling():
    match = begun(figure("Ada", (5, 5), proficiency=9), figure("Bo", (12, 5), adr=9))
    sandbox = sandbox_of(match).with_order("Ada", shot(match, "Ada", "Bo"))
    rows = {row.label: row for row in sandbox.compare("Ada")}
    # Four successes or more, of 9, 11, 6 and 3 dice.
    assert {label: row.attack.chance for label, row in rows.items()} == {
        "As drafted": 382 / 512,
        "Aim, and shoot later": 1816 / 2048,
        "Call high": 22 / 64,
        "Call the head": 0,
    }
    assert all(sum(s.share for s in row.attack.finer_bar) == 1 for row in rows.values())
    assert {row.risk for row in rows.values()} == {0.5}


def test_friendly_fire_has_a_slice_of_its_own():
    match = begun(figure("Ada", (5, 5)), figure("Cyr", (9, 5), adr=4), figure("Bo", (14, 5)))
    odds = sandbox_of(match).attack("Ada", "Bo").assessment
    # Cyr hides all of Bo, and dodges half of the hits.
    assert {s.label: s.share for s in odds.bar}["friendly fire"] == 1 / 4


@pytest.mark.parametrize("secret", SECRETS)
def test_a_plan_is_the_same_whatever_the_secret(secret):
    def worked_out(match):
        sandbox = sandbox_of(play_on(match, until="Ada"))
        tactics, position = match.system.tactics, sandbox.before("Ada")
        route = tactics.routes(position, "Ada", (28, 8))[0]
        return (
            list(position.figures),
            route,
            tactics.danger(position, "Ada", "prone").exactly((25, 12)),
        )

    assert worked_out(Match(behind_a_wall(secret), 5)) == worked_out(
        Match(behind_a_wall("none"), 5)
    )


@pytest.mark.parametrize("secret", SECRETS)
def test_a_simulated_plan_is_the_same_whatever_the_secret(secret):
    def fought(secret):
        trial = sandbox_of(play_on(Match(behind_a_wall(secret), 5), until="Ada")).trial()
        return trial, trial.position.terrain.walls, fight(trial, 1, 0)

    trial, walls, outcome = fought(secret)
    assert (trial, walls, outcome) == fought("none")
    assert list(trial.position.figures) == ["Ada", "Bo"]
    assert [wall.kind for wall in walls] == ["wall"]
    assert {(order.figure, order.phase) for order in trial.orders} == {
        ("Ada", n) for n in (1, 2, 3)
    }


def test_an_adopted_route_waits_for_its_phases_in_a_save_and_is_told_to_nobody_else(tmp_path):
    match = begun(figure("Ada", (5, 5)), figure("Bo", (50, 30), adr=9, weapon="none"))
    sandbox = sandbox_of(match)
    route = match.system.tactics.routes(sandbox.base, "Ada", (35, 5))[0]
    orders = tuple(sandbox.with_route("Ada", route).adoptable())
    Session(match).player(Viewer("Crew")).send(Adopt("Crew", orders))
    store.save(match, tmp_path / "game.tabletop")
    loaded = store.load(tmp_path / "game.tabletop")
    loaded.play(3)
    assert loaded.state["Ada"].at == (35, 5)
    logs = (loaded.log_for(Viewer(side)).phases()[0].lines for side in ("Crew", "Wardens"))
    assert ["adopted" in str(lines) for lines in logs] == [True, False]


def test_an_order_from_where_a_figure_does_not_stand_is_not_adopted():
    match = begun(figure("Ada", (5, 5)), figure("Cyr", (5, 9)), figure("Bo", (12, 5), adr=9))
    sandbox = sandbox_of(match).after(lambda r: match.system.rulings.relocate(r, "Ada", (8, 2)))
    for name, target in (("Ada", "Bo"), ("Cyr", "Bo"), ("Bo", "Cyr")):
        sandbox = sandbox.with_order(name, shot(match, name, target))
    assert [order.figure for order in sandbox.adoptable()] == ["Cyr"]
    assert match.state["Ada"].at == (5, 5)


@pytest.mark.parametrize("name", [example.name for example in examples()])
def test_every_system_can_be_planned_at_any_moment(name):
    played = open_match(name, 2)
    played.play(3, auto=True)
    line = played.journal.line()
    for entry in line[:: max(1, len(line) // 7)]:
        played.journal.go_to(entry)
        sandbox = sandbox_of(played, played.state.sides[0])
        for one in sandbox.base.fighting()[:3]:
            for enemy in sandbox.base.enemies(one)[:2]:
                assert any(cell(sandbox.attack(one.name, enemy.name)))
            if played.system.tactics.may_be_ordered(sandbox.base, one.name):
                assert sandbox.compare(one.name)[0].label == "As drafted"
