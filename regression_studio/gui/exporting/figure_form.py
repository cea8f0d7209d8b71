"""Sets up a figure beside its preview, and saves or copies it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSizeF, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QPixmap
from PySide6.QtWidgets import QCheckBox, QLineEdit

from regression_studio.errors import InputError
from regression_studio.files import atomic_write
from regression_studio.gui.exporting.easel import Easel
from regression_studio.gui.exporting.exporter import Exporter
from regression_studio.gui.exporting.picture import FORMATS, Picture, encoded
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.registry import view_entry
from regression_studio.gui.views.view import View
from regression_studio.gui.widgets.form import Form
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.number_boxes import NumberBox, WholeBox
from regression_studio.gui.widgets.text import button, describe, label
from regression_studio.study.view_states import FIGURE_CENTIMETRES, TEXT_POINTS, FigureState

_WORDS = {"figureTitle": "Title", "figureAcross": "Across", "figureUp": "Up"}
_PREVIEW = QSizeF(520, 330)
_TICK_MILLISECONDS = 15


class FigureForm(Form):
    def __init__(
        self,
        exporter: Exporter,
        session: Session,
        view_named: Callable[[str], View],
        names: Sequence[str],
        first: str,
    ) -> None:
        super().__init__(exporter.window, "figureForm", "Export a figure", "Save…", lambda: None)
        self._exporter, self._session, self._view_named = exporter, session, view_named
        self._easel = Easel.copying(session)
        self._arranging: Iterator[None] = iter(())
        self._when_drawn: Callable[[], None] | None = None
        self._timer = QTimer(self, interval=_TICK_MILLISECONDS)
        self._timer.timeout.connect(self._advance)
        self._add_fields(names)
        self._preview = label(role="muted", name="figurePreview")
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._preview.setFixedSize(_PREVIEW.toSize())
        self.body.removeItem(self.fields)
        self.body.addLayout(row(self._preview, self.fields, spacing=14))
        self.finished.connect(self._put_away)
        session.closing.connect(self.reject)
        self._view.show_value(first)
        self._choose_view(first)

    @property
    def drawing(self) -> bool:
        return self._timer.isActive()

    def _add_fields(self, names: Sequence[str]) -> None:
        state, states = self._session.states[FigureState], self._session.states
        entries = [(view_entry(name).label, name) for name in names]
        self._view = describe(Choice(entries), "figureView", "View")
        self._view.chosen.connect(self._choose_view)
        self.add("View", self._view)
        self._words = [describe(QLineEdit(), name, text) for name, text in _WORDS.items()]
        for line, text in zip(self._words, _WORDS.values(), strict=True):
            line.setMaxLength(200)
            line.textEdited.connect(self._reword)
            self.add(text, line)

        def change(field: str, value: object) -> None:
            states.change(FigureState, **{field: value})
            self._redraw()

        def refuse(error: InputError) -> None:
            self.complain(str(error))

        sides = [NumberBox(refuse, *FIGURE_CENTIMETRES) for _ in range(2)]
        points = WholeBox(refuse, *TEXT_POINTS)
        boxes: list[NumberBox | WholeBox] = [*sides, points]
        for box, field in zip(boxes, ("width", "height", "text_size"), strict=True):
            spoken = field.replace("_", " ").title()
            describe(box, "figure" + spoken.replace(" ", ""), spoken.capitalize())
            box.setValue(getattr(state, field))
            box.valueChanged.connect(partial(change, field))
        self.add("Size", row(sides[0], label("×"), sides[1], label("cm")))
        self.add("Text size", row(points, label("pt"), None))
        self._equation, dark = QCheckBox("Show the equation"), QCheckBox("Dark background")
        for tick, field in ((self._equation, "equation"), (dark, "dark")):
            describe(tick, f"figure{field.title()}", tick.text())
            tick.setChecked(getattr(state, field))
            tick.toggled.connect(partial(change, field))
            self.add("", tick)
        formats = Choice([(suffix.upper(), suffix) for suffix in FORMATS])
        tip = "PNG has 300 dots to the inch. SVG and PDF are sharp at any size."
        self._format = describe(formats, "figureFormat", "Format", tip)
        copy = button("Copy", partial(self._once_drawn, self._copy))
        copy.setAutoDefault(False)
        describe(copy, "figureCopy", "Copy", "Put the picture on the clipboard.")
        self.add("Format", row(formats, copy))

    def _choose_view(self, name: str) -> None:
        self._picture = Picture(self._easel, self._view_named(name))
        self._preview.setText("Drawing…")
        self._equation.setEnabled(self._picture.has_equation)
        for line in self._words:
            line.clear()
            line.setEnabled(False)
        self._redraw()

    def _reword(self) -> None:
        states, usual = self._session.states, self._picture.usual
        typed = dict(zip(usual, (line.text() for line in self._words), strict=False))
        wording = dict(states[FigureState].wording) | typed
        states.change(FigureState, wording=tuple((a, b) for a, b in wording.items() if a != b))
        self._redraw()

    def _redraw(self) -> None:
        self._arranging = self._picture.arrange(self._session.states[FigureState])
        self.complain("")
        self.ok.setEnabled(True)
        self._timer.start()

    def _advance(self) -> None:
        self._timer.stop()  # an error must not come again with every tick
        try:
            next(self._arranging)
        except StopIteration:
            self._show_preview()
        except InputError as error:
            self._when_drawn = None
            self._preview.clear()
            self.ok.setEnabled(False)
            self.complain(str(error))
        else:
            self._timer.start()
        wording = dict(self._session.states[FigureState].wording)
        for line, usual in zip(self._words, self._picture.usual, strict=False):
            if not line.isEnabled():
                line.setEnabled(True)
                line.setText(wording.get(usual, usual))
                line.setCursorPosition(0)

    def _show_preview(self) -> None:
        size, ratio = self._picture.size, self.devicePixelRatio()
        scale = min(_PREVIEW.width() / size.width(), _PREVIEW.height() / size.height())
        preview = QPixmap.fromImage(self._picture.image(scale * ratio))
        preview.setDevicePixelRatio(ratio)
        self._preview.setPixmap(preview)
        waiting, self._when_drawn = self._when_drawn, None
        if waiting:
            waiting()

    def _once_drawn(self, act: Callable[[], None]) -> None:
        if self.drawing:
            self._when_drawn = act
        elif self.ok.isEnabled():
            act()

    def accept(self) -> None:
        """The form stays until a file is named, so that nothing typed is lost."""
        suffixes = sorted(FORMATS, key=lambda suffix: suffix != self._format.value)
        what = f"{self._view.value} figure"
        self._exporter.ask(what, suffixes, self._save_once_drawn, over=self)

    def _save_once_drawn(self, path: Path) -> None:
        self._once_drawn(partial(self._save, path))

    def _save(self, path: Path) -> None:
        suffix = path.suffix.lower().removeprefix(".")
        if suffix not in FORMATS:
            self.complain(f"The name “{path.name}” must end in .png, .svg or .pdf.")
            return
        picture = self._picture.in_format(suffix)

        def write() -> None:
            with atomic_write(path) as file:
                file.write(encoded(picture))

        self._exporter.write(path, write)
        super().accept()

    def _copy(self) -> None:
        QGuiApplication.clipboard().setImage(self._picture.image())
        self._session.messages.show("Copied the picture.")
        super().accept()

    def _put_away(self) -> None:
        self._timer.stop()
        self._easel.close()
