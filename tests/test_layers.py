"""What import-linter's contracts cannot say about the layout of the code."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import tabletop

SOURCE = Path(tabletop.__file__).parent


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions, and those for type checking, count too."""
    graph = grimp.build_graph("tabletop", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) > 100


def test_no_client_takes_the_match_from_its_session():
    files = [
        file for name in ("ui", "reports", "planning") for file in (SOURCE / name).rglob("*.py")
    ]
    for file in files:
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Attribute) and node.attr in ("match", "_session", "_game"):
                owner = ast.unparse(node.value)
                assert owner in ("self", "re") or owner.isupper(), f"{file}:{node.lineno}"
    assert len(files) > 50
