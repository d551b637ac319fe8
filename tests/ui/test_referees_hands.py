"""The referee's changes in play, made with the mouse."""

from tabletop.board.knowledge import Viewer
from tabletop.files.rosters.library import Library, templates
from tests.support import figure, scenario, wall

DOOR = wall((10, 4), (10, 6), door=True, locked=True, name="vault door")


def room():
    figures = figure("Ada", (9.3, 5)), figure("Bo", (18, 9), adr=9)
    return scenario(*figures, walls=[wall((10, 0), (10, 14)), DOOR], size=(24, 14))


def fill_in(player, **values):
    for key, value in values.items():
        box = player.table.panel.forms.editors[key]
        (box.setText if isinstance(value, str) else box.setValue)(value)
    player.key("Return")
    assert player.model.form is None


def walls(player):
    return [each for each in player.model.position.terrain.walls if not each.is_gone]


def test_a_wall_is_drawn_and_removed_and_the_order_tool_comes_back(player):
    player.open(room())
    before = walls(player)
    player.right_click((4, 10), "Draw", "Low wall")
    player.drag((3, 9), (7, 9))
    climbable = player.model.position.terrain.measures.climb_height
    assert [each.height for each in walls(player)[len(before) :]] == [climbable]
    assert player.table.is_using("orders")
    player.right_click((5, 9), "Remove the wall")
    assert walls(player) == before


def test_enter_finishes_an_outline_and_gives_no_order(player):
    player.open(room())
    awaited = player.model.awaited
    player.right_click((4, 10), "Draw", "Platform")
    for corner in ((2, 8), (6, 8), (6, 12)):
        player.click(corner)
    player.key("Return")
    player.right_click((5, 9), "Change the platform")
    fill_in(player, height="-1,5")
    assert [each.height for each in player.model.position.terrain.relief.platforms] == [-1.5]
    assert player.model.awaited == awaited


def test_a_door_drawn_along_a_wall_makes_its_own_gap(player):
    player.open(room())
    player.right_click((4, 10), "Draw", "Door")
    player.drag((10, 9), (10, 11))
    player.right_click((10, 10), "Open the door")
    assert player.model.position.terrain.barriers.around([(9, 10), (11, 10), (11, 10.1)]) == []
    assert player.model.position.terrain.walls[2].name == "vault door"


def test_a_figure_is_added_from_the_library(player):
    player.open(room())
    system = player.model.system
    ogre = system.sheet(name="Ogre", side="", at=(0, 0), tou=9)
    Library(player.table.library, system).keep([ogre])
    player.right_click((20, 3), "Add a ready-made", "Ogre", "Wardens")
    player.right_click((20, 5), "Add a ready-made", templates(system)[0].name, "Crew")
    ogre = player.model.position["Ogre"]
    assert (ogre.side, ogre.stats.tou) == ("Wardens", 9)
    assert player.model.position[templates(system)[0].name].side == "Crew"


def test_a_modifier_changes_the_odds_of_forcing_and_notes_stay_private(player):
    player.open(room())
    player.right_click("Ada", "Add a modifier")
    fill_in(player, name="crowbar", value=2)
    player.right_click((16, 3), "A note on")
    fill_in(player, text="<b>Pit</b> trap")
    player.press("Force")
    assert ("Crowbar", "+2") in [(r.label, r.value) for r in player.model.preview.assessment.rows]
    assert "Pit" not in repr(player.session.view(Viewer("Crew")))
