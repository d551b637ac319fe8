"""Every figure beside its baseline: `python -m tests.benchmarks [NAME...]`."""

import subprocess
import sys

NAMES = ["cover", "drag", "display", "planner", "scale", "saving", "examples"]

# A process each, so that one's caches and memory are not another's.
for name in sys.argv[1:] or NAMES:
    print(f"\n== {name}", flush=True)
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}"], check=True)
