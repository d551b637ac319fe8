"""What a report says, whatever it is printed on."""

from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tabletop.bundled import resource
from tabletop.errors import BadInput
from tabletop.systems.log import Chapter
from tabletop.systems.match import Match
from tabletop.systems.views import Line
from tabletop.text import counted


@dataclass(frozen=True)
class Page:
    title: str
    orders: list[tuple[int, str, str, str, str]]
    """Turn, figure, side, rank and order."""
    events: list[Line]
    headings: list[str]
    figures: list[list[str]]


def chosen(match: Match, round: int | None = None) -> list[Chapter]:
    """The phases in which anything has been done. Raises BadInput if there are none."""
    chapters = [c for c in match.log.chapters() if any(line.kind != "note" for line in c.lines)]
    if not chapters:
        raise BadInput("There is nothing to report yet. Play a phase first.")
    if round is not None and not 1 <= round <= chapters[-1].round:
        played = counted(chapters[-1].round, "round")
        raise BadInput(f"There is no round {round} to report: the game has had {played}.")
    return [chapter for chapter in chapters if round in (None, chapter.round)]


def page(match: Match, chapter: Chapter) -> Page:
    position = chapter.after
    cards = {name: match.system.card(position, name) for name in position.figures}
    given = {line.who: line for line in chapter.lines if line.kind == "order"}
    orders = [
        (
            turn,
            name,
            position[name].side,
            cards[name].rank,
            given[name].text if name in given else "",
        )
        for turn, name in enumerate(position.order, 1)
    ]
    columns = {name: dict(card.columns) for name, card in cards.items()}
    headings = [
        h for h in next(iter(columns.values()), {}) if any(c.get(h) for c in columns.values())
    ]
    figures = [
        [name, position[name].side, *(columns[name].get(heading, "") for heading in headings)]
        for name in sorted(position.figures, key=lambda n: position.sides.index(position[n].side))
    ]
    events = [line for line in chapter.lines if line.kind not in ("order", "note")]
    return Page(chapter.title, orders, events, ["Figure", "Side", *headings], figures)


def html(match: Match, chapters: Sequence[Chapter], map_width: int) -> str:
    """The nth phase's map is the image `map:n`. A width of 0 leaves the maps out."""
    loader = FileSystemLoader(resource("templates"))
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    return templates.get_template("report.html").render(
        title=match.scenario.title,
        pages=[page(match, chapter) for chapter in chapters],
        map_width=map_width,
    )
