"""Undo and Redo."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QKeySequence

from regression_studio.gui.widgets.text import no_mnemonic

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow


def add_undo(window: "MainWindow") -> None:
    document, add, keys = window.session.document, window.menus.add, QKeySequence.StandardKey
    editor = window.session.editor
    undo = add("Edit", "undo", "", editor.undo, name="undoAction", shortcut=keys.Undo)
    redo = add("Edit", "undo", "", document.redo, name="redoAction", shortcut=keys.Redo)

    def update() -> None:
        steps = ((undo, "&Undo", editor.undo_label), (redo, "&Redo", editor.redo_label))
        for action, verb, label in steps:
            action.setEnabled(label is not None)
            action.setText(f"{verb}: {no_mnemonic(label)}" if label else verb)

    document.changed.connect(update)
    editor.worker.activity_changed.connect(update)
    update()
