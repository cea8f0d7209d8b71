"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest

from regression_studio.cli.main import main
from regression_studio.gui.help import reader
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
