from tabletop.board.seats import Seat
from tabletop.session.intents import SetSeats
from tabletop.systems.step.rules.actions import ACTIONS
from tests.reports.test_paper import report_of
from tests.support import scenario
from tests.systems.step.cast import BOLT, hero


def face_off(player, gap=2, **ada):
    figures = hero("Ada", 5, 4, **ada), hero("Bo", 5 + gap, 4)
    return player.open(scenario(*figures, size=(14, 8), system="step"))


def notes(player):
    return {token.name: token.note for token in player.table.view.map_scene.tokens}


def test_an_attack_is_a_drag_a_click_and_enter(player):
    match = face_off(player)
    player.drag("Ada", (9, 4.01))
    assert player.order.action == "run"
    player.click("Bo")
    assert player.table.panel.assessment.assessment.headline == "50% to hit"
    player.key("Return")
    assert player.gestures == 3 and "Ada will move 1 step and attack Bo." in player.log()
    player.key("B", "Return", "Return")
    assert match.turn.title == player.table.strip.title.text() == "Count 2"
    assert notes(player) == {"Ada": "unready", "Bo": "unready"}


def test_what_is_not_allowed_is_disabled_with_its_rule(player):
    face_off(player, readied=False)
    for text, rule in [
        ("Attack", "must be readied first"),
        ("Guard", "must be readied first"),
        ("Concentrate", "no lasting spell"),
        ("Cast", "has no spell"),
    ]:
        assert not player.button(text).isEnabled() and rule in player.button(text).toolTip()


def test_a_spell_is_picked_from_its_menu_and_carries_on_by_itself(player):
    match = face_off(player, gap=6, spells=[BOLT | {"counts": 2}])
    player.press("Cast")
    player.choose("Bolt")
    assert player.order.target == "Bo"
    player.key("E", "Return")
    assert notes(player)["Ada"] == "casting 1/2"
    player.key("E", "Return")
    assert match.state["Ada"].ep == 8


def test_the_judge_revives_from_the_map(player):
    figures = hero("Ada", 5, 4), hero("Bo", 9, 4), hero("Cy", 3, 4, hours_dead=2)
    player.open(scenario(*figures, size=(14, 8), system="step"))
    player.right_click("Cy", "Revive Cy")
    assert "Cy returns to life, with 1 HP and 5 EP." in player.log()


def test_the_bundled_scenario_is_played_to_its_end_and_reported(player, tmp_path):
    match = player.open("shrine")
    player.model.send(SetSeats({"Robbers": Seat("rush")}))
    while not match.state.ending:
        player.key("Return")
    assert match.state.ending.winner == "Robbers"
    assert "Count 1" in " ".join(report_of(match, tmp_path))


def test_no_command_of_the_window_takes_an_actions_key(player):
    face_off(player)
    for action, key in ((a.key, a.shortcut) for a in ACTIONS.values() if a.shortcut):
        player.key(key)
        assert player.order.action == action or action == "concentrate"
