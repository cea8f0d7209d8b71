"""Things that take several steps in the right order, which chance alone would seldom do.

Each is given the monkey and its source of chance. It returns the widget that is then worth
lingering on, if there is one.
"""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QMenu,
    QWidget,
)

from regression_studio.data.options import GUESS
from regression_studio.families.registry import FAMILIES
from regression_studio.gui.exporting.figure_form import FigureForm
from regression_studio.gui.panes.table_view import shown_table
from regression_studio.gui.plotting.handles import Handles
from regression_studio.gui.views.registry import VIEWS
from regression_studio.gui.widgets.form import Form
from regression_studio.lessons.names import built_in
from regression_studio.solvers.registry import METHODS
from tests.support.monkey import checks, gestures, wording
from tests.support.monkey.files import STUDIES

_SIZES = ((1366, 768), (1366, 768), (1024, 640), (910, 470), (1700, 1000))
_SETTINGS = {
    "model": tuple(FAMILIES),
    "method": (None, "gd", *METHODS),
    "alpha": (None, None, 1e-9, 0.1, 1.9, 30.0, 1e200),
    "iterations": (0, 1, 2, 40, 1500),
    "degree": (1, 1, 2, 3, 9),
    "interactions": (False, False, True),
    "intercept": (True, True, False),
    "ridge": (0.0, 0.0, 1e-12, 1.0, 1e12),
    "lasso": (0.0, 0.0, 1e-12, 1.0, 1e12),
    "delta": (None, 1e-9, 0.5, 1e9),
    "bandwidth": (None, 1e-9, 0.5, 1e9),
    "errors": ("classical", "robust", "bootstrap"),
    "scaling": ("standard", "range", "none"),
    "seed": (0, 1),
    "validation": (0.0, 0.0, 0.3, 0.9),
    "damped": (True, False),
}


def open_a_file(monkey, random):
    monkey.detail(path := monkey.any_file(random))
    monkey.window.open_path(path)


def open_a_study(monkey, random):
    name = monkey.least_worked([f"study {name}" for name in STUDIES], random, count=True)
    monkey.window.open_path(monkey.folder / f"{name.removeprefix('study ')}.regstudio")
    return monkey.window.settings_pane


def read_with_options(monkey, random):
    monkey.detail(path := monkey.any_file(random, "read *"))
    monkey.window.opener.options_wanted.emit(path, GUESS)


def paste_a_table(monkey, random):
    monkey.detail(path := monkey.any_file(random, "*.csv"))
    text = path.read_text("utf-8", "replace") if path.exists() else ""
    QApplication.clipboard().setText(text.replace(",", random.choice(",\t")))
    _trigger(monkey, "pasteAction")


def resize(monkey, random):
    monkey.detail(size := random.choice(_SIZES))
    monkey.window.resize(*size)


def tidy(monkey, random):
    """Or whatever has been opened would stay in the way for most of a run."""
    for dialog in monkey.window.findChildren(QDialog):
        dialog.close()
    for button in monkey.window.findChildren(QWidget, "draftClose"):
        if button.isVisible():
            button.click()
    _trigger(monkey, "leaveLesson")
    _trigger(monkey, "resetLayoutAction")


def stir(monkey, random):
    """Several settings at once, since one control at a time seldom reaches odd mixtures."""
    document = monkey.window.session.document
    columns = shown_table(document.study).columns
    positive = [c.name for c in columns if c.kind == "number" and not (c.values <= 0).any()]
    choices = {**_SETTINGS, "weights": (None, *positive), "uncertainty": (None, *positive)}
    changes = {name: random.choice(choices[name]) for name in random.sample(sorted(choices), 3)}
    monkey.detail(changes)
    document.change("Stir", **changes)


def type_a_model(monkey, random):
    """At times with a pause after each key, so that every start of the text is tried."""
    box = monkey.window.findChild(QWidget, "formulaBox")
    write = random.choice([wording.formula, wording.equation])
    monkey.detail(text := write(monkey.window.session.study, random))
    if box.isVisible():
        pause = monkey.settle if random.random() < 0.1 and len(text) < 40 else None
        gestures.type_in(box, random, text, pause)


def compute_a_column(monkey, random):
    gestures.choose_from(monkey.window.findChild(QMenu, "derivedMenu"), random)
    _fill_in(monkey, random, wording.expression)


def choose_rows(monkey, random):
    _trigger(monkey, random.choice(["excludeWhereAction", "trainWhereAction"]))
    _fill_in(monkey, random, wording.condition)


def show_a_view(monkey, random):
    """Mostly one that suits the model, and that has been seen least with it."""
    run = monkey.window.session.run
    suited = [each for each in VIEWS if not run or each.suits(run) or random.random() < 0.1]
    model = run.family.name if run else "none"
    choice = monkey.least_worked([f"{model} {each.name}" for each in suited], random, count=True)
    monkey.window.stage.pick(name := choice.split()[1])
    return monkey.window.stage.view(name)


def drag_a_handle(monkey, random):
    if not _knobs(monkey):
        monkey.window.stage.pick("hand")
        monkey.settle()
    if knobs := _knobs(monkey):
        plot, x, y = random.choice(knobs)
        monkey.tally["handles dragged"] += 1
        monkey.detail(gestures.drag(plot, random, plot.mapFromScene(plot.scene_position(x, y))))


def zoom(monkey, random):
    if plots := _plots(monkey):
        plot = random.choice(plots)
        keys = random.choices(["Plus", "Plus", "Minus", "Left", "Up", "0", "L", "N"], k=3)
        monkey.detail((gestures.name_of(plot), keys))
        for name in keys:
            gestures.strike(plot, name)


def interrupt_a_drag(monkey, random):
    """By a keyboard shortcut, whose effect has arrived before the drag goes on."""
    actions = [each for each in monkey.window.actions() if each.shortcut().count()]
    actions = [each for each in actions if each.isEnabled() and "…" not in each.text()]
    if plots := _plots(monkey):
        plot, action = random.choice(plots), random.choice(actions)
        monkey.detail(f"of {gestures.name_of(plot)} by {action.text()}")
        gestures.drag_during(plot, random, lambda: (action.trigger(), monkey.settle()))


def take_a_lesson(monkey, random):
    name = monkey.least_worked([f"lesson {name}" for name in built_in()], random, count=True)
    monkey.detail(step := random.randrange(4))
    monkey.window.lessons.open(built_in()[name.removeprefix("lesson ")], step)
    monkey.settle()
    return monkey.window.findChild(QWidget, "lessonPanel")


def write_a_lesson(monkey, random):
    """A draft that may be saved gives a file that can be taken."""
    _trigger(monkey, "addStep")
    monkey.settle()
    if monkey.window.lessons.author.step and random.random() < 0.3:
        monkey.window.lessons.author.ask_to_save()
        _choose_file(path := monkey.folder / "mine.reglesson")
        monkey.settle()
        monkey.tally["lessons saved"] += path.exists()
        monkey.find(*checks.check_export(path))
    return monkey.window.findChild(QWidget, "lessonEditor")


def project(monkey, random):
    _trigger(monkey, "projectorAction")
    return monkey.window.findChild(QWidget, "projectorBar")


def mark_a_class(monkey, random):
    folder = monkey.folder / "class"
    for name in "abc" if (run := monkey.window.session.run) else "":
        text = wording.answer(run, random, costs=name == "c")
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    _trigger(monkey, "homeworkAction")
    dialog = monkey.window.findChild(QWidget, "homeworkDialog")
    if random.random() < 0.6:
        dialog.findChild(QWidget, "markClassButton").click()
        _choose_file(folder)
        monkey.tally["classes marked"] += 1
    return dialog


def export(monkey, random):
    actions = gestures.leaves(monkey.window.menuBar())
    if names := [each.objectName() for each in actions if each.objectName().startswith("export")]:
        _trigger(monkey, monkey.least_worked(names, random, count=True))
        if isinstance(form := QApplication.activeModalWidget(), Form):
            for _ in range(random.randrange(3)):
                monkey.work_control(form, random, besides="press")
            if form.isVisible():  # a key may have closed it
                form.accept()
        if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
            path = monkey.folder / f"exported{gestures.any_suffix(dialog, random)}"
            path.unlink(missing_ok=True)
            _choose_file(path)
            if isinstance(form, FigureForm):  # it saves once its own timer has drawn the figure
                monkey.wait_for(lambda: form._when_drawn is None)
            monkey.settle()
            monkey.tally[f"exported {path.suffix}"] += path.exists()
            monkey.find(*checks.check_export(path))


def save_and_reopen(monkey, random):
    session, path = monkey.window.session, monkey.folder / "kept.regstudio"
    path.unlink(missing_ok=True)
    monkey.settle()
    _trigger(monkey, "saveAsAction")
    _choose_file(path)
    monkey.settle()
    if not path.exists():
        return
    before, views = session.document.state, session.states.all
    monkey.window.open_path(path)
    monkey.settle()
    if QApplication.activeModalWidget():  # it asks about other work
        return
    if session.document.state is before:
        monkey.find(f"a saved study does not open: {session.messages.current}")
    else:
        monkey.tally["studies reopened"] += 1
        monkey.find(*checks.check_reopened(session, before.content, views))


def _trigger(monkey, name):
    monkey.window.findChild(QAction, name).trigger()


def _choose_file(path):
    if isinstance(dialog := QApplication.activeModalWidget(), QFileDialog):
        gestures.choose_file(dialog, path)


def _fill_in(monkey, random, write):
    if isinstance(form := QApplication.activeModalWidget(), Form):
        monkey.detail(text := write(monkey.window.session.study, random))
        gestures.type_in(form.findChild(QLineEdit, "expressionBox"), random, text)


def _plots(monkey):
    plots = monkey.window.findChildren(QGraphicsView)
    return [each for each in plots if each.isVisible() and each.window() is monkey.window]


def _knobs(monkey):
    direct = Qt.FindChildOption.FindDirectChildrenOnly
    return [
        (plot, *place)
        for plot in _plots(monkey)
        for handles in plot.findChildren(Handles, options=direct)
        for place in zip(handles.xs, handles.ys, strict=True)
    ]


ERRANDS = {
    show_a_view: 40,
    stir: 14,
    type_a_model: 10,
    open_a_study: 10,
    open_a_file: 10,
    interrupt_a_drag: 4,
    tidy: 6,
    export: 6,
    zoom: 3,
    drag_a_handle: 3,
    compute_a_column: 3,
    choose_rows: 3,
    take_a_lesson: 5,
    save_and_reopen: 3,
    project: 3,
    resize: 2,
    write_a_lesson: 2,
    mark_a_class: 2,
    read_with_options: 2,
    paste_a_table: 2,
}
"""With how often each is chosen."""
