"""The story as a tree. An episode opens to show its lines, with their dice and rules."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QPointF,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QPainter, QResizeEvent, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import (
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from tabletop.session.story import Episode
from tabletop.systems.protocol.display import Line
from tabletop.text import in_order
from tabletop.ui.common.theme import theme_of

Index = QModelIndex | QPersistentModelIndex
PADDING = 2
"""Pixels above and below a row's words."""


@dataclass(frozen=True)
class Fold:
    """A row with routine episodes folded under it."""

    title: str
    note: str = ""
    episodes: list[Episode] = field(default_factory=list)
    is_heading: bool = False


@dataclass(frozen=True)
class RowText:
    """A row's words and how they are set."""

    text: str
    note: str = ""
    ink: str = "text"
    """One of the theme's colours, or “link”."""
    is_bold: bool = False
    is_italic: bool = False
    has_band: bool = False


class Row(QTreeWidgetItem):
    """A row of the tree, which knows the lines of the log that it stands for."""

    def __init__(
        self,
        look: RowText,
        lines: Sequence[Line] = (),
        source: Fold | Episode | None = None,
        rule: str = "",
    ) -> None:
        super().__init__([look.text])
        self.look, self.lines, self.source, self.rule = look, lines, source, rule
        self.is_dimmed = False
        self.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, look.note)

    @classmethod
    def of(cls, source: Fold | Episode) -> "Row":
        """A closed row. What is under it is made when it is first opened."""
        if isinstance(source, Fold):
            ink = "text" if source.is_heading else "dim"
            row = cls(RowText(source.title, source.note, ink, source.is_heading), (), source)
            opens = bool(source.episodes)
        else:
            row = cls(_look_of(source), source.lines, source)
            opens = any(
                line.details or line.rule or not source.is_headed_by(line.text)
                for line in row.lines
            )
            if any(line.rolls for line in row.lines):
                row.setToolTip(0, "Click for the dice. Right-click to overrule a roll.")
        if opens:
            row.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
        return row

    def fill(self) -> None:
        if self.childCount() or self.source is None:
            return
        if isinstance(self.source, Fold):
            self.addChildren([Row.of(each) for each in self.source.episodes])
            return
        # The dice come first, since the log has room for few rows.
        for line in sorted(self.lines, key=lambda line: line.kind == "order"):
            if self.lines[1:] or not self.source.is_headed_by(line.text):
                self.addChild(Row(RowText(line.text), [line]))
            self.addChildren([Row(RowText(each, ink="dim"), [line]) for each in line.details])
            if line.rule:
                words = f"Read the rule: {line.rule.rpartition('#')[2]}"
                self.addChild(Row(RowText(words, ink="link"), [line], rule=line.rule))


def _look_of(episode: Episode) -> RowText:
    if episode.kind == "said":
        return RowText(episode.headline, ink="link", is_italic=True)
    ink: str = "text" if episode.tone == "plain" else episode.tone
    if episode.kind == "heading" or episode.kind == "order":
        ink = "dim"
    is_bold = episode.stands_out or episode.kind == "heading"
    is_ruling, is_decisive = episode.kind == "ruling", episode.weight == "decisive"
    return RowText(episode.headline, episode.note, ink, is_bold, is_ruling, is_decisive)


class _Setter(QStyledItemDelegate):
    """Sets a row's headline and note as one paragraph, wrapped to the tree's width."""

    def __init__(self, tree: "StoryTree") -> None:
        super().__init__(tree)
        self._tree = tree
        self._sizes: dict[tuple[RowText, int], QSize] = {}
        """Qt asks again for every row whenever one is added."""

    def forget(self) -> None:
        """Drop the sizes, since the tree's width or font has changed."""
        self._sizes.clear()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        row = self._row(index)
        key = row.look, _depth(row)
        if key not in self._sizes:
            box = self._set(row).boundingRect()
            self._sizes[key] = QSize(round(box.width()), round(box.height()) + 2 * PADDING)
        return self._sizes[key]

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, box = self._row(index), option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(theme_of(self._tree).button))
        if row.look.has_band and not row.is_dimmed:
            band = self._ink(row.look.ink)
            painter.fillRect(box.left(), box.top() + 1, 3, box.height() - 2, band)
            band.setAlphaF(0.13)
            painter.fillRect(box.adjusted(0, 1, 0, -1), band)
        self._set(row).draw(painter, QPointF(box.left() + 7, box.top() + PADDING))

    def _row(self, index: Index) -> Row:
        row = self._tree.itemFromIndex(index)
        assert isinstance(row, Row)
        return row

    def _ink(self, name: str) -> QColor:
        tree = self._tree
        return (
            tree.palette().link().color()
            if name == "link"
            else QColor(getattr(theme_of(tree), name))
        )

    def _set(self, row: Row) -> QTextLayout:
        look, tree = row.look, self._tree
        text = in_order(look.text)
        whole = text + (f"   {in_order(look.note)}" if look.note else "")
        layout, head, note = QTextLayout(whole, tree.font()), QTextCharFormat(), QTextCharFormat()
        head.setForeground(self._ink("dim" if row.is_dimmed else look.ink))
        head.setFontWeight(700 if look.is_bold else 400)
        head.setFontItalic(look.is_italic)
        note.setForeground(self._ink("dim"))
        layout.setFormats([_span(0, _units(text), head), _span(_units(text), _units(whole), note)])
        width = tree.viewport().width() - tree.indentation() * _depth(row) - 12
        top = 0.0
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(max(50, width))
            line.setPosition(QPointF(0, top))
            top += line.height()
        layout.endLayout()
        return layout


def _depth(item: QTreeWidgetItem | None) -> int:
    return 0 if item is None else 1 + _depth(item.parent())


def _units(text: str) -> int:
    """A text's length as Qt counts it."""
    return len(text.encode("utf-16-le")) // 2


def _span(start: int, end: int, style: QTextCharFormat) -> QTextLayout.FormatRange:
    span = QTextLayout.FormatRange()
    span.start, span.length, span.format = start, end - start, style
    return span


class StoryTree(QTreeWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._setter = _Setter(self)
        self._shown: list[Fold | Episode] = []
        self._open: set[str] = set()
        """The titles of the folds that the reader has opened, which stay open as they fill."""
        self.setHeaderHidden(True)
        self.setItemDelegate(self._setter)
        self.setIndentation(14)
        self.setExpandsOnDoubleClick(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setStyleSheet("QTreeView { selection-background-color: transparent; }")
        self.setAccessibleName(name)
        self.itemClicked.connect(lambda row: row.setExpanded(not row.isExpanded()))
        self.itemExpanded.connect(self._opened)
        self.itemCollapsed.connect(lambda row: self._open.discard(row.look.text))

    @property
    def rows(self) -> list[Row]:
        """The outermost rows."""
        every = map(self.topLevelItem, range(self.topLevelItemCount()))
        return [row for row in every if isinstance(row, Row)]

    def tell(self, story: list[Fold | Episode]) -> None:
        """Show these rows, keeping those at the start that are shown already."""
        pairs = enumerate(zip(story, self._shown, strict=False))
        same = next(
            (n for n, (a, b) in pairs if a is not b and a != b), min(len(story), len(self._shown))
        )
        self.setCurrentIndex(QModelIndex())
        while self.topLevelItemCount() > same:
            self.takeTopLevelItem(same)
        self._shown = story
        self.addTopLevelItems(new := [Row.of(each) for each in story[same:]])
        for row in new:
            if isinstance(row.source, Fold) and row.look.text in self._open:
                row.setExpanded(True)

    def _opened(self, row: Row) -> None:
        row.fill()
        if isinstance(row.source, Fold):
            self._open.add(row.look.text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._setter.forget()
        super().resizeEvent(event)
        self.doItemsLayout()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._setter.forget()
        super().changeEvent(event)
