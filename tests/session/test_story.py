"""The log told as a story, and a game summed up."""

from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.session.outcome import outcome
from tabletop.session.session import Session
from tabletop.session.story import chapter
from tests.support import Scripted, figure, run, shoot, walk, wall
from tests.test_events import event, lines
from tests.test_events import game as with_events

HEAD, LEFT_LEG = 10, 1


def latest(game, viewer=REFEREE):
    return chapter(game.log_for(viewer).phases()[-1])


def told(game, viewer=REFEREE):
    return [(each.headline, each.note, each.weight) for each in latest(game, viewer).episodes]


def pair(**more):
    return Scripted(figure("Ada", (5, 5), adr=9), figure("Bo", (10, 5)), **more)


def test_a_hit_is_one_episode_with_its_order_roll_and_wound_under_it():
    (game := pair()).phase(4, LEFT_LEG, Ada=shoot("Bo"))
    assert told(game) == [("Ada hits Bo", "left leg, level 2", "notable")]
    starts = [line.text[:9] for line in latest(game).episodes[0].lines]
    assert starts == ["Ada will ", "Ada fires", "Bo takes "]


def test_a_miss_says_by_how_much():
    (game := pair()).phase(0, Ada=shoot("Bo"))
    assert told(game) == [("Ada misses Bo", "0 successes, 4 needed", "plain")]


def test_a_shot_with_no_dice_says_what_took_them():
    game = Scripted(figure("Ada", (5, 5), adr=9, proficiency=1), figure("Bo", (15, 5)))
    game.phase(Ada={**run((5, 9)), **shoot("Bo")})
    ((headline, note, _),) = told(game)
    assert headline == "Ada misses Bo" and note.startswith("no chance: ") and "−" in note


def test_a_bullet_that_a_wall_stops_is_a_miss():
    game = pair(walls=[wall((9.4, 0), (9.4, 10), height="half", name="sandbags")])
    game.phase(7, LEFT_LEG, Ada=shoot("Bo"))
    assert told(game) == [("Ada misses Bo", "stopped by the sandbags", "plain")]


def test_a_fall_takes_the_headline_and_is_put_down_to_the_shot():
    (game := pair()).phase(7, HEAD, Ada=shoot("Bo"))
    assert told(game) == [
        ("Bo is dead", "Ada’s shot · head, level 5", "decisive"),
        ("Victory to Crew", "No enemy is left fighting.", "decisive"),
    ]


def test_a_move_that_pauses_for_a_shot_is_one_line():
    figures = figure("Ada", (5, 10)), figure("Bo", (22, 3), adr=9, mob=8)
    game = Scripted(*figures, walls=[wall((20, 5), (20, 30))])
    game.phase(0, Ada=shoot("Bo"), Bo=run((22, 8)))
    (move,) = (each for each in latest(game).routine if each.kind == "move")
    assert move.headline == "Bo runs 5.0 yd"
    assert sum(line.text.startswith("Bo runs") for line in move.lines) == 2


def test_moves_and_holds_fold_away_and_an_order_shows_until_something_happens():
    game = Scripted(
        figure("Ada", (5, 5), adr=9), figure("Bo", (10, 5)), figure("Cy", (5, 9), adr=7)
    )
    game.give(Ada=walk((7, 5)))
    assert told(game) == [("Ada will walk 2.0 yd", "", "plain")]
    game.resolve()
    assert (told(game), latest(game).routine_in_brief) == ([], "1 move, 2 holds")
    assert "Cy and Bo will hold" in [each.headline for each in latest(game).routine]


def test_a_first_sight_of_an_enemy_stands_out():
    figures = figure("Ada", (5, 10), adr=7), figure("Bo", (22, 8))
    game = Scripted(*figures, walls=[wall((20, 5), (20, 30))])
    game.phase(Bo=run((22, 3)))
    assert ("Bo is in sight", "", "notable") in told(game, Viewer("Crew", by_sight=True))


def test_the_same_news_of_several_figures_is_one_line():
    figures = figure("Ada", (18, 4)), figure("Bo", (23, 5), adr=5), figure("Dov", (23, 8), adr=4)
    game = Scripted(*figures, walls=[wall((20, 2), (20, 30))])
    game.phase(Ada=run((19, 1), (21, 1)))
    assert told(game, Viewer("Crew", by_sight=True))[-1][0] == "Bo and Dov are in sight"


def test_a_door_that_an_event_opens_is_not_the_referees_doing():
    (game := with_events(event({"round": 1}, {"open": "vault door"}))).begin_phase()
    assert "The Vault door at (21.0, 20.0) opens." in lines(game)
    assert [(e.headline, e.kind) for e in latest(game).episodes] == [
        ("The Vault door opens", "news")
    ]


def test_the_outcome_gives_the_result_every_fate_and_the_turning_points():
    figures = figure("Ada", (5, 5), adr=9), figure("Bo", (10, 5)), figure("Dov", (10, 9), adr=7)
    game = Scripted(*figures)
    game.phase(4, LEFT_LEG, Ada=shoot("Dov"))
    game.phase(7, HEAD, Ada=shoot("Bo"), Dov={"action": "surrender"})
    summary = outcome(Session(game).spectator(REFEREE))
    assert (summary.result, summary.length) == ("Victory to Crew", "2 phases in 1 round")
    assert [(f.side, f.has_won, f.tally) for f in summary.forces] == [
        ("Crew", True, "1 still fighting"),
        ("Wardens", False, "1 dead, 1 surrendered"),
    ]
    assert [fate.in_words for fate in summary.forces[1].figures] == [
        "Dead in round 1, phase 2: Ada’s shot",
        "Surrendered in round 1, phase 2",
    ]
    headlines = [point.episode.headline for point in summary.turning_points]
    assert headlines == ["Ada hits Dov", "Bo is dead", "Dov surrenders"]
