"""Light and dark, the size of text, and whether maps are painted or plain."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontDatabase,
    QGuiApplication,
    QIcon,
    QImage,
    QPainter,
    QPalette,
    QPixmap,
)
from PySide6.QtWidgets import QApplication, QWidget

if TYPE_CHECKING:
    from tabletop.systems.protocol.marks import Tone


ACCENT = "#2372c8"


@dataclass(frozen=True)
class Theme:
    window: str
    panel: str
    button: str
    text: str
    dim: str
    good: str
    warning: str
    bad: str

    def ink(self, tone: Tone) -> QColor:
        return QColor(self.text if tone == "plain" else getattr(self, tone))


DARK = Theme("#1b1f26", "#262b34", "#353c48", "#eef1f5", "#a3acb9", "#5ed0a5", "#f0c55a", "#ff8a80")
LIGHT = Theme(
    "#e9ecf0", "#fdfdfe", "#d3d9e2", "#1d222a", "#5a6370", "#0d7453", "#8a5a00", "#b3261e"
)


def theme_of(widget: QWidget) -> Theme:
    return DARK if QApplication.palette(widget).window().color().lightness() < 128 else LIGHT


@cache
def _icon_font() -> tuple[str, dict[str, str]]:
    """The family of the icons' font, and the code of each by its name.

    QtAwesome supplies the files but is not imported, which would take a tenth of the time to start.
    """
    package = find_spec("qtawesome")
    assert package and package.origin
    folder = Path(package.origin).with_name("fonts")
    font, names = (next(folder.glob(f"materialdesignicons6-*.{end}")) for end in ("ttf", "json"))
    number = QFontDatabase.addApplicationFontFromData(font.read_bytes())
    return QFontDatabase.applicationFontFamilies(number)[0], json.loads(names.read_bytes())


@cache
def _glyph(name: str, colour: str) -> QImage:
    (family, codes), image = _icon_font(), QImage(96, 96, QImage.Format.Format_ARGB32_Premultiplied)
    font = QFont(family)
    font.setPixelSize(84)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setFont(font)
        painter.setPen(QColor(colour))
        painter.drawText(image.rect(), Qt.AlignmentFlag.AlignCenter, chr(int(codes[name], 16)))
    return image


def icon(widget: QWidget, name: str) -> QIcon:
    made = QIcon(QPixmap(_glyph(name, theme_of(widget).text)))
    made.addPixmap(QPixmap(_glyph(name, "white")), state=QIcon.State.On)
    made.addPixmap(QPixmap(_glyph(name, "#7c8490")), QIcon.Mode.Disabled)
    return made


def text_size() -> int:
    return max(9, QApplication.font().pixelSize())


def is_painted() -> bool:
    """Whether every window shows the painted table, and not the plain drawing."""
    app = QApplication.instance()
    return not (app and app.property("plain"))


def apply_theme(window: QWidget, scheme: str, size: int, plain: bool = False) -> None:
    """Set the colours, the size of text and the maps' look. `scheme` is light, dark or system."""
    if app := QApplication.instance():
        app.setProperty("plain", plain)
    if scheme == "system":
        is_light = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Light
        scheme = "light" if is_light else "dark"
    theme, role = LIGHT if scheme == "light" else DARK, QPalette.ColorRole
    palette = QPalette(QColor(theme.button), QColor(theme.window))
    for roles, colour in [
        ((role.Base, role.AlternateBase, role.ToolTipBase), theme.panel),
        ((role.Text, role.WindowText, role.ButtonText, role.ToolTipText), theme.text),
        ((role.PlaceholderText,), theme.dim),
        ((role.Highlight, role.Accent), ACCENT),
        ((role.Link,), ACCENT if theme is LIGHT else "#7db8f5"),
        ((role.HighlightedText,), "white"),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor("#7c8490"))
    face = QApplication.font()
    face.setPixelSize(size)
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette)
    QApplication.setFont(face)
    window.setStyleSheet(f"""
        QWidget {{ font-size: {size}px; }}
        #panel {{ background: {theme.panel}; border-radius: 8px; }}
        #panel QScrollArea, #panel QTreeView, #sheet {{ background: transparent; border: none; }}
        QLabel[role="title"] {{ font-size: {round(size * 1.4)}px; font-weight: bold; }}
        QLabel[role="stage"] {{
            background: {ACCENT}; color: white; font-size: {size - 2}px; border-radius: 8px;
            padding: 0 7px; margin: 2px 0;
        }}
        QLabel[role="stage"]:disabled {{ background: {theme.panel}; color: {theme.dim}; }}
        QLabel[role="heading"] {{ font-weight: bold; }}
        QLabel[role="said"] {{ font-size: {round(size * 1.5)}px; font-style: italic; }}
        QLabel[role="dim"] {{ color: {theme.dim}; }}
        QLabel[role="warning"] {{ color: {theme.warning}; }}
        QLabel[role="bad"] {{ color: {theme.bad}; }}
        QPushButton, QToolButton {{
            background: {theme.button}; border: 1px solid transparent; border-radius: 5px;
            padding: 5px 4px;
        }}
        QPushButton:hover, QToolButton:hover {{ border-color: {theme.dim}; }}
        QPushButton:focus, QToolButton:focus {{ border-color: {theme.text}; }}
        QPushButton:checked, QToolButton:checked, #primary {{ background: {ACCENT}; color: white; }}
        QPushButton:disabled, #primary:disabled {{
            background: transparent; color: #7c8490; border-color: {theme.button};
        }}
        QPushButton::menu-indicator {{ subcontrol-position: right center; right: 3px; }}
        QDialog QPushButton {{ padding: 5px 14px; }}
        QDialog #sheet QPushButton {{ padding: 5px 4px; }}
        #primary {{ font-size: {round(size * 1.2)}px; font-weight: bold; padding: 9px; }}
        #banner {{ background: {theme.panel}; border: 2px solid {ACCENT}; border-radius: 8px; }}
        QScrollBar:vertical {{ background: transparent; width: 10px; }}
        QScrollBar::handle:vertical {{ background: #7c8490; border-radius: 4px; min-height: 24px; }}
        QScrollBar::add-line:vertical, QScrollBar::sub-line:vertical {{ height: 0; }}
        QScrollBar::add-page:vertical, QScrollBar::sub-page:vertical {{ background: none; }}
        QTabWidget::pane {{ border: none; }}
        QTabBar::tab {{ padding: 7px 11px; color: {theme.dim}; }}
        QTabBar::tab {{ border-bottom: 2px solid {theme.button}; }}
        QTabBar::tab:selected {{ color: {theme.text}; border-color: {ACCENT}; }}
        QCheckBox::indicator:unchecked {{ border: 1px solid {theme.dim}; border-radius: 2px; }}
        QSplitter::handle {{ background: transparent; }}
        QToolTip {{ background: {theme.panel}; color: {theme.text}; border: 1px solid gray; }}
    """)
