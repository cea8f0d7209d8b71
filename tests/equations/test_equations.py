"""Typed equations through the Python API, against scipy and closed forms."""

import numpy as np
import pytest
from scipy.optimize import curve_fit, least_squares

import regression_studio as rs
from regression_studio.equations.shapes import SHAPES
from regression_studio.explain.answer import answer
from regression_studio.explain.verdict import verdict
from regression_studio.expressions.parsing import ExpressionError, parse
from regression_studio.expressions.tree import evaluate
from regression_studio.progress import Cancelled, watched_by
from regression_studio.solvers.registry import METHODS
from regression_studio.study.model_comparison import compare_models
from regression_studio.study.renaming import delete_column, rename_column
from regression_studio.study.run import solve
from regression_studio.study.saved import SavedDocument, save_document
from tests.support.curves import DECAY, WAVE, decay_table, drawn_shape, wave_table

STEPPING = [name for name, method in METHODS.items() if method.iterative]


def decay(time, size, tau, c):
    return size * np.exp(-time / tau) + c


@pytest.mark.parametrize("column", [None, "uncertainty", "weights"])
def test_values_errors_and_bands_agree_with_scipy(column):
    table = decay_table()
    table["w"] = table["error"] ** -2
    given = {column: "w" if column == "weights" else "error"} if column else {}
    fit = rs.fit(table, equation=DECAY, predict=[3], **given)
    time, volts, sigma = table["time"], table["volts"], table["error"] if column else None
    theta, covariance = curve_fit(
        decay, time, volts, [5, 2, 0], sigma, column == "uncertainty", xtol=1e-14, ftol=1e-14
    )
    assert (fit.model, fit.method, fit.terms) == ("equation", "lm", ["V0", "tau", "c"])
    assert fit.coefficients == pytest.approx(theta, rel=1e-6)
    assert fit.standard_errors == pytest.approx(np.sqrt(covariance.diagonal()), rel=1e-5)
    slopes = np.array([1, theta[0] * 3 / theta[1] ** 2, np.exp(3 / theta[1])]) / np.exp(
        3 / theta[1]
    )
    critical = 1.959964 if column == "uncertainty" else 2.026192
    reach = critical * np.sqrt(slopes @ covariance @ slopes)
    assert np.diff(fit.mean_interval) / 2 == pytest.approx(reach, rel=1e-5)
    residuals = volts - decay(time, *theta)
    if column == "uncertainty":
        assert fit.chi_squared == pytest.approx(np.sum((residuals / sigma) ** 2))
    if column is None:
        assert fit.r_squared == pytest.approx(1 - residuals @ residuals / 40 / volts.var())


@pytest.mark.parametrize("errors", ["classical", "robust", "bootstrap"])
def test_a_straight_line_gives_what_the_linear_model_does(errors):
    table, options = wave_table(), {"errors": errors, "resamples": 50, "validation": 0.2}
    typed, plain = rs.fit(table, equation="y = a + b * t", **options), rs.fit(table, **options)
    for key in ("coefficients", "standard_errors", "adjusted_r_squared", "aic", "validation_cost"):
        assert getattr(typed, key) == pytest.approx(getattr(plain, key), rel=1e-8), key


def test_the_bootstrap_refits_the_curve_itself():
    table = decay_table()
    fit = rs.fit(table, equation=DECAY, errors="bootstrap", resamples=20)
    drawn = np.random.default_rng(0).integers(40, size=(20, 40))
    for rows, theta in zip(drawn, fit.resampled_coefficients, strict=True):
        refit = curve_fit(decay, table["time"][rows], table["volts"][rows], [5, 2, 0])[0]
        assert theta == pytest.approx(refit, rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.label)
def test_the_search_does_as_well_as_a_start_from_the_truth(shape, seed):
    table, equation, truth = drawn_shape(shape, seed)
    fit, tree, spread = rs.fit(table, equation=equation), parse(shape.right_side), table["y"].std()

    def residuals(factors):
        values = dict(zip(fit.terms, factors * truth, strict=True))
        return (evaluate(tree, {**table, **values}) - table["y"]) / spread

    from_truth = least_squares(residuals, np.ones(len(truth))).cost * spread**2 / 50
    assert fit.status == "converged" and fit.cost <= from_truth * (1 + 1e-9)
    values = dict(zip(fit.terms, fit.coefficients, strict=True))
    assert values.get("sigma", 1) > 0 and values.get("omega", 1) > 0
    assert "omega" not in values or values["amplitude"] > 0


def test_the_order_of_the_rows_changes_nothing():
    table = wave_table()
    backwards = {name: values[::-1] for name, values in table.items()}
    fits = [rs.fit(each, equation=WAVE) for each in (table, backwards)]
    assert fits[0].coefficients == pytest.approx(fits[1].coefficients, rel=1e-10)


@pytest.mark.parametrize("method", STEPPING)
def test_each_method_sticks_from_one_start_and_not_from_another(method):
    table = wave_table()
    options = {"method": method, "batch_size": 30, "alpha": 0.02 if method == "adam" else None}
    lowest = rs.fit(table, equation=WAVE)
    free = rs.fit(table, equation=WAVE, start=[2.0, 3.1], iterations=5000, **options)
    assert free.coefficients == pytest.approx(lowest.coefficients, rel=1e-2)
    stuck = rs.fit(table, equation=WAVE, start=[0.4, 3.8], iterations=5000, **options)
    assert (stuck.status, stuck.standard_errors) == ("local_minimum", None)
    assert "local minimum" in stuck.run.inference.no_errors
    assert stuck.optimal_cost == pytest.approx(lowest.cost) and stuck.cost > 10 * lowest.cost
    outcome = verdict(stuck.run)
    assert "local minimum" in outcome.text and "least possible" not in outcome.text
    assert solve(stuck.run.study.changed(**outcome.fixes[0].changes), stuck.run).at_optimum


@pytest.mark.parametrize("method", ["lm", "newton", "gd"])
def test_a_run_keeps_the_mirror_image_that_it_reaches(method):
    table, equation = wave_table(), "y = a * sin(w * t + p)"
    plain = rs.fit(table, equation=equation)
    mirrored = rs.fit(table, equation=equation, start=[-2, -3, 6.2], method=method, iterations=9000)
    a, w, p = plain.coefficients
    assert mirrored.status == "converged"
    assert mirrored.coefficients == pytest.approx([-a, -w, 2 * np.pi - p], rel=1e-5)
    assert mirrored.standard_errors == pytest.approx(plain.standard_errors, rel=1e-5)
    again = solve(mirrored.run.study.changed(start=None, method="lm"), mirrored.run)
    assert again.final.theta == pytest.approx(plain.coefficients)


@pytest.mark.parametrize("method", ["lm", "gd"])
def test_a_start_that_leads_lower_than_the_search_sets_the_optimal_cost(method):
    table = wave_table()
    table["y"] = 2 * np.sin(700 * table["t"]) + 0.01 * np.cos(np.arange(60))  # too fast to guess
    searched = rs.fit(table, equation="y = 2 * sin(w * t)")
    started = rs.fit(table, equation="y = 2 * sin(w * t)", start=[700.1], method=method)
    assert started.status == "converged" and started.standard_errors
    assert (
        started.optimal_cost == pytest.approx(started.cost) and started.cost < searched.cost / 100
    )


def test_parameters_that_cannot_be_told_apart_are_named():
    fit = rs.fit(decay_table(), equation="volts = k * exp(shift - time / tau) + c")
    assert [error is None for error in fit.standard_errors] == [True, True, False, False]
    assert any("“k” and “shift” apart" in note for note in fit.notes)
    plain = rs.fit(decay_table(), equation=DECAY)
    assert fit.standard_errors[2:] == pytest.approx(plain.standard_errors[1:])


@pytest.mark.parametrize(
    ("right", "level"), [("a * time + b", True), ("a * sqrt(b - time)", False)]
)
def test_a_lowest_point_at_an_edge_is_pointed_out(right, level):
    notes = rs.fit(decay_table(), equation=f"volts = {right}").notes
    assert any("still slopes" in note for note in notes) != level


def test_data_that_an_equation_only_approaches():
    x, text = np.linspace(1, 10, 20), "y = a * exp(-x / tau) + c"
    assert rs.fit({"x": x, "y": 2 * x + 1}, equation=text).status == "converged"
    flat = answer(rs.fit({"x": x, "y": 0 * x + 3}, equation=text).run.final)
    assert flat.lines() == ["a = 0", "tau is not determined", "c = 3"]


def test_a_left_side_labels_and_gaps():
    x, group = np.arange(1.0, 13), ["A", "B"] * 6
    y = np.exp(0.5 * x**0.7 + 2 * (np.array(group) == "B"))
    y[3] = np.nan
    fit = rs.fit({"x": x, "g": group, "y": y}, equation='log(y) = a * x^b + d * (g == "B")')
    assert fit.coefficients == pytest.approx([0.5, 0.7, 2]) and fit.rows_skipped == 1
    assert fit.predict({"x": [20.0], "g": ["B"]}) == pytest.approx(0.5 * 20**0.7 + 2)


@pytest.mark.parametrize(
    ("right", "units"),
    [
        ("a * exp(-`t (s)` / tau) + c", ["V", "s", "V"]),
        ("a * sin(w * `t (s)` + p) + k * `t (s)`^2", ["V", "per s", "", "V/s²"]),
        ("a * `t (s)`^b", ["", ""]),
    ],
)
def test_units_follow_from_the_equation(right, units):
    table = decay_table()
    table = {"t (s)": table["time"] + 1, "U (V)": table["volts"]}
    found = answer(rs.fit(table, equation=f"`U (V)` = {right}").run.final)
    assert [quantity.unit for quantity in found.quantities] == units


def test_the_copied_equation_predicts_what_the_fit_does():
    table = decay_table()
    fit = rs.fit(table, equation="volts = c - a * exp(k * time) / 2")
    assert "- -" not in fit.equation and "+ -" not in fit.equation
    assert evaluate(parse(fit.equation.partition("=")[2]), table) == pytest.approx(fit.fitted)


@pytest.mark.parametrize(
    ("text", "words", "blamed"),
    [
        ("volts = a * log(time) + b", "no finite value in row 1, where time = 0", "log(time)"),
        ("volts = time * sqrt(-1 - a^2)", "No parameters were found", "sqrt(-1 - a^2)"),
        ("time = a * volts^b", "no finite value in row 2[0-9], where volts = −", "volts^b"),
        ("volts = 2 * time", "no parameter", "2 * time"),
        ("volts = a * Time", "Did you mean “time”", "a * Time"),
        ("volts = a * volts + time", "both sides", "volts"),
        ("amps = a * time", "no column “amps”", "amps"),
        ("volts = a * eval(time)", "no function “eval”", "eval(time)"),
        ("a * time", "then =", "a * time"),
    ],
)
def test_a_fault_has_a_cause_and_a_place(text, words, blamed):
    with pytest.raises(ExpressionError, match=words) as caught:
        rs.fit(decay_table(), equation=text)
    assert text[slice(*caught.value.span)] == blamed


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"start": [1, 0, 0]}, "row 1, where time = 0. That is at the starting θ"),
        ({"start": [1, 2]}, r"one for each parameter \(V0, tau, c\)"),
        ({"ridge": 1}, "no ridge"),
        ({"formula": "volts ~ time"}, "one or the other"),
        ({"model": "poisson"}, "one or the other"),
        ({"method": "normal"}, "Levenberg-Marquardt"),
        ({"equation": "volts = time + " + " + ".join(f"a{j}" for j in range(31))}, "limit is 30"),
    ],
)
def test_what_does_not_go_with_an_equation_is_refused(options, words):
    with pytest.raises(rs.InputError, match=words):
        rs.fit(decay_table(), **{"equation": DECAY, **options})


def test_an_equation_stands_beside_a_formula_without_a_test_or_folds():
    study = rs.fit(decay_table(), equation=DECAY).run.study
    found = compare_models([study.changed(formula="volts ~ time"), study])
    assert found.tests[1].p_value is None and "hold some rows out" in found.curves[1]


@pytest.mark.parametrize("shape", SHAPES, ids=lambda shape: shape.label)
def test_newton_reaches_each_shape_from_the_usual_start(shape):
    for seed in range(3):
        table, equation, _ = drawn_shape(shape, seed)
        assert rs.fit(table, equation=equation, method="newton").status == "converged"


def test_a_sweep_is_refused():
    with pytest.raises(rs.InputError, match="equation"):
        rs.sweep(decay_table(), over="degree", equation=DECAY)


def test_a_saved_equation_fits_again_and_gives_way_to_terms(tmp_path):
    fit = rs.fit(decay_table(), equation=DECAY, uncertainty="error")
    save_document(path := tmp_path / "decay.regstudio", SavedDocument(fit.run.study))
    assert rs.fit(path).coefficients == fit.coefficients
    for options in ({"formula": "volts ~ time"}, {"target": "volts"}, {"model": "linear"}):
        assert rs.fit(path, **options).status == "solved"


def test_an_equation_follows_its_columns():
    study = rs.fit(decay_table(), equation=DECAY).run.study
    renamed = rename_column(study.table, study.settings, "time", "tau")[1]
    assert renamed.equation == "volts = V0 * exp(-tau / tau_fitted) + c"
    assert delete_column(study.table, study.settings, "time")[1].equation is None


def test_the_search_reports_progress_and_can_be_cancelled():
    def cancel(task, share):
        if "Searching" in task and share is not None:
            raise Cancelled

    with pytest.raises(Cancelled), watched_by(cancel):
        rs.fit(wave_table(), equation=WAVE)


@pytest.mark.parametrize("rate", [-0.4, 0.4])
@pytest.mark.parametrize(("origin", "unit"), [(1.7e9, 3600), (1.7e9, 3), (2000, 1), (-5e6, 1)])
def test_an_amplitude_beyond_the_floats_is_refused_with_an_origin_that_fits(rate, origin, unit):
    steps = np.linspace(0, 10, 40)
    table = {"x": origin + unit * steps, "y": 5 * np.exp(rate * steps)}
    with pytest.raises(ExpressionError, match="“x” is far from 0 for its range") as refusal:
        rs.fit(table, equation="y = a * exp(k * x)")
    moved = refusal.value.cause.split("Write ")[1].removesuffix(" in its place.")
    fit = rs.fit(table, equation=f"y = a * exp(k * {moved})")
    assert fit.coefficients[1] == pytest.approx(rate / unit)


@pytest.mark.parametrize("seconds", [0.3, 30, 300])
def test_a_short_log_of_timestamps_is_refused_and_not_fitted_by_a_line(seconds):
    steps = np.linspace(0, 1, 30)
    table = {"x": 1.7e9 + seconds * steps, "y": 2 + np.exp(-3 * steps)}
    with pytest.raises(ExpressionError, match=r"Write \(x - 1700000000\)"):
        rs.fit(table, equation="y = a * exp(-x / tau) + c")


STEPS = np.linspace(0, 1, 30)
FAR_SHAPES = {
    "a * x + b": 2 * STEPS,
    "a + b * x + c * x^2": 1 + STEPS - 3 * STEPS**2,
    "a * exp(k * x)": 5 * np.exp(-3 * STEPS),
    "a * (1 - exp(-k * x)) + c": 1 - np.exp(-3 * STEPS),
    "a / (1 + b * exp(-k * x))": 3 / (1 + np.exp(-12 * (STEPS - 0.4))),
    "a / (x - b)": 1 / (STEPS + 0.2),
    "a * x^b": np.exp(-3 * STEPS),
}


@pytest.mark.parametrize(("origin", "span"), [(2000, 20), (1e4, 1), (1.7e9, 30), (1.7e9, 0.1)])
@pytest.mark.parametrize("right", FAR_SHAPES)
def test_far_from_0_a_curve_is_fitted_well_or_refused(right, origin, span):
    y = FAR_SHAPES[right] + np.random.default_rng(0).normal(0, 0.01, 30)
    try:
        fit = rs.fit({"x": origin + span * STEPS, "y": y}, equation=f"y = {right}")
    except ExpressionError as error:
        assert f"Write (x - {origin:.0f})" in str(error)
    else:
        assert fit.r_squared > 0.99


@pytest.mark.parametrize("span", [30, 0.1])
def test_a_typed_line_on_timestamps_is_the_least_squares_line(span):
    x, y = 1.7e9 + span * STEPS, 2 * STEPS + np.random.default_rng(0).normal(0, 0.01, 30)
    fit = rs.fit({"x": x, "y": y}, equation="y = a * x + b")
    assert fit.coefficients[0] == pytest.approx(np.polyfit(x - x[0], y, 1)[0], rel=1e-5)


def test_a_power_law_is_kept_though_another_origin_would_fit_better():
    x, y = 100 + 10 * STEPS, 1 + np.sqrt(STEPS)
    fit = rs.fit({"x": x, "y": y - 0.99}, equation="y = a * x^b")
    assert 0.5 < fit.r_squared < 0.95


def test_a_tiny_amplitude_that_does_fit_is_kept():
    x = 1e4 + np.arange(9.0)
    fit = rs.fit({"x": x, "y": np.exp(0.02 * (x - 1e4))}, equation="y = a * exp(k * x)")
    assert np.log(fit.coefficients[0]) == pytest.approx(-200)


@pytest.mark.parametrize(("right", "warned"), [("a * e^(-time)", True), ("a * time + e", False)])
def test_a_power_of_e_gets_a_note_that_e_is_a_parameter(right, warned):
    notes = rs.fit(decay_table(), equation=f"volts = {right}").notes
    assert any("write exp(x)" in note for note in notes) == warned


@pytest.mark.parametrize("scaling", ["range", "standard"])
def test_a_scaling_that_was_asked_for_is_said_to_have_no_effect(scaling):
    notes = rs.fit(decay_table(), equation="volts = a * exp(-k * time)", scaling=scaling).notes
    assert any("Scaling has no effect" in note for note in notes) == (scaling == "range")
