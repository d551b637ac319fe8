import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from tests.support import figure, scenario


class Hand:
    def __init__(self, player, device):
        self.player, self.device = player, device

    def touch(self, how, *places):
        """A place is a name, a spot in yards or a pixel. `how` has a word for each finger."""
        handle = self.player.window.windowHandle()
        sequence = QTest.touchEvent(handle, self.device, False)
        for finger, (verb, place) in enumerate(zip(how.split(), places, strict=True)):
            pixel = place if isinstance(place, QPoint) else self.player.pixel(place)
            getattr(sequence, verb)(finger, pixel, handle)
        sequence.commit()

    def tap(self, *places):
        for place in places:
            self.touch("press", place)
            self.touch("release", place)

    def drag(self, start, end):
        self.touch("press", start)
        self.touch("move", end)
        self.touch("release", end)

    def hold(self, place, choice):
        hints = QGuiApplication.styleHints()
        usual = hints.mousePressAndHoldInterval()
        hints.setMousePressAndHoldInterval(10)
        self.touch("press", place)
        hints.setMousePressAndHoldInterval(usual)
        self.player.qtbot.wait(40)
        self.touch("release", place)
        self.player.choose(choice)

    def pinch(self, centre, shift):
        """Spread to twice as far apart, while sliding."""
        half = QPoint(40, 0)
        self.touch("press", centre - half)
        self.touch("move press", centre - half, centre + half)
        ends = centre + shift - half * 2, centre + shift + half * 2
        self.touch("move move", *ends)
        self.touch("release release", *ends)


@pytest.fixture(scope="module")
def device(qapp):
    return QTest.createTouchDevice()


@pytest.fixture
def hand(player, device):
    return Hand(player, device)


@pytest.fixture
def mover(player):
    """The figure that declares first, with the other one as its enemy."""
    player.open(scenario(figure("Ada", (10, 10), adr=2), figure("Bo", (20, 14)), size=(30, 20)))
    assert player.model.draft.figure == "Ada"


def test_a_finger_plots_a_path_and_picks_a_target(player, hand, mover):
    hand.drag("Ada", (12, 10))
    hand.tap("Bo")
    assert player.order.path[-1] == pytest.approx((12, 10), abs=0.1)
    assert player.order.target == "Bo"


def test_a_finger_hits_a_figure_that_the_mouse_would_miss(player, hand, mover):
    view = player.window.view
    beside = QPoint(round(view.frame.radius + 6), 0)
    assert view.pointer(view.frame.to((20, 14)) + QPointF(beside)).figure is None
    hand.tap(player.pixel("Bo") + beside)
    assert player.order.target == "Bo"


def test_two_fingers_zoom_and_pan_and_leave_no_waypoint(player, hand, mover):
    scale, centre = player.window.view.frame.scale, player.pixel((15, 10))
    hand.pinch(centre, QPoint(30, 20))
    assert player.window.view.frame.scale == pytest.approx(2 * scale)
    assert (player.pixel((15, 10)) - centre - QPoint(30, 20)).manhattanLength() <= 4
    assert not player.order.path


def test_a_second_finger_abandons_the_wall_being_dragged(player, hand, editor):
    player.press("Wall")
    hand.touch("press", (5, 5))
    hand.touch("move", (10, 5))
    hand.touch("move press", (10, 5), (15, 10))
    hand.touch("move release", (10, 5), (15, 10))
    hand.touch("release", (10, 5))
    assert not editor.document.scenario.map.walls and not editor.view.tool.is_drawing


def test_a_locked_view_stays_where_it_is(player, hand, mover):
    view = player.window.view
    view.zoom(3)
    view.is_locked, frame = True, view.frame
    hand.pinch(player.pixel((15, 10)), QPoint(30, 20))
    player.drag((15, 10), (16, 11), Qt.MouseButton.MiddleButton)
    player.key("F")
    view.zoom(2)
    view.reveal((0, 0))
    assert view.frame == frame


def test_a_long_press_drops_a_waypoint_and_cancels_the_order(player, hand, mover):
    hand.tap((11.5, 10), (11.5, 11.5), "Bo")
    assert len(player.model.draft.handles) == 2
    hand.hold((5, 5), "Drop the last waypoint")
    assert len(player.model.draft.handles) == 1
    hand.hold((5, 5), "Cancel the order")
    assert not player.order.path and player.order.target is None


def test_a_wall_is_drawn_mended_and_finished_without_keys(player, hand, editor):
    player.press("Wall")
    hand.tap((5, 5), (10, 5), (10, 10), (20, 20))
    hand.hold((15, 5), "Take back the last corner")
    hand.hold((15, 5), "Finish drawing")
    hand.tap((20, 5), (25, 5), (25, 5))
    assert [len(wall.points) for wall in editor.document.scenario.map.walls] == [3, 2]


def test_several_walls_are_selected_and_deleted_without_keys(player, hand, editor):
    player.press("Wall")
    for y in (5, 10, 15):
        hand.drag((5, y), (15, y))
    player.press("Select")
    hand.tap((8, 5))
    player.press("Add to the selection")
    hand.tap((8, 10))
    hand.hold((8, 10), "Delete")
    assert [wall.points[0] for wall in editor.document.scenario.map.walls] == [(5, 15)]
