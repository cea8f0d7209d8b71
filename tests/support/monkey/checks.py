"""What must hold whenever the window has settled. Each check yields what it finds wrong."""

import ast
import re
from contextlib import contextmanager
from functools import lru_cache
from xml.etree import ElementTree

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLabel,
    QWidget,
)

from regression_studio.data.cells import cell_text
from regression_studio.errors import InputError
from regression_studio.explain.equation import equation_text
from regression_studio.explain.verdict import verdict
from regression_studio.gui.exporting.easel import Easel
from regression_studio.gui.lessons.spotlight import Spotlight, named, with_captions
from regression_studio.gui.panes.side_dialog import SideDialog
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.views.compare.pin_table import PinTable
from regression_studio.gui.views.registry import view_entry
from regression_studio.gui.widgets.text_table import TextTable
from regression_studio.lessons.storage import open_course
from regression_studio.limits import MAX_EXPRESSION_LENGTH
from regression_studio.study.model_text import model_text
from regression_studio.study.run import solve
from regression_studio.study.saved import resolved
from regression_studio.study.study import Study
from regression_studio.text.phrases import shorten

_NOT_A_NUMBER = re.compile(r"(?<![\w.])(nan|inf)(?![\w.])", re.IGNORECASE)
_BOXES = {
    "targetBox": "target",
    "modelBox": "model",
    "methodBox": "method",
    "iterationsBox": "iterations",
    "degreeBox": "degree",
    "ridgeBox": "ridge",
    "lassoBox": "lasso",
    "weightsBox": "weights",
    "uncertaintyBox": "uncertainty",
    "errorsBox": "errors",
    "resamplesBox": "resamples",
    "batchSizeBox": "batch_size",
    "seedBox": "seed",
    "splitBox": "split",
    "powersBox": "powers",
    "ddofBox": "ddof",
}
# These show times that they have measured, or a function of their own.
_OWN_SUBJECT = ("timing", "compare", "functions")
# Their axes and paths follow the plot's pixels, or how it has been turned.
_BY_PIXEL = ("landscape", "scaling", "surface")


def check_texts(widgets):
    for widget in widgets:
        for text in _texts(widget):
            if _NOT_A_NUMBER.search(text) and not text.startswith("Your "):  # pasted homework
                yield f"{type(widget).__name__} {widget.objectName()} shows no number: {text!r}"
            if isinstance(widget, QLabel) and "<b>x" in text and not _is_plain(widget):
                yield f"label {widget.objectName()} takes a name for markup: {text!r}"


def _is_plain(label):
    return label.textFormat() == Qt.TextFormat.PlainText


def _texts(widget):
    if isinstance(widget, QLabel | QAbstractButton):
        return [widget.text()]
    if isinstance(widget, TextTable):
        return [cell.shown for line in widget.lines for cell in line]
    if isinstance(widget, Plot):
        return [widget.x_axis.title, widget.y_axis.title, *(mark.label for mark in widget.marks)]
    return []


def check_fit(window):
    """The run, the verdict, the equation and the controls, against a fit made from nothing."""
    session = window.session
    study, run = session.study, session.run
    if session.playback.held or session.outcome.cancelled:
        return
    try:
        fresh = _solved(study.table, study.settings)
    except InputError as error:
        if run is not None or str(error) != str(session.outcome.error):
            yield f"a study that is refused has another outcome: {error}; {session.outcome.error}"
        if "starting θ needs" in str(error):
            yield f"the start has outlived its terms: {error}"
        return
    if run is None or run.study != study or not run.finished:
        yield f"the run is not that of the study: {session.outcome.error}"
        return
    yield from _check_run(run, fresh)
    yield from _check_controls(window, fresh.settings)
    formula, text = _control(window, "formulaBox"), model_text(fresh.settings, fresh)
    text = text[:MAX_EXPRESSION_LENGTH] + "…" * (len(text) > MAX_EXPRESSION_LENGTH)
    if not formula.is_draft and formula.toPlainText() != text:
        yield f"the formula is stale: {formula.toPlainText()}"
    if window.findChild(QLabel, "verdictLabel").text() != shorten(verdict(run).text, 420):
        yield "the verdict is stale"
    equation = window.findChild(QLabel, "equationLabel")
    if equation and equation.isVisibleTo(window):
        frame = run.frame(session.playback.step)
        expected = equation_text(frame, most_terms=40, letters=session.states.letters)
        if equation.text() != expected:
            yield f"the equation is stale: {equation.text()} for {expected}"


@lru_cache(maxsize=1)
def _solved(table, settings):
    return solve(Study(table, settings))


def check_pins(window):
    session = window.session
    for pin in session.document.pins:
        run = session.pins.outcome(pin.study)
        if run == "Being fitted…" or not (isinstance(run, str) or run.study == pin.study):
            yield f"a pin has not its run: {pin.name}"
    table = window.findChild(PinTable)
    if table and table.isVisibleTo(window) and not session.playback.held:
        listed = [entry.name for entry in table.entries[1:]]
        if listed != [pin.name for pin in session.document.pins]:
            yield f"the list of pins is stale: {listed}"


def check_export(path):
    """An export may be refused. One that is written can be read, and holds only real numbers."""
    if not path.exists():
        return
    if path.suffix == ".py":
        ast.parse(path.read_bytes())
    elif path.suffix == ".reglesson":
        open_course(path)
    elif path.suffix in (".png", ".gif") and QImage(str(path)).isNull():
        yield f"the exported {path.suffix} is no picture"
    elif path.suffix in (".csv", ".html", ".svg"):
        text = re.sub(r"base64,[\w+/=]+", "", path.read_text(encoding="utf-8"))
        if found := _NOT_A_NUMBER.search(text):
            yield f"the exported {path.suffix} shows no number: {text[: found.end()][-200:]!r}"
        if path.suffix == ".svg":
            ElementTree.parse(path)


def check_reopened(session, content, views):
    """Against the content and the views' options that were saved."""
    ours, theirs = session.study, content.study
    if _cells(ours.table) != _cells(theirs.table):
        yield "a reopened study has other cells"
    if different := resolved(ours).differences(resolved(theirs)):
        yield f"a reopened study has other settings: {sorted(different)}"
    pins = [[(p.name, resolved(p.study)) for p in of.pins] for of in (session.document, content)]
    if pins[0] != pins[1]:
        yield f"a reopened study has other pins: {pins[0]} for {pins[1]}"
    if session.states.all != views:
        yield f"a reopened study has other views: {session.states.all} for {views}"


def _cells(table):
    rows = range(table.row_count)
    return [(c.name, c.kind, [cell_text(c, row) for row in rows]) for c in table.columns]


def _check_run(run, fresh):
    """Reused work rounds otherwise, which an unstable descent magnifies: so the first steps."""
    if (run.settings, run.problem.design.terms.names) != (
        fresh.settings,
        fresh.problem.design.terms.names,
    ):
        yield "the run has other settings or terms than a fresh one"
    most = 1 if run.method.name == "adam" else 3  # Adam scales up a gradient that is all rounding
    steps = min(run.last_step, fresh.last_step, most) + 1
    ours, theirs = ([*r.costs[:steps], r.optimal_cost or 0, r.alpha or 0] for r in (run, fresh))
    if run.at_optimum or fresh.at_optimum:
        ours, theirs = [*ours, run.final.cost], [*theirs, fresh.final.cost]
    least = 1e-9 * fresh.problem.cost_at_zero
    if not np.allclose(ours, theirs, rtol=1e-5, atol=least, equal_nan=True):
        yield f"the run differs from a fresh one: {ours} for {theirs}, {run.settings}"


def _check_controls(window, settings):
    for name, field in _BOXES.items():
        box = _control(window, name)
        shown = box.value if isinstance(box, QComboBox) else box.value()
        if shown != getattr(settings, field):
            yield f"{name} is stale: {shown!r} for {getattr(settings, field)!r}"
    ticks = {
        "scalingToggle": settings.scaling != "none",
        "noInterceptToggle": not settings.intercept,
        "interactionsToggle": settings.interactions,
        "autoAlphaToggle": settings.alpha is None,
    }
    for name, ticked in ticks.items():
        if _control(window, name).isChecked() != ticked:
            yield f"{name} is stale"


@lru_cache(maxsize=32)
def _control(window, name):
    return next(each for each in window.findChildren(QWidget, name) if each.window() is window)


def check_view(window, name, wait_for):
    """A view that has lived through every edit, against one that has just been built."""
    view = window.stage.view(name)
    if _follows_the_run_alone(window, view):
        with _twin_of(window, view) as twin:
            wait_for(lambda: _match_sizes(view, twin) and twin.session.is_settled())
            for spotlight in window.session.findChildren(Spotlight):  # what a lesson holds back
                for part in with_captions(named(twin, spotlight.cast.hide)):
                    part.hide()
            yield from _differences(name, view, twin)
            yield from twin.session.messages.faults


def _follows_the_run_alone(window, view):
    session = window.session
    stopped = session.outcome.cancelled or view.message == "Cancelled."
    if session.run is None or session.playback.held or stopped or view.name in _OWN_SUBJECT:
        return False
    buttons = view.findChildren(QAbstractButton)  # by text: in a view within a view it has no name
    axes_kept = any(each.isChecked() and each.text() == "Edit points" for each in buttons)
    axes_kept |= view.name == "fit" and session.shared.prediction.value is not None
    marks_added = session.study.table.name == "generated" or any(
        dialog.isVisible() for dialog in window.findChildren(SideDialog)
    )
    return not (axes_kept or (marks_added and view.name in ("fit", "cost")))


@contextmanager
def _twin_of(window, view):
    session = window.session
    still = Easel(session.run)
    still.for_export = False
    still.document.open(session.study, session.document.pins)
    still.outcome = session.outcome
    still.document.select(session.document.selection)
    still.pins = session.pins
    still.playback.seek(session.playback.step)
    for field, shared in vars(session.shared).items():
        if hasattr(shared, "value"):
            getattr(still.shared, field).set(shared.value)
    still.states.set_all(session.states.all)
    still.theme.set_scale(session.theme.font_scale, session.theme.line_scale)
    page = QWidget(window, Qt.WindowType.Window)
    page.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    page.show()
    twin = view_entry(view.name).build(still)
    twin.setParent(page)
    twin.resize(view.size())
    _match_zooms(view, twin)
    twin.show()
    _match_zooms(view, twin)  # the hand view builds its plot as it is shown
    yield twin
    page.hide()  # while its session is still there to be told
    still.close()
    page.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def _match_zooms(view, twin):
    """A zoom is no part of the state."""
    for plot in twin.findChildren(Plot):
        if original := view.findChild(Plot, plot.objectName()):
            plot.zoom.take_after(original.zoom)
    _match_sizes(view, twin)


def _match_sizes(view, twin):
    """Equal scales follow the pixels, which the panel and earlier tick labels have set.

    True if they matched already. The window may be laid out again while the twin is drawn.
    """
    matched = True
    for plot in twin.findChildren(Plot):
        if (original := view.findChild(Plot, plot.objectName())) and original.isVisible():
            wanted = original.size(), original.y_axis.width()
            matched &= wanted == (plot.maximumSize(), plot.y_axis.fixedWidth)
            plot.setFixedSize(wanted[0])
            plot.y_axis.setWidth(wanted[1])
    return matched


def _differences(name, view, twin):
    if view.message != twin.message:
        yield f"the {name} view says {view.message!r} for {twin.message!r}"
        return
    ours, theirs = _drawing(view), _drawing(twin)
    stale, missing = _unmatched(ours, theirs), _unmatched(theirs, ours)
    if stale or missing:
        sizes = [[p.view_box.size().toTuple() for p in v.findChildren(Plot)] for v in (view, twin)]
        yield f"the {name} view is stale: it shows {stale} in place of {missing}, at sizes {sizes}"


def _unmatched(parts, others):
    def alike(a, b):
        return a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=0, equal_nan=True)

    return [
        f"{text} {numbers.ravel()[-4:]}"
        for text, numbers in parts
        if not any(text == other and alike(numbers, theirs) for other, theirs in others)
    ]


def _drawing(view):
    """Pairs of a text and the numbers that go with it."""
    parts = [(view.title, np.empty(0))]
    for widget in view.findChildren(QWidget):
        shown = widget.isVisibleTo(view) and widget.window() is view.window()
        if not shown:
            continue
        if isinstance(widget, Plot) and view.name in _BY_PIXEL:
            parts += [(text, np.empty(0)) for text in _texts(widget)]
            for mark in (getattr(widget, name, None) for name in ("current", "minimum")):
                if isinstance(mark, Points) and mark.shown and len(mark.cloud.x):
                    parts.append((f"point {mark.label}", np.array(mark.item.getData())))
        elif isinstance(widget, Plot):
            marks = [m for m in widget.marks if isinstance(m, Curve | Points) and m.shown]
            parts += [(f"mark {m.label}", np.array(m.item.getData(), float)) for m in marks]
            if marks:
                parts.append((widget.accessibleName(), np.array([widget.x_span, widget.y_span])))
        elif isinstance(widget, QLabel | TextTable):
            parts.append((" ".join(_texts(widget)), np.empty(0)))
    return parts
