"""The rows over two features, and the fitted surface through them, in three dimensions."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from regression_studio.explain.equation import left_side
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, MarkPool, Points
from regression_studio.gui.plotting.relief import CaptionedPlot
from regression_studio.gui.plotting.sheet import Sheet
from regression_studio.gui.plotting.solid import Camera, Scaffold
from regression_studio.gui.plotting.turntable import HINT, Turntable
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.fitting.layers.data_points import group_label, group_look
from regression_studio.gui.views.view import View, is_small
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.text import describe
from regression_studio.scenes.plane import MOST_POINTS, Plane, is_adjusted, possible_pairs
from regression_studio.study.run import Frame, Run
from regression_studio.study.view_states import PlaneState

_TILT = 22.0
_MOST_STEMS = 200
_EDGE_TIP = "The feature along one edge of the floor. Any others are held at their means."
_STEMS_TIP = f"Join each point to the surface, if there are at most {_MOST_STEMS}."


class PlaneView(View):
    title = "Plane"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        corner = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignRight
        self.plot = plot = CaptionedPlot(session.theme, "planePlot", corner)
        self.body.addWidget(describe(plot, "planePlot", "The fitted surface", HINT), 1)
        self.scaffold = Scaffold(plot)
        self.sheet = Sheet(self.scaffold)
        self.stems = Curve(plot, Look("muted", 1.0, 0.7), z=2)
        self.behind, self.in_front = MarkPool(Points, plot, 1), MarkPool(Points, plot, 5)
        self.plane: Plane | None = None
        self._across = describe(Choice(letters=8), "planeAcrossBox", "Feature across", _EDGE_TIP)
        self._along = describe(Choice(letters=8), "planeAlongBox", "Feature along", _EDGE_TIP)
        for box, field in ((self._across, "across"), (self._along, "along")):
            self.tools.addWidget(box)
            box.chosen.connect(self.follow(PlaneState, field).set)
        self.add_option(
            self.follow(PlaneState, "residuals"), "planeResiduals", "Residuals", _STEMS_TIP
        )
        angles = self.states.field(PlaneState, "angles")
        self.turntable = Turntable(self.scaffold, angles.set)
        self._arranged = False
        angles.changed.connect(self._rearrange)
        plot.view_box.sigResized.connect(self._rearrange)

    def needs(self, run: Run) -> str | None:
        return None if possible_pairs(run, None)[1] else "This view needs two numeric features."

    def show_run(self, run: Run) -> None:
        state, inputs = self.states[PlaneState], run.selection.encoder.inputs
        firsts, seconds = possible_pairs(run, state.across)
        if not seconds:  # the chosen one is computed from all the others
            firsts, seconds = possible_pairs(run, None)
            state = PlaneState(along=state.along)
        pair = []
        for box, wanted, offered in (
            (self._across, state.across, firsts),
            (self._along, state.along, seconds),
        ):
            names = [inputs[j].name for j in offered]
            pair.append(offered[names.index(box.offer_for(wanted, [(n, n) for n in names]))])
            box.setVisible(len(firsts) > 2)
        self.plane = None
        work = partial(Plane.of, run, (pair[0], pair[1]))
        self.request(work, self._take, inputs=(run, pair), now=is_small(run))

    def show_frame(self, frame: Frame) -> None:
        if (plane := self.plane) is None:
            return
        if not self._arranged:
            self._arrange(plane)
        project, run = self.scaffold.project, plane.run
        self.sheet.draw(plane.surface(frame), "Best fit" if frame.is_answer else "Fit")
        places = np.concatenate(list(plane.points.values()))
        feet = plane.feet(frame, places)
        seen, hidden = project(places), self.sheet.hides(places, feet)
        groups = np.repeat(range(len(plane.points)), [len(each) for each in plane.points.values()])
        for n, (group, far, near) in enumerate(
            zip(plane.points, self.behind, self.in_front, strict=True)
        ):
            far.draw(*seen[(groups == n) & hidden].T)
            x, y = seen[(groups == n) & ~hidden].T
            near.draw(x, y, group_label(run, group))
        wanted = self.states[PlaneState].residuals and not run.family.predicts_class
        # Adjusted heights belong to the best fit, so they show the residuals of no other.
        if (
            wanted
            and len(places) <= _MOST_STEMS
            and (frame.is_answer or not is_adjusted(run, plane.pair))
        ):
            self.stems.draw_segments(*seen.T, *project(self.sheet.within_reach(feet)).T)
        else:
            self.stems.clear()

    def _take(self, plane: Plane) -> None:
        self.plane, self._arranged = plane, False

    def _rearrange(self) -> None:
        self._arranged = False
        self.redraw_frame()

    def _arrange(self, plane: Plane) -> None:
        self._arranged = True
        run, angles = plane.run, self.states[PlaneState].angles
        self.scaffold.camera = Camera(*angles or (plane.open_turn, _TILT)).moved(0, 0)
        self.turntable.fit()
        across, along = (run.selection.encoder.inputs[j].name for j in plane.pair)
        height = left_side(run) + (", adjusted" if is_adjusted(run, plane.pair) else "")
        self.scaffold.set_axes(plane.box, (across, along, height))
        looks = [group_look(run, group) for group in plane.points]
        looks = [replace(look, size=0.85 * look.size) for look in looks]
        self.in_front.resize(looks)
        self.behind.resize([replace(look, opacity=0.4) for look in looks])
        notes = []
        if not run.selection.encoder.settled_by(plane.pair):
            notes.append("Other features are held at their means.")
        if (
            len(run.selection.training) + sum(map(len, run.selection.held_out.values()))
            > MOST_POINTS
        ):
            notes.append(f"A sample of {MOST_POINTS:,} rows is drawn.")
        self.plot.note.draw(" ".join(notes))
