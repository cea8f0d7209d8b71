"""The list of views. A view's module is imported only when the view is first shown."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regression_studio.gui.session.session import Session
    from regression_studio.gui.views.view import View
    from regression_studio.study.run import Run

SIDE = "beside the fit"
ALWAYS = "in a panel of its own"
BOTTOM = "the tabs under the plots"


@dataclass(frozen=True)
class ViewEntry:
    name: str
    """For `--view` and lessons."""
    class_path: str
    """`group.Class`, for a class in `views/<group>/<name>.py`, with _ for a hyphen."""
    label: str
    """A word or two."""
    question: str
    """What the view answers, in at most 45 letters."""
    keywords: str
    """Other words that the picker finds it by."""
    sketch: str
    """Its thumbnail, as `widgets.sketch` reads it."""
    place: str = SIDE
    applies: Callable[["Run"], bool] = lambda run: True
    """Whether the picker offers it for this run. Keep it quick."""
    several_scores: bool = False
    """Whether it can draw a model that gives each class a score."""

    def suits(self, run: "Run") -> bool:
        return (self.several_scores or not run.family.scores_each_class) and self.applies(run)

    def build(self, session: "Session") -> "View":
        group, class_name = self.class_path.split(".")
        module = import_module(f"{__package__}.{group}.{self.name.replace('-', '_')}")
        view: View = getattr(module, class_name)(session)
        view.name, view.takes_several_scores = self.name, self.several_scores
        view.setObjectName(f"{self.name}View")
        return view


def _has_two_parameters(run: "Run") -> bool:
    return run.problem.parameter_count > 1


def _has_terms(run: "Run") -> bool:
    return run.family.has_terms


def _has_two_inputs(run: "Run") -> bool:
    encoder = run.selection.encoder
    numbers = [j for j in encoder.free_inputs if not encoder.labels(j)]
    return any(set(encoder.independent_of(j)).intersection(numbers) for j in numbers[:1])


def _can_refit(run: "Run") -> bool:
    return run.optimum is not None and not run.family.is_local


def _has_one_model(run: "Run") -> bool:
    """Whether one θ for each term serves every row."""
    return run.family.has_terms and not run.family.is_local


def has_powers(run: "Run") -> bool:
    """Whether a higher degree would add a term."""
    variables = run.selection.variables
    products = run.settings.interactions and len({each.column for each in variables}) > 1
    return products or any(variable.value_count > 2 for variable in variables)


# In the picker's order: is the fit good, which model, how the solver works, and the result.
VIEWS = (
    ViewEntry(
        *("residuals", "check.ResidualsView", "Residuals", "What does the model miss?"),
        "check errors outliers leverage influence normal quantile q-q diagnostics",
        "faint line 1,5 15,5; points dots 2,7 4,3 6,6 8,2 9,8 11,4 13,7 14,3",
    ),
    ViewEntry(
        *("classes", "check.ClassesView", "Classes", "How well are the classes told apart?"),
        "check confusion matrix roc threshold accuracy precision recall logistic softmax",
        "faint line 2,1 14,9; fit curve 2,1 2.5,5 5,8 9,8.8 14,9",
        applies=lambda run: run.family.predicts_class,
        several_scores=True,
    ),
    ViewEntry(
        *("plane", "fitting.PlaneView", "Plane", "How do two features act together?"),
        "3d 3-d three dimensions fitted surface rotate probability",
        "faint line 2,9 2,2 10,1 14,3; fit line 2,4 10,5 14,9 6,8 2,4;"
        "points dots 5,6.5 8,4 9,7 12,8.8",
        applies=_has_two_inputs,
    ),
    ViewEntry(
        *("columns", "check.ColumnsView", "Columns", "Which columns go together?"),
        "check correlation scatter pairs collinear histogram",
        "faint line 8,1 8,9; faint line 1,5 15,5; fit bars 3,3 4.5,4.2 6,2.5;"
        "points dots 10,6 12,7.5 14,8.5 2,8.5 4,7.5 6,6.2 10,3.5 12,1.5 14,3",
    ),
    ViewEntry(
        *("degrees", "choose.DegreesView", "Degrees", "Is it overfitting?"),
        "choose polynomial cross-validation underfitting complexity",
        "points curve 1,8 4,3.5 9,2 15,1; validation curve 1,9 5,4.5 10,5 15,9",
        applies=lambda run: _has_terms(run) and has_powers(run),
        several_scores=True,
    ),
    ViewEntry(
        *("ridge", "choose.RidgeView", "Ridge, lasso", "How strong should the penalty be?"),
        "choose lambda λ path elastic net regularisation regularization shrinkage overfitting",
        "points curve 1,1 7,2 12,4 15,8; validation curve 1,8 6,4.5 11,5 15,9",
        applies=_has_terms,
        several_scores=True,
    ),
    ViewEntry(
        *("penalty", "choose.PenaltyView", "Penalty", "Why does the lasso give zeros?"),
        "choose diamond circle constraint sparse l1 l2 elastic net",
        "points rings 10.5,6 2.5,1.6 1.2,0.8; validation line 2,5.5 5,8.5 8,5.5 5,2.5 2,5.5;"
        "fit dots 8,5.5",
        applies=lambda run: (
            _has_one_model(run) and run.problem.design.term_count > 1 + run.settings.intercept
        ),
        several_scores=True,
    ),
    ViewEntry(
        *("subsets", "choose.SubsetsView", "Subsets", "Which features are worth keeping?"),
        "choose best subset selection stepwise forward variables",
        "points dots 3,8 6,8 9,8 12,8 6,6 12,6 9,4 12,4 9,2 12,2",
        applies=_has_one_model,
        several_scores=True,
    ),
    ViewEntry(
        *("bandwidth", "choose.BandwidthView", "Bandwidth", "How local should the fit be?"),
        "choose tau τ locally weighted smoothing kernel overfitting",
        "points curve 1,1 6,2 11,6 15,8; validation curve 1,7 5,3.5 10,6 15,9",
        applies=lambda run: run.family.is_local,
    ),
    ViewEntry(
        *("learning", "choose.LearningView", "Learning curve", "Would more data help?"),
        "choose bias variance sample size rows overfitting",
        "points curve 1,1 4,3 9,4 15,4.3; validation curve 1,9 4,6.5 9,5.5 15,5.2",
        applies=_has_terms,
        several_scores=True,
    ),
    ViewEntry(
        *("bias-variance", "uncertainty.BiasVarianceView", "Bias and variance"),
        "Too stiff, or too jumpy?",
        "uncertainty trade-off tradeoff noise truth fresh samples overfitting underfitting",
        "points curve 1,8 5,3 15,1; fit curve 1,1 10,2.7 15,8; text curve 1,9.5 8,4.8 15,9.5",
        applies=lambda run: _can_refit(run) and bool(run.selection.encoder.free_inputs),
    ),
    ViewEntry(
        *("bootstrap", "uncertainty.BootstrapView", "Bootstrap", "What if the rows had differed?"),
        "uncertainty resample refit histogram standard error confidence interval",
        "fit bars 3.5,2 5,3.5 6.5,7 8,9 9.5,7.5 11,4 12.5,2; optimum line 3.5,-0.2 12.5,-0.2",
        applies=_can_refit,
        several_scores=True,
    ),
    ViewEntry(
        *("likelihood", "uncertainty.LikelihoodView", "Likelihood", "Why this cost, and no other?"),
        "uncertainty maximum log normal gaussian bernoulli poisson distribution least squares",
        "fit line 1,2.5 15,7.5; optimum curve 4,7 4.4,5.2 6.3,3.6 4.4,2 4,0.3;"
        "optimum curve 10,9.5 10.4,7.4 12.3,5.7 10.4,4 10,2; points dots 4,4.6 10,4.8",
        applies=lambda run: run.family.has_likelihood,
    ),
    ViewEntry(
        *("landscape", "landscape.LandscapeView", "Contours", "Which way is downhill?"),
        "landscape cost gradient descent path minimum",
        "points rings 9,5 6,4 4,2.6 2,1.3; fit line 2,1 5,4 7,4.7 9,5; fit dots 9,5",
        applies=_has_two_parameters,
        several_scores=True,
    ),
    ViewEntry(
        *("surface", "landscape.SurfaceView", "Surface", "What shape is the cost?"),
        "landscape bowl 3d 3-d convex",
        "points rings 8,7.5 6,1.5; points curve 2,7.5 5,2.5 8,1 11,2.5 14,7.5; fit dots 8,1",
        applies=_has_two_parameters,
        several_scores=True,
    ),
    ViewEntry(
        *("scaling", "landscape.ScalingView", "Scaling", "Why scale the features?"),
        "landscape normalise normalize standardise standardize condition valley zigzag",
        "points rings 4,5 1.6,4 0.7,2.2; points rings 11.5,5 3.4,3.4 1.7,1.7;"
        "fit line 2.5,9 5.2,8 3,7 4.7,6 4,5; fit line 9,8 11.5,5",
        applies=lambda run: _has_terms(run) and _has_two_parameters(run) and bool(run.optimum),
    ),
    ViewEntry(
        *("slice", "step.SliceView", "Slice", "How big is each step?"),
        "tangent slope derivative gradient learning rate alpha α",
        "points curve 1,9 4.5,3.5 8,1.5 11.5,3.5 15,9; fit line 1.5,6.8 7,0.7; fit dots 4.5,3.5",
        several_scores=True,
    ),
    ViewEntry(
        *("newton", "step.NewtonView", "Newton", "How does Newton's method aim?"),
        "step root tangent hessian curvature",
        "faint line 1,3 15,3; points curve 1,1.5 6,2.5 10,4.5 14,9; fit line 7,1.5 15,9;"
        "fit dots 8.6,3",
        several_scores=True,
    ),
    ViewEntry(
        *("functions", "step.FunctionsView", "Functions", "Can descent get stuck?"),
        "step playground local minimum convex",
        "points curve 1,9 4,4 7.5,6.5 11.5,1.5 15,8; fit dots 4,4; optimum dots 11.5,1.5",
        several_scores=True,
    ),
    ViewEntry(
        *("compare", "compare.CompareView", "Runs", "Which model or method wins?"),
        "compare race pins pinned learning rate alpha ladder",
        "points curve 1,9 6,7 15,5; optimum curve 1,9 5,4.5 15,2.5; fit curve 1,9 4,2 15,1",
        several_scores=True,
    ),
    ViewEntry(
        *("parameters", "compare.ParametersView", "Parameters", "How does each θ settle?"),
        "compare theta weights trace history",
        "points curve 1,4 5,8 15,9; optimum curve 1,4 5,5.5 15,5.5; fit curve 1,4 5,1.5 15,1",
        several_scores=True,
    ),
    ViewEntry(
        *("timing", "compare.TimingView", "Timing", "Descent or the normal equation?"),
        "compare speed time seconds faster slower",
        "points line 1,4 15,6.5; fit curve 1,1 8,3 15,9",
    ),
    ViewEntry(
        *("equation", "answer.EquationView", "Equation", "What is the answer?"),
        "slope intercept formula result",
        "text words 8,5 a+bx",
        BOTTOM,
        several_scores=True,
    ),
    ViewEntry(
        *("coefficients", "answer.CoefficientsView", "Coefficients", "How sure is each number?"),
        "standard error p-value confidence interval significant statistics r2 r²",
        "faint line 6,1 6,9; points line 8,8 14,8; points line 3,5 9,5; points line 7,2 11,2;"
        "fit dots 11,8 6,5 9,2",
        BOTTOM,
        several_scores=True,
    ),
    ViewEntry(
        *("maths", "answer.MathsView", "Maths", "How is it worked out?"),
        "update rule working algebra matrix",
        "text words 8,5 ∂J/∂θ",
        BOTTOM,
        several_scores=True,
    ),
    ViewEntry(
        *("predict", "answer.PredictView", "Predict", "What about a new example?"),
        "prediction forecast interval",
        "fit line 1,2 15,9; faint line 11,1 11,7 1,7; optimum dots 11,7",
        BOTTOM,
        several_scores=True,
    ),
    ViewEntry(
        *("hand", "answer.HandView", "By hand", "Can I fit it myself?"),
        "sliders drag manual guess",
        "faint line 2,7 14,7; faint line 2,3 14,3; points rings 6,7 1,1; points rings 11,3 1,1",
        BOTTOM,
    ),
    ViewEntry(
        *("fit", "fitting.FitView", "Fit", "Does it follow the points?"),
        "data scatter line curve boundary",
        "points dots 2,3 4,2 6,5 8,4 10,7.5 12,6 14,9; fit line 1,1.5 15,8.5",
        ALWAYS,
        several_scores=True,
    ),
    ViewEntry(
        *("cost", "fitting.CostView", "Cost", "Has it converged?"),
        "loss iterations history diverged",
        "optimum line 1,1.5 15,1.5; fit curve 1,9 3,4.5 7,2.3 15,1.8",
        ALWAYS,
        several_scores=True,
    ),
)


def view_names() -> list[str]:
    return [entry.name for entry in VIEWS]


def view_entry(name: str) -> ViewEntry:
    return next(entry for entry in VIEWS if entry.name == name)
