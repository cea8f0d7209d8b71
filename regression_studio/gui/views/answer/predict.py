"""Type a new example; get its prediction, its interval and the working."""

import re
import sys
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFormLayout, QLineEdit

from regression_studio.data.cells import cell_text
from regression_studio.data.table import Column
from regression_studio.errors import InputError
from regression_studio.explain.coefficients import interval_name
from regression_studio.explain.equation import caveat
from regression_studio.explain.predicted import on_own_scale, predicted
from regression_studio.explain.rounding import shown_prediction
from regression_studio.explain.working import remarks, working
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.view import View, is_small
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import column, row, scrolling
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.study.new_rows import source_columns
from regression_studio.study.prediction import Prediction, frame_for, predict_example
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import PredictState
from regression_studio.text.letters import Letters
from regression_studio.text.numbers import number
from regression_studio.text.phrases import shorten

_MOST_FIELDS = 40
_WIDE_LETTERS = 32
_FILL_TIP = "Start from the values of the row selected in the table, and change what you like."
_Result = tuple[Prediction, list[str]] | InputError


class _Asked(NamedTuple):
    name: str
    levels: tuple[str, ...]
    hint: str


class PredictView(View):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.fields: list[QLineEdit | Choice] = []
        self._asked: list[_Asked] = []
        self._pasted = False
        """With too many columns for a field each, one field takes them all."""
        self._form = QFormLayout()
        self._form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._form.setContentsMargins(0, 2, 4, 0)
        self._answer, self._remarks = label("", "large", wrap=True), label("", "warning", wrap=True)
        self._range = label(wrap=True, name="predictionRange")
        self._working = label(role="muted", wrap=True)
        self._answer.setObjectName("predictionLabel")
        self._remarks.setObjectName("predictionRemarks")
        self._working.setObjectName("predictionWorking")
        self._fill = describe(button("", self._fill_from_row), "fillButton", "Fill", _FILL_TIP)
        self._texts = self._answer, self._range, self._remarks, self._working
        results = column(*self._texts, row(self._fill, None), None, spacing=3)
        self._both = row(scrolling(self._form), scrolling(results), spacing=14)
        self.body.addLayout(self._both)
        self.follow(PredictState, "example")
        self.follow(PredictState, "columns")
        session.document.selection_changed.connect(self._name_row)
        self._name_row()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """In a narrow card the answer goes under the fields."""
        ways, wide = QBoxLayout.Direction, self.width() >= self.theme.pixels(_WIDE_LETTERS)
        self._both.setDirection(ways.LeftToRight if wide else ways.TopToBottom)
        beside = 4 if any(each.levels for each in self._asked) else 3  # labels outgrow numbers
        self._both.setStretch(0, beside if wide else min(len(self.fields), 6))
        self._both.setStretch(1, 6)

    def show_run(self, run: Run) -> None:
        sources = source_columns(run)
        self._pasted = len(sources) > _MOST_FIELDS
        if self._pasted:
            asked = [_Asked("Values", (), f"Paste {len(sources):,} values, in order")]
        else:
            asked = [_ask_for(c, tuple(run.selection.levels.get(c.name, ()))) for c in sources]
        if asked != self._asked:
            self._asked, self.fields = asked, []
            while self._form.rowCount():
                self._form.removeRow(0)
            for position, each in enumerate(asked):
                self._add_field(position, each)
            self._arrange()
        for field, text in zip(self.fields, self._typed(), strict=True):
            if isinstance(field, Choice):
                field.show_value(text)
            elif field.text() != text:
                with QSignalBlocker(field):
                    field.setText(text)

    def _typed(self) -> list[str]:
        texts = self.states[PredictState].typed_for([each.name for each in self._asked])
        return [
            text if not levels or text in levels else levels[0]
            for (_, levels, _), text in zip(self._asked, texts, strict=True)
        ]

    def _keep(self, texts: list[str]) -> None:
        columns = tuple(each.name for each in self._asked)
        self.states.set(PredictState(example=tuple(texts), columns=columns))

    def _type(self, position: int, text: str) -> None:
        texts = self._typed()
        texts[position] = text
        self._keep(texts)

    def show_frame(self, frame: Frame) -> None:
        values = [text.strip() for text in self._typed()]
        if not all(values):
            self._show(frame, InputError("Type a value for each feature to get a prediction."))
            return
        if self._pasted:
            values = re.split("\t" if "\t" in values[0] else r"[;, ]+", values[0])
        work, done = (
            partial(_predict, frame, values, self.states.letters),
            partial(self._show, frame),
        )
        # An interval needs scipy, which would stall the window as it loads.
        quick = is_small(frame.run) and ("scipy.special" in sys.modules or not frame.is_answer)
        self.request(work, done, inputs=work.args, now=quick)

    def _show(self, frame: Frame, result: _Result) -> None:
        answer, ranges, sentences = "", [], []
        if isinstance(result, InputError):
            lines = [str(result)]
            self.session.shared.prediction.set(None)
        else:
            prediction, lines = result
            answer = predicted(frame.run, prediction, 5)
            if prediction.interval:
                low, high = (number(end, 4) for end in prediction.interval)
                ranges.append(f"{interval_name(frame.run)}: {low} to {high}")
            ranges += on_own_scale(frame.run, prediction, 4)
            sentences = list(filter(None, [caveat(frame), *remarks(prediction)]))
            self.session.shared.prediction.set((frame, prediction))
        texts = answer, "\n".join(ranges), " ".join(sentences), "\n".join(lines)
        for widget, text in zip(self._texts, texts, strict=True):
            widget.setText(text)
            widget.setVisible(bool(text))

    def _row(self) -> int:
        selected = self.session.document.selection
        return int(selected[0]) if len(selected) else 0

    def _name_row(self) -> None:
        self._fill.setText(f"Fill from row {self._row() + 1:,}")

    def _fill_from_row(self) -> None:
        run, row = self.session.run, self._row()
        if run is None or row >= run.study.table.row_count:
            return
        texts = [cell_text(source, row) for source in source_columns(run)]
        self._keep(["\t".join(texts)] if self._pasted else texts)

    def _add_field(self, position: int, asked: _Asked) -> None:
        name, field = asked.name, _field_for(asked)
        edited = field.chosen if isinstance(field, Choice) else field.textChanged
        edited.connect(partial(self._type, position))
        describe(field, "predictField", name, f"The new example’s {name}, in its own units.")
        self._form.addRow(label(shorten(name, 20)), field)
        self.fields.append(field)


def _ask_for(source: Column, levels: tuple[str, ...]) -> _Asked:
    if levels:
        return _Asked(source.name, levels, "")
    ends = (number(end).replace(",", "") for end in source.extent)  # as they would be typed
    hint = "2020-07-02" if source.kind == "date" else " to ".join(ends)
    return _Asked(source.name, (), hint)


def _field_for(asked: _Asked) -> QLineEdit | Choice:
    if asked.levels:
        return Choice([(level, level) for level in asked.levels])
    return QLineEdit(placeholderText=asked.hint, maxLength=2**24)


def _predict(frame: Frame, values: list[str], letters: Letters) -> _Result:
    try:
        frame = frame_for(frame, values)
        prediction = shown_prediction(frame.run, predict_example(frame, values))
    except InputError as error:
        return error
    return prediction, working(frame, prediction, letters)
