"""Newton's method as root finding: J′ along its direction, and the tangent that it follows."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from regression_studio.explain.landscape import newton_note, sample_note
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.route_view import RouteView
from regression_studio.gui.views.step.tangent_plot import TangentPlot
from regression_studio.gui.views.view import is_small
from regression_studio.scenes.geometry import span_of
from regression_studio.scenes.step_pictures import NewtonLine, newton_line
from regression_studio.scenes.terrain import Terrain
from regression_studio.study.run import Frame, Run
from regression_studio.text.numbers import number


class NewtonView(RouteView):
    title = "Newton's method finds where J′ = 0"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.plot = TangentPlot(session.theme, "newtonPlot", Qt.AlignmentFlag.AlignLeft)
        self.body.addWidget(self.plot, 1)
        self.plot.set_titles("Distance along Newton's direction, in full steps", "Slope J′")
        self.axis = Curve(self.plot, Look("muted", 1.2), z=2)
        self.root = Points(self.plot, Look("optimum", 19, symbol="d"), z=15)
        self.full_step = Points(self.plot, Look("fit", 9, symbol="s"), z=21)
        self.taken = Points(self.plot, Look("text", 11, symbol="t1"), z=22)

    def needs(self, run: Run) -> str | None:
        if run.problem.penalty.l1:
            return (
                "Newton's method needs a smooth cost, and the lasso gives J corners. Set λ₁ to 0."
            )
        return None

    def show_run(self, run: Run) -> None:
        # On a quadratic cost J′ lies right under its tangent, and both must show.
        self.plot.curve.set_look(
            Look("points", 7, opacity=0.4) if run.family.quadratic else Look("points", 2.6)
        )

    def show_frame(self, frame: Frame) -> None:
        run, terrain = frame.run, self.terrain_of(frame.run)
        self.request(
            partial(newton_line, terrain, frame),
            partial(self._draw, terrain, run),
            inputs=(run, frame.step, run.finished),
            now=is_small(run),
        )

    def _draw(self, terrain: Terrain, run: Run, line: NewtonLine | None) -> None:
        plot = self.plot
        if line is None:
            plot.wipe("There is no Newton step to show: here J is flat, or too large to draw.")
            return
        ts, slope = line.ts, line.slope
        # Far from the minimum J′ can climb so high that the tangent would seem to lie on the axis.
        heights = np.r_[line.slopes.clip(2 * slope, -3 * slope), -0.45 * slope]
        plot.set_spans((ts[0], ts[-1]), span_of(heights))
        self.axis.draw_level(0)
        plot.curve.draw(ts, line.slopes, "J′")
        plot.tangent.draw_path(ts[[0, -1]], slope * (1 - ts[[0, -1]]), "Tangent")
        plot.current.draw(0, slope)
        plot.draw_step(0.0, 0.0, 1.0, float(np.interp(1.0, ts, line.slopes)), "")
        self.full_step.draw(1, 0, "Full step")
        if line.root is None:
            self.root.clear()
        else:
            self.root.draw(line.root, 0, "J′ = 0")
        if line.taken is None or line.taken > 0.99:
            self.taken.clear()
        else:
            self.taken.draw(line.taken, 0, f"Shortened to {number(line.taken, 2)}")
        plot.note.draw(f"{newton_note(line, run)} {sample_note(terrain)}".strip())
