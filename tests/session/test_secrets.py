"""Games that differ only in what the Crew cannot know must look the same to the Crew."""

from dataclasses import replace

import pytest
import shapely

from tabletop.board.facing import facing
from tabletop.board.facts import Surveyed, Veiled, WallChanged
from tabletop.board.knowledge import ONLOOKERS, REFEREE, Viewer
from tabletop.errors import Refused
from tabletop.files.opening import open_match
from tabletop.files.saves import store
from tabletop.session.intents import Declare, PointAt, Resolve, Spot, Take
from tabletop.session.match import Match
from tabletop.session.session import Session
from tabletop.session.wire import view_from_json, view_to_json
from tabletop.systems.protocol.display import Pick, Plot, Press
from tests.hiding import SECRETS, behind_a_wall, play_on
from tests.support import CASES, figure, scenario, wall

FOG = {"fog": True}


def view(match, side="Crew"):
    return Session(match).view(Viewer(side))


def told(match, side="Crew"):
    return [line for page in view(match, side).log for line in page.lines]


def known(match, side="Crew"):
    return view(match, side).position


def shown(match):
    return view_to_json(view(match))


def has_explored(match, spot, when="ever"):
    outlines = getattr(known(match).explored, when)
    return any(shapely.contains_xy(shapely.Polygon(outline), *spot) for outline in outlines)


def texts(match, side="Crew"):
    return "\n".join(line.text for line in told(match, side))


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_changes_nothing_that_the_other_side_is_shown(secret):
    plain, other = (play_on(Match(behind_a_wall(each), 5), 3) for each in ("none", secret))
    assert shown(other) == shown(plain)
    assert "Ada fires at Bo" in texts(plain)
    assert "Dov" not in repr(told(other))
    assert ("Dov" in texts(other, "Wardens")) == (secret != "absent")


def corridor(*orders, walls=(), at=(25, 2), **bo):
    figures = figure("Ada", (5, 10)), figure("Bo", at, adr=9, **bo)
    walls = [wall((20, 6), (20, 20)), *walls]
    return Match(scenario(*figures, walls=walls, size=(40, 20), options=FOG, order=list(orders)), 1)


def test_an_enemy_is_remembered_where_it_was_last_seen():
    match = corridor({"figure": "Bo", "path": [[25, 12]], "stance": "sprinting"})
    match.play()
    # Ada's line past the wall's end (20, 6) meets x = 25 at y = 4.67.
    x, y = known(match).last_seen["Bo"].at
    assert x == 25 and y == pytest.approx(4.67, abs=0.6)
    assert list(known(match).figures) == ["Ada"]
    assert "Bo is lost from sight" in texts(match)


def test_undo_takes_back_what_was_seen_and_a_save_keeps_it(tmp_path):
    match = corridor({"figure": "Bo", "path": [[25, 12]], "stance": "sprinting"})
    match.play()
    store.save(match, tmp_path / "game.tabletop")
    assert shown(store.load(tmp_path / "game.tabletop")) == shown(match)
    while match.journal.can_undo:
        match.journal.undo()
    assert known(match)["Bo"].at == (25, 2) and not known(match).last_seen


def test_the_referee_may_hide_or_reveal_a_figure_or_the_ground():
    match = corridor(at=[25, 12])
    match.begin_phase()
    assert "Bo" not in known(match).figures
    match.note(Veiled("Bo", "revealed"))
    assert known(match)["Bo"].at == (25, 12)
    assert not has_explored(match, (30, 15))
    match.note(Surveyed((30, 15)))
    assert has_explored(match, (30, 15))
    match.note(Veiled("Ada", "hidden"))
    assert (
        "Ada" not in match.log_for(ONLOOKERS).position().figures and "Ada" in known(match).figures
    )
    assert "referee" not in texts(match)


def test_a_shot_from_hiding_is_felt_but_not_placed():
    match = corridor({"figure": "Bo", "action": "shoot", "target": "Ada"}, hidden=True)
    match.play()
    assert "Someone unseen fires at Ada" in texts(match)
    assert "Bo" not in shown(match)
    # He fired from (25, 2), which is in the 4-yard square round this.
    assert known(match).heard == ((26, 2),)


def test_a_secret_door_is_a_wall_until_it_opens_and_an_unseen_one_stays_as_it_was():
    near, far = wall((9, 8), (9, 12), door=True), wall((30, 12), (30, 14), door=True)
    match = corridor(walls=[near, far])
    match.note(Veiled(1, "hidden"))
    assert "door" not in [each.kind for each in known(match).terrain.walls]
    match.note(Surveyed((29, 13)))
    for number in (1, 2):
        door = match.state.terrain.walls[number]
        match.note(WallChanged(number, replace(door, open=True)))
    assert [door.open for door in known(match).terrain.walls if door.kind == "door"] == [
        True,
        False,
    ]


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_changes_neither_the_odds_nor_what_is_refused(secret):
    def answers(match):
        crew = Session(play_on(match, until="Ada")).player(Viewer("Crew"))
        refusals = []
        for name in ("Dov", "Nobody"):
            with pytest.raises(Refused) as refusal:
                match.declare(match.system.order(figure="Ada", target=name), crew.viewer)
            refusals.append(str(refusal.value))
        assert refusals[0] == refusals[1]
        for gesture in (Press("stance:sprinting"), Plot(((19, 3), (22, 3), (22, 6))), Pick("Dov")):
            crew.send(gesture)
        crew.send(PointAt("Bo"))
        return refusals, crew.view.draft

    assert answers(Match(behind_a_wall(secret), 5)) == answers(Match(behind_a_wall("none"), 5))


def test_explored_ground_is_remembered():
    """From (5, 10) Ada sees past the wall's end at (20, 6) to (35, 1), and from (11, 10) not."""
    match = corridor({"figure": "Ada", "path": [[11, 10]]})
    assert has_explored(match, (35, 1), "now")
    match.play()
    assert has_explored(match, (35, 1)) and not has_explored(match, (35, 1), "now")
    assert not has_explored(match, (30, 15))


def test_a_shot_past_a_hidden_figure_is_told_as_if_nobody_were_there():
    match = open_match(CASES / "own-shot-vanishes.toml", 3)
    match.play()
    assert match.state["Ada"].plan.shot.bystanders
    assert "Ada will shoot at Bo (22.0 yd, no cover)." in texts(match)
    assert "Ada fires at Bo" in texts(match) and "Lurker" not in shown(match)


def test_a_path_takes_unexplored_ground_to_be_open_and_stops_at_what_it_meets():
    session = Session(open_match(CASES / "fog-route.toml", 1))
    session.begin()
    ours = session.player(Viewer("a"))
    ours.send(Plot(((20, 10),)))
    # It goes round the end of the wall in view, at (6, 3), and then straight through two others.
    path = ours.view.draft.order.path
    assert path[-1] == (20, 10) and all(x < 7 for x, _ in path[:-1])
    ours.send(Declare())
    session.player(Viewer("b")).send(Declare())
    ours.send(Resolve())
    assert ours.view.position["A"].at[0] == pytest.approx(12 - 0.4, abs=0.05)
    assert "A stops short, for the wall is in the way." in texts(session.match, "a")
    assert any(each.points[0][0] == 12 for each in ours.view.position.terrain.walls)


def test_a_door_is_opened_though_the_side_numbers_it_its_own_way():
    hidden, door = wall((30, 12), (30, 14)), wall((9, 0), (9, 20), door=True)
    session = Session(corridor(walls=[hidden, door]))
    session.begin()
    crew = session.player(Viewer("Crew"))
    crew.send(Plot(((10, 10),)))
    crew.send(Declare())
    session.match.play()
    assert session.match.state.terrain.walls[2].open
    assert "Ada opens the door." in texts(session.match)


def test_a_figure_named_as_its_side_costs_nobody_the_news_of_its_victory():
    figures = figure("Ada", (5, 10)), figure("Wolves", (30, 15), "Wolves")
    goal = {"goal": "reach", "side": "Wolves", "points": [[28, 13], [32, 13], [32, 17], [28, 17]]}
    walls = [wall((20, 0), (20, 20))]
    match = Match(scenario(*figures, walls=walls, options=FOG, objective=[goal]), 1)
    match.play()
    assert "Victory to Wolves" in texts(match)


def test_nothing_shows_when_the_referee_adds_an_unseen_figure():
    session = Session(corridor())
    session.begin()
    before = shown(session.match)
    values = {"name": "Dov", "side": "Others", "adr": 8}
    session.player(REFEREE).send(Take(("join",), Spot((30, 15)), values))
    assert "Dov" in session.match.state.turn_order
    after = view(session.match)
    assert view_to_json(replace(after, draft=None, offers=())) == view_to_json(
        replace(view_from_json(before), draft=None, offers=())
    )


def test_an_arc_faces_the_nearest_enemy_in_sight_and_not_a_nearer_one_behind_a_wall():
    match = open_match(CASES / "arc-points-at-unseen.toml", 1)
    match.play()
    assert match.state["Ada"].plan.facing == 0


def test_with_no_enemy_known_a_figure_faces_the_middle_and_then_as_it_did():
    match = corridor({"figure": "Ada", "path": [[5, 14]]}, at=(25, 18))
    for _ in range(2):
        for position in (match.state, known(match)):
            assert facing(position, position["Ada"]) == 0
        match.play(1)
    assert match.state["Ada"].at == (5, 14)
