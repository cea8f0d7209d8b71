"""The points of the three plots that check a fit's residuals. No Qt."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from regression_studio.analysis import diagnostics
from regression_studio.analysis.trend import trend
from regression_studio.arrays import Floats
from regression_studio.scenes.geometry import Cloud, Span, cloud, span_of
from regression_studio.scenes.slots import bars, level_span, scattered
from regression_studio.study.run import Run
from regression_studio.text.numbers import number

KINDS = ("residuals", "quantiles", "leverage")
_MOST_NAMED, _MOST_BARS = 3, 500
_FEWEST_FOR_A_TREND = 10
_COOKS_CONTOURS = (0.5, 1.0)


@dataclass(frozen=True, eq=False)
class Panel:
    titles: tuple[str, str]
    cloud: Cloud
    spans: tuple[Span, Span]
    guide: tuple[Floats, Floats]
    """A line to judge the points by; NaN separates its pieces."""
    guide_label: str
    tags: list[tuple[float, float, str]] = field(default_factory=list)
    remark: str = ""
    trend: tuple[Floats, Floats] | None = None
    levels: Sequence[str] = ()
    """Those along the bottom, if that is a factor."""
    error_bars: Floats | None = None
    """x and y at each bar's lower end, and then at its upper."""


def panels(run: Run, kinds: Sequence[str], variable: int | None) -> dict[str, Panel | str]:
    """Each of the `KINDS` asked for, or why it does not exist. This passes over the rows.

    Residuals are shown against one of the encoder's inputs, or with None the fitted values.
    """
    found = diagnostics.residuals(run.problem, run.final.estimate, run.selection.training)
    makers = partial(_against, variable=variable), _quantiles, _leverage
    return {kind: makers[KINDS.index(kind)](run, found) for kind in kinds}


def _against(run: Run, found: diagnostics.Residuals, variable: int | None) -> Panel:
    data, encoder, y = run.selection.training, run.selection.encoder, found.values
    rows, levels = data.rows.table_rows, [] if variable is None else encoder.labels(variable)
    if variable is None:
        x, title = found.fitted, run.family.notation.fitted
    else:
        x, title = encoder.values_of(variable, data.rows), encoder.inputs[variable].name
    line = _trend(run, x, y, len(levels))
    x = scattered(x, rows) if levels else x
    ends, heights = _error_bars(run, x, y), _about_zero(y)
    if ends is not None:  # one huge uncertainty must not flatten the rest
        heights = _about_zero(np.r_[y, np.clip(ends[1::2].ravel(), *np.multiply(heights, 2))])
    spans = level_span(len(levels)) if levels else span_of(x), heights
    guide = np.array(spans[0]), np.zeros(2)
    tags = [(x[i], y[i], f"row {rows[i] + 1:,}") for i in _largest(y)]
    titles, points = (title, run.family.notation.residual), cloud(x, y, rows, spans)
    return Panel(titles, points, spans, guide, "", tags, _against_remark(run), line, levels, ends)


def _error_bars(run: Run, x: Floats, y: Floats) -> Floats | None:
    weights = run.selection.training.weights
    if run.settings.uncertainty is None or weights is None or len(x) > _MOST_BARS:
        return None
    return np.array([x, y - weights**-0.5, x, y + weights**-0.5])


def _trend(run: Run, x: Floats, y: Floats, level_count: int) -> tuple[Floats, Floats] | None:
    """Along a factor, each level's mean. Residuals of several classes have no sign to follow."""
    weights = run.selection.training.weights
    exact = run.at_optimum and run.inference.is_perfect
    if len(x) < _FEWEST_FOR_A_TREND or exact or run.family.scores_each_class:
        return None
    with np.errstate(all="ignore"):
        if not level_count:
            return trend(x, y, weights) if np.isfinite(x.sum()) else None
        places, sized = x.astype(np.intp), y if weights is None else y * weights
        totals, sizes = (np.bincount(places, each, level_count) for each in (sized, weights))
        return bars(level_count)[0], np.repeat(totals / sizes, 3)


def _quantiles(run: Run, residuals: diagnostics.Residuals) -> Panel:
    values, title = residuals.values, run.family.notation.residual
    if (weights := run.selection.training.weights) is not None:  # or they would differ in spread
        values = values * np.sqrt(weights)
        title += " / σ" if run.settings.uncertainty else " × √weight"
    found = diagnostics.normal_quantiles(values)
    rows = run.selection.rows.table_rows[found.positions]
    spans = span_of(found.normal), span_of(found.observed, pad=0.08)
    guide = np.array(spans[0]), found.intercept + found.slope * np.array(spans[0])
    remark = (
        "Deviance residuals of classes or counts need not follow the line; look for stray points."
        if run.family.known_dispersion and not run.family.least_squares
        else "Normal errors would follow the line of the Q-Q plot."
    )
    points, titles = Cloud(found.normal, found.observed, rows), ("Normal quantile", title)
    return Panel(titles, points, spans, guide, "Q-Q: if errors were normal", remark=remark)


def _leverage(run: Run, residuals: diagnostics.Residuals) -> Panel | str:
    if run.family.is_local:
        return "Each row has a local fit of its own, so there is no one fit to measure leverage on."
    if not run.at_optimum:
        return "Leverage and Cook's distance belong to the best fit, which this run did not reach."
    found = diagnostics.influence(run.problem, residuals)
    if found is None or np.isnan(found.standardised).all():
        return "The fit is as good as exact, so no row has a Cook's distance."
    x, y, rows = found.leverage, found.standardised, run.selection.rows.table_rows
    distances = found.cooks_distance
    spans = span_of(x[np.isfinite(y)], [0.0]), _about_zero(y)
    if not (worst := _largest(distances)):  # as when the lasso has dropped every term
        return "No row has any pull on this fit, so none has a Cook's distance."
    tags = [(x[i], y[i], f"row {rows[i] + 1:,}: D = {number(distances[i], 2)}") for i in worst]
    remark = (
        f"Row {rows[worst[0]] + 1:,} pulls the fit most: Cook's distance "
        f"{number(distances[worst[0]], 2)}, {'above' if distances[worst[0]] > 0.5 else 'below'} "
        "the usual warning level of 0.5."
    )
    if len(alone := np.flatnonzero(np.isnan(y))):
        more = f" and {len(alone) - 1:,} more" * (len(alone) > 1)
        remark += f" Not drawn, for a leverage of 1: row {rows[alone[0]] + 1:,}{more}."
    points, titles = cloud(x, y, rows, spans), ("Leverage", "Std. residual")
    return Panel(titles, points, spans, *_contours(found, spans), tags, remark)


def _contours(
    found: diagnostics.Influence, spans: tuple[Span, Span]
) -> tuple[tuple[Floats, Floats], str]:
    reach = min(spans[0][1], 1.0)
    x = np.r_[np.geomspace(reach / 1000, reach, 120), np.nan]
    heights = [found.residual_at(distance, x) for distance in _COOKS_CONTOURS]
    in_view = np.nanmin(heights) < spans[1][1]
    y = np.concatenate([*heights, *(-each for each in heights)])
    return (np.tile(x, 2 * len(heights)), y), "Cook's distance 0.5 and 1" * bool(in_view)


def _against_remark(run: Run) -> str:
    if run.family.predicts_class:
        return "Each class makes its own band; a point far from 0 was a surprise to the model."
    if run.at_optimum and run.inference.is_perfect:
        return "The fit is exact: these residuals are only rounding."
    return "Look for a bend (a missing term) or a fan (uneven noise)."


def _about_zero(values: Floats) -> Span:
    reach = max(map(abs, span_of(values, [0.0], pad=0.08)))
    return -reach, reach


def _largest(values: Floats) -> list[int]:
    """Where the few of greatest size stand, the greatest first."""
    sizes = abs(values)
    found: list[int] = []
    if not np.isfinite(sizes.max(initial=0)):
        sizes[~np.isfinite(sizes)] = -1
    while len(found) < min(_MOST_NAMED, len(sizes)) and sizes[top := int(sizes.argmax())] >= 0:
        found.append(top)
        sizes[top] = -1
    return found
