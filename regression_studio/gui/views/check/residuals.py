"""Residuals against the fit or a feature, a normal Q-Q plot, and leverage with Cook's distance."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

from regression_studio.explain.equation import caveat
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.pointer import Pointer
from regression_studio.gui.plotting.tags import Tags
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.captioned_view import CaptionedView, needs_a_fit
from regression_studio.gui.views.row_picker import RowPicker
from regression_studio.gui.views.view import is_small
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import column
from regression_studio.gui.widgets.text import describe, label
from regression_studio.scenes.residual_scene import KINDS, Panel, panels
from regression_studio.study.run import Run
from regression_studio.study.view_states import ResidualsState
from regression_studio.text.numbers import number

_CHOICE_TIP = "What to plot the training rows' residuals against."
_OTHERS = [("Normal Q-Q", "quantiles"), ("Leverage", "leverage")]


class RowsPlot(QStackedWidget):
    """Points that stand for rows, or a line on why there are none. A click selects the row."""

    def __init__(self, session: Session, name: str) -> None:
        super().__init__()
        self.panel: Panel | None = None
        self.plot = Plot(session.theme, name)
        self.points = Points(self.plot, Look("points", 8, 0.8))
        self.bars = Curve(self.plot, Look("points", 1.4, 0.8), z=4)
        self.guide = Curve(self.plot, Look("fit", 1.5, dashed=True), z=8)
        self.trend = Curve(self.plot, Look("fit", 2.4), z=9)
        self.tags = Tags(self.plot, Look("text"))
        self.picker = RowPicker(self.plot, session)
        self.why_not = label(role="muted", wrap=True)
        self.why_not.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.addWidget(self.plot)
        self.addWidget(self.why_not)
        self._pointer = Pointer(self.plot, self._tip)

    def draw(self, panel: Panel | str, roomy: bool, rows: str) -> None:
        self.setCurrentIndex(isinstance(panel, str))
        if isinstance(panel, str):
            self.panel = None
            self.why_not.setText(panel)
            return
        self.panel = panel
        self.plot.set_titles(*panel.titles)
        self.plot.x_axis.set_scale(names=dict(enumerate(panel.levels)))
        self.plot.set_spans(*panel.spans)
        self.points.draw_cloud(panel.cloud, rows)
        if panel.error_bars is None:
            self.bars.clear()
        else:
            self.bars.draw_segments(*panel.error_bars)
        self.guide.draw_path(*panel.guide, panel.guide_label)
        self.guide.set_look(Look("muted" if panel.trend else "fit", 1.5, dashed=True))
        if panel.trend:
            self.trend.draw_path(*panel.trend, "Mean" if panel.levels else "Trend")
        else:
            self.trend.clear()
        self.tags.draw(panel.tags if roomy else panel.tags[:1])
        self.picker.show_selection()

    def _tip(self, x: float, y: float) -> str:
        cloud = self.points.cloud
        if self.panel is None or cloud is None or cloud.rows is None:
            return ""
        if (at := self._pointer.nearest(cloud, x, y)) is None:
            return ""
        levels = self.panel.levels
        across = levels[round(cloud.x[at])] if levels else number(cloud.x[at])
        values = map("{}: {}".format, self.panel.titles, (across, number(cloud.y[at])))
        return "\n".join([f"Row {cloud.rows[at] + 1:,}. Click to find it in the table.", *values])


class ResidualsView(CaptionedView):
    title = "Residuals"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plots = {kind: RowsPlot(session, f"{kind}Plot") for kind in KINDS}
        self._choice = describe(Choice(letters=12), "residualsBox", "Against", _CHOICE_TIP)
        self.tools.addWidget(self._choice)
        self._choice.chosen.connect(self.follow(ResidualsState, "plot").set)
        first, *others = self.plots.values()
        self.across.addWidget(first)
        self.across.addLayout(column(*others, spacing=8))

    def needs(self, run: Run) -> str | None:
        return needs_a_fit(run)

    def show_run(self, run: Run) -> None:
        encoder, wanted = run.selection.encoder, self.states[ResidualsState].plot
        # One level of a factor, or one column of a spline, stands for its source.
        sources = [encoder.positions[each.name] for each in encoder.inputs]
        entries = [(f"Against {encoder.inputs[j].name}", j) for j in dict.fromkeys(sources)]
        others = [] if self.roomy else _OTHERS
        if isinstance(wanted, int) and 0 <= wanted < len(sources):
            wanted = sources[wanted]
        chosen = self._choice.offer_for(wanted, [("Against fitted", None), *others, *entries])
        kind, variable = (chosen, None) if isinstance(chosen, str) else ("residuals", chosen)
        kinds = KINDS if self.roomy else (kind,)
        work, draw = partial(panels, run, kinds, variable), partial(self._draw, run)
        subject = run.selection, kinds, variable
        self.work_out(work, draw, (run, kinds, variable), subject=subject, now=is_small(run))

    def _draw(self, run: Run, found: dict[str, Panel | str]) -> None:
        self.across.setStretch(0, 6 * ("residuals" in found))
        self.across.setStretch(1, 5 * (found.keys() != {"residuals"}))
        for kind, plot in self.plots.items():
            plot.setVisible(kind in found)
            if kind in found:
                plot.draw(
                    found[kind], self.roomy, "Training rows" if run.selection.held_out else ""
                )
        remarks = [panel.remark for panel in found.values() if isinstance(panel, Panel)]
        self.caption(
            [caveat(run.final), *remarks], ["Click a point, or drag a box, to select rows."]
        )
