import icepool
import pytest

from tabletop.errors import Refused
from tabletop.session import queries
from tabletop.session.match import Match
from tests.support import figure, scenario
from tests.systems.ballad.melee.fencing import duel, engaged, parry, swing


def margin_of_at_least(least, attack, defence):
    margin = attack @ (icepool.d10 >= 7) - defence @ (icepool.d10 >= 7)
    return pytest.approx(float(margin.probability(">=", least)))


def written(name, kind, against, dice):
    move = {"kind": kind, "against": against, "dice": dice}
    return {"figure": name, "manoeuvres": {"moves": [move]}}


def test_the_odds_of_a_blow_follow_the_written_manoeuvres():
    orders = [written("Ada", "swing", "Bo", 8), written("Bo", "parry", "Ada", 3)]
    answer = queries.odds(Match(scenario(*engaged("Ada", "Bo"), order=orders)), "Ada", "Bo")
    assert answer["hit"] == answer["struck"]["Bo"] == margin_of_at_least(1, 8, 3)
    assert 1 - answer["wounds"]["0"] == margin_of_at_least(2, 8, 3)
    assert answer["wounds"]["5"] == margin_of_at_least(6, 8, 3)


def test_in_mid_exchange_they_follow_what_has_been_declared():
    game = duel()
    game.say("Ada", swing("Bo", 5))
    assert queries.odds(game, "Ada", "Bo")["pool"] == 5
    game.say("Bo", parry("Ada", 9))
    assert queries.odds(game, "Ada", "Bo")["hit"] == margin_of_at_least(1, 5, 9)


@pytest.mark.parametrize("target", ["Cyr", "Fay"])
def test_an_engaged_fighter_has_no_odds_against_a_friend_or_anyone_outside_its_bout(target):
    match = Match(scenario(*engaged("Ada", "Bo", "Cyr"), figure("Fay", (40, 20))))
    with pytest.raises(Refused, match="only an opponent in that bout"):
        queries.odds(match, "Ada", target)
