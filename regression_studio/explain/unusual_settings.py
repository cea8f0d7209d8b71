"""The settings that are easily overlooked, for wherever their controls are out of sight."""

from regression_studio.solvers.methods import METHODS
from regression_studio.study.settings import Settings
from regression_studio.text.numbers import number, percent
from regression_studio.text.phrases import quoted

_USUAL = Settings()


def unusual_settings(chosen: Settings) -> dict[str, str]:
    """A few words for each field that is not at its default, and bears on the fit."""
    method = METHODS.get(chosen.method or "")
    iterative, stochastic = (method.iterative, method.stochastic) if method else (False, False)
    scaled = chosen.scaling != "none"
    products = chosen.degree > 1 and len(chosen.features or ()) > 1
    words = {
        "ridge": f"Ridge λ = {number(chosen.ridge)}",
        "intercept": "No intercept",
        "interactions": products and "Interactions",
        "validation": f"{percent(chosen.validation)} held out",
        "split": f"Split by {quoted(chosen.split or '')}",
        "seed": f"Seed {chosen.seed}",
        "scaling": scaled and "Scaled by the range",
        "powers": scaled and chosen.degree > 1 and "Powers of the raw columns",
        "ddof": chosen.scaling == "standard" and "The sd divides by m",
        "start": iterative and "Starts from a chosen θ",
        "tolerance": iterative and not chosen.tolerance and "Runs every iteration",
        "batch_size": stochastic and f"Batches of {chosen.batch_size:,}",
        "damped": chosen.method == "newton" and "Undamped",
        "excluded": "Some rows are excluded",
        "excluded_where": "Rows are excluded by a condition",
    }
    return {
        field: text
        for field, text in words.items()
        if text and getattr(chosen, field) != getattr(_USUAL, field)
    }
