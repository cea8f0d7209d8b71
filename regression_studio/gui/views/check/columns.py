"""The target against each column; the correlations between columns, and their scatter plots."""

import math
from functools import partial

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.data.table import Column
from regression_studio.explain.coefficients import fitted_rows
from regression_studio.gui.plotting.cell_grid import Cell, CellGrid
from regression_studio.gui.plotting.scatter_matrix import ScatterMatrix
from regression_studio.gui.plotting.small_plots import SmallPlot, SmallPlots
from regression_studio.gui.session.session import Session
from regression_studio.gui.session.states import switch
from regression_studio.gui.views.captioned_view import CaptionedView
from regression_studio.gui.views.view import is_small
from regression_studio.scenes.survey import Survey, survey
from regression_studio.study.run import Run
from regression_studio.study.view_states import ColumnsState
from regression_studio.text.numbers import DASH, number
from regression_studio.text.phrases import quoted, shorten

_MOST_CORRELATED, _MOST_IN_A_TAB = 12, 8
_MOST_PAIRED, _MOST_PAIRED_IN_A_TAB = 7, 4
_PAIRS_TIP = "Show a scatter-plot matrix: the target and the numeric columns, each against each."
_SWITCH_TIP = "Show the correlations between the columns, in place of the plots."
_INVITATION = "Click a plot to fit that column alone; Ctrl-click adds or removes it."


class ColumnsView(CaptionedView):
    title = "Columns"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plots = SmallPlots(session.theme, "columnPlots")
        self.matrix = CellGrid(session.theme, "correlationMatrix")
        self._switched = self.follow(ColumnsState, "correlations")
        self._switch = switch(self._switched, "correlationsToggle", "Correlations", _SWITCH_TIP)
        self.tools.addWidget(self._switch)
        self.pairs = ScatterMatrix(session.theme, "scatterMatrix")
        self._paired = self.follow(ColumnsState, "pairs")
        self.tools.addWidget(switch(self._paired, "pairsToggle", "All pairs", _PAIRS_TIP))
        self.pairs.clicked.connect(self._use_scatter)
        self.across.addWidget(self.pairs)
        self.across.addWidget(self.plots, 6)
        self.across.addWidget(self.matrix, 5)
        self.plots.clicked.connect(self._use)
        self.matrix.clicked.connect(self._use_pair)

    def show_run(self, run: Run) -> None:
        self.plots.mark(set(run.settings.features or ()))
        few = is_small(run) and len(run.study.table.columns) <= 30
        work, draw = partial(survey, run), partial(self._draw, run)
        subject = run.study.table, run.settings.target, run.settings.derived
        self.work_out(work, draw, run.selection, subject=subject, now=few)

    def _draw(self, run: Run, found: Survey) -> None:
        if not found.columns:
            self.say("No other column can be plotted.")
            return
        y = _spread(found.sample_target, jitter=run.selection.classes is not None)
        each = zip(found.columns, found.sample, found.with_target.tolist(), strict=True)
        self.plots.draw([_small_plot(*one, y) for one in each], self._y_title(run, found))
        numeric = np.flatnonzero(np.isfinite(found.between.diagonal()))
        kept = numeric[: _MOST_CORRELATED if self.roomy else _MOST_IN_A_TAB]
        names = [found.columns[j].name for j in kept]
        heading = f"Correlation r over {fitted_rows(run)}" * self.roomy
        self.matrix.draw(names, _cells(names, found.between[np.ix_(kept, kept)]), heading)

        paired = self._paired.value
        correlated = len(kept) > 1 and not paired
        switched = correlated and not self.roomy and self._switched.value
        self._switch.setVisible(correlated and not self.roomy)
        self.matrix.setVisible(switched or (self.roomy and correlated))
        self.plots.setVisible(not switched and not paired)
        self.pairs.setVisible(paired)
        if paired:
            self._draw_pairs(run, found, y)
        brief = "Click a cell to fit that pair." if switched else "Click a plot to fit that column."
        if not paired:
            self.caption([brief], _remarks(run, found, len(found.columns)))

    def _draw_pairs(self, run: Run, found: Survey, y: Floats) -> None:
        most = _MOST_PAIRED if self.roomy else _MOST_PAIRED_IN_A_TAB
        kept = (found.measured or list(range(len(found.columns))))[: most - 1]
        ends = run.selection.classes or _ends(run.selection.target, found.sample_target)
        columns = [SmallPlot(run.selection.target.name, y, y, (ends[0], ends[-1]), (), "")]
        for j in kept:
            column, values = found.columns[j], found.sample[j]
            x, known = values.copy(), ~np.isnan(values)
            x[known] = _spread(values[known], jitter=bool(column.levels), seed=j + 1)
            columns.append(SmallPlot(column.name, x, y, _ends(column, values), (), ""))
        r = np.ones((len(columns),) * 2)
        r[0, 1:] = r[1:, 0] = found.with_target[kept]
        r[1:, 1:] = found.between[np.ix_(kept, kept)]
        cells = _cells([column.name for column in columns], r)
        self.pairs.draw(columns, {place: cell.tip for place, cell in cells.items()})
        brief = "Click a plot to fit its columns."
        self.caption([brief], _remarks(run, found, len(kept), self.pairs.most_rows))

    def _y_title(self, run: Run, found: Survey) -> str:
        name, classes = shorten(run.selection.target.name), run.selection.classes
        ends = classes or map(number, (found.sample_target.min(), found.sample_target.max()))
        return "{}, from {} up to {}".format(name, *ends) if self.roomy else name

    def _use_pair(self, cell: tuple[int, int], adding: bool) -> None:
        self._choose({self.matrix.names[j] for j in cell}, adding)

    def _use_scatter(self, cell: tuple[int, int], adding: bool) -> None:
        if names := {self.pairs.columns[j].name for j in cell if j}:  # the first is the target
            self._choose(names, adding)

    def _use(self, name: str, adding: bool) -> None:
        self._choose({name}, adding)

    def _choose(self, names: set[str], adding: bool) -> None:
        chosen = self.session.chosen
        if adding:
            before = set(chosen.features or ())
            names = before - names if names < before else before | names
        features = tuple(name for name in self.session.study.full_table.names if name in names)
        self.session.document.change("Change the features", target=chosen.target, features=features)


def _remarks(run: Run, found: Survey, shown: int, most_rows: int | None = None) -> list[str]:
    sampled, rows = len(found.sample_target[:most_rows]), len(run.selection.training)
    some = f" ({shown} of {found.column_count:,})" * (shown < found.column_count)
    return [
        "Ctrl-click adds or removes one.",
        f"Those most correlated with {quoted(run.selection.target.name)} come first{some}.",
        f"The plots show {sampled:,} of the {rows:,} rows that r comes from." * (sampled < rows),
    ]


def _ends(column: Column, values: Floats) -> tuple[str, str]:
    known = values[~np.isnan(values)]
    low, high = (
        column.levels[int(end)] if column.levels else number(end, 3, column.kind != "date")
        for end in ((known.min(), known.max()) if len(known) else column.extent)
    )
    return low, high


def _small_plot(column: Column, values: Floats, r: float, y: Floats) -> SmallPlot:
    known, (low, high) = ~np.isnan(values), _ends(column, values)
    remarks = () if math.isnan(r) else (f"r = {_two_places(r)}", _two_places(r))
    tip = "\n".join([f"{column.name}, from {low} to {high}", *remarks[:1], _INVITATION])
    x = _spread(values[known], jitter=bool(column.levels), seed=1)
    return SmallPlot(column.name, x, y[known], (low, high), remarks, tip)


def _spread(values: Floats, jitter: bool, seed: int = 0) -> Floats:
    """From 0 to 1. Labels are shaken a little, or their points would hide one another."""
    if jitter:
        values = values + np.random.default_rng(seed).uniform(-0.15, 0.15, len(values))
    if not len(values) or values.min() == values.max():
        return np.full(len(values), 0.5)
    return (values / 2 - values.min() / 2) / (values.max() / 2 - values.min() / 2)


def _cells(names: list[str], matrix: Floats) -> dict[tuple[int, int], Cell]:
    cells = {}
    for i, j in np.ndindex(len(names), len(names)):
        r = float(matrix[i, j])
        text = DASH if math.isnan(r) else _two_places(r)
        tip = f"{names[i]} and {names[j]}: r = {text}."
        if i == j or math.isnan(r):
            cells[i, j] = Cell("1" if i == j else text, "faint", 0.1, tip=tip)
        else:
            brief = text.replace("0.", ".") if len(names) > 6 else text
            cells[i, j] = Cell(brief, "fit" if r < 0 else "points", abs(r), tip=tip)
    return cells


def _two_places(r: float) -> str:
    return f"{r:z.2f}".replace("-", "−")
