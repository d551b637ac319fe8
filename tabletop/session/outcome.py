"""A game summed up from one reader's log: the result, the forces and the turning points."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from tabletop.board.position import AnyPosition, Figure
from tabletop.session.log import PhaseLog
from tabletop.session.session import Spectator
from tabletop.session.story import Episode, chapter
from tabletop.text import capital, counted

FATES = {"up": "still fighting", "left": "left the field", "waiting": "yet to arrive"}
UNSEEN = "out of sight"
NO_WOUNDS, UNKNOWN_WOUNDS = "none", "not known"
MOST_TURNING_POINTS = 10


@dataclass(frozen=True)
class Fate:
    """What became of a figure, as far as the reader knows."""

    name: str
    state: str
    """Such as “still fighting”, “dead”, “surrendered” or “out of sight”."""
    when: str = ""
    """Such as “round 2, phase 1”, if the reader saw it happen."""
    cause: str = ""
    """What felled it, such as “Hal’s Covering Fire”."""
    wounds: str = ""

    @property
    def has_fallen(self) -> bool:
        return self.state in ("down", "dead")

    @property
    def is_hurt(self) -> bool:
        """Whether it is known to be wounded, and has not fallen."""
        return not self.has_fallen and self.wounds not in (NO_WOUNDS, UNKNOWN_WOUNDS)

    @property
    def in_words(self) -> str:
        """Such as “Down in round 2, phase 1: Hal’s Covering Fire”."""
        when, cause = self.when and f" in {self.when}", self.cause and f": {self.cause}"
        return f"{capital(self.state)}{when}{cause}"


@dataclass(frozen=True)
class Force:
    side: str
    has_won: bool
    figures: tuple[Fate, ...]

    @property
    def tally(self) -> str:
        """Such as “2 still fighting, 1 dead”."""
        counts = Counter(figure.state for figure in self.figures)
        states = sorted(counts, key=lambda state: state != FATES["up"])
        return ", ".join(f"{counts[state]} {state}" for state in states)


@dataclass(frozen=True)
class TurningPoint:
    when: str
    """The title of its phase."""
    episode: Episode


@dataclass(frozen=True)
class Outcome:
    """A game's result, what became of each side's figures, and its turning points."""

    is_over: bool
    result: str
    """Such as “Victory to Crew”."""
    reason: str
    """A sentence. Empty while the game goes on."""
    length: str
    """Such as “5 phases in 2 rounds”."""
    forces: tuple[Force, ...]
    turning_points: tuple[TurningPoint, ...]


def outcome(reader: Spectator, phase_logs: Sequence[PhaseLog] | None = None) -> Outcome:
    """The game so far, or up to the last of some phases, which must be from the reader's log."""
    phase_logs = reader.log.phases() if phase_logs is None else phase_logs
    last = phase_logs[-1].after if phase_logs else reader.log.position()
    story = [(each, episode) for each in phase_logs for episode in chapter(each).episodes]
    falls = {name: (each, episode) for each, episode in story for name in episode.fallen}
    known = {**last.last_seen, **last.figures}.values()
    forces = []
    for side in last.sides:
        own = (figure for figure in known if figure.own_side == side)
        if fates := tuple(_fate(reader, f, last, phase_logs, falls.get(f.name)) for f in own):
            forces.append(Force(side, bool(last.ending and side in last.ending.winners), fates))
    return Outcome(
        last.ending is not None,
        last.ending.result if last.ending else "The fight is not over",
        last.ending.reason if last.ending else "",
        _length(reader, phase_logs),
        tuple(forces),
        _turning_points([TurningPoint(each.title, episode) for each, episode in story]),
    )


def _length(reader: Spectator, phase_logs: Sequence[PhaseLog]) -> str:
    units = [unit.lower() for unit in reader.view.turn.units]
    within = f" in {counted(phase_logs[-1].round, units[0])}" if units[1:] and phase_logs else ""
    return f"{counted(len(phase_logs), units[-1])}{within}"


def _fate(
    reader: Spectator,
    figure: Figure,
    last: AnyPosition,
    phase_logs: Sequence[PhaseLog],
    fall: tuple[PhaseLog, Episode] | None,
) -> Fate:
    presenter, name = reader.system.presenter, figure.name
    state, wounds = FATES.get(figure.condition, figure.condition), UNKNOWN_WOUNDS
    if name in last.figures:
        card = presenter.card(last, name)
        wounds = card.wounds_in_words or str(card.wounds or NO_WOUNDS)
    elif figure.is_fighting:
        # The fall itself may have taken it out of sight.
        state = fall[1].fallen[name] if fall else UNSEEN
    if fall and fall[1].fallen[name] == state:
        return Fate(name, state, presenter.turn(fall[0].before).in_prose, fall[1].cause, wounds)
    for phase_log in reversed([] if figure.is_fighting else phase_logs):
        before, after = (p.figures.get(name) for p in (phase_log.before, phase_log.after))
        if before and after and before.condition != after.condition == figure.condition:
            return Fate(name, state, presenter.turn(phase_log.before).in_prose, wounds=wounds)
    return Fate(name, state, wounds=wounds)


def _turning_points(every: list[TurningPoint]) -> tuple[TurningPoint, ...]:
    """First blood and whatever was decisive. Of too many, the first and the last are kept."""
    first_blood = next((p for p in every if p.episode.kind == "attack" and p.episode.stands_out), 0)
    points = [
        point
        for point in every
        if point is first_blood
        or (point.episode.weight == "decisive" and point.episode.kind != "ending")
    ]
    half = MOST_TURNING_POINTS // 2
    return (*points[:half], *points[half:][-half:])
