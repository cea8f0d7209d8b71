"""The list of shortcuts, read from the window's own actions."""

import re
from collections.abc import Iterator

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from regression_studio.gui.plotting.controls import KEYS

_EVERYWHERE = (
    "Tab and Shift+Tab move between the controls and the plots, and Space presses one. The "
    "arrow keys move along tabs, lists and sliders."
)


def shortcut_page(window: QMainWindow) -> str:
    """As Markdown: a table of the keys in each menu, and of those that belong to a single pane."""
    sections: dict[str, list[tuple[str, QAction]]] = {}
    for menu in window.menuBar().findChildren(QMenu):
        if menu.parent() is window.menuBar():
            sections[_plain(menu.title())] = list(_entries(menu))
    listed = {action for entries in sections.values() for _, action in entries}
    others = (action for action in window.findChildren(QAction) if action not in listed)
    sections["Within a pane"] = [(_plain(action.text()), action) for action in others]
    lines = ["# Keyboard shortcuts", "", _EVERYWHERE, "", "| To do this | Press |", "|---|---|"]
    for title, entries in sections.items():
        rows = [f"| {_escaped(text)} | {keys} |" for text, a in entries if (keys := _keys(a))]
        if rows:
            lines += [f"| **{title}** | |", *dict.fromkeys(rows)]
    lines += ["| **On a plot** | |", *(f"| {text} | {_escaped(keys)} |" for text, keys in KEYS)]
    return "\n".join(lines)


def _entries(menu: QMenu, prefix: str = "") -> Iterator[tuple[str, QAction]]:
    submenus = {submenu.menuAction(): submenu for submenu in menu.findChildren(QMenu)}
    for action in menu.actions():
        text = prefix + _plain(action.text())
        if action in submenus:
            yield from _entries(submenus[action], f"{text}: ")
        else:
            yield text, action


def _keys(action: QAction) -> str:
    return _escaped(action.shortcut().toString(QKeySequence.SequenceFormat.NativeText))


def _plain(text: str) -> str:
    return re.sub("&(.)", r"\1", text).rstrip("…")


def _escaped(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
