"""Reading the times out of what a benchmark prints, and setting two commits' side by side.

A time is a number before "ms", "s" or "µs", and is known by the words that lead up to it. To
stay comparable with older commits, keep a benchmark's wording and scene, and give times a unit.
"""

import re
from collections import Counter

NUMBER = re.compile(r"\d+(?:\.\d+)?")
TIME = re.compile(r"(?<![\d.,])((?:\d+(?:\.\d+)? +)+)(ms|µs|s)\b")
"""Several numbers in a row share the unit that follows them."""
ROW = re.compile(r"(.*\b(ms|µs)\b\D*?) {2,}(\d+\.\d+ +\d+\.\d+) +\d+\.\d+")
"""A table's row: a label with the unit, two times and their ratio."""
SLOWER = 1.2


def timings(output):
    """Each time as it was printed, by its label and unit."""
    found, seen, heading = {}, Counter(), ""
    for line in output.splitlines():
        if row := ROW.fullmatch(line):
            line = f"{row[1]} {row[3]} {row[2]}"
        # Results such as ratios differ from run to run, so no number is part of a label.
        words = " ".join(NUMBER.sub("#", line).split())
        if not line.startswith(" "):
            heading = re.split(r": |, ", words)[0]
        for time in TIME.finditer(line):
            lead = " ".join(NUMBER.sub("#", line[: time.start()]).split()).rstrip(":,")
            label = f"{heading} / {lead}" if line.startswith(" ") else lead
            for number in time[1].split():
                seen[label] += 1
                found[f"{label} [{seen[label]}]".removesuffix(" [1]"), time[2]] = number
    return found


def side_by_side(old_outputs, new_outputs):
    """A line for each time: the best of the old runs, the best of the new, and their ratio."""
    old, new = _best(old_outputs), _best(new_outputs)
    for key in old | new:
        (label, unit), before, after = key, old.get(key, "-"), new.get(key, "-")
        ratio = float(after) / float(before) if key in new and float(old.get(key, 0)) else None
        verdict = "-" if ratio is None else f"{ratio:.2f}"
        mark = "SLOWER" if (ratio or 0) > SLOWER else ""
        yield f"{before:>9}{after:>9} {unit:2}{verdict:>7} {mark:6} {label}"


def _best(outputs):
    runs = [timings(output) for output in outputs]
    return {key: min((run[key] for run in runs if key in run), key=float) for key in runs[0]}
