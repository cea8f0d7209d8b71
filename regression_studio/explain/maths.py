"""One step of a run as mathematics: the symbols, and then the run's own numbers."""

from dataclasses import replace
from functools import partial

import numpy as np

from regression_studio.equations.curve import columns_of
from regression_studio.equations.equation import Equation
from regression_studio.explain.equation import left_side, letters_for, term_text
from regression_studio.explain.locality import about_bandwidth, query_of, query_text
from regression_studio.explain.rounding import shown_cost, shown_gradient, shown_theta
from regression_studio.explain.typed_equation import typeset_side, with_values
from regression_studio.expressions.tree import Name
from regression_studio.families.family import SUM, H, Y, written
from regression_studio.scenes.step_pictures import newton_move
from regression_studio.solvers.method import Worksheet
from regression_studio.solvers.newton import Move
from regression_studio.study.run import Frame, Run
from regression_studio.text.latex import kept, matrix, scalar, vector
from regression_studio.text.letters import THETA, WB, Letters, in_latex, in_lines, stacked
from regression_studio.text.numbers import number, subscript
from regression_studio.text.phrases import counted, quoted
from regression_studio.text.worked import Line, T

_MOST_NODES_TYPESET = 40


def worked_step(frame: Frame, likelihood: bool = False, letters: Letters = THETA) -> list[Line]:
    """With `likelihood`, a family that has one climbs ℓ in place of descending J."""
    run, intercept = frame.run, frame.run.problem.design.intercept
    likelihood &= run.family.notation.log_likelihood is not None and not run.settings.lasso
    letters = letters_for(run, letters)
    apart = letters == WB and intercept
    with np.errstate(all="ignore"):
        own = run.method.typeset(_worksheet(frame, likelihood))
        if equation := run.selection.equation:
            curve, jacobian = _curve_and_jacobian(frame, equation)
            return [curve, _cost(frame), jacobian, _gradient(frame), *own]
        hypothesis = _hypothesis(frame, intercept_last=apart)
        kernel = in_lines(_kernel(run), letters, intercept)
        if not run.method.iterative:
            return kernel + in_lines([*own, hypothesis, _cost(frame)], letters, intercept)
        measures = (_likelihood, _ascent) if likelihood else (_cost, _gradient)
        lines = in_lines([hypothesis, *(m(frame) for m in measures), *own], letters, intercept)
    if apart:
        lines[2] = _by_w_and_b(lines[2], frame, likelihood)
    return kernel + lines


def _kernel(run: Run) -> list[Line]:
    """A local model's weights, with the first row's worked out."""
    smoother, bandwidth = run.problem.smoother, run.family.bandwidth
    if smoother is None or bandwidth is None:
        return []
    log = float(smoother.log_kernel(query_of(run)[:, None], bandwidth)[0, 0])
    rule = r"w^{(i)} = \exp\left(-\frac{|x^{(i)} - q|^2}{2\tau^2}\right),"
    distance = scalar(bandwidth * (-2 * log) ** 0.5)
    first = (
        rf"\quad w^{{(1)}} = \exp\left(-\frac{{\left({distance}\right)^2}}"
        rf"{{2\left({scalar(bandwidth)}\right)^2}}\right)"
    )
    remark = f"The query q is {query_text(run)}. {about_bandwidth(run)}"
    if run.settings.weight_columns:
        remark += " Each row's own weight multiplies this one."
    return [Line("Weights", (rule,), (first, f"= {scalar(float(np.exp(log)))}"), remark)]


def _by_w_and_b(gradient: Line, frame: Frame, likelihood: bool) -> Line:
    """The course writes the gradient as a sum for each wⱼ and another for b, with no matrix."""
    problem = frame.run.problem
    error = rf"\left({Y} - {H}\right)" if likelihood else problem.family.notation.row_error
    total = in_latex(_weighted(frame, SUM + error), intercept=True)
    name, total = (r"\ell", total) if likelihood else ("J", rf"\frac{{1}}{{m}}{total}")
    ridge = r"- \lambda w_j" if likelihood else r"+ \frac{\lambda}{m} w_j"
    by = rf"\partial {name} / \partial "
    symbols = (
        rf"\frac{{\partial {name}}}{{\partial w_j}} = {total}x_j^{{(i)}}"
        + ridge * bool(problem.penalty.l2)
        + ",",
        rf"\quad\frac{{\partial {name}}}{{\partial b}} = {total},",
        r"\quad" + stacked(f"{by}b", f"{by}w"),
    )
    return replace(gradient, symbols=symbols, remark=_about_gradient(frame, with_mask=False))


def _worksheet(frame: Frame, likelihood: bool) -> Worksheet:
    run, problem = frame.run, frame.run.problem
    here, following = run.working(frame.step), run.frame(frame.step + 1)
    return Worksheet(
        number=frame.step,
        theta=shown_theta(frame),
        gradient=shown_gradient(frame),
        cost=problem.cost,
        working=here and here.working,
        leaving=(after := run.working(frame.step + 1)) and after.working,
        newton_move=partial(_newton_move, frame),
        arrival=shown_theta(following) if following.step == frame.step + 1 else None,
        is_last=run.finished and frame.step >= run.last_step,
        options=run.options,
        scaling=problem.scaling,
        family=problem.family,
        penalty=problem.penalty,
        rank=problem.rank,
        likelihood=likelihood,
    )


def _newton_move(frame: Frame) -> Move:
    problem, (direction, share) = frame.run.problem, newton_move(frame)
    return Move(problem.scaling.rough_theta(problem.beta_at(direction)), share)


def _hypothesis(frame: Frame, intercept_last: bool) -> Line:
    run, design = frame.run, frame.run.problem.design
    if run.family.scores_each_class:
        return _hypothesis_by_class(frame)
    shown, first = kept(design.term_count), int(not design.intercept)
    thetas = shown_theta(frame)
    parts = [(float(thetas[j]), f"x_{{{j + first}}}" if j + first else "") for j in shown]
    if intercept_last:
        parts.append(parts.pop(0))
    numbers = [rf"{'-' if theta < 0 else '+'}\; {scalar(abs(theta))}\,{x}" for theta, x in parts]
    numbers[0] = rf"= {scalar(parts[0][0])}\,{parts[0][1]}"
    if len(shown) < design.term_count:
        numbers.insert(-1 - intercept_last, r"+\; \cdots")
    score = rf"\theta{T} x"
    mean = written(run.family.notation.mean.latex.replace("-(§)", "-§"), score)
    symbols: tuple[str, ...] = (rf"h_\theta(x) = {mean}",)
    if design.data.rows.offsets is not None:
        mean = mean.replace(score, rf"\left({score} + \text{{offset}}\right)")
        symbols = (rf"h_\theta(x) = {mean}",)
    if mean != score:
        symbols = (f"{symbols[0]},", rf"\quad{score}")
    return Line("Hypothesis", symbols, tuple(numbers), _legend(run))


def _curve_and_jacobian(frame: Frame, equation: Equation) -> tuple[Line, Line]:
    curve, run = equation.curve, frame.run
    names, rows = (*curve.parameters, *curve.columns), run.selection.rows
    filled = with_values(curve.tree, curve.parameters, shown_theta(frame), 5)
    legend = (
        f"h predicts {quoted(left_side(run))}. θ is {', '.join(map(quoted, curve.parameters))}."
    )
    symbols, numbers = (
        (f"h = {typeset_side(curve.tree, names)}",),
        (f"= {typeset_side(filled, names)}",),
    )
    count, slopes = len(curve.parameters), []
    for j in kept(count):
        if tree := curve.slope_tree(j, _MOST_NODES_TYPESET):
            by = typeset_side(Name(names[j]), names)
            slopes.append(
                rf"\frac{{\partial h}}{{\partial {by}}} = {typeset_side(tree, names)},\quad"
            )
    _, values = curve.with_slopes(frame.theta, columns_of(curve, rows, np.array(kept(len(rows)))))
    entries = f"D = {matrix(values[:, kept(count)], len(rows), count)}"
    about = "D has a line for each row and a column for each parameter: the exact slope of h."
    return (
        Line("Equation", symbols, numbers, legend),
        Line("Jacobian", tuple(slopes) or (r"\partial h / \partial\theta,",), (entries,), about),
    )


def _hypothesis_by_class(frame: Frame) -> Line:
    thetas = shown_theta(frame).reshape(frame.run.family.score_count, -1)
    score = r"e^{\theta^{(§)}\cdot x}"
    share = rf"\frac{{{written(score, 'k')}}}{{\sum_l {written(score, 'l')}}}"
    values = matrix(thetas[np.ix_(*map(kept, thetas.shape))], *thetas.shape)
    layout = (
        "Θ has a line for each class, and θ is those lines end to end. In h − y, y is 1 for a "
        "row's own class and 0 for the others."
    )
    symbols = rf"h_\theta(x)_k = {share},", r"\quad\Theta"
    return Line("Hypothesis", symbols, (f"= {values}",), f"{_legend(frame.run)} {layout}")


def _legend(run: Run) -> str:
    design, first = run.problem.design, not run.problem.design.intercept
    terms = [(j, design.terms[j]) for j in kept(design.term_count)]
    names = [
        f"x{subscript(j + first)} is {quoted(term_text(design, term))}" for j, term in terms if term
    ]
    if len(terms) < design.term_count:
        names.insert(-1, "…")
    scaled = "" if run.settings.scaling == "none" else ", all scaled" if names[1:] else ", scaled"
    return f"h predicts {quoted(left_side(run))}" + (
        f"; {', '.join(names)}{scaled}." if names else "."
    )


def _cost(frame: Frame) -> Line:
    problem = frame.run.problem
    symbols = [rf"J(\theta) = {_weighted(frame, problem.family.notation.cost)}"]
    numbers = [f"= {scalar(shown_cost(frame))}"]
    if problem.penalty:
        penalty = problem.penalty_at(frame.theta)
        symbols.extend(f"+ {term}" for term in problem.penalty.latex("m"))
        numbers.insert(0, f"= {scalar(max(frame.cost - penalty, 0.0))} + {scalar(penalty)}")
    return Line("Cost", tuple(symbols), tuple(numbers), _sizes(frame.run))


def _likelihood(frame: Frame) -> Line:
    problem = frame.run.problem
    symbols = [rf"\ell(\theta) = {_weighted(frame, problem.family.notation.log_likelihood or '')}"]
    if problem.penalty:
        symbols.extend(f"- {term}" for term in problem.penalty.latex(""))
    value = f"= {scalar(-problem.total_weight * frame.cost)}"
    remark = f"{_sizes(frame.run)} ℓ = −mJ, so it rises as J falls."
    return Line("Log likelihood", tuple(symbols), (value,), remark)


def _weighted(frame: Frame, total: str) -> str:
    return (
        total
        if frame.run.problem.design.data.weights is None
        else total.replace(SUM, f"{SUM} w^{{(i)}}")
    )


def _mask(frame: Frame) -> str:
    return "" if frame.run.problem.design.data.weights is None else r"\operatorname{diag}(w)"


def _sizes(run: Run) -> str:
    problem = run.problem
    rows = f"m = {counted(problem.row_count, 'row')}"
    if problem.design.data.weights is not None:
        rows = f"J divides by the total weight, Σw = {number(problem.total_weight)}"
    values = {"λ": problem.penalty.l2, "λ₁": problem.penalty.l1, "δ": run.family.delta}
    given = [rows, *(f"{name} = {number(value)}" for name, value in values.items() if value)]
    return f"{' and '.join(given)}. {run.family.notation.about_cost}".strip()


def _gradient(frame: Frame) -> Line:
    problem = frame.run.problem
    errors, penalty = problem.family.notation.errors, problem.penalty
    x = "X" if problem.family.has_terms else "D"
    symbols = rf"\nabla J(\theta) = \frac{{1}}{{m}}{x}{T}{_mask(frame)}({errors})"
    symbols += penalty.latex_gradient(problem.design.terms)
    return Line(
        "Gradient", (symbols,), (f"= {vector(shown_gradient(frame))}",), _about_gradient(frame)
    )


def _ascent(frame: Frame) -> Line:
    problem, symbols = frame.run.problem, rf"\nabla\ell(\theta) = X{T}{_mask(frame)}(y - h)"
    if problem.penalty.l2:
        symbols += rf" - \lambda {problem.penalty.mask(problem.design.terms)}\theta"
    value = f"= {vector(-problem.total_weight * shown_gradient(frame))}"
    return Line("Gradient", (symbols,), (value,), _about_gradient(frame))


def _about_gradient(frame: Frame, with_mask: bool = True) -> str:
    problem = frame.run.problem
    flat = "At the best fit it is as good as 0." if frame.is_answer else ""
    if problem.penalty.l1:
        flat = "This leaves out the lasso's part, which has no slope at 0."
    return f"{flat} {problem.penalty.about_mask(problem.design.terms) * with_mask}".strip()
