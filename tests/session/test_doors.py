"""Locked and secret doors, in every system."""

import re
from fractions import Fraction

import pytest

from tabletop.board.commands import work_door
from tabletop.board.knowledge import Viewer
from tabletop.errors import BadInput, Refused
from tabletop.session.match import Match
from tests.support import Scripted, figure, scenario, wall

SYSTEMS = ["ballad", "petal-throne", "fantasy-trip", "step"]
CREW = Viewer("Crew")
DIVIDE = wall((10, 0), (10, 20))
LOCKED = wall((10, 8), (10, 12), door=True, locked=True, name="vault door")
SECRET = wall((10, 8), (10, 12), door=True, secret=True, name="panel")


def game(system, *doors, orders=(), fog=False, at=(9.3, 10), **ada):
    ada |= {"ballad": {"adr": 8}, "step": {"move": 6}}.get(system, {})
    figures = (
        {"name": "Ada", "side": "Crew", "at": list(at), **ada},
        {"name": "Bo", "side": "Wardens", "at": [18, 2]},
    )
    options = {"fog": fog} | ({"surprise": False} if system == "petal-throne" else {})
    more = {"system": system, "order": list(orders), "options": options}
    return Match(scenario(*figures, walls=[DIVIDE, *doors], size=(20, 20), **more), 1)


def told(match, viewer=CREW):
    return " ".join(line.text for page in match.log_for(viewer).pages() for line in page.lines)


def doors(match, viewer=CREW):
    return [each for each in match.known_to(viewer).terrain.walls if each.kind == "door"]


THROUGH = {"figure": "Ada", "path": [[11, 10]]}


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("kit", [[], ["Vault door key"]])
def test_only_the_key_opens_a_locked_door(system, kit):
    match = game(system, LOCKED, orders=[THROUGH], kit=kit, at=(9.4, 10))
    match.play(1)
    assert (match.state["Ada"].at[0] > 10) == bool(kit), told(match)
    assert doors(match)[0].open == bool(kit)


@pytest.mark.parametrize("system", SYSTEMS)
def test_a_side_learns_of_a_lock_by_trying_it(system):
    match = game(system, LOCKED, fog=True, at=(7.8, 10))
    match.begin_phase()
    while match.declarer != "Ada":
        match.declare_unattended(match.declarer) if match.declarer else match.step()
    assert not doors(match)[0].locked
    match.declare(match.system.order(figure="Ada", path=((11, 10),)), CREW)
    match.play(1)
    assert match.state["Ada"].at[0] < 10
    assert doors(match)[0].locked
    assert "Ada finds the vault door locked." in told(match)
    assert "locked" not in told(match, Viewer("Wardens"))


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("fog", [False, True])
def test_a_search_finds_a_secret_door_for_one_side(system, fog):
    match = game(system, SECRET, orders=[{"figure": "Ada", "action": "search"}], fog=fog)
    assert not doors(match)
    match.play(1)
    assert [door.name for door in doors(match)] == ["panel"]
    assert "Ada finds a secret panel at" in told(match)
    assert not doors(match, Viewer("Wardens"))
    assert "panel" not in told(match, Viewer("Wardens"))


@pytest.mark.parametrize("system", SYSTEMS)
def test_nobody_walks_through_a_secret_door_that_they_have_not_found(system):
    match = game(system, SECRET, orders=[THROUGH])
    match.play(1)
    assert match.state["Ada"].at[0] < 10


@pytest.mark.parametrize("fog", [False, True])
def test_a_secret_door_leaves_no_seam_in_the_wall(fog):
    plain, secret = game("ballad", fog=fog), game("ballad", SECRET, fog=fog)
    assert secret.known_to(CREW).terrain.walls == plain.known_to(CREW).terrain.walls


def test_a_secret_door_that_was_seen_open_stays_known():
    match = game("ballad", SECRET)
    for deed in ("open", "shut"):
        match.do(lambda referee, deed=deed: work_door(referee, "panel", deed))
        match.play(1)
    assert [door.open for door in doors(match)] == [False]


def test_a_side_does_not_know_that_a_far_door_has_been_unlocked():
    match = game("ballad", LOCKED, orders=[{"figure": "Ada", "path": [[7, 10]]}])
    match.play(1)
    match.do(lambda referee: work_door(referee, "vault door", "unlock"))
    match.play(1)
    assert doors(match)[0].locked
    assert "unlock" not in told(match)


@pytest.mark.parametrize(("successes", "opens"), [(1, False), (2, True)])
def test_forcing_takes_two_successes_at_tn_7(successes, opens):
    match = Scripted(
        figure("Ada", (9.3, 10), strength=3), figure("Bo", (18, 2), adr=7), walls=[DIVIDE, LOCKED]
    )
    order = match.system.order(figure="Ada", action="force")
    shown = match.system.editor.preview(match.state, order, None).assessment
    # Two or three of three dice, each with 4 faces in 10.
    assert shown.bar[1].share == 3 * Fraction(4, 10) ** 2 * Fraction(6, 10) + Fraction(4, 10) ** 3
    match.phase(successes, Ada={"action": "force"})
    assert doors(match)[0].open == opens
    assert f"Ada {'forces' if opens else 'fails to force'} the vault door." in match.text()


def test_a_door_is_forced_only_from_beside_it():
    match = Scripted(figure("Ada", (5, 10)), figure("Bo", (18, 2), adr=7), walls=[DIVIDE, LOCKED])
    with pytest.raises(Refused, match="within 1"):
        match.give(Ada={"action": "force"})


def test_a_written_order_names_its_door():
    order = {"figure": "Ada", "action": "force", "door": "Vault Door"}
    assert game("ballad", LOCKED, orders=[order]).scenario.orders[0].door == (10, 10)
    with pytest.raises(BadInput, match=re.escape("vault door")):
        game("ballad", LOCKED, orders=[order | {"door": "valt door"}])


@pytest.mark.parametrize("has_another_way", [False, True])
def test_a_doctrine_forces_a_door_only_if_it_has_no_other_way(has_another_way):
    others = [wall((10, 15), (10, 17), door=True)] * has_another_way
    goal = {"goal": "reach", "side": "Crew", "points": [[15, 9], [17, 9], [17, 11], [15, 11]]}
    ada, bo = figure("Ada", (4, 10), strength=6), figure("Bo", (38, 2), weapon="none")
    walls = [DIVIDE, LOCKED, *others, wall((30, 0), (30, 20))]
    read = scenario(ada, bo, walls=walls, size=(40, 20), objective=[goal])
    match = Match(read, 1)
    match.play(12, auto=True)
    assert match.state.ending.winner == "Crew"
    assert ("forces the vault door" in told(match)) != has_another_way
