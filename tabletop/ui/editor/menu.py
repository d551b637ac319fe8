"""The menu that a right-click or a long press opens in the editor. It stands in for the keys."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from tabletop.ui.canvas.pointer import Pointer
from tabletop.ui.common.widgets import entry
from tabletop.ui.editor.tools import EditTool


def editor_menu(tool: EditTool, pointer: Pointer, parent: QWidget) -> QMenu:
    """The context menu for the place under the pointer.

    What is under the pointer is selected first, so that the menu is about it.
    """
    menu, document, selection_editor = QMenu(parent), tool.document, tool.selection_editor
    if tool.is_drawing:
        entry(menu, "Finish drawing", tool.done)
        entry(menu, "Take back the last corner", tool.step_back)
        entry(menu, "Cancel drawing", tool.abort)
        return menu
    if (item := tool.scene.item_at(pointer)) and item not in document.selection:
        document.select({item} | (document.selection if pointer.adds else frozenset()))
    for text, chosen in (
        ("Duplicate", selection_editor.duplicate),
        ("Turn clockwise", partial(selection_editor.turn, 15)),
        ("Turn anticlockwise", partial(selection_editor.turn, -15)),
        ("Delete", document.delete),
        ("Select nothing", partial(document.select, ())),
    ):
        entry(menu, text, chosen).setEnabled(bool(document.selection))
    if (probe := tool.scene.probe).ends:

        def clear_probe() -> None:
            probe.ends = None
            tool.scene.update()

        entry(menu, "Clear the probe", clear_probe)
    return menu
