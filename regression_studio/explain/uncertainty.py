"""The sentences under the views of bias and variance, the bootstrap and the likelihood."""

from regression_studio.analysis.bias_variance import Decomposition
from regression_studio.scenes.bias_variance import Outcome, Tradeoff
from regression_studio.scenes.bootstrap import Resampled
from regression_studio.scenes.likelihood import LikelihoodScene
from regression_studio.study.run import Run
from regression_studio.text.numbers import number

_NEGLIGIBLE = 1e-6  # of the whole error
_AGREEING = 1.25


def cannot_refit(run: Run) -> str | None:
    if run.family.is_local:
        return "This needs one fit to all the rows. For a local model, see Bandwidth."
    if run.optimum is not None:
        return None
    reason = run.family.notation.no_minimum
    return f"This needs a best fit, and there is none: {reason}. A ridge penalty gives one."


def error_parts(outcome: Outcome) -> str:
    parts, rounding = outcome.parts, 10 * outcome.picture.scene.run.problem.rounding
    bias, variance, noise, total = (
        number(each if each > rounding else 0.0, 3)
        for each in (_bias_squared(parts), parts.variance, parts.noise or 0.0, parts.total)
    )
    if not outcome.known:
        return f"Variance {variance}. Without the truth, only the variance can be known."
    return f"Bias² {bias} + variance {variance} + noise {noise} = error {total}."


def about_the_samples(outcome: Outcome, count: int) -> list[str]:
    where = "along the curve" if outcome.along_curve else "over the rows"
    if outcome.known:
        lines = [
            "Bias is how far the mean fit is from the truth; variance, how much the fits scatter.",
            f"The {count} samples have fresh noise at the same rows. Errors are averaged {where}.",
        ]
    else:
        lines = [
            f"These are {count} resamples of the rows, drawn with replacement.",
            "For bias and noise too, use Data › Generate.",
        ]
    return lines + [_lost(outcome.lost, count)] * bool(outcome.lost)


def about_the_tradeoff(tradeoff: Tradeoff) -> list[str]:
    gaps = "× marks where too many samples have no single best fit."
    return [gaps] * (None in tradeoff.parts)


def tradeoff_point(tradeoff: Tradeoff, position: int) -> str:
    value, parts = tradeoff.values[position], tradeoff.parts[position]
    place = f"Degree {value}" if tradeoff.varied == "degree" else f"λ = {number(value)}"
    if parts is None:
        return f"{place}: too many samples have no single best fit."
    variance, bias = number(parts.variance, 3), number(_bias_squared(parts), 3)
    if parts.noise is None:
        return f"{place}: variance {variance}."
    return f"{place}: bias² {bias}, variance {variance}, error {number(parts.total, 3)}."


def bootstrap_verdict(found: Resampled, run: Run) -> str:
    if not found.is_sound:
        return f"{_lost(found.fits.lost, found.count)} The others understate the spread."
    if found.no_textbook:
        return f"There are no textbook intervals. {found.no_textbook}"
    if run.optimum and run.optimum.cost <= 1e3 * run.problem.rounding:
        return "The fit is exact, so every resample gives the same coefficients."
    ratios = [
        each.sd / each.textbook_error for each in found.spreads if each and each.textbook_error
    ]
    widest, narrowest = max(ratios, default=1.0), min(ratios, default=1.0)
    agreeing = max(_AGREEING, 1 + 3 / (2 * found.count) ** 0.5)  # few resamples differ by chance
    if widest > agreeing:
        return f"The resamples spread up to {number(widest, 2)} times as far as the textbook says."
    if narrowest < 1 / agreeing:
        share = number(narrowest, 2)
        return f"The resamples spread as little as {share} times as far as the textbook says."
    return "The resamples spread about as far as the textbook says."


def about_the_resamples(found: Resampled, run: Run) -> list[str]:
    rows, count, asked = run.problem.row_count, found.count, run.settings.resamples
    lines = [f"Each of {count:,} resamples draws {rows:,} rows with replacement, and is refitted."]
    if count < asked:
        lines.append(f"To save time, these are the first of the {asked:,} in the settings.")
    return lines + [_lost(found.fits.lost, count)] * bool(found.fits.lost and found.is_sound)


def likelihood_lesson(scene: LikelihoodScene) -> tuple[str, list[str]]:
    """The point of the picture, and the details."""
    run = scene.fit.run
    family, weighted = run.family, run.selection.training.weights is not None
    details = ["Each green bar is the likelihood of one row, and ℓ adds up the logs of them all."]
    if family.least_squares:
        point = "The smaller the squares, the greater ℓ: least squares is maximum likelihood."
        sd = number(scene.variance**0.5, 3)
        if family.known_dispersion:
            details.append("Each bell is as wide as its row’s uncertainty.")
        elif weighted:
            details.append(f"A row of weight w has the standard deviation {sd} / √w.")
        else:
            details.append(f"Every bell has σ = {sd}, the most likely value for the best fit.")
    else:
        point = "The lower the cost J, the greater ℓ: the best fit makes the data most likely."
        details += ["Each log is multiplied by its row’s weight."] * weighted
    if run.problem.penalty:
        point = "The penalty gives up some likelihood for smaller coefficients."
    elif run.optimum is None:
        point = f"ℓ has no greatest value: {family.notation.no_minimum}."
    if len(scene.x) < run.problem.row_count:
        details.append(f"{len(scene.x)} of the {run.problem.row_count:,} rows show theirs.")
    return point, details


def _bias_squared(parts: Decomposition) -> float:
    found = parts.bias_squared or 0.0
    return found if found > _NEGLIGIBLE * parts.total else 0.0


def _lost(lost: int, count: int) -> str:
    return f"No single best fit exists for {lost:,} of the {count:,} samples."
