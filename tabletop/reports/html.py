"""A report as HTML: one file for a browser, or the plainer kind that Qt lays out on paper."""

from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from PySide6.QtCore import QBuffer
from PySide6.QtGui import QImage, QImageWriter

from tabletop.bundled import resource
from tabletop.reports.content import Report
from tabletop.reports.maps import backdrop_of, maps_to_one_scale
from tabletop.session.session import Spectator
from tabletop.text import in_order

MAP_SIZE = 720, 480


def for_paper(report: Report, map_width: int = 0) -> str:
    """The report as HTML for printing. The nth map is the image `map:n`; width 0 omits maps."""
    maps = [f"map:{n}" for n in range(len(report.maps))] if map_width else []
    return _render(report, maps, map_width, web=False)


def web_page(reader: Spectator, report: Report) -> str:
    backdrop = backdrop_of(reader)
    # A painted map is many times smaller as a JPEG, and a drawn one is sharper as a PNG.
    kind = "jpeg" if backdrop else "png"
    width, height = MAP_SIZE
    maps = maps_to_one_scale(reader, report.maps, backdrop, width, [height] * len(report.maps))
    return _render(report, [_embedded(each, kind) for each in maps], width, web=True)


def _embedded(image: QImage, kind: str) -> str:
    buffer = QBuffer()
    QImageWriter(buffer, kind.encode()).write(image.convertToFormat(QImage.Format.Format_RGB32))
    return f"data:image/{kind};base64,{bytes(buffer.data().toBase64().data()).decode()}"


def _render(report: Report, maps: Sequence[str], map_width: int, web: bool) -> str:
    return template("report.html").render(report=report, maps=maps, map_width=map_width, web=web)


@cache
def template(name: str) -> Template:
    loader = FileSystemLoader(resource("templates"))
    templates = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        finalize=_finished,
    )
    return templates.get_template(name)


def _finished(value: object) -> object:
    """A value made ready for the template. Markup is a kind of str, and must stay markup."""
    return in_order(value) if type(value) is str else value
