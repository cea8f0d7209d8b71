"""Compares θ with a run's last parameters, where the run cannot be replayed with slips."""

from collections.abc import Iterator

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.homework.matching import Match
from regression_studio.homework.printed import Printed
from regression_studio.lazy import lazy
from regression_studio.study.run import Frame, Run, solve

_NEAR = 1e-3  # of each parameter: where general optimisers stop
_SHUFFLES, _DEVIATIONS = 6, 5


def why_not_replayed(run: Run) -> str | None:
    if run.method.stochastic:
        return "Stochastic descent depends on how the rows were shuffled."
    if run.family.scores_each_class:
        return "The usual slips are not tried on a model with a θ for each class."
    if run.family.is_local:
        return "A local model has another θ at each query; ours is at the one that is set."
    if not run.family.has_terms:
        return "The usual slips are not tried on an equation."
    if not (run.method.uses_alpha or run.at_optimum):
        return "Our run ends short of a minimum, so the usual slips are not tried."
    return None


class Final:
    def __init__(self, run: Run) -> None:
        self._run, self._classes = run, run.family.score_count

    def match(self, theirs: Printed) -> tuple[Match, Frame] | None:
        """If they agree, on what reading, and their θ as a fit."""
        run = self._run
        for near in (False, True) if run.at_optimum or run.method.stochastic else (False,):
            for original_units in (False, True):
                ours = self._parameters(run.final, original_units)
                for values, margins in self._layouts(theirs):
                    allowed = margins + (self._leeway(ours, original_units) if near else 0)
                    if (abs(values - ours) <= allowed).all():
                        match = Match(None, (), original_units, near=near)
                        return match, self.frame(values, original_units)
        return None

    def frame(self, values: Floats, original_units: bool) -> Frame:
        run = self._run
        theta = np.r_[np.zeros(run.problem.parameter_count - len(values)), values]
        if original_units and run.settings.scaling != "none" and run.family.has_terms:
            run = self._unscaled
        return run.frame_at(theta)

    @lazy
    def _unscaled(self) -> Run:
        plain = {"scaling": "none", "ridge": 0.0, "lasso": 0.0, "method": None, "start": None}
        return Run(self._run.study.with_settings(**plain), self._run)

    def _parameters(self, frame: Frame, original_units: bool) -> Floats:
        """Those of several classes are measured from the first's, since only differences count."""
        if original_units:
            return frame.coefficients
        theta = frame.theta.reshape(self._classes, -1)
        return frame.theta if self._classes == 1 else (theta[1:] - theta[0]).ravel()

    def _leeway(self, ours: Floats, original_units: bool) -> Floats:
        if not self._run.method.stochastic:
            return _NEAR * abs(ours)
        ends = np.array([self._parameters(frame, original_units) for frame in self._shuffled])
        return np.asarray(_DEVIATIONS * np.sqrt(np.mean((ends - ours) ** 2, axis=0)))

    @lazy
    def _shuffled(self) -> list[Frame]:
        run = self._run
        seeds = [seed for seed in range(_SHUFFLES + 1) if seed != run.settings.seed][:_SHUFFLES]
        others = (solve(run.study.with_settings(seed=seed), run) for seed in seeds)
        return [other.final for other in others if other.status != "diverged"]

    def _layouts(self, theirs: Printed) -> Iterator[tuple[Floats, Floats]]:
        """Their values and margins in our order, for each way to print a θ for several classes."""
        if self._classes == 1:
            yield theirs.values, theirs.margins
            return
        places = np.arange(len(theirs))
        count = len(theirs) * self._classes // self._run.problem.parameter_count
        intercepts_apart = np.c_[places[:count], places[count:].reshape(count, -1)]
        for layout in (places.reshape(count, -1), places.reshape(-1, count).T, intercepts_apart):
            values, margins = theirs.values[layout], theirs.margins[layout]
            if count == self._classes:
                values, margins = values[1:] - values[0], margins[1:] + margins[0]
            yield values.ravel(), margins.ravel()
