"""The views' states are a model: controls show and change them, and files carry them."""

from PySide6.QtWidgets import QComboBox

from regression_studio.gui.views.registry import view_names
from regression_studio.study import view_states as vs

TICKS = [
    ("residualsOption", vs.FitState, "residuals"),
    ("confidenceOption", vs.FitState, "confidence_band"),
    ("predictionOption", vs.FitState, "prediction_band"),
    ("logCostToggle", vs.CostState, "log_axis"),
    ("likelihoodToggle", vs.CostState, "likelihood"),
    ("equalAspectOption", vs.LandscapeState, "equal_scales"),
    ("equalScalesOption", vs.ScalingState, "equal_scales"),
    ("ridgePathsToggle", vs.RidgeState, "paths"),
    ("correlationsToggle", vs.ColumnsState, "correlations"),
    ("racePlotToggle", vs.CompareState, "plot"),
    ("moreStatisticsButton", vs.CoefficientsState, "more_statistics"),
    ("solverXAction", vs.PanesState, "solver_x"),
    ("moreButton", vs.PanesState, "more_settings"),
]
CHOICES = [
    ("fit", "acrossBox", "x2", vs.FitState, "across"),
    ("slice", "sliceThetaBox", 2, vs.SliceState, "theta"),
    ("degrees", "degreesFoldsBox", 3, vs.DegreesState, "folds"),
    ("ridge", "ridgeFoldsBox", 10, vs.RidgeState, "folds"),
    ("residuals", "residualsBox", "leverage", vs.ResidualsState, "plot"),
    ("compare", "raceAgainstBox", True, vs.CompareState, "by_time"),
    ("compare", "raceHeightBox", False, vs.CompareState, "gaps"),
    ("functions", "functionBox", "cycle", vs.FunctionsState, "function"),
]


def test_a_tick_and_its_field_follow_each_other(studio):
    states = studio.session.states
    for name in view_names():
        studio.window.stage.view(name)
    for name, kind, field in TICKS:
        usual = getattr(kind(), field)
        assert studio[name].isChecked() == usual
        studio[name].toggle()
        assert getattr(states[kind], field) != usual, name
        states.set(kind())
        assert studio[name].isChecked() == usual, name


def test_a_list_and_its_field_follow_each_other(studio):
    studio.open_line(features=2)
    states = studio.session.states
    for view, name, value, kind, field in CHOICES:
        studio.view(view)
        usual = studio[name].value
        studio.choose(name, value)
        assert getattr(states[kind], field) == value != usual
        states.set(kind())
        studio.settle()
        assert studio[name].value == usual, name


def test_a_view_that_is_built_later_starts_from_its_state(studio):
    studio.open_line(features=2)
    studio.session.states.set(vs.PredictState(example=("20", "30")), vs.SliceState(theta=2))
    assert [field.text() for field in studio.view("predict").fields] == ["20", "30"]
    assert studio["predictionLabel"].text().startswith("y = ")
    assert studio.view("slice").parameter == 2


def test_a_typed_example_stays_with_its_columns(studio):
    studio.open_line(features=2)
    view = studio.view("predict")
    view.fields[0].setText("20")
    view.fields[1].setText("30")
    studio.change(features=("x2",))
    assert [field.text() for field in view.fields] == ["30"]


def test_the_plot_inside_by_hand_shows_what_the_fit_view_does(studio):
    studio.open_line(features=2)
    stage = studio.window.stage
    studio.choose("acrossBox", "x2")
    stage.enlarge("hand")
    studio.settle()
    inner = stage.view("hand").fit
    assert inner.isVisible() and inner.plot.x_axis.title == "x2"
    inner.findChildren(QComboBox)[0].setCurrentText("x1")
    stage.show_only(["fit", "hand"])
    studio.settle()
    assert not inner.isVisible() and studio["fitPlot"].x_axis.title == "x1"
