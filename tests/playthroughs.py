"""Seeded games of each system, played by written orders and doctrines, and recorded as text.

`python -m tests.playthroughs` rewrites the records. Read the diff: every line that changes should
be a ruling or a wording that you meant to change.
"""

from tabletop.board.knowledge import REFEREE, Viewer
from tabletop.files.opening import open_match
from tests.support import FIXTURES

FOLDER = FIXTURES / "playthroughs"
SEED = 1
PHASES = {
    "ballad-firefight": 6,
    "ballad-melee": 2,
    "ballad-fog": 6,
    "fantasy-trip": 4,
    "petal-throne": 5,
    "step": 8,
}
"""How long each is played for, by the name of its scenario."""


def transcript(name):
    """Returns the referee's log with its workings and dice, and then each side's log."""
    match = open_match(FOLDER / f"{name}.toml", SEED)
    match.play(PHASES[name], auto=True)
    text = []
    for side in (None, *match.state.sides):
        text += [f"# {side or 'The referee'}", ""]
        for phase_log in match.log_for(Viewer(side, by_sight=True) if side else REFEREE).phases():
            text.append(f"## {phase_log.title}")
            for line in phase_log.lines:
                text.append(line.text)
                if side is None:
                    text += [f"    {detail}" for detail in line.details]
            text.append("")
    return "\n".join(text)


if __name__ == "__main__":
    for name in PHASES:
        (FOLDER / f"{name}.txt").write_text(transcript(name), encoding="utf-8", newline="\n")
