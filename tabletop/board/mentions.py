"""Keeping a scenario's events and objectives in step with the figures, sides and doors named."""

from collections.abc import Iterable
from dataclasses import replace

from tabletop.board.events import Event, Subject, renamed
from tabletop.board.scenario import AnyScenario, Sheet
from tabletop.text import match


def names(scenario: AnyScenario, subject: Subject) -> tuple[str, ...]:
    """The names of the scenario's figures, its sides or its doors."""
    if subject == "door":
        found = [wall.name for wall in scenario.map.walls if wall.kind == "door" and wall.name]
    else:
        found = [sheet.side if subject == "side" else sheet.name for sheet in scenario.figures]
    return tuple(dict.fromkeys(found))


def with_name(scenario: AnyScenario, subject: Subject, old: str, new: str) -> AnyScenario:
    """The scenario with its events, objectives and keys following a change of name."""
    events = renamed(scenario.events, lambda *named: new if named == (subject, old) else named[1])
    if subject == "door":
        figures = tuple(_rekeyed(sheet, old, new) for sheet in scenario.figures)
        return replace(scenario, events=events, figures=figures)
    change: dict[str, object] = {subject: new}
    objectives = tuple(
        replace(each, **change) if getattr(each, subject) == old else each  # type: ignore[arg-type]
        for each in scenario.objectives
    )
    return replace(scenario, events=events, objectives=objectives)


def _rekeyed(sheet: Sheet, old: str, new: str) -> Sheet:
    kit = tuple(f"{new} key" if match(item, [old, f"{old} key"]) else item for item in sheet.kit)
    return replace(sheet, kit=kit)


def pruned(scenario: AnyScenario, has_alarms: bool) -> tuple[AnyScenario, list[str]]:
    """The scenario without whatever names something that is gone, and that in words."""
    known = {subject: set(names(scenario, subject)) for subject in ("figure", "side", "door")}
    events, objectives, dropped = [], [], []
    for event in scenario.events:
        left = renamed([event], lambda subject, name: name if name in known[subject] else None)
        thens = tuple(t for e in left for t in e.then if has_alarms or not t.alert)
        if thens and (has_alarms or not event.when.alarm):
            events.append(replace(event, then=thens))
            dropped += [str(Event(event.when, (t,))) for t in event.then if t not in thens]
        else:
            dropped.append(str(event))
    for each in scenario.objectives:
        if each.side in {None, *known["side"]} and each.figure in {None, *known["figure"]}:
            objectives.append(each)
        elif each.zone and each.figure is None:
            objectives.append(replace(each, side=None))
        else:
            dropped.append(f"{each}.")
    return replace(scenario, events=tuple(events), objectives=tuple(objectives)), dropped


def with_arrivals(scenario: AnyScenario, before: AnyScenario) -> AnyScenario:
    """The scenario with a figure waiting once an event calls it, and back when none does."""
    now, then = _called(scenario.events), _called(before.events)
    changed = (now ^ then) & set(names(before, "figure"))

    def waiting(sheet: Sheet) -> Sheet:
        if sheet.name not in changed or sheet.arrives not in (None, 1, "event"):
            return sheet
        return replace(sheet, arrives="event" if sheet.name in now else None)

    return replace(scenario, figures=tuple(map(waiting, scenario.figures)))


def _called(events: Iterable[Event]) -> set[str]:
    return {then.arrive for event in events for then in event.then if then.arrive}
