"""Settings that could mislead: those easily overlooked, and those that have no effect."""

from regression_studio.families.registry import FAMILIES
from regression_studio.solvers.registry import METHODS
from regression_studio.study.run import Run
from regression_studio.study.settings import Settings
from regression_studio.text.numbers import number, percent
from regression_studio.text.phrases import listed, quoted

_USUAL = Settings()


def unusual_settings(chosen: Settings) -> dict[str, str]:
    """A few words for each field that is not at its default, and bears on the fit."""
    method = METHODS.get(chosen.method or "")
    iterative, stochastic = (method.iterative, method.stochastic) if method else (False, False)
    family = FAMILIES.get(chosen.model or "")
    scaled = chosen.scaling != "none"
    products = chosen.degree > 1 and len(chosen.features or ()) > 1 and not chosen.formula
    words = {
        "ridge": f"Ridge λ = {number(chosen.ridge)}",
        "lasso": f"Lasso λ₁ = {number(chosen.lasso)}",
        "delta": family and family.takes_delta and f"δ = {number(chosen.delta)}",
        "bandwidth": family and family.is_local and f"τ = {number(chosen.bandwidth)}",
        "weights": f"Weighted by {quoted(chosen.weights or '')}",
        "uncertainty": f"Uncertainties from {quoted(chosen.uncertainty or '')}",
        "intercept": chosen.equation is None and "No intercept",
        "interactions": products and "Interactions",
        "validation": f"{percent(chosen.validation)} held out",
        "split": f"Split by {quoted(chosen.split or '')}",
        "errors": f"{chosen.errors.capitalize()} errors",
        "resamples": chosen.errors == "bootstrap" and f"{chosen.resamples:,} resamples",
        "seed": f"Seed {chosen.seed}",
        "scaling": scaled and "Scaled by the range",
        "powers": scaled and chosen.degree > 1 and "Powers of the raw columns",
        "ddof": chosen.scaling == "standard" and "The sd divides by m",
        "start": iterative and "Starts from a chosen θ",
        "tolerance": iterative and not chosen.tolerance and "Runs every iteration",
        "batch_size": stochastic and f"Batches of {chosen.batch_size:,}",
        "constant_alpha": stochastic and "Constant α",
        "damped": bool(method and method.uses("damped")) and "Undamped",
        "excluded": "Some rows are excluded",
        "excluded_where": "Rows are excluded by a condition",
    }
    return {
        field: text
        for field, text in words.items()
        if text and getattr(chosen, field) != getattr(_USUAL, field)
    }


_SOLVER_SETTINGS = {
    "alpha": "The learning rate α",
    "iterations": "The number of iterations",
    "tolerance": "The tolerance",
    "start": "The starting θ",
    "batch_size": "The batch size",
    "constant_alpha": "Holding α constant",
    "damped": "Turning damping off",
}


def idle_solver_settings(run: Run) -> list[str]:
    """A sentence for each that was given, but that the method does not use."""
    changed = run.settings.differences(_USUAL)
    return [
        f"{what} has no effect, since {run.method.in_prose} does not use it."
        for field, what in _SOLVER_SETTINGS.items()
        if field in changed and not run.method.uses(field)
    ]


def idle_seed(run: Run) -> list[str]:
    settings = run.settings
    drawn = settings.validation or run.method.stochastic or settings.errors == "bootstrap"
    if drawn or not settings.seed:
        return []
    return ["The seed has no effect on this fit, since nothing in it is drawn at random."]


def idle_model_settings(run: Run) -> list[str]:
    """A sentence for each that was given, but that changes nothing in this model."""
    settings, selection, terms = run.settings, run.selection, run.problem.design.terms
    has_products, sentences = any(len(term) > 1 for term in terms), []
    interactions = settings.interactions and settings.formula is None
    if interactions and settings.degree == 1:
        sentences.append("Interactions have no effect at degree 1. Products start at degree 2.")
    elif interactions and not has_products:
        sentences.append(
            "Interactions have no effect, since there are no two features to multiply."
        )
    if settings.degree > terms.degree:
        sentences.append(
            f"A degree above {terms.degree} has no effect, since features with only two values "
            "take no powers."
        )
    if run.study.settings.scaling == "range" and not run.family.has_terms:
        sentences.append("Scaling has no effect on an equation, whose parameters keep their units.")
    if settings.powers != _USUAL.powers and (terms.degree == 1 or settings.scaling == "none"):
        sentences.append("Taking raw powers has no effect without both powers and scaling.")
    if settings.ddof != _USUAL.ddof and settings.scaling != "standard":
        sentences.append("The sd's divisor (ddof) has no effect without standard scaling.")
    if run.problem.penalty and len(terms) == terms.intercept:
        sentences.append("The penalty has no effect, since it leaves the intercept alone.")
    if settings.delta is not None and not run.family.takes_delta:
        sentences.append("The threshold δ (delta) has no effect outside the Huber model.")
    if settings.bandwidth is not None and not run.family.is_local:
        sentences.append("The bandwidth τ has no effect outside the locally weighted model.")
    if settings.resamples != _USUAL.resamples and settings.errors != "bootstrap":
        sentences.append("The number of resamples has no effect without bootstrap errors.")
    if settings.positive_class is not None and not selection.classes:
        sentences.append(
            "The positive class has no effect, since the target is fitted as a number."
        )
    elif settings.positive_class is not None and selection.positive_class is None:
        sentences.append("The positive class has no effect, since every class is fitted alike.")
    if idle := [name for name, _ in settings.baselines if name not in selection.levels]:
        sentences.append(
            f"A baseline has no effect on {listed(idle)}: only fitted categories have one."
        )
    fitted = {*(settings.features or ()), settings.target}
    if idle := [name for name in settings.categorical if name not in fitted]:
        sentences.append(f"Treating {listed(idle)} as categories has no effect until it is fitted.")
    return sentences
