"""The side view of a line of fire, in the panel."""

from dataclasses import replace

import pytest
from PySide6.QtGui import QColor

from tabletop.drawing.profile import caption
from tabletop.drawing.relief import level_labels
from tabletop.ui.common.theme import theme_of
from tabletop.ui.panels.assessment import AssessmentView
from tests.session.test_heights import rooftop


def test_pointing_at_an_enemy_from_a_roof_marks_the_edge_that_hides_her(player):
    """Bo's eye is 0.9 over the edge, a quarter of the way to Ada, so he sees her from 1.3 up."""
    player.open(rooftop())
    player.point_at("Ada")
    panel = next(each for each in player.window.findChildren(AssessmentView) if each.isVisible())
    assert caption(panel.assessment.profile) == "Target 4.0 yd below · cover from roof"
    assert panel.assessment.profile.blocker.hidden == pytest.approx(1.3 / 2)

    def marked():
        image, colour = panel.grab().toImage(), QColor(theme_of(panel).bad)
        cells = ((x, y) for x in range(image.width()) for y in range(image.height()))
        return sum(image.pixelColor(x, y) == colour for x, y in cells)

    with_it = marked()
    panel.display(replace(panel.assessment, profile=None))
    assert with_it > marked() + 40


def test_a_platforms_label_is_as_bright_at_night_as_by_day(player):
    def brightest(light):
        day = rooftop()
        player.open(replace(day, map=replace(day.map, light=light)))
        view = player.window.view
        ((box, _),) = level_labels(view.frame, view.canvas.position.terrain)
        image = view.viewport().grab(box.toRect()).toImage()
        return max(image.pixelColor(x, 2).lightness() for x in range(image.width()))

    assert brightest("black") > 0.85 * brightest("lit")
