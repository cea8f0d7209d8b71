"""The cost's contours touching the lasso's diamond or ridge's circle."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from regression_studio.arrays import rounded
from regression_studio.explain.equation import theta_names
from regression_studio.explain.fit_quality import SYMBOLS
from regression_studio.explain.landscape import sample_note, theta_titles
from regression_studio.explain.penalty import region_label, touch_details, touch_sentence
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Band, Curve, Points
from regression_studio.gui.plotting.relief import CaptionedPlot, Contours, equalised
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.captioned_view import CaptionedView
from regression_studio.gui.views.choose.penalty_kind import NAMES, kind_box, kind_in_use
from regression_studio.gui.views.route_view import ParameterBox, is_quick
from regression_studio.gui.widgets.inputs import LogSlider
from regression_studio.gui.widgets.layout import boxed, row
from regression_studio.gui.widgets.text import describe, label
from regression_studio.scenes.landscape import Pair
from regression_studio.scenes.penalty import (
    Touch,
    matching_strength,
    plain_terrain,
    slopes_of,
    strength_span,
    touch,
)
from regression_studio.scenes.terrain import Terrain
from regression_studio.study.run import Run
from regression_studio.study.view_states import PenaltyKind, PenaltyState
from regression_studio.text.numbers import number

_KIND_TIP = (
    "The penalty that the slider sets. Changing it swaps one for about as much of the other."
)
_SLIDER_TIP = "A stronger penalty shrinks the region. At the far left there is none."


class PenaltyView(CaptionedView):
    title = "Penalty"
    follows_sliders = True

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        corner = Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft
        self.plot = plot = CaptionedPlot(session.theme, "penaltyPlot", corner)
        plot.grid.hide()
        self.across.addWidget(plot, 1)
        self.contours = Contours(plot)
        self._axes = [Curve(plot, Look("muted", 1.0), z=1) for _ in range(2)]
        self.region = Band(plot, "validation", 0.25, z=2)
        self.outline = Curve(plot, Look("validation", 2.0), z=3)
        self.touching = Curve(plot, Look("text", 1.5), z=4)
        self.best = Points(plot, Look("fit", 11), z=20)
        self.centre = Points(plot, Look("optimum", 17, symbol="d"), z=15)
        self.picture: Touch | None = None
        self.pair: Pair = (1, 2)
        self._terrain: Terrain | None = None
        self._boxes = [
            describe(ParameterBox(), f"penalty{side}Box", f"Parameter {side.lower()}")
            for side in ("Across", "Up")
        ]
        for side, box in enumerate(self._boxes):
            self.tools.addWidget(box)
            box.chosen.connect(partial(self._choose, side))
        self._kind = kind_box(self, "penaltyKindBox", _KIND_TIP)
        self._kind.chosen.connect(self._swap)
        slider = LogSlider(1e-2, 1e2, zero_at_left=True)
        self._slider = describe(slider, "penaltySlider", "Strength of the penalty", _SLIDER_TIP)
        slider.moved.connect(self._slide)
        session.shared.hurry_while_held(slider, self)
        slider.sliderReleased.connect(session.document.end_merge)
        self._strength = label(name="penaltyStrength")
        self.body.insertWidget(1, boxed(row(self._strength, slider, spacing=6), "tools"))
        self._wanted_kind = self.follow(PenaltyState, "varied")
        self.follow(PenaltyState, "pair")
        plot.view_box.sigResized.connect(self._follow_size)

    def needs(self, run: Run) -> str | None:
        takes_both = run.family.has_terms and not run.family.is_local
        count = len(slopes_of(run.problem)) if takes_both else 0
        self._kind.setVisible(count > 1)
        for box in self._boxes:
            box.setVisible(count > 2)
        if not takes_both:
            return "This needs a model that takes both ridge and the lasso, such as the linear one."
        return None if count > 1 else "This needs two slopes. Add a feature, or raise the degree."

    def show_run(self, run: Run) -> None:
        slopes, state = slopes_of(run.problem), self.states[PenaltyState]
        self.pair = (
            state.pair if state.pair and set(state.pair) <= set(slopes) else (slopes[0], slopes[1])
        )
        titles = theta_titles(run, self.states.letters)
        for box, j in zip(self._boxes, self.pair, strict=True):
            box.show_parameter([titles[each] for each in slopes], slopes.index(j))
        self._show_strength(run, kind_in_use(run.settings) or state.varied)
        if run.optimum is None:
            self.picture = None
            self.plot.wipe("Without a penalty there is no best fit.")
            self.caption(["Drag the slider to add one."], [])
            return
        self._terrain = plain_terrain(run.problem, self._terrain)
        work, draw = partial(touch, run, self._terrain, self.pair), partial(self._draw, run)
        subject = run.study.table.name, run.settings.target, run.selection.variables
        self.work_out(work, draw, (run.problem, self.pair), subject=subject, now=is_quick(run))

    def _show_strength(self, run: Run, kind: PenaltyKind) -> None:
        strength = getattr(run.settings, kind)
        self._kind.show_value(kind)
        self._slider.set_span(*strength_span(run.problem, kind))
        self._slider.show_value(strength)
        self._strength.setText(f"{SYMBOLS[kind]} = {number(strength)}")
        self._strength.setMinimumWidth(self.theme.pixels(6))  # so that the slider keeps still

    def _draw(self, run: Run, picture: Touch) -> None:
        self.picture, plot, letters = picture, self.plot, self.states.letters
        titles, names = theta_titles(run, letters), theta_names(run, letters)
        plot.set_titles(*(titles[j] for j in self.pair))
        self._frame(picture)
        self.contours.draw(picture.rings, picture.levels, picture.centre)
        self._axes[0].draw_level(0)
        self._axes[1].draw_upright(0)
        x, y = picture.outline()
        self.region.draw(x, -y, y)
        self.outline.draw_path(
            np.r_[x, x[::-1]],
            np.r_[y, -y[::-1]],
            region_label(picture.penalty) * bool(len(x) and self.roomy),
        )
        self.touching.draw_path(*np.vstack([picture.touching, picture.touching[:1]]).T)
        self.best.draw(picture.point[0], picture.point[1], "Best fit")
        held = len(slopes_of(run.problem)) > 2
        if picture.has_minimum and picture.penalty:
            across, up = picture.centre
            self.centre.draw(across, up, "No penalty on these" if held else "No penalty")
        else:
            self.centre.clear()
        plot.note.draw(sample_note(picture.terrain))
        sentence = touch_sentence(picture, [names[j] for j in self.pair])
        self.caption([self.lettered(sentence)], touch_details(picture, held))

    def _frame(self, picture: Touch) -> None:
        """With equal scales, or the circle would not be round."""
        (left, bottom), (right, top) = equalised(self.plot, picture.bounds).tolist()
        self.plot.set_spans((left, right), (bottom, top))

    def _follow_size(self) -> None:
        if self.picture:
            self._frame(self.picture)
            for mark in self.plot.marks:
                mark.draw_again()

    def _choose(self, side: int, position: int) -> None:
        """Choosing the parameter of the other axis swaps the two."""
        if run := self.session.run:
            chosen, other = slopes_of(run.problem)[position], self.pair[1 - side]
            other = self.pair[side] if chosen == other else other
            self.states.change(PenaltyState, pair=(other, chosen) if side else (chosen, other))

    def _slide(self, strength: float) -> None:
        kind, slider = self._kind.value, self._slider
        self._wanted_kind.set(kind)
        merge = slider if slider.isSliderDown() else None
        self.session.document.change(f"Change {SYMBOLS[kind]}", merge=merge, **{kind: strength})

    def _swap(self, kind: PenaltyKind) -> None:
        run = self.session.run
        self._wanted_kind.set(kind)
        if run and (other := kind_in_use(run.settings)) not in (None, kind):
            strengths = {other: 0.0, kind: rounded(matching_strength(run, kind), 2)}
            self.session.document.change(f"Change to {NAMES[kind].lower()}", **strengths)
