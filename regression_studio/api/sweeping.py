"""`sweep` and its result."""

from typing import Any, Unpack, get_args

from regression_studio.analysis.folds import Measure
from regression_studio.api.inputs import study_from, whole
from regression_studio.api.keywords import Options
from regression_studio.arrays import Ints
from regression_studio.errors import InputError
from regression_studio.explain.fit_quality import (
    PENALTY_SET_ASIDE,
    gaps,
    judgement,
    scored_on,
    search_sentence,
    simplest_sentence,
    singularities,
    subset_sentence,
)
from regression_studio.explain.notes import left_out_sentence
from regression_studio.study.selection import Selection
from regression_studio.study.study import Study
from regression_studio.study.sweeps import DEFAULT_MAX_DEGREE, NEEDS_TERMS, Curves, Sweeper, Varied
from regression_studio.text.phrases import counted

_KEYS = ("training_cost", "validation_cost", "validation_sd")
_OWN_KEYS = {
    "degree": ("degrees", *_KEYS, "best_degree", "simplest_degree"),
    "ridge": ("ridges", *_KEYS, "best_ridge", "simplest_ridge", "terms", "thetas"),
    "lasso": ("lassos", *_KEYS, "best_lasso", "simplest_lasso", "terms", "thetas"),
    "features": ("sizes", "subsets", *_KEYS, "best_size", "simplest_size", "stepwise"),
    "bandwidth": ("bandwidths", *_KEYS, "best_bandwidth", "simplest_bandwidth"),
    "rows": ("rows", *_KEYS),
}
_SHARED_KEYS = (
    "model",
    "target",
    "features",
    "rows_used",
    "rows_skipped",
    "folds",
    "measure",
    "notes",
)


def sweep(
    data: Any,
    *,
    over: Varied = "degree",
    max_degree: int | None = None,
    folds: int | None = None,
    measure: Measure = "cost",
    **options: Unpack[Options],
) -> "Sweep":
    """Training and validation cost against the "degree", "ridge", "lasso", "features" or "rows",
    or a local model's "bandwidth".

    The validation rows are scored if there are any, and otherwise `folds` folds (5 by default).
    The `measure` is J, "mse" or "error_rate". `data` and the other keywords are those of `fit`.
    """
    if over not in get_args(Varied):
        raise InputError(
            f"A sweep is over degree, ridge, lasso, features, bandwidth or rows, not “{over}”."
        )
    if max_degree is not None and over != "degree":
        raise InputError("The highest degree applies only to a sweep over the degree.")
    if measure not in get_args(Measure):
        raise InputError(f"The measure is cost, mse or error_rate, not “{measure}”.")
    highest, folds = whole("max_degree", max_degree), whole("folds", folds)
    study = study_from(data, options)
    if study.equation:
        raise InputError(NEEDS_TERMS)
    sweeper = Sweeper.of(Selection(study), study.chosen, over, folds, measure)
    if over == "degree":
        curves = sweeper.degrees(DEFAULT_MAX_DEGREE if highest is None else highest)
    else:
        curves = {
            "ridge": sweeper.ridges,
            "lasso": sweeper.lassos,
            "features": sweeper.features,
            "bandwidth": sweeper.bandwidths,
            "rows": sweeper.rows,
        }[over]()
    return Sweep(study, sweeper, curves)


class Sweep:
    """Its attributes are the keys of `sweep --json`; one that does not exist is None.

    Costs are in the `measure`, unpenalised, in lists parallel to the values tried.
    """

    def __init__(self, study: Study, sweeper: Sweeper, curves: Curves) -> None:
        self.curves, self._study, self._sweeper = curves, study, sweeper
        settings, selection, scores = study.chosen, sweeper.selection, curves.scores
        self.model, self.target = settings.model, settings.target
        self.features = list(settings.features or ())
        self.rows_used, self.rows_skipped = len(selection.training), selection.rows_skipped
        self.folds = curves.folds and curves.folds.count
        self.measure = sweeper.measure
        self.training_cost = [score.training for score in scores]
        self.validation_cost = [score.validation for score in scores]
        self.validation_sd = [score.spread for score in scores]
        self.fold_costs = [score.fold_costs or None for score in scores]

        varied, values = curves.varied, list(curves.values)
        best, simplest = (None if i is None else values[i] for i in (curves.best, curves.simplest))
        found: dict[str, tuple[Any, Any, Any]] = {varied: (values, best, simplest)}
        absent = None, None, None
        self.degrees, self.best_degree, self.simplest_degree = found.get("degree", absent)
        self.ridges, self.best_ridge, self.simplest_ridge = found.get("ridge", absent)
        self.lassos, self.best_lasso, self.simplest_lasso = found.get("lasso", absent)
        self.sizes, self.best_size, self.simplest_size = found.get("features", absent)
        self.bandwidths, self.best_bandwidth, self.simplest_bandwidth = found.get(
            "bandwidth", absent
        )
        self.subsets = [list(names) for names in curves.subsets] or None
        self.stepwise = curves.stepwise if curves.subsets else None
        self.rows = values if varied == "rows" else None
        self.terms = list(curves.theta_names) or None
        thetas = [None if score.theta is None else score.theta.tolist() for score in scores]
        self.thetas = thetas if self.terms else None

    def __repr__(self) -> str:
        return f"<Sweep over {self.curves.varied}: {judgement(self.curves)}>"

    def to_dict(self) -> dict[str, Any]:
        """What `sweep --json` prints."""
        return {key: getattr(self, key) for key in (*_OWN_KEYS[self.curves.varied], *_SHARED_KEYS)}

    @property
    def splits(self) -> list[tuple[Ints, Ints]]:
        """The table's rows, counted from 0, to fit and to score: a `cv` for scikit-learn."""
        splits, folds = self.curves.splits, self.curves.folds
        rows = splits.data.rows.table_rows
        if folds is None:
            return [(rows, splits.scored_rows(0).rows.table_rows)]
        return [(rows[folds.others(k)], rows[folds.members[k]]) for k in range(folds.count)]

    @property
    def notes(self) -> list[str]:
        curves, study, skipped = self.curves, self._study, self.rows_skipped
        unused_folds = curves.folds is None and self._sweeper.fold_count is not None
        chosen, subsets = study.chosen, curves.subsets
        sentences = [
            judgement(curves, None if subsets else getattr(chosen, curves.varied, None)),
            subsets and curves.best is not None and subset_sentence(curves, curves.best),
            simplest_sentence(curves),
            subsets and search_sentence(curves),
            subsets and (chosen.ridge or chosen.lasso) and PENALTY_SET_ASIDE,
            *gaps(curves),
            *singularities(curves),
            unused_folds and f"The {scored_on(curves)} were scored, so no folds were made.",
            skipped and f"Skipped {counted(skipped, 'row')} with no usable value in some column.",
            left_out_sentence(study.left_out_by_default),
            *study.table.notes,
        ]
        return [sentence for sentence in sentences if isinstance(sentence, str)]
