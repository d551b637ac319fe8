import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from tests.support import scenario
from tests.systems.step.cast import hero


def asked_to_hit(player):
    sides = [{"name": "Crew", "dice": "real"}]
    match = player.open(scenario(hero("Ada", 10), hero("Bo", 11), system="step", side=sides))
    player.click("Bo")
    player.key("Return", "Return", "Return")
    assert match.question.sides == 100
    return match


def rolled(match):
    entries = (match.journal.entries[number] for number in match.journal.line())
    return [answer.value for entry in entries if not entry.waiting for answer in entry.answers]


@pytest.mark.parametrize(
    ("faces", "value"),
    [(["40", "7"], 47), (["00", "0"], 100), (["3", "00"], 3), (["20", "90", "0"], 90)],
)
def test_a_d100_is_clicked_as_its_tens_and_its_units(player, faces, value):
    match = asked_to_hit(player)
    for face in faces:
        buttons = player.table.panel.questions.findChildren(QAbstractButton)
        button = next(each for each in buttons if each.text() == face)
        player.click_pixel(button.mapTo(player.window, button.rect().center()))
    assert rolled(match) == [value]


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("87", [87]),
        ("07", [7]),
        ("40 7", [47]),
        ("4, 7", [47]),
        ("00", [100]),
        ("00 0", [100]),
        ("101", []),
        ("45 7", []),
    ],
)
def test_or_it_is_typed(player, typed, values):
    match = asked_to_hit(player)
    questions = player.table.panel.questions
    QTest.keyClicks(questions.faces, typed)
    player.key("Return")
    assert rolled(match) == values
    assert values or questions.fault.isVisible()
