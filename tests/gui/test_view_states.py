"""The views' states are a model: controls show and change them, and files carry them."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox

from regression_studio.gui.views.registry import view_names
from regression_studio.lessons.storage import read_lesson
from regression_studio.study import view_states as vs
from regression_studio.study.saved import SavedDocument, save_document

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
    for box in inner.findChildren(QComboBox):
        box.setCurrentText("x1")
    stage.show_only(["fit", "hand"])
    studio.settle()
    assert not inner.isVisible() and studio["fitPlot"].x_axis.title == "x1"


def test_a_saved_study_reopens_with_its_views_as_they_were(studio):
    studio.open_line(features=2)
    path = studio.folder / "work.regstudio"
    save_document(path, SavedDocument(studio.session.study))
    studio.open(path)
    studio.choose("acrossBox", "x2")
    studio.click("logCostToggle")
    studio.view("predict").fields[1].setText("30")
    studio.view("surface").turntable.turn(10, 5)
    saved = studio.session.states.all
    studio.trigger("saveAction")
    studio.open_classes()
    studio.session.states.set_all(vs.ViewStates())
    studio.open(path)
    assert studio.session.states.all == saved
    assert studio["fitPlot"].x_axis.title == "x2" and studio["logCostToggle"].isChecked()
    assert [field.text() for field in studio.view("predict").fields] == ["", "30"]


def test_a_state_that_cannot_be_shown_does_not_stop_a_study_from_opening(studio):
    odd = vs.ViewStates().replace(
        vs.FunctionsState(function="gone"),
        vs.FitState(across="gone"),
        vs.LandscapeState(pair=(7, 9)),
        vs.SliceState(theta=9),
        vs.ParametersState(first=80),
        vs.ResidualsState(plot=9),
        vs.ClassesState(rows="test"),
    )
    path = studio.folder / "odd.regstudio"
    save_document(path, SavedDocument(studio.session.study, views=odd))
    studio.open(path)
    for name in ("fit", "landscape", "slice", "parameters", "residuals", "functions"):
        assert not studio.view(name).message
    assert "no function “gone”" in studio.message


def test_every_option_of_a_version_1_lesson_is_carried_over():
    lesson = read_lesson(Path(__file__).parents[1] / "lessons/fixtures/version-1.reglesson")
    assert vs.ViewStates().replace(
        vs.FitState(
            across="light", up="light", residuals=True, confidence_band=True, prediction_band=True
        ),
        vs.CostState(log_axis=True, likelihood=True),
        vs.ClassesState(threshold=0.4),
        vs.LandscapeState(pair=(1, 0), equal_scales=True),
        vs.SliceState(theta=0),
        vs.FunctionsState(function="bowl", method="gd", start=2, alpha=0.1),
        vs.CompareState(plot=True, by_time=True),
        vs.RidgeState(paths=True),
        vs.ResidualsState(plot="leverage"),
        vs.ColumnsState(correlations=True),
        vs.PredictState(example=("2.5",)),
        vs.PanesState(solver_x=True, more_settings=True, wide_table=True),
    ) in [step.options for step in lesson.steps]


def test_ticking_an_earlier_feature_leaves_the_axis_alone(studio):
    studio.open_line(features=2)
    studio.change(features=("x2",))
    studio.change(features=("x1", "x2"))
    assert studio["fitPlot"].x_axis.title == "x2"
