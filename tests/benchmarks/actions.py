"""Every action on a large table: how long it stalls the window, and how long it takes."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication

from regression_studio.gui.views.registry import view_names
from tests.benchmarks.driving import Driver
from tests.benchmarks.memory import megabytes

FEATURES = ("x1", "x2", "x3")
EXPORTS = {
    "exportReportAction": "report.html",
    "exportScriptAction": "script.py",
    "exportPredictionsAction": "predictions.csv",
    "exportCoefficientsAction": "coefficients.csv",
    "exportCostHistoryAction": "cost history.csv",
    "exportFigureAction": "figure.png",
    "exportAnimationAction": "animation.gif",
}
FORMS = {"exportReportAction": "reportForm", "exportFigureAction": "figureForm"}


def write_table(path, rows):
    """Three features, a class and a number to predict. A million rows are drawn, and repeated."""
    random, drawn = np.random.default_rng(rows), min(rows, 1_000_000)
    x = random.normal(size=(drawn, 3))
    score = 0.5 + x @ [1.0, -2.0, 0.5]
    cells = np.c_[x, random.logistic(size=drawn) < score, score + random.normal(size=drawn)]
    text = ("%.4f,%.4f,%.4f,%d,%.4f\n" * drawn) % tuple(cells.ravel().tolist())
    with path.open("w") as file:
        file.writelines(["x1,x2,x3,class,y\n", *[text] * (rows // drawn)])


class Tour:
    """Each method goes through one kind of action, and yields names with timings."""

    def __init__(self, source, folder):
        self.driver = driver = Driver()
        self.source, self.folder = source, folder
        self.session, self.table, self.time = driver.session, driver["dataTable"], driver.time

    def opening(self):
        yield "open a CSV", self.time(lambda: self.driver.window.open_path(self.source))
        self.check_fit()

    def settings(self):
        yield "change the features", self.change(features=FEATURES)
        yield "degree 3", self.change(degree=3)
        yield "interactions", self.change(interactions=True)
        yield "hold rows out", self.change(validation=0.2)
        yield "gradient descent", self.change(degree=1, validation=0.0, method="gd", alpha=0.3)
        self.check_fit()

    def views(self, model="linear"):
        for name in view_names():
            yield f"{name}, {model}", self.time(lambda name=name: self.driver.stage.show_view(name))
        self.time(lambda: self.driver.stage.show_views(["landscape", "equation"]))

    def comparing(self):
        yield "race the methods", self.trigger("raceAction")
        assert len(self.session.pins.solved) == 3
        yield "try learning rates", self.trigger("ladderAction")
        yield "remove the pinned runs", self.trigger("unpinAction")
        self.time(lambda: self.driver.stage.show_view("landscape"))

    def editing(self):
        table, document = self.table, self.session.document
        rows, cells = self.session.study.table.row_count, self.table.model()
        yield "sort", self.time(lambda: table.sortByColumn(0, Qt.SortOrder.DescendingOrder))
        assert (np.diff(self.column("x1")[cells.order]) <= 0).all()
        yield "unsort", self.time(lambda: table.sort_by(None))
        yield "edit a cell", self.time(lambda: cells.setData(cells.index(5, 0), "7"))
        assert self.column("x1")[5] == 7
        yield "select a column", self.time(lambda: table.selectColumn(0))
        assert len(document.selection) == rows
        if rows <= 1_000_000:
            yield "copy a column", self.trigger("copyAction")
        QGuiApplication.clipboard().setText("1.5\t2.5\n" * 100_000)
        self.time(lambda: table.go_to(0, "x1"))
        yield "paste 100,000 rows", self.trigger("pasteAction")
        assert self.column("x2")[99_999] == 2.5
        yield "undo", self.trigger("undoAction")
        third = np.arange(0, rows, 3)
        for verb in ("exclude", "delete"):
            yield f"select rows to {verb}", self.time(lambda: document.select(third))
            yield f"{verb} a third of the rows", self.trigger(f"{verb}RowsAction")
            assert self.session.run.problem.row_count == rows - len(third)
            yield f"undo {verb}", self.trigger("undoAction")
        self.check_fit()

    def saving(self):
        path, fitted = self.folder / "study.regstudio", self.session.run.final.theta
        yield "save", self.to_file("saveAsAction", path)
        yield "open a study", self.time(lambda: self.driver.window.open_path(path))
        np.testing.assert_array_equal(self.session.run.final.theta, fitted)

    def exports(self):
        for action, name in EXPORTS.items():
            yield name, self.to_file(action, self.folder / name)
        yield "apply the fit", self.to_file("applyFitAction", self.source, self.folder / "new.csv")

    def logistic(self):
        yield "logistic fit", self.change(target="class", method="newton", alpha=None)
        assert self.session.run.family.name == "logistic" and self.session.run.at_optimum
        yield from self.views("logistic")

    def cancelling(self):
        """These are timed from the press of Cancel until every thread is idle."""
        change, window = self.session.document.change, self.driver.window
        slow = {
            "a logistic descent": lambda: change("Slow", method="gd", tolerance=0.0),
            "a fit of 220 terms": lambda: change("Slow", method="newton", degree=9),
            "reading a CSV": lambda: window.open_path(self.source),
        }
        for name, begin in slow.items():
            begin()
            self.driver.wait(0.1 if "CSV" in name else 0.4)
            assert self.session.tasks, f"{name} ended before it could be cancelled"
            yield name, self.time(self.driver.cancel)

    def change(self, **settings):
        return self.time(lambda: self.session.document.change("Change", **settings))

    def trigger(self, name):
        return self.time(self.driver[name].trigger)

    def to_file(self, name, *paths):
        action = self.driver[name]

        def act():
            action.trigger()
            if form := FORMS.get(name):
                self.driver[form].ok.click()
            for path in paths:
                self.driver.name_file(path)
            self.driver.wait_for(paths[-1].exists)  # a figure is saved once its form has drawn it

        timing = self.time(act)
        assert paths[-1].stat().st_size
        return timing

    def column(self, name):
        return self.session.study.table.column(name).values

    def check_fit(self):
        run = self.session.run
        x = np.c_[np.ones(len(self.column("y"))), *map(self.column, run.settings.features)]
        expected = np.linalg.solve(x.T @ x, x.T @ self.column("y"))
        np.testing.assert_allclose(run.final.coefficients, expected, atol=1e-4)


def tour(source, kinds):
    """For each kind of action, the timing of each by its name; and the peak memory."""
    with TemporaryDirectory() as folder:
        guide = Tour(source, Path(folder))
        found = {kind: dict(getattr(guide, kind)()) for kind in kinds}
        guide.driver.close()
    return found, megabytes(peak=True)
