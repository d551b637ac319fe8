"""Whose view a printout takes, and of which phases. Its figures all come from here."""

from tabletop.board.position import AnyPosition, Figure
from tabletop.errors import BadInput
from tabletop.session.log import PhaseLog
from tabletop.session.match import Match
from tabletop.text import capital, counted, pick


def side_named(match: Match, typed: str | None) -> str | None:
    """Raises BadInput, with a suggestion, if there is no such side."""
    try:
        return None if typed is None else pick(typed, match.state.sides, "side")
    except BadInput as fault:
        raise BadInput(capital(str(fault))) from None


def played(match: Match, side: str | None = None) -> list[PhaseLog]:
    """The phases in which anything has been done, as far as the side knows."""
    chapters = match.log_for(side).phases()
    if chapters and all(line.kind == "note" for line in chapters[-1].lines):
        chapters.pop()
    return chapters


def chosen(match: Match, round: int | None = None, side: str | None = None) -> list[PhaseLog]:
    """Raises BadInput if there is nothing to report."""
    chapters = played(match, side)
    if not chapters:
        raise BadInput("There is nothing to report yet. Play a phase first.")
    if round is not None and not 1 <= round <= chapters[-1].round:
        so_far = counted(chapters[-1].round, "round")
        raise BadInput(f"There is no round {round} to report: the game has had {so_far}.")
    return [chapter for chapter in chapters if round in (None, chapter.round)]


def latest(match: Match, side: str | None) -> AnyPosition:
    """The table as it stands, as far as the side knows."""
    if side is None:
        return match.position
    chapters = match.log_for(side).phases()
    if not chapters:
        # A side has no view until a phase opens, and printing must not start the real game.
        opened = Match(match.scenario, match.seed)
        opened.begin_phase()
        chapters = opened.log_for(side).phases()
    if not chapters:
        raise BadInput(f"{side} has seen nothing yet. Start the game first.")
    return chapters[-1].after


def by_side(position: AnyPosition) -> list[Figure]:
    sides = position.sides
    return sorted(position.figures.values(), key=lambda figure: sides.index(figure.side))


def out_of_sight(position: AnyPosition) -> list[Figure]:
    return [figure for name, figure in position.last_seen.items() if name not in position.figures]


def turns(chapter: PhaseLog) -> dict[str, int]:
    """Numbered without gaps, since a gap would give away a figure that was not seen."""
    ordered = {line.who for line in chapter.lines if line.kind == "order"}
    known = (n for n in chapter.after.order if n in chapter.after.figures or n in ordered)
    return {name: number for number, name in enumerate(known, 1)}
