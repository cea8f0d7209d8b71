"""The menu entries that give a column a curve, a log or a product with another."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu

from regression_studio.equations.shapes import Shape
from regression_studio.formulas import editing
from regression_studio.formulas.formula import Formula
from regression_studio.gui.panes.equation_preview import add_equation_shapes
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.menus import add_entry
from regression_studio.study.model_text import formula_of, shape_of, shape_text
from regression_studio.study.run import Run
from regression_studio.study.study import Study
from regression_studio.text.phrases import quoted, shorten

_CURVES = {
    "Straight line": ("{}", "The column as it is."),
    "Curve with one bend": ("poly({}, 2)", "A parabola: the column and its square."),
    "Curve with two bends": ("poly({}, 3)", "A cubic: the column, its square and its cube."),
    "Flexible curve": ("ns({}, 4)", "A natural spline, which follows the data piece by piece."),
    "Steps": ("cut({}, 4)", "A level of its own in each quarter of the column's range."),
}
_SCALES = {
    "Logarithm": ("log({})", "For a column whose ratios matter more than its differences."),
    "Square root": ("sqrt({})", "A milder change than the logarithm, which also takes 0."),
}
_AS_IT_IS = {"As it is": ("{}", "Predict the column itself.")}
_PRODUCT_TIP = "Let its effect depend on another column: with groups, a slope for each."
_MOST_PARTNERS = 40


def add_shapes(menu: QMenu, session: Session, name: str) -> None:
    outcome, chosen = session.outcome, session.chosen
    table = outcome.study.table if outcome.chosen is None else outcome.study.full_table
    column = table.by_name.get(name)
    if column is None or outcome.chosen is None:
        return
    if column.kind != "text" and name != chosen.target and outcome.study.equation:
        add_equation_shapes(menu, partial(_type_shape, session, name))
    if outcome.study.equation:
        return
    current = shape_of(outcome.study, outcome.run, name)
    left = outcome.study.formula.left.columns if outcome.study.formula else (chosen.target,)
    if column.kind == "number" and name not in chosen.categorical:
        for text, (form, tip) in ((_AS_IT_IS if name in left else _CURVES) | _SCALES).items():
            edit = partial(editing.with_form, column=name, form=form)
            action = partial(_rewrite, session, f"Reshape {quoted(name)}", edit)
            add_entry(menu, text, action, tip, checked=editing.in_form(name, form) == current)
        if name not in left and outcome.run and not outcome.run.family.predicts_class:
            curves = menu.addMenu("Equation")
            curves.setToolTipsVisible(True)
            add_equation_shapes(curves, partial(_type_shape, session, name))
    features_first = dict.fromkeys((*(chosen.features or ()), *table.names))
    others = [each for each in features_first if each not in (name, *left)]
    if name in left or not others:
        return
    menu.addSeparator()
    products = menu.addMenu("Multiply by")
    products.setToolTipsVisible(True)
    for other in others[:_MOST_PARTNERS]:
        edit = partial(editing.with_product, first=name, second=other)
        action = partial(_rewrite, session, "Add a product", edit)
        add_entry(products, shorten(other), action, _PRODUCT_TIP)
    if len(others) > _MOST_PARTNERS:
        products.addAction("For another, type a:b in the formula").setEnabled(False)


def _type_shape(session: Session, name: str, shape: Shape) -> None:
    def work(study: Study, run: Run | None) -> Study:
        return study.changed(equation=shape_text(study, shape, name))

    session.trial.edit("Fit an equation", work, session.refuse)


def _rewrite(session: Session, label: str, edit: Callable[[Formula], str]) -> None:
    def work(study: Study, run: Run | None) -> Study:
        return study.changed(formula=edit(formula_of(study, run)))

    session.trial.edit(label, work, session.refuse)
