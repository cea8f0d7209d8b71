"""The rows and variables that a study fits, picked from its table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from regression_studio.analysis.folds import Pool
from regression_studio.arrays import Floats, Ints
from regression_studio.costs.penalty import Penalty
from regression_studio.data.levels import all_classes, choose_classes, levels_in, require_level
from regression_studio.data.table import Column
from regression_studio.design.design import Design
from regression_studio.design.rows import Observations, Rows, Variable
from regression_studio.design.scaling import Scaling
from regression_studio.design.terms import Terms, check_term_count, polynomial
from regression_studio.equations.equation import Equation
from regression_studio.errors import InputError
from regression_studio.expressions.parsing import ExpressionError
from regression_studio.families.family import Family
from regression_studio.families.local import Local
from regression_studio.families.registry import family_named
from regression_studio.formulas.editing import written
from regression_studio.limits import MAX_TERMS
from regression_studio.problem.equation import CurveDesign, EquationProblem, parameter_terms
from regression_studio.problem.lowest import find_lowest, is_held_back_by
from regression_studio.problem.problem import Problem
from regression_studio.problem.smoother import Smoother
from regression_studio.problem.tuning import tuned
from regression_studio.study.encoder import Encoder
from regression_studio.study.formula_terms import FormulaTerms
from regression_studio.study.query import query_values
from regression_studio.study.roles import Role, assign_roles, hold_out, skip_gaps
from regression_studio.study.settings import Settings, Stage
from regression_studio.study.study import Study
from regression_studio.study.term_groups import TermGroup, column_text, polynomial_groups
from regression_studio.study.weights import row_weights

_LARGEST_TARGET, _SMALLEST_TARGET = 1e140, 1e-140
_KEPT_DESIGNS = 4


class Selection:
    """It outlives changes of method, degree, scaling and λ, and keeps its reductions."""

    def __init__(self, study: Study) -> None:
        self._study = study
        settings, table = study.chosen, study.full_table
        assert settings.target is not None and settings.features is not None
        self.family = _family(settings)
        self.equation = study.equation
        formula = self.equation.inputs if self.equation else study.formula
        self._by_formula = by_formula = formula and FormulaTerms(formula)
        named = [table.by_name[name] for name in settings.features]
        if by_formula:
            table = by_formula.table
            named += (table.by_name[name] for name in by_formula.formula.left.columns)
        self.target = table.by_name[settings.target]
        self.features = by_formula.inputs if by_formula else tuple(named)
        """The columns in which a row needs a value, or one of the `levels`."""
        checked = tuple(dict.fromkeys((*named, *self.features)))
        self._drawn_roles = assign_roles(table, self.target, checked, settings, study.recipes)
        weights = row_weights(table, settings, self._drawn_roles)
        self.roles = skip_gaps(self._drawn_roles, self.features)
        """A `Role` for each row of the table."""
        self.classes: tuple[str, ...] | None = None
        """If the target is a class: the labels, in the order of y. A positive class is last."""
        self.levels: dict[str, list[str]] = {}
        """Per categorical feature, its labels among the training rows, the baseline first."""
        self.constants: dict[str, float | str] = {}
        """Features left out for having one value, and that value."""
        self.unseen_rows = 0
        """Held-out rows skipped for having a level that no training row has."""

        index = self._training_index()
        y = self._encode_target(settings, index)
        if settings.validation:
            hold_out(self._drawn_roles, settings.validation, settings.seed, self._strata(y))
            self.roles = skip_gaps(self._drawn_roles, self.features)
            index = self._training_index()
            self._check_draw(y)
        columns = self._learn(by_formula, index) if by_formula else self.features
        self.variables, everything = self._encode_features(columns, settings, index)
        recipes, offset = study.recipes, None
        if by_formula:
            table, offset = by_formula.table, by_formula.offset
            if offset and self.family.scores_each_class:
                raise InputError(
                    "An offset adds the same to every class's score, which changes nothing. Take "
                    "it out of the formula, or make it an ordinary term.",
                    setting="formula",
                )
            recipes += tuple(by_formula.recipes)
            everything = replace(
                everything, offsets=table.by_name[offset].values if offset else None
            )
        self._all = Observations(everything, y, weights)
        self.training = self._all if index is None else self._all.subset(index)
        self.encoder = Encoder(table, recipes, self.variables, self.levels, self.rows, offset)
        self.held_out: dict[str, Observations] = {}
        """The "validation" and "test" rows, where there are any."""
        if settings.validation or settings.split is not None:
            for role in (Role.VALIDATION, Role.TEST):
                if len(rows := np.flatnonzero(self.roles == role)):
                    self.held_out[role.name.lower()] = self._all.subset(rows)
        self._designs: list[Design] = []
        self._smoother: Smoother | None = None

    @property
    def rows(self) -> Rows:
        return self.training.rows

    @property
    def pool(self) -> Pool:
        drawn = self._drawn_roles == Role.TRAIN
        strata = self._strata(self._all.y)
        return Pool(self.roles[drawn] == Role.TRAIN, None if strata is None else strata[drawn])

    @property
    def positive_class(self) -> str | None:
        return self.classes[1] if self.classes and not self.family.scores_each_class else None

    @property
    def rows_skipped(self) -> int:
        """A wholly blank row is only room to type in."""
        blank = self.roles[self._study.table.blank_rows]
        return self.count(Role.SKIPPED) - int(np.count_nonzero(blank == Role.SKIPPED))

    def count(self, role: Role) -> int:
        return int(np.count_nonzero(self.roles == role))

    def serves(self, study: Study) -> bool:
        stage = self._study.chosen.first_stage_changed(study.chosen)
        return study.table is self._study.table and stage > Stage.SELECTION

    def terms(self, settings: Settings) -> Terms:
        if self.equation:
            return parameter_terms(self.equation.curve)
        if self._by_formula:
            return self._by_formula.expand(self.variables, settings.degree)[0]
        return polynomial(
            self.variables, settings.degree, settings.interactions, settings.intercept
        )

    def groups(self, settings: Settings) -> tuple[TermGroup, ...]:
        """Of `terms`, one for each term of the formula."""
        if self.equation:
            return ()
        if self._by_formula:
            return self._by_formula.expand(self.variables, settings.degree)[1]
        return polynomial_groups(self.terms(settings), settings.categorical)

    def formula_text(self, settings: Settings) -> str:
        """The formula as it was given, or else one for the same model."""
        if typed := settings.formula or settings.equation:
            return typed
        terms = (group.parts for group in self.groups(settings))
        return written(
            column_text(self.target.name, settings.categorical), terms, settings.intercept
        )

    @property
    def takes_degree(self) -> bool:
        if self.equation:
            return False
        return not self._by_formula or bool(self._by_formula.formula.curved)

    @property
    def learnt_columns(self) -> set[str]:
        """Those of splines and steps, which say nothing of how far a value is beyond the data."""
        learnt = self._by_formula.learnt.values() if self._by_formula else ()
        return {name for names in learnt for name in names}

    def design(self, terms: Terms) -> Design:
        """Terms that are all among some already reduced come from those, not from the rows."""
        known = self._designs
        holders = [each for each in known if all(map(each.terms.position.__contains__, terms))]
        if holders and holders[0].terms.products == terms.products:
            return holders[0]
        if self.equation:
            design: Design = self._searched(self.equation)
        else:
            design = holders[0].of_terms(terms) if holders else Design.build(terms, self.training)
        # Replaced whole, since views' jobs read it from another thread.
        self._designs = sorted([*known[1 - _KEPT_DESIGNS :], design], key=lambda d: d.term_count)
        return design

    def problem(self, design: Design, settings: Settings) -> Problem:
        """Of a design of these rows, or of some of them."""
        if isinstance(design, CurveDesign):
            return EquationProblem.of(design, self.family)
        if (count := design.term_count * self.family.score_count) > MAX_TERMS:
            raise InputError(
                f"With {design.term_count:,} terms for each of {self.family.score_count} classes, "
                f"the model would have {count:,} parameters. The limit is {MAX_TERMS:,}."
            )
        scaling = Scaling(design, settings.scaling, settings.powers, settings.ddof)
        if self.family.is_local:
            return self._local_problem(scaling, settings)
        family = self.family.with_delta(settings.delta) if settings.delta else self.family
        problem = Problem(scaling, family, Penalty(settings.ridge, settings.lasso))
        if family.takes_delta and family.delta is None:
            return tuned(problem)
        return problem

    def smoother(self, design: Design, settings: Settings) -> Smoother:
        """The last one of the training rows is kept, with the τ that it has cross-validated."""
        scaling = Scaling(design, settings.scaling, settings.powers, settings.ddof)
        smoother = self._smoother
        if smoother is None or smoother.scaling != scaling:
            smoother = Smoother(scaling)
        if any(design is each for each in self._designs):
            self._smoother = smoother
        return smoother

    def _local_problem(self, scaling: Scaling, settings: Settings) -> Problem:
        if settings.lasso:
            raise InputError(
                "A locally weighted model takes ridge, but not the lasso.", setting="lasso"
            )
        smoother = self.smoother(scaling.design, settings)
        bandwidth = settings.bandwidth or smoother.best_bandwidth(settings.ridge)
        query = query_values(self.encoder, settings.query, scaling.design.variable_means)
        near = replace(scaling, design=smoother.design_at(query, bandwidth))
        penalty = Penalty(settings.ridge)
        return Problem(near, Local(bandwidth), penalty, smoother=smoother, query=query)

    def _searched(self, equation: Equation) -> CurveDesign:
        curve, start = equation.curve, self._study.settings.start
        lowest = find_lowest(curve, self.training, start)
        if lowest is None:
            raise equation.undefined(self.rows).within("the equation", "equation")
        holds_back = partial(is_held_back_by, curve, self.training, lowest.theta)
        if error := equation.out_of_range(self.rows, lowest.theta, holds_back):
            raise error.within("the equation", "equation")
        return CurveDesign.at(curve, self.training, lowest)

    def _strata(self, y: Floats) -> Floats | None:
        """Draws take the same share of the rows with each of these values."""
        if self.family.scores_each_class:
            return self.target.values
        return y if self.classes else None

    def _training_index(self) -> Ints | None:
        index = np.flatnonzero(self.roles == Role.TRAIN) if self.roles.any() else None
        count = len(self.roles if index is None else index)
        if count < 2:
            raise self._too_few_rows(count)
        return index

    def _check_draw(self, y: Floats) -> None:
        """Gaps in the features can empty the held-out rows, or a class among the others."""
        if not self.count(Role.VALIDATION):
            harm = "Every row held out for validation has a gap in a feature."
        elif self.classes and len(np.unique(y[self.roles == Role.TRAIN])) < len(self.classes):
            harm = "One class has all its complete rows among those held out for validation."
        else:
            return
        gappiest = max(self.features, default=self.target, key=lambda column: column.gap_count)
        raise InputError(
            f"{harm} “{gappiest.name}” has no value in {gappiest.gap_count:,} of the rows. "
            "Leave it out, or try another seed or validation fraction.",
            column=gappiest.name,
        )

    def _too_few_rows(self, count: int) -> InputError:
        message = f"There is {'only one row' if count else 'no row'} to fit; it takes at least two."
        gappiest = max((self.target, *self.features), key=lambda column: column.gap_count)
        if self.count(Role.SKIPPED) and gappiest.gap_count:
            cause = f" “{gappiest.name}” has no value in {gappiest.gap_count:,} of the rows."
            return InputError(message + cause, column=gappiest.name)
        return InputError(message + (" The others are left out." if self.roles.any() else ""))

    def _encode_target(self, settings: Settings, index: Ints | None) -> Floats:
        target, family = self.target, self.family
        values = target.values if index is None else target.values[index]
        if family.scores_each_class:
            return self._encode_classes(values)
        if family.predicts_class or target.kind == "text":
            if not family.predicts_class and len(target.levels) > 2:
                raise InputError(
                    f"“{target.name}” holds text, so a {family.in_prose} model cannot predict it. "
                    "Use the softmax model.",
                    column=target.name,
                )
            self.classes, positive = choose_classes(target, values, settings.positive_class)
            if settings.split is not None:  # a held-out row must not bring a third class
                usable = target.values[self.roles <= Role.TEST]
                choose_classes(target, usable, settings.positive_class)
            return (target.values == positive).astype(float)
        if refusal := family.refusal(target.name, values):
            raise InputError(refusal, column=target.name)
        size = max(values.max(), -values.min())
        if size > _LARGEST_TARGET or 0 < size < _SMALLEST_TARGET:
            raise InputError(
                f"“{target.name}” reaches {size:.3g}, so its square cannot be represented. "
                f"Use units in which it lies between {_SMALLEST_TARGET:g} and {_LARGEST_TARGET:g}.",
                column=target.name,
            )
        return target.values

    def _learn(self, by_formula: FormulaTerms, index: Ints | None) -> list[Column]:
        try:
            columns = by_formula.learn(index)
        except ExpressionError as error:
            raise error.within("the formula", "formula") from None
        steps = (column for column in columns if column.name in by_formula.factors)
        self.features = tuple(dict.fromkeys((*self.features, *steps)))
        return columns

    def _encode_classes(self, values: Floats) -> Floats:
        """A held-out row of a class that no training row has is skipped."""
        levels = all_classes(self.target, values)
        self.classes = tuple(levels)
        self.family = self.family.with_classes(self.classes)
        known = np.array(list(levels.values()))
        places = np.searchsorted(known[:-1], self.target.values)
        unseen = (self.roles <= Role.TEST) & (known[places] != self.target.values)
        self.unseen_rows += int(unseen.sum())
        self.roles[unseen] = Role.SKIPPED
        return places.astype(float)

    def _encode_features(
        self, columns: Sequence[Column], settings: Settings, index: Ints | None
    ) -> tuple[tuple[Variable, ...], Rows]:
        if formula := self._by_formula:
            factors, uncontrasted, kept = (
                formula.factors,
                formula.uncontrasted,
                formula.indispensable,
            )
        else:
            names = [c.name for c in columns if c.kind == "text" or c.name in settings.categorical]
            # Without an intercept, the first such column keeps every level, as in R.
            factors, uncontrasted, kept = set(names), set(names[: not settings.intercept]), set()
        found: list[tuple[Variable, Floats, float | None]] = []
        for column in columns:
            if column.name in factors:
                (baseline, code), *others = self._levels(column, settings, index).items()
                if column.name in uncontrasted:
                    variable = Variable(column.name, baseline, 2 if others else 1, True)
                    found.append((variable, column.values, code))
                elif not others:
                    self.constants[column.name] = baseline
                for label, code in others:
                    found.append((Variable(column.name, label, 2), column.values, code))
                check_term_count(len(found))
                continue
            count, first = _count_values(column.values, index)
            if count == 1 and settings.intercept and column.name not in kept:
                self.constants[column.name] = first
            else:
                found.append((Variable(column.name, None, count), column.values, None))
        if not settings.intercept and not any(_is_nonzero(*each[:2], index) for each in found):
            raise InputError("Every feature is 0 and there is no intercept, so nothing is fitted.")
        variables, sources, codes = zip(*found, strict=True) if found else ((), (), ())
        return variables, Rows(sources, codes, len(self.roles))

    def _levels(self, column: Column, settings: Settings, index: Ints | None) -> dict[str, float]:
        levels = levels_in(column, column.values if index is None else column.values[index])
        labels = list(levels)
        baseline = dict(settings.baselines).get(column.name, labels[0])
        baseline = require_level(baseline, labels, column)
        self.levels[column.name] = [baseline, *(label for label in labels if label != baseline)]
        if settings.validation or settings.split is not None:
            unseen = (self.roles <= Role.TEST) & ~np.isin(column.values, list(levels.values()))
            self.unseen_rows += int(unseen.sum())
            self.roles[unseen] = Role.SKIPPED
        return {label: levels[label] for label in self.levels[column.name]}


def _family(settings: Settings) -> Family:
    family = family_named(settings.model)
    if settings.uncertainty is None:
        return family
    if not family.least_squares:
        raise InputError(
            "Uncertainties are the standard deviations of normal errors, which a "
            f"{family.in_prose} model does not have. Use the linear model, or weights.",
            setting="uncertainty",
        )
    return family.with_known_errors()


def _is_nonzero(variable: Variable, values: Floats, index: Ints | None) -> bool:
    varies = variable.value_count > 1 or variable.is_baseline
    return varies or values[0 if index is None else index[0]] != 0


def _count_values(values: Floats, index: Ints | None) -> tuple[int, float]:
    """How many different values the rows have, up to 3, and the first."""
    head = (values[:8] if index is None else values[index[:8]]).tolist()
    if len(set(head)) > 2:
        return 3, head[0]
    values = values if index is None else values[index]
    least, most = values.min(), values.max()
    return 1 if least == most else 2 + bool(((values > least) & (values < most)).any()), head[0]
