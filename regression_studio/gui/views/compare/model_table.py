"""The current run and the pinned ones side by side, where they are different models."""

from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from regression_studio.errors import InputError
from regression_studio.explain.model_tests import comparison_notes, comparison_table
from regression_studio.gui.widgets.layout import column
from regression_studio.gui.widgets.text import describe, label
from regression_studio.gui.widgets.text_table import TextTable, cells_of
from regression_studio.study.model_comparison import compare_models, why_incomparable
from regression_studio.study.run import Run
from regression_studio.study.settings import Settings
from regression_studio.text.tables import ResultTable

Named = tuple[str, Run]
_TERMS, _STATISTIC, _AIC = 1, 2, 5
_SCROLL_BAR = 14


class ModelTable(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.table = describe(TextTable(), "modelTable", "The models side by side")
        self.table.setAlternatingRowColors(True)
        self.remark = label(role="small", wrap=True, name="modelRemark")
        self.setLayout(column(self.table, self.remark, spacing=2))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_columns()

    def _fit_columns(self) -> None:
        """The last to go are p, the validation cost and AIC."""
        count = self.table.model().columnCount()
        order = [*range(count - 1, _AIC, -1), _STATISTIC, _TERMS]
        spare = [order[: n + 1] for n in range(len(order))]
        self.table.fit_into(self.width() - _SCROLL_BAR, spare)

    def wait(self) -> None:
        self.table.fill([], [])
        self.remark.setText("Working it out…")

    def show_models(self, found: tuple[ResultTable, list[str]]) -> None:
        table, notes = found
        self.table.fill(*cells_of(table))
        self._fit_columns()
        self.remark.setText(" ".join([*notes, table.caption]))


def different_models(runs: Sequence[Named]) -> list[Named]:
    """One run for each model that can be compared with the first; the smallest comes first."""
    models: dict[object, Named] = {}
    for name, run in runs:
        if not why_incomparable(runs[0][1], run):
            model = frozenset(run.problem.design.terms.names), run.problem.penalty
            models.setdefault((model, run.problem.design.data.rows.offsets is None), (name, run))
    return sorted(models.values(), key=lambda named: named[1].problem.rank)


def tabulate(models: Sequence[Named], current: Settings) -> tuple[ResultTable, list[str]]:
    """Rows are held out as they are now, whenever a model was pinned."""
    names = [name for name, _ in models]
    try:
        comparison = compare_models([run.study for _, run in models], held_out_as=current)
    except InputError as error:  # the pins themselves must stay in sight
        return ResultTable([], []), [f"The models cannot be fitted to the rows they share. {error}"]
    return comparison_table(comparison, names, 5), comparison_notes(comparison, names)
