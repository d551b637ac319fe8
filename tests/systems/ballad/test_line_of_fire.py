"""Where bullets go among walls and bodies, and that the odds are those of play."""

import math
import random
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

import pytest

from tabletop.board.knowledge import REFEREE
from tabletop.engine import odds as exact
from tabletop.engine.referee import Referee
from tabletop.errors import Refused
from tabletop.files.opening import open_match
from tabletop.geometry.sight.cover import sees
from tabletop.session import queries
from tabletop.session.match import Match
from tabletop.systems.ballad.rules.facts import Fired, Wounded
from tests.sampling import seeds
from tests.support import CASES, Scripted, figure, scenario, shoot, wall


def case(name, seed=1):
    return open_match(CASES / f"{name}.toml", seed)


def log(match):
    return "\n".join(line.text for page in match.log.pages() for line in page.lines)


def test_a_fighter_in_the_way_of_a_shot_into_melee_does_not_dodge():
    struck = queries.odds(case("odds-engaged-bystander"), "Ada", "Bo")["struck"]
    assert (struck["Bo"], struck["Cy"]) == pytest.approx((0, 0.770), abs=0.001)


def test_a_wall_in_front_of_a_bystander_stops_the_bullet_first():
    """The roll succeeds 0.623 of the time, and the wall leaves two locations in ten."""
    odds = queries.odds(case("bystander-through-wall"), "Ada", "Bo")
    assert odds["struck"]["Di"] == pytest.approx(0.623047 * 0.2, abs=1e-6)


def test_a_bystander_in_front_of_the_wall_is_met_first():
    figures = figure("Ada", (5, 10), adr=10), figure("Bo", (16, 10)), figure("Di", (10, 10))
    game = Scripted(*figures, walls=[wall((15, 6), (15, 14), height="eight-tenths")])
    game.phase(7, 1, 1, 1, 0, Ada=shoot("Bo"))
    assert "Di, in the way of Bo’s left leg, takes the bullet." in game.text()


def test_a_stray_cannot_find_a_fighter_who_is_wholly_hidden():
    assert queries.odds(case("stray-through-wall"), "Ada", "Bo")["struck"].get("Cy", 0) == 0


def test_a_moving_crouch_that_is_not_hidden_has_the_cover_of_standing():
    assert queries.odds(case("crouch-walk-keeps-cover"), "Ada", "Bo")["cover"] == "half"


def test_a_shuffle_does_not_hide_a_sniper_from_return_fire():
    match = case("unshootable-sniper")
    match.play(3)
    assert log(match).count("Bo fires at Ada") >= 2 and "lapses" not in log(match)


def test_a_path_that_others_cut_short_earns_no_moving_target():
    assert queries.path(case("moving-target-without-moving"), "Bo", "Ada")["moving_target"] == 0


def test_an_aim_ends_in_a_phase_in_which_the_figure_could_aim_and_does_not():
    match = case("aim-not-in-a-row")
    match.play()
    (fired,) = (e.fact for e in match.log.entries() if isinstance(e.fact, Fired))
    assert [m.reason for m in fired.pool] == ["proficiency"] and "lets the aim go" in log(match)


def test_an_aim_outlasts_a_phase_in_which_the_figure_may_not_act():
    game = Scripted(figure("Ada", (5, 5), adr=2), figure("Bo", (15, 5)))
    game.phase(), game.phase(), game.phase(Ada=shoot("Bo", action="aim"))
    game.phase(Ada=shoot("Bo", action="aim"))
    game.phase(), game.phase()
    assert game["Ada"].aim.phases == 2


def test_a_figure_that_owes_dice_buys_no_more_initiative():
    match = case("initiative-debt-wiped")
    match.play()
    pools = [e.fact.pool for e in match.log.entries() if isinstance(e.fact, Fired)]
    assert [sum(m.value for m in pool) for pool in pools] == [10 - 6, 10]
    assert log(match).count("Ada still owes 6 dice") == 5


def test_what_a_pool_cannot_pay_is_still_owed():
    order = [{"figure": "Ada", "initiative": 3}]
    game = Scripted(figure("Ada", (5, 5), proficiency=4), figure("Bo", (9, 5)), order=order)
    game.phase(Ada=shoot("Bo"))
    assert game["Ada"].debt == 6 - 4


def test_an_armed_figure_cannot_be_grabbed_from_the_front():
    match = case("grab-wins-game")
    match.play()
    assert "Ada’s order lapses. Bo is armed, and can be grabbed only from behind." in log(match)


def test_a_holder_has_one_hand_free_and_its_hostage_may_break_away():
    figures = figure("Ada", (5, 5), weapon="rifle"), figure("Bo", (6, 5), facing=0)
    game = Scripted(*figures, figure("Dov", (20, 9)))
    game.phase(3, 0, Ada={"action": "take hostage", "target": "Bo"})
    with pytest.raises(Refused, match="cannot use the rifle while holding a hostage"):
        game.give(Ada=shoot("Dov"))
    game.phase()
    game.phase(2, 1)
    assert "Bo breaks free of Ada." in game.text() and game["Bo"].is_fighting


# On random positions


def crowded(seed):
    """Ada shoots at Bo, past walls and figures that are near the line. Some of them move."""
    rng = random.Random(seed)
    far = rng.uniform(9, 16)

    def near_the_line(x):
        return [x, 10 + rng.uniform(-0.35, 0.35)]

    spots = [[5, 10], [far, 10], near_the_line(far - rng.uniform(1, 1.4)), near_the_line(7)]
    ranks = rng.sample(range(8, 14), 4)
    figures = [
        figure(name, at, adr=adr, tou=rng.choice([4, 6]), proficiency=7)
        for name, at, adr in zip(["Ada", "Bo", "Cy", "Di"], spots, ranks, strict=True)
    ][: rng.choice([2, 3, 3, 4])]
    is_melee = len(figures) > 2 and rng.random() < 0.4
    figures[1]["engaged"] = ["Cy"] * is_melee
    figures[0]["proficiency"] = 8 if is_melee else 6
    walls = [
        wall((x, 10 + rng.choice([-3, -3, 0.1])), (x, 13), height=height, **armour)
        for x in rng.sample([6, 7.6, far - 0.55], rng.randint(0, 2))
        for height in [rng.choice(["half", "three-quarters", "low"])]
        for armour in [rng.choice([{}, {}, {"armour": 2}])]
    ]
    orders = [{"figure": "Ada", "action": "shoot", "target": "Bo"}]
    for sheet in figures[3:] if is_melee else figures[1:]:
        x, y = sheet["at"]
        if rng.random() < 0.5:
            path = [[x, y - rng.choice([0.5, 2, 4])]]
            orders.append({"figure": sheet["name"], "path": path, "mode": "hasty"})
    return scenario(*figures, walls=walls, order=orders)


class Listening(Referee):
    """Plays every sub-rule out, as play does, and keeps the facts."""

    def __init__(self, inner):
        self._inner, self.facts = inner, []

    state = property(lambda self: self._inner.state)

    def record(self, fact):
        self.facts.append(fact)
        self._inner.record(fact)

    def learn(self, reading, *dice):
        return self._inner.learn(reading, *dice)

    def choose(self, choice):
        return choice.default


def as_played(match):
    """The chance that each figure is struck, and where, over every way that the phase can go."""

    def phase(referee):
        listener = Listening(referee)
        while not any(isinstance(fact, Fired) for fact in listener.facts):
            match.system.rules.next(listener.state).step(listener)
        return frozenset((f.who, f.wound.location) for f in listener.facts if type(f) is Wounded)

    struck = defaultdict(Fraction)
    results = exact.odds(phase, match.state)
    for blows, share in results.items():
        for name in {name for name, _ in blows}:
            struck[name] += share
    return struck, set().union(*results)


def declared(made):
    match = Match(made, 1)
    match.begin_phase()
    while name := match.declarer:
        match.declare_unattended(name)
    return match


SHARED_RULES = scenario().rules
"""So that each scene meets the odds that earlier ones left in the cache."""


@pytest.mark.parametrize("seed", seeds(5, 10))
def test_the_odds_are_an_enumeration_of_play_and_no_bullet_goes_through_a_wall(seed):
    made = replace(crowded(seed), rules=SHARED_RULES)
    match = declared(made)
    if (shot := match.state["Ada"].plan.shot) is None:
        pytest.skip("the walls hide the target")
    struck, places = as_played(match)
    for fresh in (Match(made, 1), Match(crowded(seed), 1), match):
        told = queries.odds(fresh, "Ada", "Bo")["struck"]
        for name in {*told, *struck}:
            assert told.get(name, 0) == pytest.approx(float(struck[name]), abs=1e-12)

    position, system = match.state, match.system
    before = position.changed("Ada", declared=None)
    hover = system.editor.preview(before, position["Ada"].plan.order, "Bo").assessment
    planned = system.tactics.attack(before, position["Ada"].plan.order, "Bo").assessment
    if position["Ada"].initiative > max(f.initiative for f in position.enemies(position["Ada"])):
        assert hover.chance == planned.chance == struck["Bo"]

    hard = position.rules.terrain((60, 40), [w for w in position.terrain.walls if not w.armour])
    for name, location in places:
        if not position[name].plan.moves:
            assert any(sees(hard, shot.eye, spot) for spot in spots_on(position, name, location))


def spots_on(position, name, location):
    """Points all over a hit location of a figure that is shot at from the left."""
    part, (x, y) = position.terrain.measures.locations[location], position[name].at
    (left, right), (low, high) = part.across, part.up
    for across in (left + (right - left) * n / 8 for n in range(9)):
        for up in (low + (high - low) * n / 8 for n in range(9)):
            yield from ((x, y + side * (across - 0.5) * 0.6, up * 2) for side in (1, -1))


@pytest.mark.parametrize("seed", seeds(15, 40))
def test_whoever_fires_and_stays_where_it_is_can_be_shot_back(seed):
    """Ada stands by a wall's end, at a slit or under a hanging wall, and shuffles as she fires."""
    rng, tried = random.Random(seed), 0
    while not tried:
        y, gap = 10 + rng.uniform(-0.4, 0.4), rng.choice([0.05, 0.2, 30])
        x = rng.choice([5.6, 6.5, 12, 19.2])
        walls = [wall((x, y), (x, 20), **rng.choice([{}, {}, {"bottom": 0.5}, {"height": 1.7}]))]
        walls += [wall((x, 0), (x, y - gap))] if gap < 1 else []
        stances = [rng.choice(["standing", "standing", "crouched", "prone"]) for _ in "ab"]
        ada = figure("Ada", (5, 10), adr=10, proficiency=1, stance=stances[0])
        game = Scripted(ada, figure("Bo", (20, 10), stance=stances[1]), walls=walls)
        shuffle = [[4.99, 10]] if stances[0] != "crouched" and rng.random() < 0.5 else []
        try:
            game.give(Ada=shoot("Bo", path=shuffle))
        except Refused:
            continue
        game.resolve(*[0] * (not shuffle))
        game.begin_phase()
        tried += 1
        game.declare(game.system.order(figure="Bo", action="shoot", target="Ada"), REFEREE)
        assert game["Bo"].plan.shot.cover.grade != "full"


@pytest.mark.parametrize("seed", seeds(12, 30))
def test_a_shuffle_that_changes_no_terms_never_improves_a_figures_odds(seed):
    """Bo shuffles, with or without an Action, as Ada fires at him and he at her."""
    rng = random.Random(seed)
    x, stance = rng.uniform(8, 20), rng.choice(["standing", "standing", "crouched"])
    ends = (x - 0.5, rng.choice([5, 9.9, 10.1])), (x - 0.5, 15)
    walls = [wall(*ends, height=rng.choice(["low", "half", "three-quarters"]))]
    figures = figure("Ada", (5, 10), proficiency=9), figure("Bo", (x, 10), adr=rng.choice([4, 12]))
    angle, length = rng.uniform(-math.pi / 2, math.pi / 2), rng.uniform(0.001, 0.099)
    shuffle = {"path": [[x + length * math.cos(angle), 10 + length * math.sin(angle)]]}
    shuffle["mode"] = rng.choice(["hasty", "hasty", "cautious"])

    def odds(attacker, target, **move):
        orders = [{"figure": "Bo", "stance": stance, **move}]
        return queries.odds(
            Match(scenario(*figures, walls=walls, order=orders), 1), attacker, target
        )

    still, moved = odds("Ada", "Bo"), odds("Ada", "Bo", **shuffle)
    assert moved["cover"] == still["cover"]
    there = Match(scenario(figures[0], figures[1] | {"at": shuffle["path"][0]}, walls=walls), 1)
    finds_cover = queries.sight(there, "Ada", "Bo")["cover"] != still["cover"]
    assert finds_cover or moved["struck"]["Bo"] >= still["struck"]["Bo"] > 0
    still, moved = odds("Bo", "Ada"), odds("Bo", "Ada", **shuffle)
    assert moved["cover"] != still["cover"] or moved["struck"]["Ada"] <= still["struck"]["Ada"]
