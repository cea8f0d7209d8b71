"""One step of a run as mathematics: the symbols, and then the run's own numbers."""

import numpy as np

from regression_studio.explain.equation import left_side, term_text, theta_names
from regression_studio.explain.updates import UPDATES
from regression_studio.explain.worked import Line, T
from regression_studio.scenes import step_numbers
from regression_studio.study.frame import Frame
from regression_studio.study.run import Run
from regression_studio.text.latex import column, kept, matrix, scalar, vector
from regression_studio.text.numbers import number
from regression_studio.text.phrases import counted, quoted

_SUM = r"\sum_{i=1}^{m}"
_H, _Y = r"h_\theta(x^{(i)})", "y^{(i)}"
_LOG_LIKELIHOOD = rf"{_SUM}\left[{_Y}\log {_H} + (1-{_Y})\log(1-{_H})\right]"
_SQUARED_THETA = r"\sum_{j=1}^{n}\theta_j^2"


def worked_step(frame: Frame, likelihood: bool = False) -> list[Line]:
    """With `likelihood`, a logistic model climbs ℓ in place of descending J."""
    run = frame.run
    likelihood &= run.problem.logistic
    with np.errstate(all="ignore"):
        if not run.method.iterative:
            return [*_normal_equation(frame), _hypothesis(frame), _cost(frame)]
        measures = (_likelihood, _ascent) if likelihood else (_cost, _gradient)
        lines = [line(frame) for line in (_hypothesis, *measures)]
        return lines + UPDATES[run.method.name](frame, likelihood)


def _hypothesis(frame: Frame) -> Line:
    run, design = frame.run, frame.run.problem.design
    shown, first = kept(design.term_count), int(not design.intercept)
    parts = [(float(frame.theta[j]), f"x_{{{j + first}}}" if j + first else "") for j in shown]
    numbers = [rf"{'-' if theta < 0 else '+'}\; {scalar(abs(theta))}\,{x}" for theta, x in parts]
    numbers[0] = rf"= {scalar(parts[0][0])}\,{parts[0][1]}"
    if len(shown) < design.term_count:
        numbers.insert(-1, r"+\; \cdots")
    symbols: tuple[str, ...] = (rf"h_\theta(x) = \theta{T} x",)
    if run.problem.logistic:
        symbols = (rf"h_\theta(x) = \frac{{1}}{{1 + e^{{-\theta{T} x}}}},", rf"\quad\theta{T} x")
    return Line("Hypothesis", symbols, tuple(numbers), _legend(run))


def _legend(run: Run) -> str:
    design, symbols = run.problem.design, theta_names(run)
    terms = [(j, design.basis.terms[j]) for j in kept(design.term_count)]
    names = [f"x{symbols[j][1:]} is {quoted(term_text(design, term))}" for j, term in terms if term]
    if len(terms) < design.term_count:
        names.insert(-1, "…")
    scaled = "" if run.settings.scaling == "none" else ", all scaled" if names[1:] else ", scaled"
    return f"h predicts {quoted(left_side(run))}" + (
        f"; {', '.join(names)}{scaled}." if names else "."
    )


def _cost(frame: Frame) -> Line:
    problem = frame.run.problem
    mean = rf"\frac{{1}}{{2m}}{_SUM}\left({_H} - {_Y}\right)^2"
    symbols = [
        r"J(\theta) = " + (rf"{{-\frac{{1}}{{m}}}}{_LOG_LIKELIHOOD}" if problem.logistic else mean)
    ]
    numbers = [f"= {scalar(frame.cost)}"]
    if problem.ridge:
        penalty = problem.penalty(frame.theta)
        symbols.append(rf"+ \frac{{\lambda}}{{2m}}{_SQUARED_THETA}")
        numbers.insert(0, f"= {scalar(max(frame.cost - penalty, 0.0))} + {scalar(penalty)}")
    return Line("Cost", tuple(symbols), tuple(numbers), _sizes(frame.run))


def _likelihood(frame: Frame) -> Line:
    problem = frame.run.problem
    symbols = [rf"\ell(\theta) = {_LOG_LIKELIHOOD}"]
    if problem.ridge:
        symbols.append(rf"- \frac{{\lambda}}{{2}}{_SQUARED_THETA}")
    value = f"= {scalar(-problem.row_count * frame.cost)}"
    remark = f"{_sizes(frame.run)} ℓ = −mJ, so it rises as J falls."
    return Line("Log likelihood", tuple(symbols), (value,), remark)


def _sizes(run: Run) -> str:
    ridge = f" and λ = {number(run.problem.ridge)}" if run.problem.ridge else ""
    return f"m = {counted(run.problem.row_count, 'row')}{ridge}."


def _gradient(frame: Frame) -> Line:
    problem = frame.run.problem
    errors = "h - y" if problem.logistic else r"X\theta - y"
    pull = rf" + \frac{{\lambda}}{{m}}{_penalised(frame.run)}\theta" if problem.ridge else ""
    symbols = rf"\nabla J(\theta) = \frac{{1}}{{m}}X{T}({errors}){pull}"
    return Line("Gradient", (symbols,), (f"= {vector(frame.gradient)}",), _about_gradient(frame))


def _ascent(frame: Frame) -> Line:
    problem = frame.run.problem
    pull = rf" - \lambda {_penalised(frame.run)}\theta" if problem.ridge else ""
    value = f"= {vector(-problem.row_count * frame.gradient)}"
    return Line(
        "Gradient", (rf"\nabla\ell(\theta) = X{T}(y - h){pull}",), (value,), _about_gradient(frame)
    )


def _about_gradient(frame: Frame) -> str:
    flat = "At the best fit it is as good as 0." if frame.is_answer else ""
    return f"{flat} {_about_penalty(frame.run)}".strip()


def _penalised(run: Run) -> str:
    return "D" if run.problem.design.intercept else "I"


def _about_penalty(run: Run) -> str:
    if not (run.problem.ridge and run.problem.design.intercept):
        return ""
    return "D is the identity with its first 1 made 0, since θ₀ is not penalised."


def _normal_equation(frame: Frame) -> list[Line]:
    run, problem = frame.run, frame.run.problem
    count, terms = problem.design.term_count, kept(problem.design.term_count)
    gram = rf"X{T}X"
    system = rf"({gram} + \lambda {_penalised(run)})" if problem.ridge else gram
    pull = rf" + \frac{{\lambda}}{{m}}{_penalised(run)}\theta" if problem.ridge else ""
    flat = rf"\nabla J(\theta) = \frac{{1}}{{m}}X{T}(X\theta - y){pull} = 0"
    derivation = flat, rf"\quad\Rightarrow\;\; {system}\,\theta = X{T}y"
    products = (
        f"= {matrix(step_numbers.gram(run, terms), count, count)}",
        rf"\qquad X{T}y = {column(step_numbers.moments(run, terms), count)}",
    )
    why = f"At the minimum J is flat in every direction. {_about_penalty(run)}".strip()
    return [
        Line("Derivation", derivation, (), why),
        _data(run),
        Line("Products", (gram,), products),
        _solution(frame, system if problem.ridge else f"({gram})"),
    ]


def _data(run: Run) -> Line:
    data, count = run.problem.design.data, run.problem.design.term_count
    rows = np.array(kept(len(data)))
    x = run.problem.scaling.values(data.rows, rows)[:, kept(count)]
    numbers = f"= {matrix(x, len(data), count)}", rf"\qquad y = {column(data.y[rows], len(data))}"
    remark = f"X has {counted(len(data), 'row')} and {counted(count, 'column')}"
    return Line(
        "Data", ("X",), numbers, remark + ", the first being x₀ = 1" * run.settings.intercept + "."
    )


def _solution(frame: Frame, system: str) -> Line:
    problem = frame.run.problem
    power, remark = "-1", "It is solved by factorising, which keeps more digits than an inverse."
    if not problem.ridge and problem.rank < problem.design.term_count:
        power = "+"
        remark = (
            f"XᵀX has rank {problem.rank:,} of {problem.design.term_count:,}, so it has no "
            "inverse. Its pseudo-inverse gives the shortest θ among the best fits."
        )
    symbols = rf"\theta = {system}^{{{power}}}X{T}y"
    return Line("Solution", (symbols,), (f"= {vector(frame.theta)}",), remark)
