"""Batch gradient descent: θ ← θ - α∇J, and under the lasso a proximal step after it."""

from regression_studio.arrays import Floats
from regression_studio.costs.cost import Cost
from regression_studio.costs.sparse import shrunk
from regression_studio.solvers.method import Method, Step, StepOptions, Steps, Worksheet
from regression_studio.text.latex import scalar, vector
from regression_studio.text.worked import Line

_SCRIPT = """\
for i in range(iterations):
{% if apart %}
    dj_dw, dj_db = gradient(w, b)
    w = w - alpha * dj_dw
    b = b - alpha * dj_db
{% else %}
    theta = theta - alpha * gradient(theta)
{% endif %}
{% if lasso %}
    theta = np.sign(theta) * np.maximum(abs(theta) - alpha * l1 / m, 0)  # the lasso's proximal step
{% endif %}
"""


def gradient_descent(cost: Cost, theta: Floats, options: StepOptions) -> Steps:
    alpha = options.alpha
    while True:
        value, gradient = cost.evaluate(theta)
        yield Step(theta, value)
        theta = theta - alpha * gradient
        if options.l1 is not None:
            theta = shrunk(theta, alpha * options.l1)


def fastest_alpha(steepest: float, flattest: float) -> float:
    """The best fixed step, held back from 2/L, where the steepest direction would never settle."""
    return min(2 / (steepest + flattest), 1.9 / steepest)


def _typeset(sheet: Worksheet) -> list[Line]:
    alpha, gradient, rows = sheet.options.alpha, sheet.gradient, sheet.row_count
    if sheet.options.l1 is not None:
        moved = sheet.theta - alpha * gradient
        rule = r"\theta \leftarrow S\left(z,\; \frac{\alpha\lambda_1}{m}\right)"
        remark = "S(z, t) moves each slope towards 0 by t and stops there, which drops some."
        plain = r"z = \theta - \alpha\nabla J(\theta)"
        arrival = f"= {vector(shrunk(moved, alpha * sheet.options.l1))}"
        return [
            Line("Plain step", (plain,), (f"= {vector(moved)}",), "∇J leaves the lasso out."),
            Line("Update", (rule,), (arrival,), remark),
        ]
    if not sheet.likelihood:
        return [sheet.descent(r"\alpha\nabla J(\theta)", alpha, gradient)]
    symbols = r"+ \frac{\alpha}{m}\nabla\ell(\theta)"
    move = rf"+ \frac{scalar(alpha)}{scalar(rows, 7)}\,{vector(-rows * gradient)}"
    return [sheet.update(symbols, move, sheet.theta - alpha * gradient)]


GRADIENT_DESCENT = Method(
    name="gd",
    label="Gradient descent",
    steps=gradient_descent,
    typeset=_typeset,
    script=_SCRIPT,
    script_has_b_apart=True,
    auto_alpha=lambda curvature, _: fastest_alpha(curvature.steepest, curvature.flattest),
    stability=2.0,
    monotone=True,
    takes_l1=True,
)
