"""The window's title: the document's name, and a mark when it has unsaved edits."""

from typing import TYPE_CHECKING

from regression_studio.gui.preferences import APP_NAME

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow


def keep_title(window: "MainWindow") -> None:
    document = window.session.document

    def update() -> None:
        name = document.state.name
        window.setWindowTitle(f"{name.replace('[*]', '[*][*]')} [*]– {APP_NAME}")
        window.setWindowModified(document.edited)

    document.changed.connect(update)
    update()
