"""How each view is set, as plain values that the window, lessons, exports and studies share.

To give a view state, write a subclass of `ViewState` here. Files hold `FitState` under `fit`, and
so on; docs/file-formats.md describes the fields. A state holds what the user asked for. Where a
run lacks that, the view shows its default and leaves the state as it is.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Annotated, Literal, Self, TypeVar

import msgspec
from msgspec import Meta

from regression_studio.analysis.folds import Measure
from regression_studio.limits import MAX_DEGREE
from regression_studio.text.letters import THETA, Letters

AGAINST_ACTUAL = "predicted against actual"
Position = Annotated[int, Meta(ge=0)]
Degrees = Annotated[float, Meta(ge=-360, le=360)]
PenaltyKind = Literal["lasso", "ridge"]
Folds = Literal[3, 5, 10, "each"]
MOST_EARLIER_DRAWS = 30
FIGURE_CENTIMETRES, TEXT_POINTS = (5, 50), (6, 36)
Centimetres = Annotated[float, Meta(ge=FIGURE_CENTIMETRES[0], le=FIGURE_CENTIMETRES[1])]
Section = Literal[
    "verdict", "equation", "coefficients", "fit", "cost", "check", "statistics", "settings", "data",
    "notes",
]  # fmt: skip


class ViewState(
    msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True
):
    """Every field has a default, which is what the view starts with."""


class FitState(ViewState, frozen=True):
    across: str | None = None
    """A feature, or `AGAINST_ACTUAL`."""
    up: str | None = None
    colour: str | None = None
    """The feature that has a curve for each group; "" for one curve; None leaves it to the view."""
    own_scale: bool = False
    residuals: bool = False
    confidence_band: bool = False
    prediction_band: bool = False
    log_x: bool = False
    log_y: bool = False


class DrawsState(ViewState, frozen=True):
    """What the fit plot adds to generated data."""

    truth: bool = True
    earlier: Annotated[tuple[Position, ...], Meta(max_length=MOST_EARLIER_DRAWS)] = ()
    """The seeds of other draws by the same recipe, whose fits are shown."""


class PlaneState(ViewState, frozen=True):
    across: str | None = None
    along: str | None = None
    angles: tuple[Degrees, Degrees] | None = None
    """The camera's turn and tilt."""
    residuals: bool = True


class CostState(ViewState, frozen=True):
    log_axis: bool = False
    likelihood: bool = False
    """The log likelihood ℓ in place of J, in the maths too."""


class LandscapeState(ViewState, frozen=True):
    pair: tuple[Position, Position] | None = None
    """The positions in θ that all the landscapes are drawn over."""
    equal_scales: bool = False

    def __post_init__(self) -> None:
        _check_pair(self.pair)


def _check_pair(pair: tuple[int, int] | None) -> None:
    if pair and pair[0] == pair[1]:
        raise ValueError("The pair must be two different parameters")


class SurfaceState(ViewState, frozen=True):
    angles: tuple[Degrees, Degrees] | None = None
    """The camera's turn and tilt; None faces the path."""


class ScalingState(ViewState, frozen=True):
    equal_scales: bool = True


class SliceState(ViewState, frozen=True):
    theta: Position = 1


class FunctionsState(ViewState, frozen=True):
    """None leaves a choice to the function, which has one that brings out its point."""

    function: str = "valleys"
    method: str | None = None
    start: float | None = None
    alpha: float | None = None


class DegreesState(ViewState, frozen=True):
    folds: Folds = 5
    measure: Measure = "cost"
    highest: Annotated[int, Meta(ge=2, le=MAX_DEGREE)] | None = None


class RidgeState(ViewState, frozen=True):
    folds: Folds = 5
    measure: Measure = "cost"
    paths: bool = False
    varied: PenaltyKind | None = None
    """The penalty that is varied. None is the one in use, or else ridge."""


class PenaltyState(ViewState, frozen=True):
    varied: PenaltyKind = "lasso"
    """What the slider sets, unless just one penalty is in use."""
    pair: tuple[Position, Position] | None = None

    def __post_init__(self) -> None:
        _check_pair(self.pair)


class SubsetsState(ViewState, frozen=True):
    folds: Folds = 5
    measure: Measure = "cost"
    members: bool = False
    among: tuple[str, ...] = ()
    """The features to choose from, while those in use are one of the `adopted`."""
    formula: str | None = None
    """The formula that had them all."""
    adopted: tuple[tuple[str, ...], ...] = ()


class BandwidthState(ViewState, frozen=True):
    folds: Folds = "each"
    measure: Measure = "cost"


class LearningState(ViewState, frozen=True):
    folds: Folds = 5
    measure: Measure = "cost"


class BiasVarianceState(ViewState, frozen=True):
    varied: Literal["degree", "ridge"] = "degree"
    errors: bool = False
    """Where only one plot has room: bias² and variance, in place of the fits."""
    draw: Position = 0
    """Each number gives other samples."""


class BootstrapState(ViewState, frozen=True):
    histograms: bool = False
    """Where only one plot has room: the coefficients, in place of the fits."""
    first: Position = 0
    """The coefficient that the histograms begin with."""


class LikelihoodState(ViewState, frozen=True):
    every_row: bool = False


class ResidualsState(ViewState, frozen=True):
    plot: str | int | None = None
    """`quantiles`, `leverage` or a feature's position; None is against the fitted values."""


class ClassesState(ViewState, frozen=True):
    threshold: Annotated[float, Meta(gt=0, lt=1)] = 0.5
    """The probability from which a row is put in the positive class, on every plot."""
    rows: Literal["train", "validation", "test"] = "train"


class ColumnsState(ViewState, frozen=True):
    correlations: bool = False
    pairs: bool = False
    """The scatter-plot matrix, in place of the other pictures."""


class CompareState(ViewState, frozen=True):
    plot: bool = False
    by_time: bool = False
    gaps: bool = True
    """J − least J up the side, in place of J."""
    models: bool = True
    """Where the runs are different models: their statistics, in place of their costs."""


class ParametersState(ViewState, frozen=True):
    first: Position = 0


class CoefficientsState(ViewState, frozen=True):
    more_statistics: bool = False
    term_tests: bool = False
    """One test for each term of the formula, in place of the coefficients."""


class PredictState(ViewState, frozen=True):
    example: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    """What each value was typed for. Without them, the values go to the columns in order."""

    def typed_for(self, columns: Sequence[str]) -> list[str]:
        typed = dict(zip(self.columns or columns, self.example, strict=False))
        return [typed.get(column, "") for column in columns]


class NotationState(ViewState, frozen=True):
    letters: Letters = THETA


class FigureState(ViewState, frozen=True):
    """How a view is exported."""

    width: Centimetres = 16.0
    height: Centimetres = 10.0
    text_size: Annotated[int, Meta(ge=TEXT_POINTS[0], le=TEXT_POINTS[1])] = 10
    equation: bool = True
    dark: bool = False
    wording: tuple[tuple[str, str], ...] = ()
    """A title or axis name of the app's, and the user's for it. So none lands on another column."""


class ReportState(ViewState, frozen=True):
    title: str = ""
    author: str = ""
    comments: str = ""
    leave_out: tuple[Section, ...] = ()


class PanesState(ViewState, frozen=True):
    solver_x: bool = False
    """The table shows X as the solver sees it, in place of the data."""
    more_settings: bool = False
    data: bool = False
    """This and `wide_table` are what a lesson step asks of the data pane."""
    wide_table: bool = False


State = TypeVar("State", bound=ViewState)


@cache
def _key(kind: type[ViewState]) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "_", kind.__name__.removesuffix("State")).lower()


class _ViewStates(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    def __getitem__(self, kind: type[State]) -> State:
        state: State = getattr(self, _key(kind))
        return state

    def replace(self, *states: ViewState) -> Self:
        return msgspec.structs.replace(self, **{_key(type(state)): state for state in states})


if TYPE_CHECKING:
    ViewStates = _ViewStates
else:
    ViewStates = msgspec.defstruct(
        "ViewStates",
        [(_key(kind), kind, kind()) for kind in ViewState.__subclasses__()],
        bases=(_ViewStates,),
        module=__name__,
    )
    """One of each state above: `states[FitState].across`."""
