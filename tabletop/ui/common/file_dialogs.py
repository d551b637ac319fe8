"""Asking for a file to open, or for a place to save."""

import re
from pathlib import Path, PureWindowsPath

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QFileDialog, QToolButton, QWidget

from tabletop.ui.common.theme import icon

DIALOG_ICONS = {
    "backButton": "arrow-left",
    "forwardButton": "arrow-right",
    "toParentButton": "arrow-up",
    "newFolderButton": "folder-plus-outline",
    "listModeButton": "view-list",
    "detailModeButton": "table",
}

SCENARIOS_AND_MAPS = "*.toml *.dd2vtt *.df2vtt *.uvtt *.json *.png *.jpg *.jpeg *.webp"


def _file_dialog(parent: QWidget, title: str, start: str, kinds: str) -> QFileDialog:
    dialog = QFileDialog(parent, title, start, kinds)
    # Where the desktop has no dialog of its own, Qt's has black arrows whatever the theme.
    for tool in dialog.findChildren(QToolButton):
        if name := DIALOG_ICONS.get(tool.objectName()):
            tool.setIcon(icon(parent, name))
            tool.setIconSize(QSize(20, 20))
            tool.setStyleSheet("padding: 2px;")
    return dialog


def file_name(title: str, suffix: str) -> Path:
    """A name for a file with this title, which every system allows."""
    stem = " ".join(re.sub(r'[/\\:*?"<>|\0-\x1f]', " ", title).split())[:60].strip(". ")
    name = (stem or "Untitled") + suffix
    return Path(f"_{name}" if PureWindowsPath(name).is_reserved() else name)


def ask_where(parent: QWidget, title: str, suggested: Path, kind: str) -> Path | None:
    dialog = _file_dialog(parent, title, str(suggested), f"{kind} (*{suggested.suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # The dialog adds the suffix itself, so that it asks before overwriting the right file.
    dialog.setDefaultSuffix(suggested.suffix)
    return Path(dialog.selectedFiles()[0]) if dialog.exec() else None


def ask_which(parent: QWidget, title: str, folder: str, kinds: str) -> str | None:
    dialog = _file_dialog(parent, title, folder, f"{kinds};;All files (*)")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return dialog.selectedFiles()[0] if dialog.exec() else None
