"""The views' states, kept apart from the widgets, which only show and change them."""

from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractButton, QCheckBox

from regression_studio.gui.widgets.text import tick
from regression_studio.study.view_states import NotationState, State, ViewState, ViewStates
from regression_studio.text.letters import Letters


class Field(QObject):
    """One field of one state, for a control to be tied to."""

    changed = Signal()

    def __init__(self, states: "States", kind: type[ViewState], name: str) -> None:
        super().__init__(states)
        self._states, self._kind, self._name = states, kind, name

    @property
    def value(self) -> Any:
        return getattr(self._states[self._kind], self._name)

    def set(self, value: object) -> None:
        self._states.change(self._kind, **{self._name: value})


class States(QObject):
    """They are saved with a study, but changing one is not an edit, and is not undone."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.all = ViewStates()
        self._fields: dict[tuple[type[ViewState], str], Field] = {}

    def __getitem__(self, kind: type[State]) -> State:
        return self.all[kind]

    @property
    def letters(self) -> Letters:
        return self[NotationState].letters

    def field(self, kind: type[ViewState], name: str) -> Field:
        assert name in kind.__struct_fields__, name
        if (kind, name) not in self._fields:
            self._fields[kind, name] = Field(self, kind, name)
        return self._fields[kind, name]

    def change(self, kind: type[ViewState], **fields: object) -> None:
        self.set(replace(self[kind], **fields))

    def set(self, *states: ViewState) -> None:
        self.set_all(self.all.replace(*states))

    def set_all(self, states: ViewStates) -> None:
        before, self.all = self.all, states
        if states != before:
            for (kind, name), field in list(self._fields.items()):
                if getattr(before[kind], name) != getattr(states[kind], name):
                    field.changed.emit()
            self.changed.emit()


def tie(control: QAbstractButton | QAction, field: Field) -> None:
    """Make a button or a menu item the tick of a field that is true or false."""
    control.setCheckable(True)
    control.setChecked(field.value)
    control.toggled.connect(field.set)
    field.changed.connect(lambda: control.setChecked(field.value))


def switch(field: Field, name: str, text: str, tip: str, spoken: str = "") -> QCheckBox:
    box = tick(text, name, tip, spoken)
    tie(box, field)
    return box
