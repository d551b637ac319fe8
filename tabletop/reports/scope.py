"""Whose view a printout takes, and of which phases. Its figures all come from here."""

from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.board.position import AnyPosition, Figure
from tabletop.errors import BadInput
from tabletop.session.log import PhaseLog
from tabletop.session.session import Session, Spectator
from tabletop.systems.protocol.display import Turn
from tabletop.text import capital, counted, pick


def reader_for(session: Session, side: str | None) -> Spectator:
    """The spectator that printouts for a side, or with None for the referee, are made from.

    A side is held to what it saw, fog or no fog. Raises BadInput if there is no such side.
    """
    referee = session.spectator(REFEREE)
    if side is None:
        return referee
    try:
        side = pick(side, referee.log.position().sides, "side")
    except BadInput as fault:
        raise BadInput(capital(str(fault))) from None
    return session.spectator(Viewer(side, by_sight=True))


def played(reader: Spectator) -> list[PhaseLog]:
    """The phases in which anything has been done, as far as the reader knows."""
    phase_logs = reader.log.phases()
    if phase_logs and all(line.kind == "note" for line in phase_logs[-1].lines):
        phase_logs.pop()
    return phase_logs


def chosen(reader: Spectator, round: int | None = None) -> list[PhaseLog]:
    """The phases of one round, or of them all. Raises BadInput if there is nothing to report."""
    phase_logs = played(reader)
    if not phase_logs:
        raise BadInput("There is nothing to report yet. Play a phase first.")
    if round is not None and not 1 <= round <= phase_logs[-1].round:
        so_far = counted(phase_logs[-1].round, "round")
        raise BadInput(f"There is no round {round} to report: the game has had {so_far}.")
    return [phase_log for phase_log in phase_logs if round in (None, phase_log.round)]


def opening_turn(reader: Spectator, phase_log: PhaseLog) -> Turn:
    """Where the game stood as a phase began, which names the phase."""
    return reader.system.presenter.turn(phase_log.before)


def by_side(position: AnyPosition) -> list[Figure]:
    sides = position.sides
    return sorted(position.figures.values(), key=lambda figure: sides.index(figure.side))


def out_of_sight(position: AnyPosition) -> list[Figure]:
    return [figure for name, figure in position.last_seen.items() if name not in position.figures]


def turns(phase_log: PhaseLog) -> dict[str, int]:
    """Each figure's place in the turn order. A gap would give away a figure that was not seen."""
    ordered = {line.who for line in phase_log.lines if line.kind == "order"}
    known = (n for n in phase_log.after.turn_order if n in phase_log.after.figures or n in ordered)
    return {name: number for number, name in enumerate(known, 1)}
