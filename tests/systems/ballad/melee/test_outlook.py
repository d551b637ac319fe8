from fractions import Fraction

import icepool

from tabletop.systems.ballad.rules.melee.outlook import outlook
from tests.systems.ballad.melee.fencing import duel, flanked, red_on_red, swing


def chance(outcome):
    return Fraction(outcome.quantity(True), outcome.denominator())


def successes(dice):
    return dice @ (icepool.d10 >= 7)


def test_the_odds_of_red_against_red_follow_who_strikes_first_and_the_stun():
    game = red_on_red(ada={"adr": 4, "school": 2}, bo={"adr": 3, "school": 3})
    game.say("Bo", swing("Ada", 6, "head"))
    game.say("Ada", swing("Bo", 6, "head"))
    ada_is_first = chance(successes(4) >= successes(3))
    # Bo's blow leaves her all 6 dice, stuns her for 2 or for 4, or fells her.
    dice_left = {0: 6, 1: 6, 2: 4, 3: 2}

    def bo_takes(least):
        later = sum(
            chance(successes(6) == his) * chance(successes(hers) >= least)
            for his, hers in dice_left.items()
        )
        return ada_is_first * chance(successes(6) >= least) + (1 - ada_is_first) * later

    assert outlook(game.state, game["Ada"])["Bo"] == (bo_takes(2), bo_takes(4))


def test_too_many_dice_are_reckoned_a_blow_at_a_time_and_the_panel_says_so():
    game = flanked(leader="Bo", ada={"school": 40}, bo={"school": 20}, dov={"school": 20})
    game.say("Dov", swing("Ada", 24))
    game.say("Bo", swing("Ada", 24))
    order = game.system.order(
        figure="Ada", manoeuvres=game.system.editor.first_draft(game.state, "Ada").manoeuvres
    )
    assert len(order.manoeuvres.defences) == 2
    assert (
        "as if no other had landed"
        in game.system.editor.preview(game.state, order, None).assessment.notes[-1]
    )


def test_the_referee_sets_a_pool_and_undo_restores_it():
    game = duel()
    offer = next(
        o for o in game.system.rulings.commands(game.state, "Ada", (0, 0)) if "pool" in o.label
    )
    game.do(lambda referee: offer.form().submit(referee, {"pool": 3}))
    assert "from 14 to 3 CP" in game.text()
    assert "has 3" in game.refusal("Ada", swing("Bo", 4))
    game.journal.undo()
    assert game["Ada"].duel.pool == 14
