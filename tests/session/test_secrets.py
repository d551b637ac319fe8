"""Games that differ only in what the Crew cannot know must look the same to the Crew."""

import random

import pytest

from tabletop.board.facts import Surveyed, Veiled, WallChanged
from tabletop.errors import Refused
from tabletop.files import saves
from tabletop.session.match import Match
from tests.hiding import SECRETS, behind_a_wall, play_on
from tests.support import figure, scenario, wall

FOG = {"fog": True}


def told(match, side="Crew"):
    return [line for chapter in match.log_for(side).phases() for line in chapter.lines]


def texts(match, side="Crew"):
    return "\n".join(line.text for line in told(match, side))


def known(match, side="Crew"):
    return match.log_for(side).position()


def shown(match):
    position, system = known(match), match.system
    return (
        told(match),
        position.order,
        [system.presenter.card(position, name) for name in position.figures],
        [(f.name, f.at) for f in (*position.figures.values(), *position.last_seen.values())],
        list(system.presenter.marks(position)),
        position.terrain.walls,
        [at for _, at in position.sight.ever],
    )


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_changes_nothing_that_the_other_side_is_shown(secret):
    plain, other = (play_on(Match(behind_a_wall(each), 5), 3) for each in ("none", secret))
    assert shown(other) == shown(plain)
    assert "Ada fires at Bo" in texts(plain)
    assert "Dov" not in repr(told(other))
    assert ("Dov" in texts(other, "Wardens")) == (secret != "absent")


@pytest.mark.parametrize("secret", SECRETS)
def test_a_secret_changes_neither_the_odds_nor_what_is_refused(secret):
    def answers(match):
        play_on(match, until="Ada")
        system, position = match.system, known(match)
        orders = [
            system.order(figure="Ada", action="shoot", target=name) for name in ("Dov", "Nobody")
        ]
        refusals = []
        for order in orders:
            with pytest.raises(Refused) as refusal:
                match.declare(order, position)
            refusals.append(str(refusal.value))
        assert refusals[0] == refusals[1]
        onto = system.order(figure="Ada", path=((19, 3), (22, 3), (22, 6)), stance="sprinting")
        return (
            refusals,
            system.editor.preview(position, onto, "Bo"),
            system.editor.controls(position, onto),
        )

    assert answers(Match(behind_a_wall(secret), 5)) == answers(Match(behind_a_wall("none"), 5))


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
    saves.save(match, tmp_path / "game.tabletop")
    assert shown(saves.load(tmp_path / "game.tabletop")) == shown(match)
    while match.journal.can_undo:
        match.journal.undo()
    assert known(match)["Bo"].at == (25, 2) and not known(match).last_seen


def test_explored_ground_is_remembered():
    match = corridor({"figure": "Ada", "path": [[11, 10]]})
    match.play()
    sight = known(match).sight
    assert sight.now == ((11, 10),)
    assert {(5, 10), (11, 10)} <= {at for _, at in sight.ever}


def test_the_referee_may_hide_or_reveal_a_figure_or_the_ground():
    match = corridor(at=[25, 12])
    match.begin_phase()
    assert "Bo" not in known(match).figures
    match.note(Veiled("Bo", "revealed"))
    assert known(match)["Bo"].at == (25, 12)
    match.note(Surveyed((30, 15)))
    assert (30, 15) in [at for _, at in known(match).sight.ever]
    match.note(Veiled("Ada", "hidden"))
    assert "Ada" not in match.open_log.position().figures and "Ada" in known(match).figures
    assert "referee" not in texts(match)


def test_a_shot_from_hiding_is_felt_but_not_placed():
    match = corridor({"figure": "Bo", "action": "shoot", "target": "Ada"}, hidden=True)
    match.play()
    assert "Someone unseen fires at Ada" in texts(match)
    assert "Bo" not in repr(told(match))


def test_a_secret_door_is_a_wall_until_it_opens_and_an_unseen_one_stays_as_it_was():
    near, far = wall((9, 8), (9, 12), door=True), wall((30, 12), (30, 14), door=True)
    match = corridor(walls=[near, far])
    match.note(Veiled(1, "hidden"))
    assert known(match).terrain.walls[1].kind == "wall"
    for number in (1, 2):
        door = match.state.terrain.walls[number]
        match.note(WallChanged(number, type(door)(**{**vars(door), "open": True})))
    assert [door.open for door in known(match).terrain.walls[1:]] == [True, False]


@pytest.mark.parametrize("seed", range(3))
def test_a_side_is_never_told_a_name_that_it_has_not_seen(seed):
    from tests.kinds import firefight

    match = Match(firefight(random.Random(seed)), seed)
    match.play(4, auto=True)
    for side in match.state.sides:
        met = set()
        for telling in match.log_for(side).entries():
            met |= {*telling.after.figures, *telling.after.last_seen, *telling.before.figures}
            words = " ".join([telling.line.text, *telling.line.details]) if telling.line else ""
            assert not [name for name in match.state.figures if name not in met and name in words]
