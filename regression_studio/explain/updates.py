"""Each method's update of θ, in symbols and in the numbers of one step."""

from collections.abc import Callable

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.explain.worked import Line, T
from regression_studio.scenes import step_numbers
from regression_studio.solvers import adam, momentum, stochastic
from regression_studio.study.frame import Frame
from regression_studio.text.latex import kept, matrix, scalar, vector
from regression_studio.text.numbers import number
from regression_studio.text.phrases import counted

_THETA = r"\theta \leftarrow \theta"
_MOST_ROWS_NAMED = 10


def _descent(frame: Frame, likelihood: bool) -> list[Line]:
    alpha, gradient, rows = frame.run.alpha or 0.0, frame.gradient, frame.run.problem.row_count
    symbols, move = r"- \alpha\nabla J(\theta)", rf"-\; {scalar(alpha)}\,{vector(gradient)}"
    if likelihood:
        symbols = r"+ \frac{\alpha}{m}\nabla\ell(\theta)"
        move = rf"+ \frac{scalar(alpha)}{{{rows}}}\,{vector(-rows * gradient)}"
    return [_update(frame, symbols, move, frame.theta - alpha * gradient)]


def _stochastic(frame: Frame, likelihood: bool) -> list[Line]:
    run, problem, batch = frame.run, frame.run.problem, step_numbers.batch_at(frame)
    gradient = problem.cost.batch_gradient(frame.theta, batch)
    rate = stochastic.step_size(run.alpha or 0.0, frame.step)
    estimate = r"g = \frac{1}{b}\sum_{i \in B}\left(h_\theta(x^{(i)}) - y^{(i)}\right)x^{(i)}"
    if problem.ridge:
        estimate += rf" + \frac{{\lambda}}{{m}}{'D' * problem.design.intercept}\theta"
    rows = np.sort(problem.design.data.rows.subset(batch).table_rows) + 1
    named = ", ".join(map(str, rows[:_MOST_ROWS_NAMED])) + ", …" * (len(rows) > _MOST_ROWS_NAMED)
    whole = "−∇ℓ / m" if likelihood else "∇J"
    remark = f"g estimates {whole} from a batch B of b = {counted(len(rows), 'row')}: {named}."
    decay = rf"\alpha_t = \frac{{\alpha}}{{\sqrt{{1 + t/{stochastic.DECAY_STEPS}}}}}"
    given = f"α = {number(run.alpha)} and t = {frame.step:,}."
    move = rf"-\; {scalar(rate)}\,{vector(gradient)}"
    return [
        Line("Batch", (estimate,), (f"= {vector(gradient)}",), remark),
        Line("Step size", (decay,), (f"= {scalar(rate)}",), given),
        _update(frame, r"- \alpha_t\,g", move, frame.theta - rate * gradient),
    ]


def _momentum(frame: Frame, likelihood: bool) -> list[Line]:
    alpha, velocity = frame.run.alpha or 0.0, step_numbers.Memory(frame).velocity
    push = r"- \frac{1}{m}\nabla\ell(\theta)" if likelihood else r"+ \nabla J(\theta)"
    symbols = rf"v \leftarrow {momentum.CARRIED}\,v {push}"
    remark = "v starts at 0, and carries most of the earlier gradients along."
    move = rf"-\; {scalar(alpha)}\,{vector(velocity)}"
    return [
        Line("Velocity", (symbols,), (f"= {vector(velocity)}",), remark),
        _update(frame, r"- \alpha\,v", move, frame.theta - alpha * velocity),
    ]


def _adam(frame: Frame, likelihood: bool) -> list[Line]:
    alpha, memory = frame.run.alpha or 0.0, step_numbers.Memory(frame).moments
    direction = memory.mean / (np.sqrt(memory.square) + adam.GUARD)

    def average(heading: str, name: str, decay: float, of: str, value: Floats, remark: str) -> Line:
        symbols = (
            rf"{name} \leftarrow {decay}\,{name} + {1 - decay:.3g}\,{of},",
            rf"\quad\hat{{{name}}} = \frac{{{name}}}{{1 - {decay}^{{t}}}}",
        )
        return Line(heading, symbols, (f"= {vector(value)}",), remark)

    given = f"g is {'−∇ℓ / m' if likelihood else '∇J'}, and this is update t = {frame.step + 1:,}."
    each = f"Squares, roots and division go entry by entry; ε = {number(adam.GUARD)}."
    symbols = r"- \alpha\,\frac{\hat{v}}{\sqrt{\hat{s}} + \varepsilon}"
    move = rf"-\; {scalar(alpha)}\,{vector(direction)}"
    return [
        average("Mean", "v", adam.MEAN_DECAY, "g", memory.mean, given),
        average("Mean square", "s", adam.SQUARE_DECAY, "g^2", memory.square, each),
        _update(frame, symbols, move, frame.theta - alpha * direction),
    ]


def _newton(frame: Frame, likelihood: bool) -> list[Line]:
    problem, move = frame.run.problem, step_numbers.newton_move(frame)
    singular = not problem.ridge and problem.rank < problem.design.term_count
    slope = r"\nabla\ell(\theta)" if likelihood else r"\nabla J(\theta)"
    step = f"H^{{{'+' if singular else '-1'}}}{slope}"
    remark = "H is singular, so its pseudo-inverse H⁺ stands in for an inverse." * singular
    lines = [
        _hessian(frame, likelihood),
        Line("Newton's step", (step,), (f"= {vector(move.step)}",), remark),
    ]
    if move.share is None:
        remark = "The run did not take this step as it stands. This is where it went."
        arrival = (rf"\leftarrow {vector(move.arrival)}",)
        return [*lines, Line("Update", (r"\theta",), arrival, remark)]
    share = rf"\frac{{1}}{{{round(1 / move.share)}}}\," * (move.share < 1)
    note = "The full step would raise the cost, so it is shortened. " * (move.share < 1)
    change = rf"-\; {share}{vector(move.step)}"
    return [*lines, _update(frame, f"- {share}{step}", change, move.arrival, note)]


def _hessian(frame: Frame, likelihood: bool) -> Line:
    problem = frame.run.problem
    count = problem.design.term_count
    values = step_numbers.hessian(frame, kept(count))
    bend = f"X{T}WX" if problem.logistic else f"X{T}X"
    if problem.ridge:
        bend = rf"({bend} + \lambda {'D' if problem.design.intercept else 'I'})"
    symbols = rf"H = \frac{{1}}{{m}}{bend}"
    if likelihood:
        symbols, values = f"H = -{bend}", -problem.row_count * values
    remark = "It is the same everywhere, so one step reaches the minimum."
    if problem.logistic:
        remark = "W is diagonal, and holds h(1 − h) for each row."
    return Line("Hessian", (symbols,), (f"= {matrix(values, count, count)}",), remark)


def _update(frame: Frame, symbols: str, move: str, arrival: Floats, note: str = "") -> Line:
    run = frame.run
    when = f"This leads to step {frame.step + 1:,}."
    if run.finished and frame.step >= run.last_step:
        when = "The run ends here; this is what one more step would do."
    remark = f"{note}Every θ changes at once, each from the old values. {when}"
    numbers = f"= {vector(frame.theta)}", move, f"= {vector(arrival)}"
    return Line("Update", (f"{_THETA} {symbols}",), numbers, remark)


UPDATES: dict[str, Callable[[Frame, bool], list[Line]]] = {
    "gd": _descent,
    "sgd": _stochastic,
    "momentum": _momentum,
    "adam": _adam,
    "newton": _newton,
}
"""By the name of each iterative method. The flag asks for ℓ in place of J."""
