"""Players' own answers and dice, undoing, saving, the odds and the manual."""

import ast
import json
import re
import tomllib
from fractions import Fraction
from pathlib import Path

import icepool
import pytest

from tabletop.bundled import manual
from tabletop.engine.referee import Decision
from tabletop.files.saves.store import load, save
from tabletop.files.scenarios.reading import read_scenario
from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.ballad.interface.melee import wording
from tabletop.systems.ballad.rules.declarations import BalladOrder
from tabletop.systems.ballad.rules.melee.forecast import blow_odds
from tests.support import scenario
from tests.systems.ballad.melee.fencing import (
    CAUTIOUS,
    DEFENSIVE,
    RED,
    block,
    duel,
    engaged,
    manoeuvres,
    parry,
    swing,
    thrust,
    void,
)


def go_on(game):
    while game.turn.stage is not None and not game.declarer and game.step():
        pass
    return game


def seated():
    sides = [{"name": side, "dice": "real"} for side in ("Crew", "Wardens")]
    game = Match(scenario(*engaged("Ada", "Bo"), side=sides), seed=1)
    game.begin_phase()
    return go_on(game)


def choose(game, key):
    return go_on(game) if game.answer(Decision(game.question, key)) else game


def enter(game, faces):
    return go_on(game) if game.answer(game.question.entered(faces)) else game


def in_mid_blow():
    """Ada's swing has four successes, and Bo's parry is still to be rolled."""
    game = choose(choose(seated(), RED), CAUTIOUS)
    for name, move in (("Ada", swing("Bo", 5)), ("Bo", parry("Ada", 3))):
        game.declare(BalladOrder(figure=name, manoeuvres=manoeuvres(move)))
    assert (go_on(game).question.who, str(game.question)) == ("Ada", "5d10 at TN 7")
    return enter(game, "7 8 9 0 6")


def levels(game):
    return [wound.level for wound in game.state["Bo"].wounds]


def test_no_orientation_shows_until_all_have_chosen():
    red, defensive = (choose(seated(), key) for key in (RED, DEFENSIVE))
    assert (red.question.who, red.question.is_secret) == ("Bo", True)
    assert red.question == defensive.question
    assert red.position.figures == defensive.position.figures
    assert red.log.phases()[-1].lines == defensive.log.phases()[-1].lines
    assert "Ada Aggressive and Bo Cautious" in str(queries.summary(choose(red, CAUTIOUS)))


def test_a_written_orientation_is_not_in_the_log_before_it_is_shown():
    order = {"figure": "Ada", "phase": 1, "orientation": RED}
    game = Match(scenario(*engaged("Ada", "Bo"), order=[order]), seed=1)
    game.begin_phase()
    assert go_on(game).question.topic == "orientation"
    assert RED not in str(game.log.phases()[-1].lines).lower()


def test_real_dice_are_asked_for_the_blow_and_then_for_the_defence():
    game = in_mid_blow()
    assert (game.question.who, str(game.question)) == ("Bo", "3d10 at TN 7")
    assert levels(enter(game, "7 6 1")) == [2]


def test_undoing_takes_back_a_defence_roll_and_its_wound():
    game = in_mid_blow()
    before = game.state, game.question
    game.answer(game.question.entered("7 6 1"))
    assert levels(game) == [2]
    game.journal.undo()
    assert (game.state, game.question) == before
    assert levels(enter(game, "7 7 1")) == [1]


def test_a_game_saved_between_a_blow_and_its_defence_goes_on_from_there(tmp_path):
    game = in_mid_blow()
    save(game, tmp_path / "duel.tabletop")
    loaded = load(tmp_path / "duel.tabletop")
    assert (loaded.question, loaded.state.melee) == (game.question, game.state.melee)
    assert levels(enter(loaded, "7 6 1")) == [2]
    assert queries.summary(loaded) == queries.summary(enter(game, "7 6 1"))


@pytest.mark.parametrize(
    ("blow", "force", "down_from", "guard", "tn", "turned_by"),
    [
        (swing("Bo", 8), 2 + 1 - 3 - 2, 4, parry("Ada", 4), 7, 1),
        (thrust("Bo", 7, "head"), 2 + 0 - 2 - 2, 3, void("Ada", 6), 8, 2),
        (swing("Bo", 10, "left leg"), 2 + 1 - 3 - 2, 5, block("Ada", 3), 6, 1),
    ],
)
def test_a_blows_odds_agree_with_icepool(blow, force, down_from, guard, tn, turned_by):
    game = duel(bo={"shield": True, "armour": "leather", "tou": 2})
    game.say("Ada", blow)
    game.say("Bo", guard)

    def result(margin):
        if margin < 1:
            return "turned" if margin <= -turned_by else "stopped"
        level = margin + force
        return "down" if level >= down_from else "wounded" if level >= 1 else "harmless"

    margins = blow.dice @ (icepool.d10 >= 7) - guard.dice @ (icepool.d10 >= tn)
    expected = margins.map(result)
    assert blow_odds(game.state, "Ada", 0).results == {
        name: Fraction(ways, expected.denominator()) for name, ways in expected.items()
    }


def rules_in_the_wording():
    """Links written out, and the titles that `_line` makes into links."""
    source = Path(wording.__file__).read_text(encoding="utf-8")
    rules = set(re.findall(r'"melee#([^{"]+)"', source))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) == "_line":
            titles = (n.value for n in ast.walk(node.args[3]) if isinstance(n, ast.Constant))
            rules |= {title for title in titles if title[0].isupper()}
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "(text, rule)":
            pairs = (n for n in ast.walk(node.value) if isinstance(n, ast.Tuple))
            rules |= {ast.literal_eval(pair.elts[1]) for pair in pairs}
    return rules


def test_every_rule_that_the_log_names_is_a_heading_of_the_manual():
    headings = re.findall("^## (.+)", manual("melee").read_text(encoding="utf-8"), re.MULTILINE)
    rules = rules_in_the_wording()
    assert {"Bouts", "Targets", "Sentinels", "Threading the Needle", "Pauses"} <= rules
    assert rules - set(headings) == set()


def test_the_manuals_duel_opens_as_the_manual_says():
    text = manual("melee").read_text(encoding="utf-8")
    written, printed = (
        re.findall(f"```{kind}(.+?)```", text, re.S)[0] for kind in ("toml", "json")
    )
    game = Match(read_scenario(tomllib.loads(written), Path(), "Duel"), seed=1)
    game.play()
    assert queries.summary(game)["phases"][0]["exchanges"][0] == json.loads(printed)
