import pytest

from tests.systems.ballad.melee.fencing import RED, bout, fencer, flanked, parry, swing

SENTINEL, LESSER = {"perks": ["sentinel"]}, {"perks": ["lesser sentinel"]}
BLOWS = {"Dov": swing("Ada", 6), "Ada": swing("Bo", 3)}


def all_strike(targets, **sheets):
    """Each is a side of its own and Aggressive, and scores a harmless success."""
    game = bout(*(fencer(name, side=name, **sheets.get(name, {})) for name in targets))
    game.round(**{name: (RED, target) for name, target in targets.items()})
    return game.exchange(*[1] * len(targets), **{n: swing(t, 2) for n, t in targets.items()})


def test_a_sentinel_cuts_down_its_target_before_that_strikes_someone_else():
    game = flanked(dov=SENTINEL).exchange(6, **BLOWS)
    assert (game.strikers, game["Ada"].status) == (["Dov"], "dead")


def test_a_sentinel_may_wait_for_its_turn():
    game = flanked(dov=SENTINEL).will("Dov", "Sentinel", "no").exchange(1, 1, **BLOWS)
    assert game.strikers == ["Ada", "Dov"]


@pytest.mark.parametrize(("contest", "order"), [((2, 1), ["Dov", "Ada"]), ((1, 1), ["Ada", "Dov"])])
def test_a_lesser_sentinel_must_win_a_reflex_contest(contest, order):
    game = flanked(dov=LESSER).exchange(*contest, 1, 1, **BLOWS)
    assert (game.dice()[:2], game.strikers) == ([("Dov", 6, 7), ("Ada", 9, 7)], order)


def test_the_perk_does_nothing_against_a_target_who_strikes_the_sentinel():
    game = flanked(bo=SENTINEL).exchange(1, 1, Ada=swing("Bo", 3), Bo=swing("Ada", 3))
    assert (game.strikers, game.offered("Bo", "Sentinel")) == (["Ada", "Bo"], [])


def test_the_perk_does_nothing_against_a_target_who_only_defends():
    game = flanked(dov=SENTINEL).exchange(1, 1, Dov=swing("Ada", 3), Ada=parry("Dov", 3))
    assert game.offered("Dov", "Sentinel") == []


def test_a_chain_of_sentinels_strikes_from_its_far_end_and_each_once():
    targets = {"Ada": "Dov", "Bo": "Ada", "Cyr": "Bo", "Dov": "Cyr"}
    assert all_strike(targets).strikers == ["Ada", "Bo", "Cyr", "Dov"]
    chain = all_strike(targets, Bo=SENTINEL, Cyr=SENTINEL, Dov=SENTINEL)
    assert chain.strikers == ["Dov", "Cyr", "Bo", "Ada"]


@pytest.mark.parametrize(
    ("targets", "order"),
    [
        ({"Ada": "Bo", "Bo": "Cyr", "Cyr": "Ada"}, ["Ada", "Bo", "Cyr"]),
        ({"Ada": "Cyr", "Bo": "Ada", "Cyr": "Bo"}, ["Ada", "Cyr", "Bo"]),
    ],
)
def test_in_a_ring_of_sentinels_the_quickest_goes_first_and_the_rest_are_a_chain(targets, order):
    assert all_strike(targets, Ada=SENTINEL, Bo=SENTINEL, Cyr=SENTINEL).strikers == order


@pytest.mark.parametrize(("sentinel", "target"), [("Cyr", "Bo"), ("Dov", "Ada")])
def test_a_sentinel_cuts_in_before_two_blows_that_land_together(sentinel, target):
    game = bout("Ada", fencer("Bo", adr=9), fencer(sentinel, **SENTINEL))
    game.round(Ada=(RED, "Bo"), Bo=(RED, "Ada"))
    blows = {"Ada": swing("Bo", 3), "Bo": swing("Ada", 3), sentinel: swing(target, 3)}
    assert game.exchange(2, 2, 1, 1, 1, **blows).strikers[0] == sentinel
    assert "strike together" in game.text()


@pytest.mark.parametrize("hidden", [False, True])
def test_the_perk_is_shown_at_declaration_or_by_option_when_used(hidden):
    game = flanked(dov=SENTINEL, options={"hidden_sentinels": hidden})
    game.say("Dov", BLOWS["Dov"])
    assert ("Sentinel" in game.text()) != hidden
    assert "Dov, a Sentinel, strikes" in game.exchange(1, 1, Ada=BLOWS["Ada"]).text()
