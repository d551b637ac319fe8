import pytest

from tabletop.board.facts import Lapsed
from tabletop.errors import Refused
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.facts import Fired
from tests.support import figure, scenario, shoot, walk, wall
from tests.systems.ballad.cast import HEAD, LEFT_LEG, MISS, ada, bo, half_wall, hit, played, written


def lapses(game):
    return {fact.who: " ".join(fact.reasons) for fact in game.facts(Lapsed)}


def test_play_runs_to_the_last_phase_with_an_order_and_the_rest_hold():
    game = played(ada(), bo(), order=[written("Ada", 4, **walk((5, 12)))])
    assert (game.state.phase, game["Ada"].at, game["Bo"].at) == (4, (5, 12), (15, 10))


def test_a_path_starts_where_the_earlier_orders_left_the_figure():
    orders = [written("Ada", phase, **walk((5, 10 + 6 * phase))) for phase in (3, 1, 2)]
    assert played(ada(), bo(), order=orders)["Ada"].at == (5, 28)


def test_orders_by_and_at_a_fallen_figure_lapse_with_a_line_in_the_log():
    orders = [written("Ada", n, **shoot("Bo", **walk((5, 10 + n)))) for n in (1, 2)]
    orders.append(written("Bo", 2, **shoot("Ada")))
    game = played(ada(), bo(), figure("Dov", (30, 30)), order=orders, script=hit(3, HEAD))
    assert lapses(game) == dict.fromkeys(["Ada", "Bo"], "Bo is out of the fight.")
    assert (game["Ada"].at, game.text().count("order lapses")) == ((5, 11), 2)


def test_a_move_lapses_when_the_figure_has_been_lamed():
    orders = [written("Ada", **shoot("Bo")), written("Bo", 2, **walk((15, 14)))]
    game = played(ada(), bo(), order=orders, script=hit(4, LEFT_LEG))
    assert (list(lapses(game)), game["Bo"].at) == (["Bo"], (15, 10))


def test_a_shot_lapses_when_the_gun_has_run_dry():
    orders = [written("Ada", phase, **shoot("Bo")) for phase in (1, 2)]
    assert "empty" in lapses(played(ada(ammo=1), bo(), order=orders, script=[MISS]))["Ada"]


@pytest.mark.parametrize(
    ("orders", "words"),
    [
        ([written("Cyr", 1, **shoot("Bo"))], "phase 1: Cyr may move, but not act until phase 3"),
        ([written("Cyr", n, **shoot("Bo")) for n in (4, 6)], "phase 6: Cyr may move only"),
        ([written("Ada", 5, **walk((5, 17)))], "phase 5: The move costs"),
        ([written("Ada", 2, **walk((1, 10)))], "blocks the path"),
        ([written("Ada", 2, **shoot("Cyr"))], "same side"),
        ([written("Ada", 2, **shoot("Bo", stance="sprinting"))], "sprint"),
        ([written("Ada", 1, stance="prone"), written("Ada", 2, **walk((5, 12)))], "prone"),
    ],
)
def test_an_order_that_could_never_be_legal_is_refused_before_play(orders, words):
    cast = ada(), bo(), figure("Cyr", (5, 20), adr=2)
    game = Match(scenario(*cast, walls=[wall((3, 0), (3, 40))], order=orders))
    with pytest.raises(Refused, match=words):
        game.play()
    assert game.state.phase == 0


def test_every_impossible_order_is_named():
    orders = [written("Ada", 1, **walk((5, 30))), written("Bo", 2, action="shoot")]
    with pytest.raises(Refused) as refused:
        Match(scenario(ada(), bo(), order=orders)).play()
    assert [reason.split("’")[0] for reason in refused.value.reasons] == ["Ada", "Bo"]


@pytest.mark.parametrize("bo_adr", [10, 12, 14])
def test_a_first_shot_at_a_figure_who_stays_hidden_is_refused(bo_adr):
    cast = ada(), bo(adr=bo_adr, stance="crouched")
    game = Match(scenario(*cast, walls=[half_wall()], order=[written("Ada", **shoot("Bo"))]))
    with pytest.raises(Refused, match="cannot see"):
        game.play()


@pytest.mark.parametrize(
    ("stance", "walls", "his_order"),
    [
        ("crouched", [half_wall()], {"stance": "standing"}),
        ("standing", [wall((14.4, 0), (14.4, 10.265))], {"action": "aim", "target": "Ada"}),
    ],
    ids=["stands up", "leans out"],
)
def test_a_shot_that_hangs_on_a_roll_off_is_fired_or_lapses(stance, walls, his_order):
    orders = [written("Ada", **shoot("Bo")), written("Bo", **his_order)]
    tied = scenario(ada(), bo(adr=12, stance=stance), walls=walls, order=orders)
    seen = set()
    for seed in range(12):
        game = Match(tied, seed)
        game.play()
        kinds = [type(t.fact) for t in game.log.entries() if isinstance(t.fact, Fired | Lapsed)]
        seen.add((game.state.turn_order[0], *kinds))
    assert seen == {("Ada", Fired), ("Bo", Lapsed)}


def test_play_stops_at_a_roll_that_a_player_must_make():
    class RealDice(Match):
        asked = 0

        def reply(self, question, run):
            self.asked += 1
            assert self.asked < 100, "play keeps on asking"

    game = RealDice(scenario(ada(), bo(), order=[written("Ada", **shoot("Bo"))]))
    game.play()
    assert game.question.purpose == "to hit"
