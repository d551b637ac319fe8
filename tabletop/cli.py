"""The command line. Its commands, flags and JSON are kept working in every later release."""

import io
import json
import re
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tabletop import api
from tabletop.errors import BadInput, Refused, TabletopError
from tabletop.memo import collect_garbage_seldom
from tabletop.progress import watched_by
from tabletop.text import capital, counted, nearest, percent, pick, place, signed, yards

if TYPE_CHECKING:
    from tabletop.session.session import Session

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
    help="A miniatures table that referees. With no command, `tabletop [FILE]` opens the window.",
)


class Paper(StrEnum):
    A4 = "a4"
    LETTER = "letter"


class Enemy(StrEnum):
    STILL = "still"
    MOVING = "moving"


File = Annotated[str, typer.Argument(help="A scenario, a saved game or an example's name.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Seed = Annotated[int | None, typer.Option(help="The same seed gives the same game.")]
Sheet = Annotated[Paper, typer.Option(case_sensitive=False)]


@contextmanager
def _opened(file: str, seed: int | None = None, output: Path | None = None) -> Iterator["Session"]:
    """Yield the file's game. Errors in the block are given the file's name.

    The `output` to be made from it is checked first.
    """
    from tabletop.files.disk import check_output, noting_inputs
    from tabletop.files.opening import open_session

    with noting_inputs() as inputs:
        session = open_session(file, seed)
    if output:
        check_output(output, inputs)
    try:
        yield session
    except Refused as refusal:
        raise Refused(*(f"{file}: {reason}" for reason in refusal.reasons)) from None
    except BadInput as fault:
        raise BadInput(f"{file}: {fault}") from None


@contextmanager
def _showing_progress() -> Iterator[None]:
    """Show the block's reports of progress as a bar, if there is a terminal to show it on."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task("", total=1)
        with watched_by(lambda doing, share: bar.update(task, description=doing, completed=share)):
            yield


def _say(answer: dict[str, Any], as_json: bool, lines: Iterable[str]) -> None:
    print(json.dumps(answer) if as_json else "\n".join(lines))


@app.command(hidden=True)
def window(file: Annotated[str | None, typer.Argument()] = None, seed: Seed = None) -> None:
    """Open the window."""
    from tabletop.files.scenarios.examples import FIRST_EXAMPLE
    from tabletop.ui.app.display import has_display

    if has_display():
        from tabletop.ui.app.launch import launch

        raise typer.Exit(launch(file, seed))
    print(f"There is no display for the window, so {file or 'the example'} is played here.\n")
    out = Path(tempfile.mkdtemp(prefix="tabletop-")) / "report.pdf"
    play(file or FIRST_EXAMPLE, seed=seed, auto=file is None, report=out)


@app.command()
def examples(as_json: Json = False) -> None:
    """List the bundled scenarios."""
    from tabletop.files.scenarios.examples import examples as bundled

    found = [{"name": e.name, "system": e.system, "title": e.title} for e in bundled()]
    _say(
        {"examples": found}, as_json, ("{name:<12} {system:<10} {title}".format(**e) for e in found)
    )


@app.command()
def check(file: File, as_json: Json = False) -> None:
    """Read a scenario, a saved game, a map or a roster, and say what it holds and what is amiss."""
    from tabletop.files.rosters.roster import roster_alone
    from tabletop.session import queries
    from tabletop.session.match import Match

    roster = None
    try:
        with _opened(file) as session:
            match = session.match
            match.check_orders()
    except BadInput:
        if (roster := roster_alone(Path(file))) is None:
            raise
        match = Match(roster)
    scenario, walls = match.scenario, match.state.terrain.walls
    answer: dict[str, Any] = {
        "title": scenario.title,
        "system": scenario.system,
        "size": [0, 0] if roster else list(scenario.map.size),
        "segments": sum(len(w.points) - 1 for w in walls if w.kind in ("wall", "solid")),
        "doors": sum(wall.kind == "door" for wall in walls),
        "windows": sum(wall.kind == "window" for wall in walls),
        "lights": len(match.state.lamps),
        "figures": queries.summary(match)["figures"],
        "warnings": [*scenario.warnings, *match.misfits()],
    }
    nouns = {"segments": "wall segment", "doors": "door", "windows": "window"}
    counts = [counted(answer[key], noun) for key, noun in nouns.items()]
    counts += [counted(answer["lights"], "lamp")] if answer["lights"] else []
    lines = [
        "{}: {:.4g} × {:.4g} yd".format(scenario.title, *scenario.map.size),
        ", ".join([*counts, counted(len(answer["figures"]), "figure")]),
    ]
    if roster:
        lines = [f"{roster.title}: {counted(len(roster.figures), 'figure')} for {roster.system}"]
    _say(answer, as_json, [*lines, *(f"Warning: {warning}" for warning in answer["warnings"])])


@app.command()
def sight(file: File, shooter: str, target: str, as_json: Json = False) -> None:
    """Measure what one figure sees of another."""
    from tabletop.session import queries

    with _opened(file) as session:
        answer = queries.sight(session.match, shooter, target)
    seen = "seen" if answer["seen"] else "not seen"
    lines = [
        f"Distance: {yards(answer['distance'])}, range band {answer['range_band']}",
        f"Cover: {answer['cover']}, with {percent(answer['hidden'])} hidden by walls",
        *([f"Light: {answer['light']}, and {seen}"] if answer["light"] != "lit" else []),
        *(
            f"Bystander: {b['name']} hides {percent(b['hidden'])}, {b['cover']}"
            for b in answer["bystanders"]
        ),
    ]
    _say(answer, as_json, lines)


@app.command()
def path(
    file: File,
    mover: str,
    against: Annotated[str, typer.Option(help="The shooter.")],
    as_json: Json = False,
) -> None:
    """Measure a figure's phase 1 path against one shooter."""
    from tabletop.session import queries

    with _opened(file) as session:
        answer = queries.path(session.match, mover, against)
    lines = [
        f"Length: {yards(answer['length'])}, {yards(answer['direct'])} direct",
        f"Segments: {answer['lateral']} lateral, {answer['non_lateral']} non-lateral",
        f"Chance of Moving Target: {percent(answer['moving_target'])}",
        f"Pause: {place(answer['pause']) if answer['pause'] else 'none'}",
    ]
    _say(answer, as_json, lines)


@app.command()
def odds(file: File, attacker: str, target: str, as_json: Json = False) -> None:
    """Give the exact odds of one attack. Other attacks are left out, and reactions declined."""
    from tabletop.session import queries

    with _opened(file) as session:
        answer = queries.odds(session.match, attacker, target)
    lines = [
        *(f"{name} is struck: {share:.1%}" for name, share in answer["struck"].items()),
        f"The roll succeeds: {answer['hit']:.1%}",
        "Harm, by level or by points: "
        + ", ".join(f"{n}: {share:.1%}" for n, share in answer["wounds"].items()),
        *(
            f"  {m['applies_to'].upper():<7} {signed(m['value']):>3}  {capital(m['reason'])}"
            + (f" ({m['chance']:.1%} likely)" if m["chance"] < 1 else "")
            for m in answer["modifiers"]
        ),
    ]
    _say(answer, as_json, lines)


@app.command()
def play(
    file: File,
    phases: Annotated[int | None, typer.Option(min=0, max=10_000, help="How many.")] = None,
    seed: Seed = None,
    auto: Annotated[bool, typer.Option("--auto", help="Follow a doctrine without orders.")] = False,
    save: Annotated[Path | None, typer.Option(help="Save the game here.")] = None,
    report: Annotated[Path | None, typer.Option(help="Write a .pdf, .html or .md here.")] = None,
    paper: Sheet = Paper.A4,
    as_json: Json = False,
) -> None:
    """Play the written orders."""
    from tabletop.files.disk import real
    from tabletop.files.saves import store
    from tabletop.session import queries

    if save:
        store.check_place(save)
    if report:
        from tabletop.reports.formats import check_name

        check_name(report)
    if save and report and real(report) in (real(save), real(store.backup_of(save))):
        raise BadInput(f"--save and --report both name {report}. Give each its own file.")
    with _opened(file, seed, report) as session:
        match = session.match
        match.play(phases, auto)
    # The save comes last, so that a command that has failed can be run again.
    if report:
        api.report(api.Game(match), report, paper=paper.value)
    if save:
        store.save(match, save)
    answer, lines = queries.summary(match), []
    for phase_log in match.log.phases():
        moment = match.system.presenter.turn(phase_log.before).in_prose
        lines += [capital(moment), *(f"  {line.text}" for line in phase_log.lines)]
    lines += [
        f"{f['name']} ({f['side']}): {f['status']} at {place(f['at'])}" for f in answer["figures"]
    ]
    lines += [f"Winner: {answer['winner'] or 'none'}. Seed: {match.seed}."]
    lines += [f"The {what} is in {to}" for what, to in [("game", save), ("report", report)] if to]
    _say(answer, as_json, lines)


@app.command()
def report(
    file: File,
    out: Annotated[Path, typer.Argument(help="A name that ends in .pdf, .html or .md.")],
    side: Annotated[str | None, typer.Option(help="Only what this side saw.")] = None,
    round: Annotated[int | None, typer.Option(min=1, help="Only this round.")] = None,
    paper: Sheet = Paper.A4,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Write the turn report of a saved game, or of a scenario's written orders."""
    from tabletop.reports.formats import check_name
    from tabletop.reports.scope import chosen, reader_for

    check_name(out)
    with _opened(file, seed, out) as session:
        match, reader = session.match, reader_for(session, side)
        if not match.state.phase:
            match.play()
        chosen(reader, round)
    # Qt is loaded only once there is known to be something to write.
    from tabletop.reports.paper import write_report

    write_report(reader, out, round, paper.value)
    _say({"report": str(out)}, as_json, [f"The report is in {out}"])


@app.command()
def route(
    file: File,
    mover: str,
    to: Annotated[str, typer.Option(metavar="X,Y", help="Yards from the top left corner.")],
    enemy: Annotated[
        Enemy, typer.Option(help="Whether enemies may move before they shoot.")
    ] = Enemy.STILL,
    as_json: Json = False,
) -> None:
    """Find the way to a spot with the least chance of being struck."""
    from tabletop.session import queries
    from tabletop.systems.protocol.tactics import SUPPOSITIONS

    try:
        x, y = map(float, re.split(r"[,;\s]+", to.strip("()[] ")))
    except ValueError:
        raise BadInput(f"--to is “{to}”. Give two numbers of yards, such as --to 12,7.5.") from None
    with _opened(file) as session:
        answers = {enemy: queries.route(session.match, mover, (x, y), enemy.value)}
        if not as_json and enemy == Enemy.STILL:
            answers[Enemy.MOVING] = queries.route(session.match, mover, (x, y), "moving")
    answer = answers[enemy]
    is_moved = answer["goal"] != [x, y]
    lines = [f"The nearest free ground is at {place(answer['goal'])}."] if is_moved else []
    for supposed, routes in answers.items():
        clause = SUPPOSITIONS[supposed.value].clause
        for title, found in (("Safest", routes), ("Shortest", routes["shortest"])):
            lines.append(f"{title}: struck {found['risk']:.1%} of the time, {clause}")
            for number, leg in enumerate(found["phases"], 1):
                way = " by " + ", ".join(map(place, leg["path"])) if leg["path"] else ""
                lines.append(f"  {number}. {capital(leg['words'])}{way}: {leg['risk']:.1%}")
    _say(answer, as_json, lines)


@app.command()
def simulate(
    file: File,
    runs: Annotated[int, typer.Option(min=1, max=1_000_000, help="How many fights.")] = 200,
    seed: Seed = None,
    jobs: Annotated[int | None, typer.Option(min=1, help="By default, one a core.")] = None,
    doctrine: Annotated[
        list[str] | None, typer.Option(metavar="SIDE=NAME", help="A side’s doctrine in these runs.")
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="FIGURE.KEY=VALUE", help="A change to a figure, likewise."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Play the fight out many times, by the written orders and then by doctrines."""
    from tabletop.files.scenarios.variations import varied
    from tabletop.planning.simulation import Simulation

    with _opened(file, seed) as session:
        match = session.match
        simulation = Simulation(
            [varied(match, doctrine or (), settings or ())], runs, match.seed, jobs
        )
    with _showing_progress():
        (tally,) = simulation.finish()
    lines = [f"{label}: {value}" for label, value in tally.rows()]
    _say(tally.as_json() | {"seed": match.seed}, as_json, [*lines, f"Seed: {match.seed}"])


@app.command()
def plan(
    file: File,
    side: Annotated[str, typer.Option(help="The side to plan for.")],
    phases: Annotated[int, typer.Option(min=1, max=12, help="How many.")] = 3,
    seed: Seed = None,
    out: Annotated[Path | None, typer.Option(help="Write the scenario with the plan here.")] = None,
    as_json: Json = False,
) -> None:
    """Propose a side's orders from what it knows, and measure their chances."""
    from tabletop.files.opening import is_save, locate
    from tabletop.files.scenarios.writing import write_scenario
    from tabletop.files.toml.dumping import typed
    from tabletop.planning.workers import Workers
    from tabletop.planning.written_plan import chances, proposal

    if out and out.suffix.lower() != ".toml":
        raise BadInput(f"{out}: a scenario’s name must end in .toml.")
    with Workers() as workers:
        with _opened(file, seed, out) as session, _showing_progress():
            match = session.match
            if out and match.state.phase:
                raise BadInput("--out writes a scenario, and this game has already begun.")
            found = proposal(match, pick(side, match.state.sides, "side"), phases, workers)
        if out:
            planned = replace(match.scenario, orders=(*match.scenario.orders, *found.new))
            write_scenario(planned, out, None if is_save(source := locate(file)) else source)
        if not as_json:
            print("\n".join(found.lines()), flush=True)
        with _showing_progress():
            measured = chances(match, found, workers)
    orders = [typed(order) | {"phase": order.phase} for order in found.orders]
    written = [f"The scenario with the plan is in {out}"] if out else []
    answer = {"orders": orders, **measured.as_json(), "seed": match.seed}
    _say(answer, as_json, [*measured.lines(), f"Seed: {match.seed}", *written])


@app.command()
def roster(
    file: File,
    out: Annotated[Path, typer.Argument(help="A name that ends in .csv or .xlsx.")],
    side: Annotated[str | None, typer.Option(help="Only this side’s.")] = None,
    days: Annotated[int, typer.Option(min=0, help="Days of healing.")] = 0,
    as_json: Json = False,
) -> None:
    """Write the survivors of a game as a roster, with their wounds, ammunition and kit."""
    from tabletop.files.rosters.roster import write_roster
    from tabletop.session import queries
    from tabletop.session.match import Match
    from tabletop.session.survivors import aftermath

    if out.suffix.lower() not in (".csv", ".xlsx"):
        raise BadInput(f"{out}: a roster’s name must end in .csv or .xlsx.")
    with _opened(file, output=out) as session:
        match = session.match
        sheets = aftermath(match.system, match.state, side, days).survivors
        left = Match(replace(match.scenario, figures=sheets, orders=(), events=(), objectives=()))
    write_roster(sheets, out, placed=False)
    lines = [f"{sheet.name}: {match.system.authoring.condition(sheet)}" for sheet in sheets]
    answer = {"figures": queries.summary(left)["figures"], "roster": str(out)}
    _say(answer, as_json, [*lines, f"The roster is in {out}"])


def _with_command(arguments: list[str]) -> list[str]:
    """The arguments, with `window` put first if they do not start with a command."""
    commands = [c.callback.__name__ for c in app.registered_commands if c.callback]
    first = arguments[0] if arguments else ""
    if first in (*commands, "-h", "--help"):
        return arguments
    if first.isalpha() and (meant := nearest(first, commands)):
        from tabletop.files.opening import locate

        try:
            locate(first)
        except BadInput:
            raise BadInput(
                f"There is no command or file “{first}”. Did you mean “{meant}”?"
            ) from None
    return ["window", *arguments]


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    collect_garbage_seldom()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would give a file or a pipe its old code page, which has no minus sign.
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="replace")
    try:
        app(_with_command(arguments), prog_name="tabletop")
    except TabletopError as fault:
        print(fault, file=sys.stderr)
        sys.exit(2)
