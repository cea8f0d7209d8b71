import re
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from PySide6.QtCore import QUrl
from PySide6.QtGui import QGuiApplication, QImage, QTextDocument

from regression_studio import __version__
from regression_studio.gui.help import reader
from regression_studio.gui.help.dressing import blocks
from regression_studio.resources import manual_folder, resource_path

FILLER = "A paragraph.\n\n" * 80


@pytest.fixture
def manual(studio, tmp_path, monkeypatch):
    (tmp_path / "pictures").mkdir()
    picture = QImage(3000, 1500, QImage.Format.Format_RGB32)
    picture.fill("red")
    picture.save(str(tmp_path / "pictures" / "wide.png"))
    pages = {
        "tour": "# Tour\n\n![wide](pictures/wide.png)\n\nGive <name> here.\n\n```\n" + "x " * 200,
        "methods": f"# Methods\n\n{FILLER}## Newton's method\n\n{FILLER}",
        "accuracy": "# Accuracy",
    }
    for name, text in pages.items():
        (tmp_path / f"{name}.md").write_text(text, encoding="utf-8")
    monkeypatch.setattr(reader, "manual_folder", lambda: tmp_path)
    studio.trigger("manualAction")
    return studio["manualWindow"]


def test_the_contents_are_in_reading_order(manual):
    titles = [manual.contents.item(i).text() for i in range(manual.contents.count())]
    assert titles == ["Tour", "Methods", "Accuracy"]
    assert "Give <name> here." in manual.page.toPlainText()


def test_pictures_and_code_fit_the_page(manual, studio):
    page = manual.page
    for width in (760, 640):
        manual.resize(width, 500)
        studio.settle()
        kind = QTextDocument.ResourceType.ImageResource.value
        picture = page.document().resource(kind, QUrl("pictures/wide.png"))
        assert page.viewport().width() - 50 < picture.width() < page.viewport().width()
        assert page.horizontalScrollBar().maximum() == 0


def test_a_link_leads_to_its_heading_and_back(manual):
    page = manual.page
    page.anchorClicked.emit(QUrl("methods.md#newtons-method"))
    heading = next(b for b in blocks(page.document()) if b.text() == "Newton's method")
    top = page.document().documentLayout().blockBoundingRect(heading).top()
    assert manual.contents.currentRow() == 1
    assert page.verticalScrollBar().value() == pytest.approx(top, abs=30)
    page.go_back()
    assert manual.contents.currentRow() == 0 and not page.can_go_back


def test_a_table_after_code_starts_with_its_heading(manual):
    manual.page.show_markdown("```\nx\n```\n\n| A | B |\n|---|---|\n| 1 | 2 |", manual.page.path)
    (table,) = manual.page.document().rootFrame().childFrames()
    assert table.cellAt(0, 0).firstCursorPosition().block().text() == "A"


def test_links_that_leave_the_manual_say_so(manual):
    manual.page.follow(QUrl("missing.md"))
    assert "not a page" in manual.remark.text()
    manual.page.follow(QUrl("mailto:nobody"))
    assert QGuiApplication.clipboard().text() == "mailto:nobody"
    assert manual.page.path.name == "tour.md"


def test_every_real_page_opens_at_its_title(studio):
    studio.trigger("manualAction")
    manual = studio["manualWindow"]
    assert manual.contents.count() > 3
    for line in range(manual.contents.count()):
        manual.contents.setCurrentRow(line)
        assert manual.page.toPlainText().startswith(manual.contents.item(line).text())
        assert manual.page.verticalScrollBar().value() == 0


def menu_paths(menu, above=""):
    for action in menu.actions():
        path = above + action.text().replace("&", "")
        yield path.removesuffix("…").removesuffix(" Regression Studio")
        if action.menu():
            yield from menu_paths(action.menu(), f"{path} › ")


def test_the_menu_paths_in_the_manual_exist(studio):
    words = " ".join(" ".join(p.read_text("utf-8") for p in manual_folder().glob("*.md")).split())
    named = set(re.findall(r"\*\*((?:File|Edit|Data|View|Learn|Help) › .*?)…?\*\*", words))
    assert len(named) > 10
    assert named - set(menu_paths(studio.window.menuBar())) == set()


def test_about_gives_the_version_and_qts_licence_in_full(studio):
    studio.trigger("aboutAction")
    page = studio["aboutWindow"].page
    assert __version__ in page.toPlainText() and "Kristen Gorman" in page.toPlainText()
    page.follow(QUrl("licences/LGPL-3.0.txt"))
    assert "GNU LESSER GENERAL PUBLIC LICENSE" in page.toPlainText()


def needed_by(package):
    for need in map(Requirement, metadata.requires(package) or ()):
        if need.marker is None or need.marker.evaluate({"extra": ""}):
            yield need.name
            yield from needed_by(need.name)


def test_the_notices_name_every_package_that_the_app_needs():
    def plain(text):
        return text.lower().replace("_", "-")

    words = re.findall(r"[\w-]+", plain(resource_path("notices.md").read_text(encoding="utf-8")))
    assert not set(map(plain, needed_by("regression-studio"))) - set(words)


def test_the_shortcut_list_is_made_from_the_actions(studio):
    studio.window.menus.add("View", "present", "A | &new one", print, name="new", shortcut="F11")
    studio.trigger("shortcutsAction")
    cells = [block.text() for block in blocks(studio["shortcutsWindow"].page.document())]
    for text, keys in [("A | new one", "F11"), ("Projector mode", "F5"), ("Manual", "F1")]:
        assert cells[cells.index(text) + 1] == keys
