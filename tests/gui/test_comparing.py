import time

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit

from regression_studio.gui.views.fitting.layers.pinned_runs import PinnedCosts, PinnedFits
from regression_studio.progress import checkpoint
from regression_studio.scenes import timing
from regression_studio.study.pins import Pin
from regression_studio.study.saved import SavedDocument, save_document


def drawn(studio, view, layer):
    curves = studio.window.stage.view(view).layer(layer).curves
    return [curve.item.getData() for curve in curves]


def names(studio):
    return [pin.name for pin in studio.session.document.pins]


def test_a_pinned_run_stays_and_moves_with_the_scrubber(studio):
    studio.open_line()
    studio.change(method="gd", alpha=0.05, iterations=30)
    pinned = studio.run
    studio.trigger("pinAction")
    studio.change(alpha=0.2)
    studio.session.playback.seek(4)
    [(steps, costs)] = drawn(studio, "cost", PinnedCosts)
    assert (steps.tolist(), costs.tolist()) == (list(range(5)), pinned.costs[:5].tolist())
    [(x, y)] = drawn(studio, "fit", PinnedFits)
    assert y == pytest.approx(np.polyval(pinned.frame(4).coefficients[::-1], x))
    assert names(studio)[0] in dict(studio["fitPlot"].key.entries)
    for _ in range(2):
        studio.trigger("undoAction")
    assert not names(studio) and not drawn(studio, "fit", PinnedFits)


def test_a_pin_that_does_not_belong_is_greyed_with_the_reason(studio):
    studio.open_line()
    view = studio.view("compare")
    studio.click("pinButton")
    assert not view.table.item(1, 0).font().italic()
    studio.change(ridge=5.0)
    assert view.table.item(1, 0).font().italic()
    assert "another λ" in studio["pinRemark"].text()
    assert drawn(studio, "fit", PinnedFits) and not drawn(studio, "cost", PinnedCosts)
    view.table.selectRow(1)
    studio.trigger("returnToPinAction")
    assert studio.settings.ridge == 0 and drawn(studio, "cost", PinnedCosts)


def test_pins_are_renamed_removed_and_saved(studio):
    studio.open_line()
    table = studio.view("compare").table
    studio.click("raceButton")
    table.selectRow(1)
    studio.trigger("renamePinAction")
    editor = table.findChild(QLineEdit)
    editor.setText("<b>Slow</b>")
    studio.qtbot.keyClick(editor, Qt.Key.Key_Return)
    studio.settle()
    table.selectRow(2)
    studio.trigger("removePinAction")
    assert names(studio) == ["<b>Slow</b>", "Newton's method"]
    path, document = studio.folder / "race.regstudio", studio.session.document
    save_document(path, SavedDocument(document.study, document.pins))
    studio.trigger("unpinAction")
    studio.open(path)
    assert [pin.name for pin in studio.session.pins.on("cost", studio.run)] == names(studio)
    assert len(names(studio)) == 2


def test_the_race_is_tabled_and_plotted_without_another_pass_over_the_rows(studio):
    studio.open_line(features=2)
    view = studio.view("compare")
    studio.click("raceButton")
    runs = [pin.run for pin in studio.session.pins.solved]
    assert all(run.problem.design is studio.run.problem.design for run in runs)
    steps = [view.table.item(line, 1).text() for line in (1, 2, 3)]
    assert steps == [str(runs[0].last_step), "none", "1"]
    assert {view.table.item(line, 4).text() for line in range(4)} == {"reached"}
    studio.choose("raceHeightBox", False)
    studio.choose("raceAgainstBox", True)
    times, costs = list(view.plot.curves)[1].item.getData()
    assert costs.tolist() == runs[0].costs.tolist()
    assert times[0] == 0 < times[-1] and view.plot.x_axis.title.startswith("Time")
    studio.trigger("adamRacerOption")
    assert names(studio)[-1] == "Adam"


def test_a_diverging_rung_does_not_flatten_the_cost_plot(studio):
    studio.open_line()
    studio.trigger("ladderAction")
    wild = studio.session.pins.solved[-1].run
    assert wild.status == "diverged"
    assert studio["costPlot"].y_span[1] < 2 * wild.costs[0]


def test_a_pin_that_cannot_be_fitted_says_why(studio):
    studio.open_line()
    broken = studio.session.study.with_settings(method="gd", start=(1.0,))
    studio.session.document.edit("Pin", pins=(Pin("Broken", broken, 0),))
    studio.view("compare")
    assert "needs 2 values" in studio["pinRemark"].text()


def test_parameters_are_the_runs_path(studio):
    studio.open_line(features=9)
    studio.change(method="gd", iterations=12)
    view = studio.view("parameters")
    studio.session.playback.seek(5)
    thetas = studio.run.path()[1]
    assert (
        np.array([c.item.getData()[1] for c in view.so_far]).tolist() == thetas[:6, :8].T.tolist()
    )
    studio.choose("parameterGroupBox", 8)
    assert np.array([c.item.getData()[1] for c in view.whole]).tolist() == thetas[:, 8:].T.tolist()


def test_timing_waits_for_its_button_or_the_stage(studio, monkeypatch):
    monkeypatch.setattr(timing.time_methods, "__defaults__", ((1, 10), 100))
    view = studio.view("timing")
    assert not view.timings
    studio["timingButton"].click()
    assert studio["timingButton"].text() == "Cancel"
    studio.session.cancel()
    assert studio["timingButton"].text() != "Cancel"
    view.timings = []
    studio.window.stage.enlarge("timing")
    studio.settle()
    descents = [t.seconds for t in view.timings if t.method.name == "gd"]
    assert len(descents) == 2
    assert 10 ** view.curves[0].item.getData()[1] == pytest.approx(descents)


def test_timing_is_cancelled_when_hidden_and_starts_afresh(studio, monkeypatch):
    first = next(timing.time_methods((1,), 100))

    def endless():
        yield first
        while True:
            checkpoint("Measuring")
            time.sleep(0.002)

    monkeypatch.setattr("regression_studio.gui.views.compare.timing.time_methods", endless)
    stage = studio.window.stage
    view = stage.view("timing")
    for _ in range(2):
        stage.enlarge("timing")
        studio.wait_for(lambda: view.timings)
        assert studio["timingButton"].text() == "Cancel"
        stage.enlarge("fit")
        assert studio["timingButton"].text() == "Measure"
        studio.settle()


@pytest.mark.parametrize(
    "changes",
    [
        {"method": "gd", "alpha": 50.0, "tolerance": 0.0},
        {"method": "newton", "features": ("a", "twice")},
        {"method": "sgd", "intercept": False},
        {"method": "momentum", "features": ("flat",)},
        {"method": "adam", "target": "class", "features": ("a",), "iterations": 20},
    ],
    ids=["diverged", "singular", "no intercept", "intercept only", "separated"],
)
def test_the_views_survive_awkward_runs(studio, changes):
    a = np.arange(12.0)
    studio.open_columns(a=a, twice=2 * a, flat=0 * a + 2, **{"class": (a > 5) * 1}, y=a + np.sin(a))
    studio.change(**changes)
    studio.trigger("raceAction")
    for name in ("compare", "parameters", "maths", "hand"):
        view = studio.view(name)
        assert not view.message and not view.grab().isNull()
    assert studio["mathsSheet"].lines


def test_no_pin_can_be_acted_on_while_nothing_is_fitted(studio):
    studio.trigger("pinAction")
    table = studio.view("compare").table
    table.selectRow(1)
    assert studio["returnToPinAction"].isEnabled()
    studio.change(excluded=tuple(range(studio.session.study.table.row_count)))
    assert studio.run is None and not any(action.isEnabled() for action in table.actions())


def test_costs_beyond_any_axis_are_left_off_the_race_plot(studio):
    studio.open_columns(x=[1, 2, 3, 4], y=[1e100, 3e100, 2e100, 5e100])
    studio.change(method="gd")
    view = studio.view("compare")
    for box in view.findChildren(QComboBox):
        for position in reversed(range(box.count())):
            box.setCurrentIndex(position)
            studio.settle()
    assert not studio.session.messages.faults
