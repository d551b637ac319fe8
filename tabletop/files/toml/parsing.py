"""TOML as people type it and paste it."""

import re
import tomllib
from typing import Any

from tabletop.errors import BadInput
from tabletop.files.disk import decode
from tabletop.text import INVISIBLE

HEADER = re.compile(
    r"(?im)^[ \t]*\[\[?[ \t]*(wall|ground|figure|order|objective|side)(?=[ \t]*[\].])"
)
FILE_NAME = re.compile(r"""(?im)\b(file|portrait|house[ _-]rules)"?[ \t]*=[ \t]*["“][^"”\n]*""")
PASTED = str.maketrans("\u00a0\u202f\u3000−", "   -", INVISIBLE + "\x1a")
STRAIGHT = str.maketrans("“”„", '"""')


def parse_toml(data: bytes) -> dict[str, Any]:
    """The tables in a TOML file, allowing for common slips of typing. Raises BadInput."""
    return _parsed(data)[1]


def strict_toml(data: bytes) -> str:
    """The text, mended as far as another TOML parser needs. Raises BadInput."""
    return _parsed(data)[0]


def _parsed(data: bytes) -> tuple[str, dict[str, Any]]:
    # To TOML, [[Figure]] and [[figure]] are two lists, and their order would be lost.
    text = HEADER.sub(lambda found: found[0].lower(), decode(data))
    # In "maps\tavern.png", TOML would see a tab.
    text = FILE_NAME.sub(_with_slashes, text)
    try:
        try:
            return text, tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            retyped = "\n".join(map(_retyped, text.split("\n")))
            return retyped, tomllib.loads(retyped)
    except tomllib.TOMLDecodeError as fault:
        raise _explained(fault, text) from None
    except (RecursionError, ValueError):
        raise BadInput("it is not a scenario: a value is too long or nested too deeply.") from None


def _with_slashes(line: re.Match[str]) -> str:
    """A file's name with / for each backslash or pair of them. A network share keeps both."""
    shared = re.sub(r"""(["“])\\\\(?=[^\\/]+(/|\\(?!\\)))""", r"\1//", line[0])
    return re.sub(r"\\(?!u[0-9a-fA-F]{4})\\?", "/", shared)


def _retyped(line: str) -> str:
    """The line with the marks of pasting undone, and Python's True and False spelt as in TOML."""
    if line.startswith("```"):
        return ""
    line = line.translate(PASTED)
    if re.search(r"=\s*[“”„]", line) and '"' not in line:
        line = line.translate(STRAIGHT)
    return re.sub(r"(?i)=\s*(true|false)(?=\s*($|[#,}]))", lambda found: found[0].lower(), line)


def _explained(fault: tomllib.TOMLDecodeError, text: str) -> BadInput:
    found = re.search(r"line (\d+)", str(fault))
    line = text.split("\n")[int(found[1]) - 1].strip() if found else ""
    if re.search("[“”‘’]", line):
        mend = 'Use straight quotes, as in name = "Ada".'
    elif "\\" in line:
        mend = "Write / in place of \\."
    elif re.search(r"=\s*\d+,\d", line):
        mend = "Write a decimal with a point, as in 1.5, and a list in square brackets."
    elif "twice" in str(fault) or "overwrite" in str(fault):
        mend = "Give each key once, and start each wall, figure and order with double brackets."
    else:
        mend = "Write key = value, with text in quotes and lists in square brackets."
    return BadInput(f"{fault}{f': {line[:80]}' if line else ''}. {mend}")
