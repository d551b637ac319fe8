"""Fog at the table, on one screen and on two, with the animation on."""

from pathlib import Path

import pytest
import shapely

from tabletop.board.knowledge import Viewer
from tabletop.drawing.palette import SIDE_COLOURS
from tabletop.ui.models.view_model import PlayModel
from tabletop.ui.panels.strip import Strip
from tests.support import figure, scenario, wall

CASES = Path(__file__).parents[1] / "fixtures" / "cases"
FOG = {"options": {"fog": True}}
BOTH_WAYS = pytest.mark.parametrize("screens", [1, 2])


def lay(player, what, screens, seed=1):
    """The match, and the models of the windows that are open."""
    match = player.open(str(CASES / what) if isinstance(what, str) else what, seed)
    models = [player.model]
    if screens == 2:
        models.append(player.window.show_players().model)
        player.activate()
    return match, models


def go_on_until(player, is_done):
    for _ in range(60):
        if is_done():
            return
        player.key("Return")
    pytest.fail("The game never got there.")


def turn_of(player, name):
    model = player.model
    go_on_until(player, lambda: not model.is_curtained and model.draft and model.awaited == name)


def watch_a_phase(player, match, models):
    """Play it out, painting each window at each step. Gives the lines that each played back."""
    shown, phase = [[] for _ in models], match.state.phase
    for model, lines in zip(models, shown, strict=True):

        def note(model=model, lines=lines):
            for strip in player.table.findChildren(Strip):
                strip.window().grab()
            if line := model.playback.line:
                lines.append(line.text)

        model.changed.connect(note)
    player.model.playback.speed = 40
    for _ in range(40):
        if match.state.phase != phase:
            break
        player.key("Return")
        player.qtbot.waitUntil(lambda: not any(each.playback.is_playing for each in models))
        player.qtbot.waitUntil(lambda: not player.model.playback.has_just_ended)
    assert match.state.phase != phase
    return shown


@BOTH_WAYS
def test_an_enemy_can_duck_out_of_sight_while_it_is_animated(player, screens):
    match, models = lay(player, "crouch-in-fog.toml", screens)
    shown = watch_a_phase(player, match, models)
    if screens == 1:
        turn_of(player, "Ada")
    assert any(line.startswith("Bo is lost from sight") for line in shown[-1])
    crew = models[-1].position
    assert (list(crew.figures), list(crew.last_seen)) == (["Ada"], ["Bo"])


@BOTH_WAYS
def test_an_enemy_can_run_across_a_gap_while_it_is_animated(player, screens):
    sheets = figure("Ada", (5, 10), side="Crew"), figure("Bo", (17, 4), side="Guards", mob=14)
    walls = [wall((15, 0), (15, 9)), wall((15, 11), (15, 20))]
    run = [{"figure": "Bo", "path": [[17, 16]]}]
    game = scenario(*sheets, walls=walls, size=(30, 20), rules=FOG, order=run)
    match, models = lay(player, game, screens)
    watch_a_phase(player, match, models)
    crew = player.session.spectator(Viewer("Crew")).view.position
    assert match.state["Bo"].at[1] > 12 and list(crew.figures) == ["Ada"]
    assert 8 < crew.last_seen["Bo"].at[1] < 12


@BOTH_WAYS
def test_a_drag_goes_straight_through_unseen_walls_and_the_move_stops_at_one(player, screens):
    match, models = lay(player, "fog-route.toml", screens)
    turn_of(player, "A")
    player.drag("A", (20, 10))
    path = shapely.LineString([(3, 10), *player.order.path])
    assert not path.intersects(shapely.LineString([(6, 3), (6, 20)]))
    assert path.crosses(shapely.LineString([(12, 0), (12, 14)]))
    assert models[-1].draft.order == player.order
    go_on_until(player, lambda: match.state.phase == 2)
    stop = shapely.Point(match.state["A"].at)
    assert 11 < stop.x < 12 and path.distance(stop) < 0.01


def three_sides():
    """The Lurkers come first in the file, and nobody sees them."""
    sheets = (
        figure("Lu", (28, 5), side="Lurkers"),
        figure("Ada", (5, 5), side="Crew"),
        figure("Bo", (12, 5), side="Guards", adr=9),
    )
    sides = [{"name": "Lurkers", "doctrine": "hold"}]
    return scenario(*sheets, walls=[wall((20, 0), (20, 20))], size=(30, 20), rules=FOG, side=sides)


def test_both_windows_give_a_side_the_same_colour_and_emblem(player):
    lay(player, three_sides(), 2)
    theirs, ours = player.window.show_players().view.frame, player.table.view.frame
    assert theirs.colours == (("Crew", SIDE_COLOURS[0]), ("Guards", SIDE_COLOURS[1]))
    assert ours.colours == (*theirs.colours, ("Lurkers", SIDE_COLOURS[2]))


def test_on_one_screen_the_players_sides_keep_their_colours_across_the_curtain(player):
    sheets = figure("Ada", (5, 5), side="Crew"), figure("Bo", (25, 5), side="Guards", adr=9)
    lay(player, scenario(*sheets, walls=[wall((20, 0), (20, 20))], size=(30, 20), rules=FOG), 1)
    for name, side, colour in zip(("Ada", "Bo"), ("Crew", "Guards"), SIDE_COLOURS, strict=False):
        turn_of(player, name)
        assert player.table.view.frame.colour(side).name() == colour


def test_on_one_screen_an_unseen_side_of_the_apps_moves_no_colour(player):
    lay(player, three_sides(), 1)
    assert player.model.colours == (("Crew", SIDE_COLOURS[0]), ("Guards", SIDE_COLOURS[1]))


def test_the_referee_cannot_aim_the_players_figure_at_someone_whom_they_do_not_see(player):
    lay(player, three_sides(), 2)
    turn_of(player, "Ada")
    player.click("Lu")
    assert player.order.target is None
    assert player.table.notice.message.text() == "Crew cannot see Lu."


def test_everyone_else_holds_speaks_for_all_sides_in_the_referees_window_as_one_undo(player):
    match, _ = lay(player, three_sides(), 2)
    assert match.declarer == "Ada"
    player.key("E")
    assert match.declarer is None
    player.key("Control+Z")
    assert match.declarer == "Ada"


def test_the_players_window_has_no_way_to_send_a_request(player):
    _, (_, theirs) = lay(player, three_sides(), 2)
    assert not isinstance(theirs, PlayModel) and not hasattr(theirs.spectator, "send")
