"""What Compare orders and a route cost at ten a side, beside two a side. The target is 10 times.

`python -m tests.benchmarks.crowds`. Each is timed in a game of its own, with nothing remembered.
"""

import time
from dataclasses import replace

from tabletop.board.knowledge import Viewer
from tabletop.files.opening import open_match
from tabletop.planning.sandbox import Sandbox
from tabletop.session.match import Match
from tabletop.session.session import Session
from tests.support import CASES

GOALS = {"ten-a-side": (28, 12), "two-loose-groups": (24, 12)}
TIMES = 2


def sandbox_of(case, a_side, supposition):
    scenario = open_match(str(CASES / f"{case}.toml")).scenario
    vars(scenario.rules).pop("memo", None)
    figures = tuple(f for f in scenario.figures if int(f.name[1:]) < a_side)
    session = Session(Match(replace(scenario, figures=figures), 1))
    return replace(Sandbox.of(session.spectator(Viewer("A"))), supposition=supposition)


def seconds(work, case, a_side, supposition):
    sandbox, start = sandbox_of(case, a_side, supposition), time.process_time()
    work(sandbox, GOALS[case])
    return time.process_time() - start


def compare(sandbox, _):
    sandbox.compare("A0")


def route(sandbox, goal):
    sandbox.system.tactics.routes(sandbox.position, "A0", goal, sandbox.supposition)


def main():
    for case in GOALS:
        for work in (compare, route):
            for supposition in ("still", "moving"):
                two, ten = (
                    min(seconds(work, case, a_side, supposition) for _ in range(TIMES))
                    for a_side in (2, 10)
                )
                print(
                    f"{case}, {work.__name__}, {supposition}: {two:.3f} s at two a side, "
                    f"{ten:.3f} s at ten. Ratio {ten / two:.1f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
