"""The manual's examples run, its links lead somewhere, and it names every option and result."""

import re
import shlex
from pathlib import Path

import msgspec
import numpy as np
import pytest

import regression_studio as rs
from regression_studio.cli.main import main
from regression_studio.gui.help import reader
from regression_studio.study.view_states import ViewStates
from tests.support.tables import write_csv

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
PYTHON = re.compile(r"^```python\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^ *regression-studio-cli (\w+ houses\..*?)(?: > \S+)?$", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def pages_with(pattern):
    pages = [page for page in PAGES if pattern.search(text_of(page))]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pytest.fixture
def houses(tmp_path, monkeypatch):
    size = np.linspace(800, 3500, 40)
    table = {"size": size, "price": 70 + 0.13 * size + 30 * np.sin(size)}
    for name in ("houses.csv", "new.csv"):
        write_csv(tmp_path / name, table)
    monkeypatch.chdir(tmp_path)


@pages_with(PYTHON)
def test_python_examples_run(page, houses):
    names = {}
    for example in PYTHON.findall(text_of(page)):
        exec(example, names)
    assert len(names) > 1


@pages_with(COMMAND)
def test_commands_run(page, houses):
    for command in COMMAND.findall(text_of(page)):
        assert main(shlex.split(command)) == 0, command


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(path), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page_in_the_order_of_the_apps_contents():
    contents = text_of(PAGES[0]).partition("## Manual")[2]
    assert tuple(re.findall(r"docs/([\w-]+)\.md", contents)) == reader.PAGES
    assert sorted(reader.PAGES) == sorted(page.stem for page in PAGES[1:])


def names_in(page, heading):
    section = text_of(ROOT / "docs" / page).partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    return set(re.findall(r"`(\w+)`", section))


def test_every_option_of_a_command_is_named(capsys):
    for command in ("fit", "sweep", "compare", "predict", "check"):
        with pytest.raises(SystemExit):
            main([command, "--help"])
    offered = set(re.findall(r"--[a-z][a-z-]*", capsys.readouterr().out)) - {"--help"}
    assert offered - set(re.findall(r"--[a-z][a-z-]*", "".join(map(text_of, PAGES)))) == set()


def test_every_result_is_described(houses):
    results = [rs.fit("houses.csv"), rs.compare("houses.csv", ["price ~ 1", "price ~ size"])]
    results += [rs.sweep("houses.csv", over=over) for over in ("degree", "lasso", "features")]
    keys = {key for result in results for key in result.to_dict()}
    assert keys - names_in("scripting.md", "Results") == set()


def test_every_option_of_a_view_is_described():
    states = msgspec.structs.asdict(ViewStates())
    names = {*states, *(name for state in states.values() for name in state.__struct_fields__)}
    assert names - names_in("file-formats.md", "Options") == set()
