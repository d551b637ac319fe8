import ast
import re
from pathlib import Path
from typing import get_args

from tabletop.bundled import manual
from tabletop.session import wording as board_wording
from tabletop.systems.ballad.interface import wording
from tabletop.systems.ballad.rules.actions import ACTIONS
from tabletop.systems.ballad.rules.declarations import Action

RULE_ARGUMENT = {"Line": 3, "about": 3}


def titles(node):
    """The capitalised strings in an expression. The keys that choose among them are lower case."""
    constants = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
    return {
        text for text in constants if isinstance(text, str) and re.fullmatch("[A-Z].*[a-z]", text)
    }


def rules_named_in(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Call) and (place := RULE_ARGUMENT.get(ast.unparse(node.func))):
            for argument in [
                *node.args[place : place + 1],
                *(k.value for k in node.keywords if k.arg == "rule"),
            ]:
                yield from titles(argument)
        elif isinstance(node, ast.Assign):
            match ast.unparse(node.targets[0]):
                case "rule":
                    yield from titles(node.value)
                case "(text, rule)":
                    for pair in ast.walk(node.value):
                        if isinstance(pair, ast.Tuple):
                            yield from titles(pair.elts[1])


def headings(page="ballad"):
    return re.findall("^## (.+)", manual(page).read_text(encoding="utf-8"), re.MULTILINE)


def test_every_rule_that_the_log_names_is_a_heading_of_the_manual():
    files = [Path(board_wording.__file__), *Path(wording.__file__).parent.glob("*.py")]
    rules = {rule for path in files for rule in rules_named_in(path)}
    rules |= {action.heading for action in ACTIONS.values()}
    assert {"Turn order", "Orders", "Landing", "Swaps", "Cover", "Winning", "Bleeding"} <= rules
    cited = (rule.rpartition("#") for rule in rules)
    assert [name for page, _, name in cited if name not in headings(page or "ballad")] == []


def test_the_manuals_links_to_itself_lead_to_headings():
    links = re.findall(r"\]\(#(.+?)\)", manual("ballad").read_text(encoding="utf-8"))
    assert links and set(links) <= {heading.lower().replace(" ", "-") for heading in headings()}


def test_every_action_that_an_order_can_name_is_described():
    assert set(ACTIONS) == set(get_args(Action))
