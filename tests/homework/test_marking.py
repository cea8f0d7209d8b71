"""Files as students hand them in, from textbook loops, against the marking."""

import csv
import io
import json
import os

import numpy as np
import pytest
from scipy.optimize import curve_fit
from sklearn.linear_model import Lasso, LogisticRegression

import regression_studio as rs
from regression_studio.cli.main import main
from regression_studio.homework import answer_files, check
from regression_studio.homework.check import check_homework
from regression_studio.homework.finding import homework_verdict
from regression_studio.homework.marking import mark_answers
from regression_studio.progress import Cancelled, watched_by
from regression_studio.study.run import solve
from regression_studio.study.saved import SavedDocument, save_document
from regression_studio.study.study import Study
from tests.support.students import ALPHA, STEPS, descend, log, table, towns

X, Y = towns()
(W,), B, COSTS = RIGHT = descend(X, Y)
DESCENT = {"method": "gd", "alpha": ALPHA, "iterations": STEPS, "scaling": "none"}


def study(x=X, y=Y, **settings):
    return Study(table(x, y)).changed(**settings)


@pytest.fixture(scope="module")
def run():
    return solve(study(**DESCENT))


@pytest.fixture
def marked(tmp_path):
    def mark(run, *texts):
        paths = [tmp_path / f"{i}.txt" for i in range(len(texts))]
        for path, text in zip(paths, texts, strict=True):
            path.write_text(text, encoding="utf-8")
        return mark_answers(run, paths)

    return mark


def filled(form, w=W, b=B):
    return form.format(w=f"{w:.8f}", b=f"{b:.8f}", plus_b=f"{b:+.8f}", plus_w=f"{w:+.8f}")


LABELLED = [
    "w,b found by gradient descent: {w} {b}",
    "b,w found by gradient descent: {b},[{w}] ",
    "(w,b) found by gradient descent: ({w},{b})",
    "Final w and b: [{w}] {b}",
    "w and b are done: b = {b}, w = {w}",
    "w: {w}\nb: {b}",
    "b_final = {b}\n\nw_final = array([{w}])",
    "w =\n\n   {w}\n\nb =\n\n  {b}\n",
    "Slope: {w}\nIntercept: {b}\nR2: 0.70",
    "The slope is {w} and the intercept is {b}.",
    "slope intercept\n{w} {b}",
    "{w} (slope), {b} (intercept)",
    "theta1 = {w}, theta0 = {b}",
    "theta[1] = {w}\ntheta[0] = {b}",
    "θ₁ = {w}; θ₀ = {b}",
    "theta_1, theta_0: {w} {b}",
    "b1 = {w}, b0 = {b}",
    "coef_: [{w}] intercept_: {b}",
    "m = {w}, c = {b}",
    "{{'w': {w}, 'b': {b}, 'cost': 4.5}}",
    "y = {w}x + {b}",
    "h(x) = {b} {plus_w} * x",
    "weight: tensor([[{w}]])\nbias: tensor([{b}])",
    "x1 (Intercept)\n{w} {b}",
    "Coefficients:\n(Intercept)  x1\n{b} {w}",
    "            Estimate Std. Error\n(Intercept) {b} 0.71948\nx1 {w} 0.07974",
    "Exercise 1: w = {w}, b = {b} (took 0.03 s)",
    "w = {w}, b = {b} after 1500 iterations with learning_rate = 0.01",
]


@pytest.mark.parametrize("form", LABELLED)
def test_labels_give_the_order_and_a_swap_is_never_accepted(run, marked, form, monkeypatch):
    monkeypatch.setattr(check, "variations", lambda run: [()])  # no slip swaps them
    assert homework_verdict(check_homework(run, filled(form))).level == "good"
    right, swapped = marked(run, filled(form), filled(form, B, W))
    assert (right.verdict, swapped.verdict) == ("agrees", "differs")
    assert "swapped" in swapped.explanation
    assert right.homework.frame.theta == pytest.approx([B, W])


def test_without_labels_either_order_is_read_but_theta_starts_with_the_intercept(run, marked):
    forms = ["{w} {b}", "{b}\n{w}", "Done.\n[{w} {b}]", "a = {b}, b = {w}", "a = {w}, b = {b}"]
    marks = marked(run, *map(filled, [*forms, "theta = [{b} {w}]", "theta = [{w} {b}]"]))
    assert [mark.finding for mark in marks] == ["agrees"] * 6 + ["put θ₀ last"]
    assert all(mark.homework.frame.theta == pytest.approx([B, W]) for mark in marks)


@pytest.mark.parametrize("features", [1, 3])
def test_each_order_of_updates_and_each_length(marked, features):
    x, y = towns(features)
    slips = [{}, {"first": "w"}, {"first": "b"}, {"steps": STEPS - 1}, {"steps": STEPS + 1}]
    answers = [descend(x, y, **slip) for slip in slips]
    arrays = [f"w = {w!r}\nb = {b}" for w, b, _ in answers]
    marks = marked(solve(study(x, y, **DESCENT)), *(log(*each) for each in answers), *arrays)
    in_turn = "updated one at a time"
    expected = ["agrees", in_turn, in_turn, "stopped a step early", "took a step too many"]
    assert [mark.finding for mark in marks] == expected * 2
    assert "w before b" in marks[1].explanation


def progress(form, every=100, costs=COSTS):
    return "".join(form.format(i=i, j=costs[i]) for i in range(0, len(costs), every))


CHATTY = [
    "With theta = [0 ; 0]\nCost computed = 32.07\nWith theta = [-1 ; 2]\nCost computed = 54.24\n"
    "Theta found by gradient descent:\n{b}\n{w}\nExpected theta values (approx)\n -3.6303\n 1.1664",
    "w = {w}, b = {b} (expected 1.1664, -3.6303)",
    "Initial w: 0.0\nInitial b: 0.0\nw: {w}\nb: {b}\nw.shape: (1,)\nPrediction: [0.45 4.53]",
    "Gradient descent:\ntheta = [{b} {w}]\nNormal equation:\ntheta = [-3.8958 1.1930]",
    "Final theta: [{b} {w}]\nsklearn intercept: -3.8958, coef: [1.1930]",
    "theta = [0.5 0.7]\nOops, again\ntheta = [{b} {w}]\nElapsed: 0.25 s\nMSE: 8.97",
    "2026-10-05 12:00:01,250 INFO \x1b[32mw={w} b={b}\x1b[0m\n2026-10-05 12:00:02,100 INFO done",
    progress("\r{i}/1500 [00:00<00:00, 912.5it/s]") + "\nw: {w} b: {b}",
    progress("Epoch [{i}/1500], Loss: {j:.4f}\n") + "[{b} {w}]",
    progress("iter {i} cost {j:.4f}\n", costs=[9.5] * 300)
    + progress("iter {i} cost {j:.4f}\n")
    + "Final cost: 1.5\ntheta after 1500 iterations: {b} {w}",
    "step 1498 w: 0.5, b: 0.25\nstep 1499 w: {w}, b: {b}",
    "Name: Zoë B. Müller, id 20261234\nw = {w}\nb = {b}\nThe slope means 10,000 people add 1.2",
    f"J_history = {np.array(COSTS)}\nw: {{w}}\nb: {{b}}",
    f"residuals: {[1.25] * 50_000}\nw: {{w}}\nb: {{b}}",
    "w_" * 200_000 + "\n" + "1," * 200_000 + "\nw: {w}\0 b: {b}",
    "Working…\n" * 200_000 + "w: {w} b: {b}",
]


@pytest.mark.parametrize("form", CHATTY, ids=range(len(CHATTY)))
def test_the_result_is_found_in_a_chatty_log(run, marked, form, monkeypatch):
    monkeypatch.setattr(check, "variations", lambda run: [()])
    right, wrong = marked(run, filled(form), filled(form, W + 0.01))
    assert (right.verdict, wrong.verdict) == ("agrees", "differs")
    assert "None of" not in right.explanation


def test_what_is_no_final_answer_does_not_agree(run, marked):
    with np.errstate(all="ignore"):
        diverged = log(*descend(X, Y, alpha=ALPHA * len(Y)), every=10)
    marks = marked(
        run,
        progress("Iteration {i}: cost {j:.4f}\n"),
        progress("Iteration {i}: cost {j:.4f}\n", costs=COSTS[:300]),
        filled("Traceback (most recent call last):\nExpected w, b: {w} {b}"),
        f"w = {W:.0f}, b = {B:.0f}",
        "\n".join(f"{x:.4f},{y:.4f}" for x, y in zip(X[:, 0], Y, strict=True)),
        "w = nan, b = nan",
        "theta = [1.5 2.5 3.5]",
        diverged,
    )
    expected = ["agrees", *["unreadable"] * 4, "differs", "unreadable", "left out the 1/m"]
    assert [mark.finding for mark in marks] == expected


def notebook(source, *outputs):
    cells = [{"cell_type": "markdown", "source": [source]}, {"source": source, "outputs": outputs}]
    return json.dumps({"cells": cells, "nbformat": 4})


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(answer_files, "MAX_ANSWER_BYTES", 1_000_000)
    save_document("exercise.regstudio", SavedDocument(study(**DESCENT)))
    right, early = "Zoë\r\n" + log(*RIGHT), log(*descend(X, Y, STEPS - 1))
    stream = [{"output_type": "stream", "text": [part]} for part in (early[:-90], early[-90:])]
    files = {
        "a/deep/utf-16.txt": right.encode("utf-16"),
        "b.out": right.encode("cp1252"),
        "c.txt": log(*descend(X, Y, first="w")).encode("utf-8-sig"),
        "d.ipynb": notebook(right, *stream).encode(),
        "e.ipynb": notebook(
            "", {"data": {"text/plain": [f"({W}, {B})"], "image/png": ""}}
        ).encode(),
        "f-never-run.ipynb": notebook(right).encode(),
        "g-cut.ipynb": notebook(right).encode()[:-9],
        "h.png": b"\x89PNG\r\n\x1a\n\0\0",
        "i.py": f"open('ran', 'w')\nw, b = {W}, {B}".encode(),
        "j-huge.txt": b"1" * 1_000_001,
        "k-empty.txt": b"",
        ".DS_Store": b"\0",
        ".ipynb_checkpoints/d.ipynb": b"{}",
    }
    for name, data in files.items():
        (tmp_path / "class" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "class" / name).write_bytes(data)
    return tmp_path


def test_a_folder_from_the_command_line_and_python(folder, capfd):
    (folder / "=1+1,a.txt").write_text("w = 1.2345, b = 6.789")
    assert main(["check", "exercise.regstudio", "class", "=1+1,a.txt", "missing.txt"]) == 0
    out, err = capfd.readouterr()
    rows = list(csv.DictReader(io.StringIO(out)))
    assert list(rows[0]) == ["file", "verdict", "explanation"]
    verdicts = ["agrees", "agrees", "slip", "slip", "agrees", *["unreadable"] * 6]
    assert [row["verdict"] for row in rows] == [*verdicts, "differs", "unreadable"]
    assert rows[-2]["file"] == "'=1+1,a.txt" and not (folder / "ran").exists()
    counts = "3 agree, 1 updated one at a time, 1 stopped a step early"
    assert err.strip() == f"{counts}, 1 differs, 7 unreadable"
    (folder / "class" / "marks.csv").write_text(out, encoding="utf-8")
    assert main(["check", "exercise.regstudio", "class", "--json"]) == 0
    marks = rs.check("exercise.regstudio", "class")
    assert json.loads(capfd.readouterr().out) == marks.to_dict()
    assert [mark.verdict for mark in marks.answers] == verdicts


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes and links")
def test_a_pipe_or_a_loop_of_links_holds_nothing_up(run, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to(tmp_path)
    assert [mark.verdict for mark in mark_answers(run, [tmp_path])] == ["unreadable"] * 2


def test_a_class_shares_its_replays_and_can_be_cancelled(run, marked, monkeypatch):
    made, replay = [], check.Replay
    monkeypatch.setattr(check, "Replay", lambda *given: made.append(given) or replay(*given))
    marks = marked(run, *(f"w = 7.{i}123, b = 0.5678" for i in range(5)))
    assert {mark.verdict for mark in marks} == {"differs"}
    assert len(made) == len(check.variations(run))

    def watcher(task, fraction):
        if task == "Reading the answers" and fraction >= 0.5:
            raise Cancelled

    with watched_by(watcher), pytest.raises(Cancelled):
        marked(run, "1 2", "3 4")


def test_softmax_as_scikit_learn_prints_it(marked):
    x = towns(2)[0]
    y = np.digitize(x[:, 0] + np.random.default_rng(1).normal(0, 2, len(x)), [7, 10])
    theirs = LogisticRegression(C=np.inf, tol=1e-9, solver="newton-cg").fit(x, y)
    w, b = theirs.coef_, theirs.intercept_
    texts = [f"coef: {w}\nintercept: {b}", f"theta = {np.c_[b, w].T}", f"w: {w * 1.1}\nb: {b}"]
    marks = marked(solve(study(x, y, model="softmax")), *texts)
    assert [mark.verdict for mark in marks] == ["agrees", "agrees", "differs"]


def test_an_equation_by_its_own_names(marked):
    y = 3 * np.exp(-X[:, 0] / 6) + np.random.default_rng(2).normal(0, 0.02, len(X))
    (a, b), _ = curve_fit(lambda x, a, b: a * np.exp(-x / b), X[:, 0], y)
    run = solve(study(X, y, equation="y = a * exp(-x1 / b)"))
    marks = marked(run, f"b = {b}\na = {a}", f"[{a} {b}]", f"a = {b}, b = {a}")
    assert [mark.verdict for mark in marks] == ["agrees", "agrees", "differs"]


def test_a_local_model_at_its_query(marked):
    weights = np.exp(-((X[:, 0] - 8) ** 2) / 2)
    w, b = np.polyfit(X[:, 0], Y, 1, w=weights**0.5)
    run = solve(study(model="local", bandwidth=1.0, scaling="none", query=(("x1", 8.0),)))
    right, wrong = marked(run, f"w = {w}, b = {b}", f"w = {W}, b = {B}")
    assert (right.verdict, wrong.verdict) == ("agrees", "differs") and "query" in wrong.explanation


def test_the_lasso(marked):
    theirs = Lasso(20 / len(Y), tol=1e-12).fit(X, Y)
    run = solve(study(lasso=20.0, scaling="none"))
    marks = marked(run, f"w = {theirs.coef_}, b = {theirs.intercept_}", f"w = {W}, b = {B}")
    assert [mark.verdict for mark in marks] == ["agrees", "differs"]


def test_stochastic_descent_with_another_shuffle(marked):
    settings = {"method": "sgd", "iterations": 300, "scaling": "none", "alpha": 0.005}
    b, w = solve(study(**settings, seed=99)).final.theta
    texts = f"w = {w}, b = {b}", f"w = {w * 1.5}, b = {b}", "Final cost: 2.5"
    marks = marked(solve(study(**settings)), *texts)
    assert [mark.verdict for mark in marks] == ["agrees", "differs", "unreadable"]
    assert all("shuffle" in mark.explanation for mark in marks)
