"""What a homework check found, in a sentence."""

import numpy as np

from regression_studio.explain.verdict import Fix, Verdict
from regression_studio.homework.check import Homework
from regression_studio.homework.final import why_not_replayed
from regression_studio.homework.matching import Answer, Match
from regression_studio.homework.slips import COST_KINDS, IN_TURN, Kind, Slip
from regression_studio.study.run import Run
from regression_studio.text.numbers import number, subscript
from regression_studio.text.phrases import counted

_FEW_DIGITS = 4

# Each completes "We get your θ if we …".
_PHRASES: dict[Kind, str] = {
    "gradient_no_half": "double the gradient, as when J has no ½",
    "gradient_no_mean": "leave the 1/m out of the gradient",
    "gradient_neither": "double the gradient and leave out its 1/m",
    "uphill": "give the gradient the wrong sign, and so walk uphill",
    "one_at_a_time": "update θ one at a time, instead of all at once",
    "slopes_first": "update w before b, one at a time, instead of all at once",
    "intercept_first": "update b before w, one at a time, instead of all at once",
    "intercept_last": "put the intercept last in θ, though θ₀ usually comes first",
    "penalised_intercept": "penalise θ₀, which should go free",
    "no_penalty": "leave out the penalty",
    "penalty_no_half": "leave the ½ out of the penalty, which doubles λ",
    "penalty_no_mean": "leave the 1/m out of the penalty",
    "min_max": "scale each feature to run from 0 to 1, as (x − min) / (max − min)",
    "exact": "go all the way to the minimum",
    "cost_no_half": "leave the ½ out of J",
    "cost_no_mean": "leave the 1/m out of J",
    "cost_neither": "leave both the ½ and the 1/m out of J",
    "cost_no_penalty": "leave the penalty out of the J that is printed",
    "cost_penalised_intercept": "count θ₀ in the penalty of the J that is printed",
    "cost_free_intercept": "leave θ₀ out of the penalty of the J that is printed",
}
# Only least squares has a ½ to leave out.
_PHRASES_WITHOUT_A_HALF: dict[Kind, str] = {
    "gradient_no_half": "double the gradient",
    "cost_no_half": "double J",
    "cost_neither": "double J and leave out its 1/m",
}
_MISTAKES: tuple[Kind, ...] = (
    *("uphill", "penalised_intercept", "no_penalty"),
    *("cost_penalised_intercept", "cost_free_intercept"),
)
# Each completes "14 …".
_BRIEFLY: dict[Kind, str] = {
    **dict.fromkeys(IN_TURN, "updated one at a time"),
    **dict.fromkeys(("gradient_no_half", "gradient_neither"), "doubled the gradient"),
    **dict.fromkeys(("gradient_no_mean", "cost_no_mean", "cost_neither"), "left out the 1/m"),
    **dict.fromkeys(("penalty_no_half", "penalty_no_mean"), "scaled the penalty differently"),
    **dict.fromkeys(("scaling", "min_max"), "scaled differently"),
    **dict.fromkeys(("cost_no_penalty", "cost_free_intercept"), "printed J with less penalty"),
    **dict.fromkeys(("penalised_intercept", "cost_penalised_intercept"), "penalised θ₀"),
    "cost_no_half": "doubled J",
    "uphill": "walked uphill",
    "intercept_last": "put θ₀ last",
    "no_penalty": "left out the penalty",
    "ddof": "used the other sd",
    "powers": "swapped powers and scaling",
    "alpha": "used another α",
    "start": "started elsewhere",
    "exact": "went to the minimum",
}
_DIVISORS = ("m, as numpy does", "m − 1, as Octave and R do")


def homework_verdict(homework: Homework) -> Verdict:
    """Its fix, if it has one, adopts the student's conventions."""
    findings = homework.findings
    text = " ".join(
        _explained(each.answer, each.match, homework.run) for each in findings if each.match
    )
    found = [finding.match for finding in findings if finding.match]
    if missed := [finding.answer for finding in findings if not finding.match]:
        return Verdict(f"{text} {_unexplained(homework, missed)}".strip(), "bad")
    if len(found) > 1:
        return Verdict(f"{text} They do not seem to come from the same run.", "warning")
    return Verdict(text, "warning" if found[0].slips else "good", _adoption(found[0]))


def in_brief(match: Match, run: Run) -> str:
    """What was done, in words that all who made these slips share."""
    phrases = (_BRIEFLY.get(slip.kind) or _length(slip, run) for slip in match.slips)
    return " and ".join(dict.fromkeys(phrases))


def _length(slip: Slip, run: Run) -> str:
    count, ours = slip.changes["iterations"], run.settings.iterations
    named = {ours - 1: "stopped a step early", ours + 1: "took a step too many", 0: "never moved"}
    return named.get(count, "stopped early" if count < ours else "ran longer")


def _unexplained(homework: Homework, answers: list[Answer]) -> str:
    if _is_swapped(homework, answers[0]):
        return (
            "Your numbers are ours, but their labels are swapped: the intercept is called a slope."
        )
    if obstacle := why_not_replayed(homework.run):
        difference = _theta_difference(homework, answers[0])
        return " ".join(filter(None, ["Your θ differs from our final one.", difference, obstacle]))
    subjects = " or your ".join(_subject(answer)[0] for answer in answers)
    differences = [
        (_cost_difference if answer.theta is None else _theta_difference)(homework, answer)
        for answer in answers
    ]
    opening = f"None of the usual slips gives your {subjects}."
    return " ".join([opening, *differences, _advice(homework)])


def _is_swapped(homework: Homework, answer: Answer) -> bool:
    theirs, final = answer.theta, homework.run.final
    if theirs is None or homework.run.family.scores_each_class or not homework.run.family.has_terms:
        return False
    turned = theirs.with_last_first()
    return any(turned.fits(ours).all() for ours in (final.theta, final.coefficients))


def _explained(answer: Answer, match: Match, run: Run) -> str:
    subject, plural = _subject(answer)
    if match.slips:
        text = f"We get your {subject} if we {_phrases(match, run)}."
        digits = max(each.digits for each in (answer.theta, answer.costs) if each is not None)
        if digits < _FEW_DIGITS:
            text += " With so few digits that may be chance; print more to be sure."
    elif match.near and run.method.stochastic:
        return "Your θ is as near to ours as other shuffles of the rows come."
    elif match.near:
        text = f"Your {subject} {'are' if plural else 'is'} right."
    else:
        verb = "match" if plural else "matches"
        text = f"Your {subject} {verb} ours, to every digit that you printed."
    return " ".join([text, *_readings(answer, match)])


def _subject(answer: Answer) -> tuple[str, bool]:
    if answer.costs is None:
        return "θ", False
    costs = "cost" if len(answer.costs) == 1 else "costs"
    return (costs, costs != "cost") if answer.theta is None else (f"θ and {costs}", True)


def _phrases(match: Match, run: Run) -> str:
    kinds = {slip.kind for slip in match.slips}
    twins = {cost: gradient for gradient, cost in COST_KINDS.items() if {cost, gradient} <= kinds}
    phrases = _PHRASES | ({} if run.family.quadratic else _PHRASES_WITHOUT_A_HALF)
    return ", and ".join(
        (phrases.get(slip.kind) or _setting(slip)) + _too(slip, twins)
        for slip in match.slips
        if slip.kind not in twins.values()
    )


def _too(slip: Slip, twins: dict[Kind, Kind]) -> str:
    return " (and likewise its gradient)" if slip.kind in twins else ""


def _setting(slip: Slip) -> str:
    changes = slip.changes
    match slip.kind, changes.get("scaling"):
        case "ddof", _:
            return f"divide by {_DIVISORS[changes['ddof']]}, in the standard deviation"
        case "scaling", "standard":
            return f"scale by the mean and sd (dividing by {_DIVISORS[changes['ddof']]})"
        case "scaling", "range":
            return "scale by the range, as (x − mean) / (max − min)"
        case "scaling", _:
            return "leave the features unscaled"
        case "powers", _:
            raw = changes["powers"] == "raw"
            return "take powers first and then scale" if raw else "scale first and then take powers"
        case "alpha", _:
            return f"use α = {number(changes['alpha'])}"
        case "start", _:
            return f"start with every θ at {1 if changes['start'] else 0}"
    count = changes["iterations"]
    return f"stop after {counted(count, 'iteration')}" if count else "never take a step"


def _readings(answer: Answer, match: Match) -> list[str]:
    """What had to be assumed of the pasted numbers."""
    notes = []
    if match.near:
        notes.append("The last digits differ only because your optimiser stopped just short.")
    if answer.theta and answer.theta.intercept_moved and not match.slips:
        notes.append("The last number was read as the intercept.")
    if match.original_units:
        notes.append("Your θ is in the columns' original units.")
    if answer.costs is None:
        return notes
    steps = match.steps
    if steps is None:
        skipped = "Only the last cost was compared, since each optimiser takes its own steps."
        return notes + [skipped] * match.last_cost_only
    if len(steps) > 1:
        stride = int(steps[1] - steps[0])
        every = f", one in every {stride:,}" if stride > 1 and len(steps) > 2 else ""
        notes.append(f"The costs are those of iterations {steps[0]:,} to {steps[-1]:,}{every}.")
    elif steps[0] == 0:
        notes.append("That is the cost before the first step.")
    return notes


def _adoption(match: Match) -> tuple[Fix, ...]:
    if any(slip.kind in _MISTAKES or not slip.is_setting for slip in match.slips):
        return ()
    changes = {name: value for slip in match.slips for name, value in slip.changes.items()}
    if not changes or changes.get("iterations") == 0:
        return ()
    if any(slip.kind in COST_KINDS for slip in match.slips):  # our J stays as it is
        return (Fix(f"Use α = {number(changes['alpha'])}", changes),)
    return (Fix("Do it your way", changes),)


def _theta_difference(homework: Homework, answer: Answer) -> str:
    theirs, final = answer.theta, homework.run.final
    assert theirs is not None
    if homework.run.family.scores_each_class:  # its values are right only as differences
        return ""
    ours = final.coefficients if homework.original_units else final.theta
    j = int(np.argmin(theirs.fits(ours)))
    units = " in original units" if homework.original_units else ""
    run = homework.run
    name = f"θ{subscript(j)}" if run.family.has_terms else run.problem.parameter_names[j]
    return f"Your {name} is {_against(theirs.values[j], ours[j])}{units}."


def _cost_difference(homework: Homework, answer: Answer) -> str:
    assert answer.costs and homework.ours and homework.history
    theirs, costs = answer.costs, homework.ours.costs
    if not homework.ours.descends:
        return f"Your last cost is {_against(theirs.values[-1], costs[-1])}."
    steps = homework.history[0]
    ours = costs[np.minimum(steps, len(costs) - 1)]
    first = int(np.argmin(theirs.fits(ours)))
    where = "The costs part at" if first else "At"
    joint = ": yours is" if first else " your cost is"
    return (
        f"{where} iteration {steps[first]:,}{joint} {_against(theirs.values[first], ours[first])}."
    )


def _against(theirs: float, ours: float) -> str:
    """With enough digits to tell them apart."""
    digits = next((d for d in range(5, 16) if number(theirs, d) != number(ours, d)), 16)
    return f"{number(theirs, digits)} and ours is {number(ours, digits)}"


def _advice(homework: Homework) -> str:
    if homework.run.method.uses_alpha:
        return "Check that the data, α and the number of iterations here are yours."
    return "If you used gradient descent, choose it here too, with your α and iterations."
