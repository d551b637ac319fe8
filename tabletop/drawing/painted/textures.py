"""Each material's colour and its repeating texture, made from a seed when it is first needed."""

import math
import random
import zlib
from collections.abc import Callable
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QLinearGradient, QPainter, QTransform

from tabletop.drawing.frame import Frame
from tabletop.drawing.palette import WHITE, faded, pen
from tabletop.geometry.materials import Material

SHADE = "#14100c"
SHARPNESS = (16, 24, 32, 48, 64, 96)
"""The pixels to a yard at which a texture may be made."""


class Swatch(NamedTuple):
    """A square of texture that is being painted, in yards."""

    painter: QPainter
    rng: random.Random
    side: float
    colour: QColor

    def spots(self, per_square_yard: float, margin: float = 0.1) -> list[QPointF]:
        """Places at random, kept from the edge so that nothing is cut where the square repeats."""
        along = partial(self.rng.uniform, margin, self.side - margin)
        return [QPointF(along(), along()) for _ in range(round(per_square_yard * self.side**2))]

    def dots(self, spots: list[QPointF], colour: QColor, width: float) -> None:
        # Square where that cannot be seen, since Qt is many times quicker with those.
        is_tiny = width * self.painter.transform().m11() < 3.5
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(colour)
        for spot in spots:
            if is_tiny:
                self.painter.drawRect(QRectF(spot.x(), spot.y(), width * 0.85, width * 0.85))
            else:
                self.painter.drawEllipse(spot, width / 2, width / 2)


Layer = Callable[[Swatch], None]


class Texture(NamedTuple):
    colour: str
    side: float
    """Yards after which it repeats."""
    layers: tuple[Layer, ...]


def noise(seed: int, size: int, blobs: float) -> npt.NDArray[np.float64]:
    """A square of smooth noise that repeats, about -1 to 1, with so many blobs along a side."""
    waves = np.hypot(*np.meshgrid(np.fft.rfftfreq(size), np.fft.fftfreq(size))) * size
    white = np.fft.rfft2(np.random.default_rng(seed).normal(size=(size, size)))
    white[0, 0] = 0
    field = np.fft.irfft2(white / (1 + (waves / blobs) ** 2))
    return np.asarray(field / (2 * field.std()))


def tinted(alpha: npt.NDArray[np.float64], colour: str, below: str | None = None) -> QImage:
    """An image of one colour with these opacities. Negative ones are in the colour `below`."""
    inks = np.where(alpha > 0, QColor(colour).rgb(), QColor(below or colour).rgb()) & 0xFFFFFF
    strength = np.abs(alpha) if below else alpha
    pixels = (inks | (strength.clip(0, 1) * 255).astype(np.int64) << 24).astype(np.uint32)
    rows, columns = pixels.shape
    image = QImage(pixels.data, columns, rows, QImage.Format.Format_ARGB32)
    return image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied)


def paint_clouds(
    painter: QPainter, side: float, alpha: npt.NDArray[np.float64], colour: str, below: str | None
) -> None:
    """Stretch noise over a square that is to repeat, tinted as `tinted` does."""
    # With a border from its far side, so that it is smoothed across the repeat too.
    image, texel = tinted(np.pad(alpha, 1, "wrap"), colour, below), side / len(alpha)
    painter.drawImage(QRectF(-texel, -texel, side + 2 * texel, side + 2 * texel), image)


def stains(colour: str, strength: float, yards: float, below: str | None = None) -> Layer:
    def paint(swatch: Swatch) -> None:
        field = noise(swatch.rng.getrandbits(32), 64, swatch.side / yards)
        paint_clouds(swatch.painter, swatch.side, field * strength, colour, below)

    return paint


def specks(colour: str, opacity: float, size: float, per_square_yard: float) -> Layer:
    def paint(swatch: Swatch) -> None:
        for share in (0.6, 1.0):
            swatch.dots(
                swatch.spots(per_square_yard / 2, size / 2), faded(colour, opacity), size * share
            )

    return paint


def pebbles(colour: str, size: float, per_square_yard: float) -> Layer:
    def paint(swatch: Swatch) -> None:
        for share, lightness in ((1.0, 100), (0.7, 82), (0.55, 114)):
            spots, width = swatch.spots(per_square_yard / 3, size * 0.7), size * share
            swatch.dots(
                [spot + QPointF(width, width) * 0.2 for spot in spots], faded(SHADE, 0.3), width
            )
            swatch.dots(spots, QColor(colour).lighter(lightness), width)

    return paint


def tufts(colour: str, per_square_yard: float) -> Layer:
    def paint(swatch: Swatch) -> None:
        between = swatch.rng.uniform
        blades = [
            QLineF(root, root + QPointF(lean + between(-0.03, 0.03), -between(0.09, 0.22)))
            for root in swatch.spots(per_square_yard, 0.2)
            for lean in (-0.09, 0.0, 0.09)
        ]
        swatch.painter.setPen(pen(faded(colour, 0.75), 0.028))
        swatch.painter.drawLines(blades)

    return paint


def streaks(colour: str, opacity: float, run: QPointF, per_square_yard: float) -> Layer:
    """Short strokes that run one way, as ripples, straws and the grain of wood do."""

    def paint(swatch: Swatch) -> None:
        between, spots = swatch.rng.uniform, swatch.spots(per_square_yard, 0)
        ways = (run * between(0.4, 1) + QPointF(between(-1, 1), between(-1, 1)) / 60 for _ in spots)
        lines = [QLineF(spot, spot + way) for spot, way in zip(spots, ways, strict=True)]
        back = QPointF(run.x() > run.y(), run.x() <= run.y()) * -swatch.side
        swatch.painter.setPen(pen(faded(colour, opacity), 0.025))
        swatch.painter.drawLines(lines + [line.translated(back) for line in lines])

    return paint


def courses(
    length: float, depth: float, joint: str, gap: float, uneven: float = 0, rounded: float = 0
) -> Layer:
    """Rows of blocks, each a little different in colour. `uneven` is a share of their length."""

    def paint(swatch: Swatch) -> None:
        painter, rng, side, colour = swatch
        painter.fillRect(QRectF(0, 0, side, side), QColor(joint))
        painter.setPen(Qt.PenStyle.NoPen)
        rows, count = round(side / depth), round(side / length)
        for row in range(rows):
            shift = rng.random() if uneven else row % 2 / 2
            cuts = [(n + shift + rng.uniform(-uneven, uneven)) * side / count for n in range(count)]
            for left, right in zip(cuts, [*cuts[1:], cuts[0] + side], strict=True):
                block = QRectF(left, row * side / rows, right - left, side / rows)
                block.adjust(gap / 2, gap / 2, -gap / 2, -gap / 2)
                face = colour.lighter(rng.randint(91, 109))
                for wrap in {0, -side * (right > side), side * (left < 0)}:
                    for ink, inset in ((face.lighter(113), 0), (face, gap * 0.8)):
                        painter.setBrush(ink)
                        box = block.adjusted(wrap + inset, inset, wrap, 0)
                        painter.drawRoundedRect(box, rounded, rounded)

    return paint


def ribs(pitch: float, strength: float) -> Layer:
    """Ridges, as of corrugated iron."""

    def paint(swatch: Swatch) -> None:
        wave = QLinearGradient(0, 0, pitch, 0)
        wave.setSpread(QLinearGradient.Spread.RepeatSpread)
        for at, ink, share in ((0, SHADE, 1), (0.2, WHITE, 0.6), (0.55, WHITE, 0), (1, SHADE, 1)):
            wave.setColorAt(at, faded(ink, strength * share))
        swatch.painter.fillRect(QRectF(0, 0, swatch.side, swatch.side), wave)

    return paint


def _cracks(swatch: Swatch) -> None:
    between = swatch.rng.uniform
    for spot in swatch.spots(0.35, 0.7):
        angle, line = between(0, math.tau), [spot]
        for _ in range(4):
            angle += between(-0.9, 0.9)
            line.append(line[-1] + QPointF(math.cos(angle), math.sin(angle)) * between(0.1, 0.2))
        swatch.painter.setPen(pen(faded(SHADE, 0.22), 0.025))
        swatch.painter.drawPolyline(line)


WORN = stains(WHITE, 0.06, 1.5, SHADE)
GRAIN = streaks("#3d2812", 0.16, QPointF(0.9, 0), 9)
BOARDS = courses(2.0, 0.33, "#5a3f22", 0.025, uneven=0.2), GRAIN
GRAVEL = WORN, specks(SHADE, 0.2, 0.06, 14), pebbles("#9d978b", 0.13, 14)
TEXTURES: dict[Material, Texture] = {
    "dirt": Texture(
        "#a8966f",
        11,
        (
            stains("#c4b38b", 0.3, 1.5, "#8b7a58"),
            specks("#5f4f36", 0.3, 0.06, 5),
            specks("#e4d8b8", 0.4, 0.06, 3),
            pebbles("#b9ae98", 0.14, 0.25),
            tufts("#5d7038", 0.12),
        ),
    ),
    "grass": Texture(
        "#7c8f57",
        9,
        (
            stains("#9ca668", 0.45, 1.2, "#5f7848"),
            tufts("#587638", 1.6),
            tufts("#a6b970", 1.2),
            specks("#f6f0cf", 0.8, 0.06, 0.2),
        ),
    ),
    "sand": Texture(
        "#d2bc8a",
        9,
        (
            stains("#e4d3a6", 0.4, 1.5, "#bda470"),
            streaks("#9c8455", 0.2, QPointF(0.7, 0.08), 1.5),
            specks("#8a744a", 0.3, 0.05, 4),
        ),
    ),
    "gravel": Texture("#8d867a", 5, GRAVEL),
    "rails": Texture("#7f786d", 5, GRAVEL),
    "mud": Texture(
        "#766044",
        7,
        (
            stains("#8f7856", 0.5, 0.8, "#53412d"),
            stains("#8d9a9c", 0.3, 1.2),
            streaks("#3b2c1c", 0.3, QPointF(0.6, 0.05), 2),
            specks("#3b2c1c", 0.35, 0.1, 3),
        ),
    ),
    "water": Texture(
        "#5b98a8",
        7,
        (
            stains("#83bcc0", 0.45, 1.2, "#427d98"),
            streaks(WHITE, 0.4, QPointF(0.55, 0), 1.4),
            streaks("#28587a", 0.3, QPointF(0.7, 0), 1.2),
        ),
    ),
    "snow": Texture(
        "#e3e9ef", 9, (stains(WHITE, 0.6, 1.5, "#c5d1e0"), specks("#9aa9bd", 0.3, 0.05, 2))
    ),
    "cobbles": Texture("#938d82", 5, (courses(0.42, 0.33, "#746d62", 0.045, 0.2, 0.12), WORN)),
    "flagstones": Texture(
        "#9c9788", 8, (courses(1.3, 1.0, "#777062", 0.045, 0.22, 0.07), WORN, _cracks)
    ),
    "concrete": Texture("#bcb9ae", 8, (WORN, specks(SHADE, 0.12, 0.04, 6), _cracks)),
    "carpet": Texture("#7f3838", 3, (WORN, ribs(0.1, 0.05), specks("#c9a25c", 0.35, 0.06, 6))),
    "planks": Texture("#9c7c55", 6, (*BOARDS, WORN)),
    "crate": Texture("#c39a5c", 2, (courses(2.0, 0.2, "#7a5830", 0.02, 0.01), GRAIN)),
    "barrel": Texture("#96693a", 2, (courses(2.0, 0.16, "#54381c", 0.02, 0.01),)),
    "cart": Texture("#94754e", 4, BOARDS),
    "fence": Texture("#b08a56", 2, (GRAIN,)),
    "brick": Texture("#9e5844", 3.6, (courses(0.45, 0.18, "#b99f88", 0.022),)),
    "stone": Texture("#cdc7b7", 3.6, (courses(0.7, 0.36, "#77726a", 0.03, 0.2, 0.04), WORN)),
    "rock": Texture(
        "#5f5b57",
        8,
        (stains("#8c867d", 0.5, 1.4, "#3a3836"), _cracks, pebbles("#6c6862", 0.2, 0.6)),
    ),
    "metal": Texture("#7f8b96", 4, (ribs(0.25, 0.26), stains("#8a5230", 0.3, 1.2))),
    "railings": Texture("#3a3f47", 2, ()),
    "tiles": Texture("#a8634a", 3.6, (courses(0.3, 0.36, "#6e3624", 0.03, rounded=0.08), WORN)),
    "slate": Texture("#6d7785", 3.6, (courses(0.45, 0.3, "#414854", 0.025), WORN)),
    "straw": Texture(
        "#c6a659",
        3,
        (WORN, *(streaks(ink, 0.5, QPointF(0, 0.5), 26) for ink in ("#8e712f", "#ead48e"))),
    ),
    "sandbags": Texture("#c2b287", 3.6, (courses(0.6, 0.4, "#64583c", 0.04, rounded=0.16), WORN)),
    "hedge": Texture(
        "#43672f", 4, (stains("#6b8f42", 0.6, 0.6, "#27431f"), pebbles("#5f8a3e", 0.17, 18))
    ),
    "smoke": Texture("#c9ccd1", 6, (stains(WHITE, 0.6, 1.2, "#9a9fa8"),)),
}


def colour_of(material: Material) -> QColor:
    return QColor(TEXTURES[material].colour)


def brush(material: Material, frame: Frame) -> QBrush:
    """A material's texture, for a painter that works in yards."""
    pixels, side = frame.scale * frame.density, TEXTURES[material].side
    if pixels < 4:
        return QBrush(colour_of(material))
    if pixels > SHARPNESS[-1]:
        made = QBrush(image := _made(material, SHARPNESS[-1]))
        made.setTransform(QTransform.fromScale(*2 * [side / image.width()]))
        return made
    # Pixel for pixel, which is several times quicker than having Qt scale it as it fills.
    made = QBrush(_shrunk(material, round(side * pixels)))
    made.setTransform(QTransform.fromScale(1 / pixels, 1 / pixels))
    return made


@lru_cache(maxsize=32)
def _shrunk(material: Material, width: int) -> QImage:
    side = TEXTURES[material].side
    image = _made(material, next(each for each in SHARPNESS if round(each * side) >= width))
    return image.scaled(width, width, mode=Qt.TransformationMode.SmoothTransformation)


@lru_cache(maxsize=32)
def _made(material: Material, sharpness: int) -> QImage:
    colour, side, layers = TEXTURES[material]
    width = round(side * sharpness)
    image = QImage(width, width, QImage.Format.Format_RGB32)
    image.fill(QColor(colour))
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(width / side, width / side)
        rng = random.Random(zlib.crc32(material.encode()))
        for layer in layers:
            layer(Swatch(painter, rng, side, QColor(colour)))
        painter.resetTransform()
        painter.fillRect(image.rect(), QBrush(_grit()))
    return image


@cache
def _grit() -> QImage:
    return tinted(np.random.default_rng(1).normal(0, 0.022, (96, 96)), WHITE, SHADE)
