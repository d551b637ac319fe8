"""A phase of the log told as a story. The log, the players' screen, replay and reports show it.

It is made from the reader's own entries and their lines' gists, and reads no line's text.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from tabletop.board.facts import Ended, Moved
from tabletop.secrecy import UNSEEN, named
from tabletop.session.log import LogEntry, PhaseLog
from tabletop.systems.protocol.display import Line
from tabletop.systems.protocol.gist import MOVE, ORDER, ROUTINE, Gist, Weight
from tabletop.systems.protocol.marks import Tone
from tabletop.text import capital, counted, listed, yards

Kind = Literal["news", "order", "hold", "move", "attack", "heading", "ruling", "said", "ending"]


@dataclass
class Episode:
    """One thing that happened, with the lines of the log that are folded under it."""

    headline: str
    note: str = ""
    weight: Weight = "plain"
    tone: Tone = "plain"
    kind: Kind = "news"
    lines: list[Line] = field(default_factory=list)
    fallen: dict[str, str] = field(default_factory=dict)
    """Those whom it leaves down or dead, each with which."""
    cause: str = ""
    """What felled them, if the reader knows."""

    @property
    def stands_out(self) -> bool:
        return self.weight in ("notable", "decisive")

    def is_headed_by(self, sentence: str) -> bool:
        """Whether a sentence says just what the headline does, and so need not be repeated."""
        return sentence in (self.headline, f"{self.headline}.")


@dataclass(frozen=True)
class Chapter:
    """The story of one phase."""

    title: str
    episodes: list[Episode]
    routine: list[Episode]
    """What is folded away: moves, holds and the working of the rules."""

    @property
    def routine_in_brief(self) -> str:
        """What is folded away, such as “3 moves, 2 holds”. It may be empty."""
        moves = sum(each.kind == "move" for each in self.routine)
        holds = sum(len(each.lines) for each in self.routine if each.kind == "hold")
        orders = sum(each.kind == "order" for each in (*self.routine, *self.episodes))
        counts = (moves, "move"), (orders, "order"), (holds, "hold")
        return ", ".join(counted(number, word) for number, word in counts if number)

    @property
    def is_quiet(self) -> bool:
        """Whether nobody attacked, and nothing was decisive."""
        return not any(each.weight == "decisive" or each.kind == "attack" for each in self.episodes)


def chapter(phase_log: PhaseLog) -> Chapter:
    """The story of a phase, as far as it has gone."""
    teller = _Teller()
    for entry in (*phase_log.prologue, *phase_log.entries):
        teller.read(entry)
    return teller.finish(phase_log.title)


class Chapters:
    """Tells a log again and again as it grows, working out only the phases that have changed."""

    def __init__(self) -> None:
        self._kept: dict[int, tuple[LogEntry, Chapter]] = {}
        """By the identity of a phase's last entry, which is held so that no other takes it."""

    def of(self, phase_logs: Iterable[PhaseLog]) -> list[Chapter]:
        old, self._kept = self._kept, {}
        for phase_log in phase_logs:
            last = phase_log.entries[-1]
            self._kept[id(last)] = old.get(id(last)) or (last, chapter(phase_log))
        return [told for _, told in self._kept.values()]


def _gist_of(entry: LogEntry, line: Line) -> Gist:
    """A line's gist, or the usual one for its kind if it was given none."""
    if line.gist:
        return line.gist
    if line.kind == "event" and isinstance(entry.fact, Moved):
        return MOVE
    return {"order": ORDER, "note": ROUTINE}.get(line.kind, Gist())


@dataclass(frozen=True)
class _StoryLine:
    """A line of the log, with its entry and the gist by which it is told."""

    entry: LogEntry
    line: Line
    gist: Gist

    @property
    def headline(self) -> str:
        text = self.line.text
        return self.gist.headline or (text if self.line.kind == "said" else text.removesuffix("."))

    def alone(self, weight: Weight | None = None) -> Episode:
        line, gist = self.line, self.gist
        kind: Kind = "heading" if line.is_heading else "news"
        if line.kind == "ruling" or line.kind == "said":
            kind = line.kind
        elif isinstance(self.entry.fact, Ended):
            kind = "ending"
        return Episode(
            self.headline,
            gist.note,
            weight or gist.weight,
            line.tone,
            kind,
            [line],
            cause=gist.cause,
        )


@dataclass
class _Attack:
    episode: Episode
    by: str
    target: str
    hits: bool | None = None
    has_harmed: bool = False

    def turns_out(self, told: _StoryLine) -> None:
        gist, episode = told.gist, self.episode
        self.target, self.hits = gist.target, gist.hits
        verb = {True: "hits", False: "misses", None: "attacks"}[gist.hits]
        episode.headline = gist.headline or f"{capital(named(self.by))} {verb} {named(self.target)}"
        episode.note = gist.note
        episode.lines.append(told.line)
        self._weigh(gist)

    def harms(self, told: _StoryLine) -> None:
        episode, self.has_harmed = self.episode, True
        episode.note = _joined(episode.note, told.gist.note)
        episode.lines.append(told.line)
        self._weigh(told.gist)

    def _weigh(self, gist: Gist) -> None:
        self.episode.weight = gist.weight
        self.episode.tone = "bad" if self.episode.stands_out else "plain"


class _Teller:
    """Reads a phase's entries in order, and gathers their lines into episodes."""

    def __init__(self) -> None:
        self._episodes: list[Episode] = []
        self._attacks: list[_Attack] = []
        self._loose: dict[str, list[_StoryLine]] = defaultdict(list)
        """By figure: orders, moves and lead-ups that no attack has taken."""
        self._holds: list[_StoryLine] = []
        self._fresh: list[_StoryLine] = []
        """The orders since which nothing has happened."""

    def read(self, entry: LogEntry) -> None:
        episode = None
        if line := entry.line:
            episode = self._place(_StoryLine(entry, line, _gist_of(entry, line)))
        if fallen := entry.fallen:
            self._fell(fallen, episode)

    def _place(self, told: _StoryLine) -> Episode | None:
        """Put a line where it belongs. Returns its episode, if that is settled yet."""
        gist, who = told.gist, told.line.who or ""
        if gist.part == "hold":
            self._holds.append(told)
            return None
        if gist.part == "order":
            self._fresh.append(told)
        elif told.line.kind == "event" and (gist.part != "news" or gist.weight != "routine"):
            self._fresh = []
        if gist.part in ("order", "move", "lead-up"):
            self._loose[who].append(told)
            return None
        if attack := self._attack_of(told):
            if gist.part == "harm":
                attack.harms(told)
            elif gist.part == "aftermath":
                attack.episode.lines.append(told.line)
            else:
                attack.turns_out(told)
            return attack.episode
        if alike := self._alike(gist):
            episode, names = self._episodes[-1], listed(each.target for each in (*alike, gist))
            episode.headline = f"{names} {gist.plural}"
            episode.lines.append(told.line)
            return episode
        self._episodes.append(told.alone("routine" if gist.part == "aftermath" else None))
        return self._episodes[-1]

    def _alike(self, gist: Gist) -> list[Gist]:
        """The last episode's gists, if they give the same news of other figures."""
        lines = self._episodes[-1].lines if gist.plural and self._episodes else []
        gists = [line.gist for line in lines if line.gist]
        news = gist.plural, gist.note, gist.weight
        is_alike = all(
            (g.plural, g.note, g.weight) == news and g.target != gist.target for g in gists
        )
        return gists if is_alike else []

    def _attack_of(self, told: _StoryLine) -> _Attack | None:
        """The attack that a line opens or belongs to, if any."""
        gist, who = told.gist, told.line.who
        latest_first = reversed(self._attacks)
        match gist.part:
            case "attack":
                return self._open(gist)
            case "result":
                return next(latest_first, None)
            case "aftermath":
                return next((a for a in latest_first if gist.target in ("", a.target)), None)
            case "harm":
                # Blows that land together are all rolled first, and then do their harm in turn.
                hits = [a for a in self._attacks if a.target == who and a.hits and not a.has_harmed]
                return next((a for a in hits if a.by == hits[-1].by), None)
        return None

    def _open(self, gist: Gist) -> _Attack:
        episode = Episode("", kind="attack", cause=gist.cause)
        for name in (gist.by, gist.target):
            loose, kept = self._loose.get(name, []), []
            for each in loose:
                is_for_it = name == gist.by or each.gist.target == gist.by != UNSEEN
                if each.gist.part == "lead-up" or (each.gist.part == "order" and is_for_it):
                    episode.lines.append(each.line)
                else:
                    kept.append(each)
            loose[:] = kept
        self._episodes.append(episode)
        self._attacks.append(_Attack(episode, gist.by, gist.target))
        return self._attacks[-1]

    def _fell(self, fallen: dict[str, str], episode: Episode | None) -> None:
        """Make a fall the headline of the episode in which it happened."""
        if episode is None:
            self._episodes.append(episode := Episode(""))
        if not episode.cause and episode.kind == "news":
            hits = (a for a in reversed(self._attacks) if a.target in fallen and a.hits)
            episode.cause = next((a.episode.cause for a in hits if a.episode.stands_out), "")
        episode.fallen |= fallen
        episode.headline = listed(f"{name} is {fate}" for name, fate in episode.fallen.items())
        episode.note = _joined(episode.cause, episode.note)
        episode.weight, episode.tone = "decisive", "bad"

    def finish(self, title: str) -> Chapter:
        fresh, routine = {id(each) for each in self._fresh}, list[Episode]()
        for name, loose in self._loose.items():
            if rest := [each for each in loose if id(each) not in fresh]:
                routine += _moves(name, rest)
        routine.sort(key=lambda each: each.kind != "move")
        routine += [_holding(self._holds)] if self._holds else []
        routine += [each for each in self._episodes if each.weight == "routine"]
        episodes = [each for each in self._episodes if each.weight != "routine"]
        for each in self._fresh:
            # A whole side's orders would push the last phase's hits out of view.
            if each.line.kind == "order" and each is not self._fresh[-1]:
                routine.append(replace(each.alone("routine"), kind="order"))
            else:
                episodes.append(replace(each.alone(), kind="order"))
        return Chapter(title, episodes, routine)


def _moves(name: str, loose: list[_StoryLine]) -> list[Episode]:
    """A figure's whole move as one episode, with its order. Without a move, its lines singly."""
    steps = [each for each in loose if each.gist.part == "move"]
    if not steps:
        return [each.alone("routine") for each in loose]
    legs = [(each, fact) for each in steps if isinstance(fact := each.entry.fact, Moved)]
    first = legs[0][0] if legs else steps[0]
    headline = first.headline
    if legs[1:]:
        headline = f"{name} {first.gist.gait} {yards(sum(f.path.length for _, f in legs))}"
    others = (
        each for each in steps if each is not first and not isinstance(each.entry.fact, Moved)
    )
    note = _joined(*(each.headline for each in others))
    return [Episode(headline, note, "routine", kind="move", lines=[each.line for each in loose])]


def _holding(holds: list[_StoryLine]) -> Episode:
    names = listed(dict.fromkeys(each.line.who or "" for each in holds))
    return Episode(f"{names} will hold", "", "routine", kind="hold", lines=[h.line for h in holds])


def _joined(*notes: str) -> str:
    return " · ".join(filter(None, notes))
