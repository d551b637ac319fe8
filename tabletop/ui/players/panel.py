"""The players' panel, to be read from two yards: the phase, the question and the latest events."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from tabletop.drawing.frame import font
from tabletop.drawing.palette import faded
from tabletop.session.outcome import Force
from tabletop.session.story import Chapter, Chapters, Episode
from tabletop.text import capital, in_order, listed
from tabletop.ui.common.theme import ACCENT, text_size, theme_of
from tabletop.ui.models.view_model import ViewModel
from tabletop.ui.players.prompt import Prompt, prompt_of

PHASES_TOLD = 4
EMS_ACROSS, EMS_DOWN = 20, 40
"""The panel's size in the height of its ordinary letters, so that they grow with the screen."""
LONG_HEADLINE = 24
"""The letters beyond which a question is set smaller."""


@dataclass(frozen=True)
class Words:
    """A paragraph. Its size and the gap above it are in ems."""

    text: str
    colour: str
    size: float = 1.0
    is_bold: bool = False
    gap: float = 0.1
    is_italic: bool = False


class PlayerPanel(QWidget):
    """It is painted whole, since it shows as much as fits and never scrolls."""

    def __init__(self, model: ViewModel) -> None:
        super().__init__()
        self._model, self._chapters = model, Chapters()
        self._story: list[Chapter] = []
        self._forces: list[Force] = []
        """The winners first. Empty until the game has ended."""
        self.prompt: Prompt | None = None
        self.setAccessibleName("The question and the story")
        model.changed.connect(self._read)
        model.drafted.connect(self._ask)
        self._read()
        self._ask()

    def fit(self, width: int, height: int) -> None:
        """Take a width that suits a window of this size."""
        em = max(text_size(), min(height / EMS_DOWN, width / EMS_ACROSS / 3))
        self.setFixedWidth(round(em * EMS_ACROSS))

    def _read(self) -> None:
        model = self._model
        self._story = self._chapters.of(model.log.phases(model.playback.told, PHASES_TOLD))
        forces = model.outcome.forces if model.outcome else ()
        self._forces = sorted(forces, key=lambda force: not force.has_won)
        self.update()

    def _ask(self) -> None:
        if (prompt := prompt_of(self._model)) != self.prompt:
            self.prompt = prompt
            self.setAccessibleDescription(" ".join(words.text for words in self._question()))
            self.update()

    @property
    def shown(self) -> list[Words]:
        """Every paragraph that is shown, from the top."""
        return [words for words, _ in self._lay_out()[1]]

    def paintEvent(self, event: QPaintEvent) -> None:
        card, paragraphs = self._lay_out()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme_of(self).panel))
            painter.drawRoundedRect(self.rect(), 8, 8)
            if self.prompt:
                figure = self._model.position.figures.get(self.prompt.who or "")
                winners = (force.side for force in self._forces if force.has_won)
                side = figure.side if figure else next(winners, None)
                colour = self._model.colour(side) if side else QColor(ACCENT)
                painter.setPen(colour)
                painter.setBrush(faded(colour.name(), 0.24))
                painter.drawRoundedRect(card, self._em / 2, self._em / 2)
            for words, box in paragraphs:
                painter.setFont(self._font(words))
                painter.setPen(QColor(words.colour))
                painter.drawText(box, Qt.TextFlag.TextWordWrap, in_order(words.text))

    # What it says

    def _question(self) -> list[Words]:
        if (prompt := self.prompt) is None:
            return []
        ink = theme_of(self).text
        size = 2.0 if len(prompt.headline) <= LONG_HEADLINE else 1.25
        said = [Words(f"{prompt.who}’s player", ink, gap=0)] if prompt.who else []
        said.append(Words(prompt.headline, ink, size, True))
        said += [Words(line, ink, 1.1) for line in prompt.lines]
        for answer, note in prompt.options:
            said.append(Words(answer, ink, 1.15, True, 0.5))
            said += [Words(note, ink, 0.95, gap=0)] if note else []
        return said

    def _fates(self) -> list[Words]:
        """What became of everyone, side by side."""
        theme, said = theme_of(self), []
        for force in self._forces:
            said.append(Words(force.side, theme.text, 1.4, True, 0.9))
            for state in dict.fromkeys(fate.state for fate in force.figures):
                alike = [fate for fate in force.figures if fate.state == state]
                ink = theme.bad if alike[0].has_fallen else theme.text
                names = listed(fate.name for fate in alike)
                said.append(Words(f"{capital(state)}: {names}", ink, 1.1, gap=0.25))
        return said

    def _passages(self) -> list[list[Words]]:
        """The story, oldest first, in pieces that are shown whole or not at all."""
        passages, dim = [], theme_of(self).dim
        for chapter in self._story:
            told = [self._episode(each) for each in chapter.episodes if each.kind != "ending"]
            if told or chapter.routine_in_brief:
                words = "   ".join(filter(None, [chapter.title, chapter.routine_in_brief]))
                passages += [[Words(words, dim, 0.85, gap=1)], *told]
        return passages

    def _episode(self, episode: Episode) -> list[Words]:
        theme = theme_of(self)
        if episode.kind == "said":
            return [Words(episode.headline, theme.text, 1.05, gap=0.6, is_italic=True)]
        if episode.kind in ("order", "heading"):
            return [Words(episode.headline, theme.dim, 1, episode.kind == "heading", 0.4)]
        is_strong = episode.stands_out or episode.kind == "attack"
        size = 1.4 if episode.weight == "decisive" else 1.2 if is_strong else 1.05
        headline = Words(episode.headline, theme.ink(episode.tone).name(), size, is_strong, 0.6)
        return [headline, Words(episode.note, theme.dim, gap=0)] if episode.note else [headline]

    # Where it goes

    @property
    def _em(self) -> float:
        return self.width() / EMS_ACROSS

    def _font(self, words: Words) -> QFont:
        face = font(round(words.size * self._em), words.is_bold)
        face.setItalic(words.is_italic)
        return face

    def _stack(self, said: list[Words], top: float, inset: float) -> list[tuple[Words, QRectF]]:
        """Paragraphs one under another, each with its box."""
        placed, width = [], self.width() - 2 * inset
        for words in said:
            room = QRectF(inset, top + words.gap * self._em, width, 0)
            metrics = QFontMetricsF(self._font(words))
            needed = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, in_order(words.text))
            room.setHeight(needed.height())
            placed.append((words, room))
            top = room.bottom()
        return placed

    def _squeeze(self, said: list[Words], top: float, inset: float) -> list[tuple[Words, QRectF]]:
        """A stack of paragraphs, in smaller letters if it would run off the panel."""
        placed = self._stack(said, top, inset)
        while placed[-1][1].bottom() > self.height() - 1.5 * self._em and said[0].size > 0.5:
            said = [replace(w, size=w.size * 0.9, gap=w.gap * 0.8) for w in said]
            placed = self._stack(said, top, inset)
        return placed

    def _lay_out(self) -> tuple[QRectF, list[tuple[Words, QRectF]]]:
        """The question's card, and every paragraph with its box."""
        em, foot = self._em, self.height() - self._em / 2
        title = Words(self._model.turn.title, theme_of(self).text, 1.5, True, 0.7)
        placed = self._stack([title], 0, em)
        top, card = placed[0][1].bottom(), QRectF()
        if question := self._question():
            asked = self._squeeze(question, top + 1.3 * em, 1.4 * em)
            corner = QPointF(self.width() - 0.6 * em, asked[-1][1].bottom() + 0.7 * em)
            card = QRectF(QPointF(0.6 * em, top + 0.6 * em), corner)
            placed, top = placed + asked, card.bottom()
        if fates := self._fates():
            return card, placed + self._squeeze(fates, top, em)
        latest: list[Words] = []
        room = foot - top
        for passage in reversed(self._passages()):
            if (room := room - self._stack(passage, 0, em)[-1][1].bottom()) < 0:
                break
            latest = passage + latest
        return card, placed + self._stack(latest, top, em)
