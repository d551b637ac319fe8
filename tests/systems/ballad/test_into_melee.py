import pytest

from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.facts import (
    Fired,
    Strayed,
)
from tests.support import Scripted, scenario, shoot
from tests.systems.ballad.cast import (
    BELLY,
    LEFT_ARM,
    ada,
    at_least,
    bo,
    extra,
    step_until,
    wounds,
    written,
)

STRAYS, GOES_WIDE = 6, 5


def brawl():
    return ada(), bo(engaged=["Cyr"]), extra("Cyr", (15, 11.2))


def fired(*rolls, figures=None, **more):
    game = Scripted(*(figures or brawl()), **more)
    game.give(Ada=shoot("Bo"))
    step_until(game, Fired, *rolls)
    return game


def test_a_shot_into_melee_needs_two_more():
    assert wounds(fired(7, BELLY)) == [("Bo", "belly", 1)]


@pytest.mark.parametrize("rolled", [5, 4])
def test_a_miss_by_one_or_two_may_hit_another_fighter_with_half_the_pool(rolled):
    game = fired(rolled, STRAYS, LEFT_ARM, 2)
    assert (wounds(game), game.asked[-1].count) == ([("Cyr", "left arm", 2)], 5)
    assert "The stray bullet finds Cyr." in game.text()


def test_half_of_the_near_misses_find_nobody():
    assert "The stray bullet finds nobody." in fired(5, GOES_WIDE).text()


def test_a_wider_miss_strays_only_by_the_books_option():
    assert not fired(3).facts(Strayed)
    game = fired(0, STRAYS, BELLY, 1, options={"any_miss_strays": True})
    assert wounds(game) == [("Cyr", "belly", 1)]


def test_the_victim_is_drawn_from_the_whole_bout():
    chain = (*brawl(), extra("Dov", (15, 12.4), engaged=["Cyr"]))
    victims = {
        fired(5, STRAYS, lot, BELLY, 1, figures=chain).facts(Strayed)[0].victim for lot in (1, 2)
    }
    assert victims == {"Cyr", "Dov"}


def test_the_odds_count_the_stray_bullet():
    struck = queries.odds(Match(scenario(*brawl())), "Ada", "Bo")["struck"]
    near_miss = at_least(4, 10) - at_least(6, 10)
    assert struck == pytest.approx({"Bo": at_least(6, 10), "Cyr": near_miss / 2})


def test_a_written_shot_into_melee_says_so():
    game = Match(scenario(*brawl(), order=[written("Ada", **shoot("Bo"))]), seed=1)
    game.play()
    assert (
        "Ada will shoot at Bo (10.0 yd, no cover, into melee)."
        in queries.summary(game)["phases"][0]["log"]
    )
