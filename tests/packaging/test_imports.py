"""A missing library that is imported inside a function goes unnoticed until a user meets it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from product import ROOT
from pruning import UNUSED_MODULES


def imported_names():
    names = set()
    for path in (ROOT / "regression_studio").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                names.update(alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                names.update(f"{node.module}.{alias.name}" for alias in node.names)
    assert "scipy.linalg.qr" in names
    return names


def plain(requirement):
    return re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-")


def test_every_library_that_is_imported_is_a_dependency():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {*map(plain, project["dependencies"]), "shiboken6"}  # it is part of PySide6
    owners = packages_distributions()
    libraries = {name.partition(".")[0] for name in imported_names()}
    libraries -= {*sys.stdlib_module_names, "regression_studio"}
    assert not [name for name in libraries if declared.isdisjoint(map(plain, owners[name]))]


def test_nothing_that_is_imported_is_left_out_of_the_bundle():
    unused = tuple(f"{module}." for module in UNUSED_MODULES)
    assert not [name for name in imported_names() if f"{name}.".startswith(unused)]
