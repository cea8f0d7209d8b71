"""Asking where a lesson file is, or is to go."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from regression_studio.gui.widgets.file_dialogs import ask_to_open, ask_to_save
from regression_studio.lessons.names import SUFFIX


def ask_for_lesson_file(
    parent: QWidget, chosen: Callable[[Path], None], *, save_as: str | None = None
) -> None:
    if save_as is None:
        ask_to_open(parent, "Open a lesson", [f"Lessons (*{SUFFIX})"], chosen)
    else:
        stem = re.sub(r"\W+", "-", save_as).strip("-")[:60] or "lesson"
        ask_to_save(parent, "Save the lesson", {SUFFIX: "Lessons"}, chosen, stem=stem)
