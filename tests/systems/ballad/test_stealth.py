import pytest

from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.errors import BadInput
from tabletop.session import intents, queries
from tabletop.session.session import Session
from tabletop.systems.ballad.rules.facts import InTheLine
from tabletop.systems.ballad.rules.facts.stealth import AlarmRaised, Heard, Noticed
from tabletop.systems.ballad.rules.melee.manoeuvres import objections
from tabletop.systems.ballad.rules.melee.state import Manoeuvres, Move
from tabletop.systems.protocol.display import Plot
from tabletop.systems.protocol.marks import Tag, Trail
from tests.support import Scripted, figure, run, scenario, shoot, walk, wall
from tests.systems.ballad.cast import CHEST, MISS, ada, allows, hit, near, written

EAST, SOUTH, WEST, NORTH = 0, 90, 180, 270
FOG = {"rules": {"options": {"fog": True}}}


def guard(name="Bo", at=(15, 10), facing=EAST, **sheet):
    return figure(name, at, **{"unaware": True, "facing": facing, "mob": 8, "adr": 6, **sheet})


def noticed(game):
    return [(fact.who, fact.cause) for fact in game.facts(Noticed)]


def aware(game):
    return {each["name"] for each in queries.summary(game)["figures"] if each["aware"]}


def test_a_guard_is_asked_for_no_order_and_sees_nothing_behind_it():
    game = Scripted(ada(), guard())
    assert game.declarer == "Ada"
    game.phase(Ada=walk((9, 10)))
    assert aware(game) == {"Ada"} and not noticed(game)
    assert set(game.known_to(Viewer("Wardens", by_sight=True)).figures) == {"Bo"}


def test_a_guard_with_no_facing_does_not_turn_to_the_enemy():
    game = Scripted(ada(), figure("Bo", (15, 20), unaware=True))
    game.phase()
    assert not noticed(game)


def test_a_guard_that_sees_is_aware_next_phase_and_raises_the_alarm_as_that_ends():
    game = Scripted(ada(), guard(facing=WEST), guard("Dee", (40, 30)))
    game.phase()
    assert aware(game) == {"Ada", "Bo"} and not game.facts(AlarmRaised)
    game.phase()
    assert aware(game) == {"Ada", "Bo", "Dee"}
    assert game.system.rules.has_raised_alarm(game.state, "Wardens")


@pytest.mark.parametrize("light", ["lit", "dark"])
def test_a_mover_is_seen_as_it_passes_a_gap(light):
    walls = [wall((10, 0), (10, 9.5)), wall((10, 10.5), (10, 30))]
    more = {"map": {"size": [60, 40], "light": light}}
    game = Scripted(ada((8, 7), mob=8), guard(facing=WEST), walls=walls, **more)
    game.phase()
    assert not noticed(game)
    game.phase(Ada=walk((8, 13)))
    assert noticed(game) == [("Bo", "enemy")]


def test_a_patrol_loops_at_half_mob_and_looks_where_it_goes():
    game = Scripted(ada((5, 35)), guard(patrol=[[21, 10]]), walls=[wall((0, 30), (60, 30))])
    places = []
    for _ in range(5):
        game.phase()
        places.append((round(game["Bo"].at[0], 2), game["Bo"].facing % 360))
    assert places == [(19, EAST), (19, WEST), (15, WEST), (19, EAST), (19, WEST)]


def test_a_patrol_sees_whoever_is_ahead_once_it_turns():
    game = Scripted(ada(), guard(patrol=[[21, 10]]))
    game.phase()
    assert not noticed(game)
    game.phase()
    assert noticed(game) == [("Bo", "enemy")]


def test_a_patrol_off_the_map_is_refused():
    with pytest.raises(BadInput, match=r"Bo: patrol: .* is off the map"):
        Scripted(ada(), guard(patrol=[[99, 10]]))


@pytest.mark.parametrize(
    ("x", "walls", "hears"), [(65, [], True), (66, [], False), (35, [1], True), (36, [1], False)]
)
def test_a_shot_carries_60_yards_or_30_through_a_wall(x, walls, hears):
    walls = [wall((30, 0), (30, 40)) for _ in walls]
    game = Scripted(ada(), guard(), guard("Dee", (x, 10)), walls=walls, size=(80, 40))
    game.phase(MISS, Ada=shoot("Bo"))
    assert ("Dee" in aware(game)) == hears and "Bo" in aware(game)


def test_an_unaware_bystander_does_not_dodge():
    game = Scripted(ada(), guard(at=(20, 10)), guard("Dee", (19, 10)))
    game.phase(*hit(1, CHEST), CHEST, 1, Ada=shoot("Bo"))
    assert [(f.who, f.outcome) for f in game.facts(InTheLine)][:1] == [("Dee", "hit")]


def test_a_guard_goes_to_look_at_a_noise_and_returns_to_its_post():
    screen = wall((0, 12), (60, 12))
    game = Scripted(ada((13, 13), mob=8), guard(at=(15, 9.5), facing=NORTH), walls=[screen])
    game.phase(Ada=run((17, 13)))
    assert "hears something" not in game.text()  # 3.5 yards, and a wall halves the 4.
    game.phase(Ada=run((9, 13), stance="sprinting"))
    assert "Bo hears something, and turns to look." in game.text()
    game.phase()
    assert game["Bo"].at[1] > 11 and aware(game) == {"Ada"}
    for _ in range(4):
        game.phase()
    assert (game["Bo"].at, game["Bo"].facing) == (near((15, 9.5)), NORTH)


def test_a_guard_is_grabbed_from_the_front_and_a_held_one_raises_no_alarm():
    game = Scripted(ada((14, 10)), guard(facing=WEST), guard("Dee", (40, 30)))
    game.phase(5, 0, Ada={"action": "take hostage", "target": "Bo"})
    game.phase()
    assert game["Bo"].withdrawn == "held" and not game.facts(AlarmRaised)


def test_a_guard_engaged_while_unaware_cannot_defend_at_first():
    game = Scripted(ada((12, 10)), guard())
    game.phase(Ada={"action": "engage", "target": "Bo"})
    game.begin_phase()
    game.script = ["aggressive"]
    while not game.declarer:
        game.step()
    parry = Manoeuvres((Move("void", "Ada", 2),))
    assert "cannot defend" in " ".join(objections(game.state, game["Bo"], parry))


def test_a_kill_from_behind_can_beat_the_alarm():
    killer = ada((12, 10), school=12, strength=8, melee_weapon="knife")
    orders = [written("Ada", action="engage", target="Bo", orientation="aggressive")]
    figures = killer, guard(), guard("Dee", (30, 10), patrol=[[42, 10]])
    game = Session.of(scenario(*figures, order=orders), seed=1).match
    game.play(2)
    assert not game.state["Bo"].is_fighting and not game.state.alarms and game.state.is_quiet


def test_a_guard_that_sees_a_fallen_friend_is_startled():
    screen = wall((0, 30), (60, 30))
    game = Scripted(ada((5, 35)), guard(), guard("Dee", (25, 10)), walls=[screen])
    game.phase()
    game.journal.states[game.journal.cursor] = game.state.changed("Dee", status="down")
    game.phase()
    assert noticed(game) == [("Bo", "body")]


def test_a_long_written_path_plays_on_to_its_end():
    orders = [written("Ada", path=[[5, 30]])]
    game = Session.of(scenario(ada(mob=6), guard(), order=orders), seed=1).match
    game.play()
    assert (game.state.phase, game.state["Ada"].at) == (4, near((5, 30)))


def test_a_long_path_is_refused_with_no_guard_to_sneak_past():
    assert not allows(Scripted(ada(mob=6), guard(unaware=False)), "Ada", path=[[5, 30]])


def sneaking(*figures, side=REFEREE, **more):
    session = Session.of(scenario(*figures, **more), seed=1)
    session.begin()
    return session, session.player(side)


def test_a_long_path_stops_where_the_map_said_it_would_be_noticed():
    session, player = sneaking(ada((5, 20), mob=4), figure("Cy", (2, 2), adr=14), guard())
    player.send(Plot(((40, 20),)))
    tags = [m for m in player.view.draft.preview.marks if isinstance(m, Tag) and "Bo" in m.text]
    assert [(tag.text, tag.at) for tag in tags] == [("Bo sees this", near((15, 20)))]
    player.send(intents.Declare(rest_hold=True))
    player.send(intents.Resolve())
    state = session.match.state
    assert (state.phase, state["Ada"].at, state["Bo"].is_aware) == (4, near((17, 20)), True)


def set_off(player, *waypoints, one_step=False):
    player.send(Plot(waypoints))
    player.send(intents.Declare(rest_hold=True))
    player.send(intents.Resolve(one_step))


def test_a_long_path_can_be_dropped_while_going_one_step_at_a_time():
    session, player = sneaking(ada((5, 10), mob=6), guard())
    set_off(player, (5, 30), one_step=True)
    while session.match.state.phase == 1:
        player.send(intents.Resolve(one_step=True))
    assert player.view.draft.order.path == (near((5, 30)),)
    for request in (intents.Restart(), intents.Declare(), intents.Resolve()):
        player.send(request)
    assert (session.awaited, session.match.state["Ada"].at) == ("Ada", near((5, 16)))


def test_a_wall_found_across_a_long_path_costs_no_phase():
    night = {"map": {"size": [60, 40], "light": "dark"}, "wall": [wall((30, 25), (30, 35))]}
    session, crew = sneaking(
        ada((2, 30), mob=6), guard(at=(58, 2)), side=Viewer("Crew"), **night, **FOG
    )
    set_off(crew, (40, 30))
    state = session.match.state
    assert state["Ada"].at == near((2 + 6 * (state.phase - 1), 30))
    assert not crew.view.draft.preview.objections and crew.view.draft.order.path[-1] == near(
        (40, 30)
    )


def test_a_long_path_waits_for_its_player_when_a_patrol_walks_into_sight():
    patrol = guard(at=(20, 8), facing=EAST, adr=2, patrol=[[55, 8]])
    screen = wall((0, 9), (22, 9))
    session, crew = sneaking(ada((5, 10), mob=2), patrol, wall=[screen], side=Viewer("Crew"), **FOG)
    set_off(crew, (5, 38))
    assert session.awaited == "Ada" and "Bo" in crew.view.position.figures
    assert crew.view.draft.order.path == (near((5, 38)),)


def test_resolving_stops_after_a_phase_when_only_the_unaware_are_left(monkeypatch):
    session, player = sneaking(guard(), guard("Ada", (5, 10), WEST, side="Crew"))
    step = session.match.step

    def limited():
        assert session.match.state.phase < 5
        return step()

    monkeypatch.setattr(session.match, "step", limited)
    player.send(intents.Resolve())
    assert session.match.state.phase == 2


def test_a_side_sees_that_a_guard_is_unaware_but_not_its_patrol():
    session, crew = sneaking(ada(), guard(patrol=[[40, 10]]), side=Viewer("Crew"), **FOG)

    def patrols(position):
        marks = crew.system.presenter.marks(position)
        return [m.points for m in marks if isinstance(m, Trail) and m.style == "patrol"]

    assert crew.system.presenter.card(crew.view.position, "Bo").note == "unaware"
    assert not patrols(crew.view.position)
    assert patrols(session.match.state) == [((15, 10), (40, 10), (15, 10))]


def test_a_side_is_told_roughly_where_it_hears_the_unseen():
    screen = wall((7, 0), (7, 40))
    game = Scripted(ada(), figure("Bo", (8.5, 9)), walls=[screen], **FOG)
    game.phase(Bo=run((8.5, 11), stance="sprinting"))
    assert [fact.who for fact in game.facts(Heard)] == ["Ada"]
    lines = [entry.line.text for entry in game.side_log(Viewer("Crew")).entries() if entry.line]
    assert any(line.startswith("Ada hears running, from somewhere near (10") for line in lines)
    assert not any("Bo" in line for line in lines)


def test_the_referee_makes_a_guard_aware_and_unaware_again():
    session, referee = sneaking(ada(), guard())
    change = intents.Take(("awareness",), spot=intents.Spot((15, 10), "Bo"))
    referee.send(change)
    assert session.awaited == "Bo"
    referee.send(change)
    assert session.awaited == "Ada" and not session.match.state["Bo"].is_aware
