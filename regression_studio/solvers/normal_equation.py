"""The normal equation XᵀXθ = Xᵀy. It takes no steps: its answer is the problem's own optimum."""

import numpy as np

from regression_studio.design.linalg import norms, without_noise, without_rounding
from regression_studio.families.family import Family
from regression_studio.solvers.method import Method, Worksheet
from regression_studio.text.latex import column, kept, matrix, vector
from regression_studio.text.phrases import counted
from regression_studio.text.worked import Line, T

_NOISE = 1e-13
_SCRIPT = """\
{% if offset %}
y = y - offset
{% endif %}
{% if weighted %}
# Weighted least squares is plain on these rows.
X, y = X * np.sqrt(weights)[:, None], y * np.sqrt(weights)
{% endif %}
{% if ridge %}
# The normal equation (X'X + lambda) theta = X'y, solved by factorising X with a row for each
# penalty. That keeps twice the digits of forming X'X.
Q, R = np.linalg.qr(np.vstack([X, np.diag(np.sqrt(lam))]))
theta = np.linalg.solve(R, Q[: len(y)].T @ y)
{% elif rank is not none %}
# X'X is singular, so the normal equation has many solutions. This is the one of least norm,
# theta = pinv(X) y.
rank = {{ rank }}
U, s, Vt = np.linalg.svd(X, full_matrices=False)
theta = Vt[:rank].T @ (U[:, :rank].T @ y / s[:rank])
{% else %}
# The normal equation X'X theta = X'y, solved by factorising X = QR. That keeps twice the digits
# of forming X'X.
Q, R = np.linalg.qr(X)
theta = np.linalg.solve(R, Q.T @ y)
{% endif %}
"""


def _refusal(family: Family) -> str | None:
    if family.quadratic:
        return None
    if not family.has_terms:
        return "A typed equation has no closed form to solve. Use Levenberg-Marquardt."
    return (
        f"The normal equation cannot fit a {family.in_prose} model, which has no closed form. "
        "Use Newton's method."
    )


def _typeset(sheet: Worksheet) -> list[Line]:
    design, penalty, count = sheet.scaling.design, sheet.penalty, len(sheet.theta)
    gram, moments = f"X{T}{sheet.weights}X", f"X{T}{sheet.weights}y"
    system = penalty.latex_added(gram, design.terms)
    gradient = (
        rf"\frac{{1}}{{m}}X{T}{sheet.weights}(X\theta - y){penalty.latex_gradient(design.terms)}"
    )
    derivation = (
        rf"\nabla J(\theta) = {gradient} = 0",
        rf"\quad\Rightarrow\;\; {system}\,\theta = {moments}",
    )
    factor = sheet.scaling.factor[:, kept(count)]
    target = design.reduction.target
    sums = without_noise(target @ factor, norms(factor) * norms(target[:, None]), _NOISE)
    products = (
        f"= {matrix(without_rounding(factor.T @ factor), count, count)}",
        rf"\qquad {moments} = {column(sums, count)}",
    )
    why = f"At the minimum J is flat in every direction. {penalty.about_mask(design.terms)}"
    return [
        Line("Derivation", derivation, (), why.strip()),
        _data(sheet),
        Line("Products", (gram,), products),
        _solution(sheet, system if penalty else f"({gram})"),
    ]


def _data(sheet: Worksheet) -> Line:
    design, count = sheet.scaling.design, len(sheet.theta)
    data = design.data
    rows = np.array(kept(len(data)))
    x = sheet.scaling.matrix(data.rows, rows)[:, kept(count)]
    if sheet.scaling.is_centred:  # a value at its column's mean is 0
        x = without_noise(x, abs(x).max(axis=0), _NOISE)
    numbers = f"= {matrix(x, len(data), count)}", rf"\qquad y = {column(data.y[rows], len(data))}"
    shape = f"{counted(len(data), 'row')} and {counted(count, 'column')}"
    remark = f"X has {shape}, the first being x₀ = 1." if design.intercept else f"X has {shape}."
    return Line("Data", ("X",), numbers, remark)


def _solution(sheet: Worksheet, system: str) -> Line:
    power, remark = "-1", "It is solved by factorising, which keeps more digits than an inverse."
    if sheet.is_singular:
        power = "+"
        remark = (
            f"XᵀX has rank {sheet.rank:,} of {len(sheet.theta):,}, so it has no inverse. Its "
            "pseudo-inverse gives the shortest θ among the best fits."
        )
    symbols = rf"\theta = {system}^{{{power}}}X{T}{sheet.weights}y"
    return Line("Solution", (symbols,), (f"= {vector(sheet.theta)}",), remark)


NORMAL_EQUATION = Method(
    name="normal",
    label="Normal equation",
    steps=None,
    typeset=_typeset,
    script=_SCRIPT,
    cannot_fit=_refusal,
)
