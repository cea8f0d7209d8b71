"""Asking for a file without blocking. A dialog deletes itself when it closes."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

Chosen = Callable[[Path], None]


def ask_to_open(
    parent: QWidget, title: str, filters: Sequence[str], then: Chosen, folder: Path | str = ""
) -> None:
    dialog = _dialog(parent, title, filters, then, folder)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_for_folder(parent: QWidget, title: str, then: Chosen) -> None:
    dialog = _dialog(parent, title, [], then, "")
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def ask_to_save(
    parent: QWidget,
    title: str,
    kinds: Mapping[str, str],
    then: Chosen,
    folder: Path | str = "",
    *,
    stem: str,
) -> QFileDialog:
    """`kinds` has a description for each suffix, such as ".csv". The first is suggested."""
    suffixes = {f"{kind} (*{suffix})": suffix for suffix, kind in kinds.items()}
    first = next(iter(kinds))
    dialog = _dialog(parent, title, list(suffixes), then, folder)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(first)
    dialog.selectFile(stem + first)
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.open()
    return dialog


def _dialog(
    parent: QWidget, title: str, filters: Sequence[str], then: Chosen, folder: Path | str
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    return dialog
