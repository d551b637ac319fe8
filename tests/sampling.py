"""How many seeds, examples or steps a random test tries. `TABLETOP_THOROUGH=1` asks for more."""

import os

IS_THOROUGH = os.environ.get("TABLETOP_THOROUGH") == "1"


def sample(quick, thorough):
    return thorough if IS_THOROUGH else quick


def seeds(quick, thorough):
    return range(sample(quick, thorough))
