"""Asking where a lesson file is, or is to go."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from regression_studio.lessons.names import SUFFIX


def ask_for_lesson_file(
    parent: QWidget, chosen: Callable[[Path], None], *, save_as: str | None = None
) -> None:
    dialog = QFileDialog(parent, "Open a lesson" if save_as is None else "Save the lesson")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilter(f"Lessons (*{SUFFIX})")
    if save_as is None:
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    else:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(SUFFIX)
        dialog.selectFile((re.sub(r"\W+", "-", save_as).strip("-")[:60] or "lesson") + SUFFIX)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    dialog.open()
