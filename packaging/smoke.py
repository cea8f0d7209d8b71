"""Tries an installed pair of commands as a user would, in an empty folder.

    python3 packaging/smoke.py FOLDER [--pictures OUT]

FOLDER holds `regression-studio` and `regression-studio-cli`: a bundle, or an environment's `bin`.
Each check reaches a library, module or data file that packaging could have left out.
"""

import argparse
import ast
import gzip
import json
import math
import os
import random
import shutil
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

FILES = Path(__file__).resolve().with_name("smoke_files")
LINE = [3, 2]
"""The intercept and slope of every table that is read for its format's sake."""
MODELS = {
    "linear": ("--formula", "y ~ a + b", "--method", "gd"),
    "logistic": ("--formula", "high ~ a + b"),
    "softmax": ("--formula", "band ~ a + b"),
    "poisson": ("--formula", "count ~ a", "--model", "poisson"),
    "huber": ("--formula", "y ~ ns(a, 3)", "--model", "huber"),
    "local": ("--formula", "y ~ a", "--model", "local"),
    "equation": ("--equation", "y = c * exp(k * a)"),
    "lasso": ("--formula", "y ~ a + b", "--lasso", "20"),
}
"""A study is saved under each of these names."""
STUDY_FOR_VIEW = {
    "classes": "logistic",
    "newton": "logistic",
    "bandwidth": "local",
    "penalty": "lasso",
    "ridge": "lasso",
    "likelihood": "poisson",
    "landscape": "equation",
}


class Failure(Exception):
    pass


def expect(holds: object, what: str) -> None:
    if not holds:
        raise Failure(f"expected {what}")


def expect_close(got: Iterable[float], wanted: list[float], within: float = 1e-6) -> None:
    pairs = zip(got := list(got), wanted, strict=True)
    expect(all(abs(a - b) < within for a, b in pairs), f"{wanted[:5]}, not {got[:5]}")


class Installation:
    """The two commands, and a folder for their files."""

    def __init__(self, commands: Path, folder: Path) -> None:
        self.commands, self.folder = commands, folder

    def run(self, program: str, *arguments: object, status: int = 0) -> str:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        # Not pipes: under Wine, a window's pipe can stay open long after the program has ended.
        stream = partial(tempfile.TemporaryFile, "w+", encoding="utf-8", errors="replace")
        with stream() as out, stream() as err:
            ended = subprocess.call(
                [self.commands / program, *map(str, arguments)],
                cwd=self.folder,
                env={**environment, "REGRESSION_STUDIO_HOME": tempfile.mkdtemp(dir=self.folder)},
                stdout=out,
                stderr=err,
                timeout=180,
            )
            out.seek(0)
            err.seek(0)
            printed, complaint = out.read(), err.read()
        if ended != status or "Traceback" in complaint:
            raise Failure(f"exit status {ended}\n{complaint}")
        return complaint if status == 2 else printed

    def cli(self, *arguments: object, status: int = 0) -> str:
        return self.run("regression-studio-cli", *arguments, status=status)

    def fit(self, *arguments: object, status: int = 0) -> Any:
        return json.loads(self.cli("fit", *arguments, "--json", status=status))

    def names(self, kind: str) -> list[str]:
        names = self.cli("list", kind).split()
        expect(names, f"some {kind}")
        return names

    def screenshot(self, name: str, *arguments: object, size: str = "1366x768") -> None:
        picture = self.folder / f"{name}.png"
        self.run("regression-studio", *arguments, "--size", size, "--screenshot", picture)
        expect(picture.stat().st_size > 10_000, "a picture that is not blank")
        width, height = struct.unpack(">II", picture.read_bytes()[16:24])  # a PNG's size
        asked_width, asked_height = map(int, size.split("x"))
        shape = width / height * asked_height / asked_width  # the same at any pixel density
        expect(abs(shape - 1) < 0.01, f"a window of {size}")

    def table(
        self, name: str, rows: Iterable[Iterable[object]], between: str = ",", code: str = "utf-8"
    ) -> str:
        text = "".join(between.join(map(str, row)) + "\n" for row in rows)
        (self.folder / name).write_bytes(text.encode(code))
        return name

    def read(self, name: str) -> str:
        return (self.folder / name).read_text(encoding="utf-8")


def line_rows(count: int = 6, header: tuple[str, str] = ("x", "y")) -> list[Any]:
    return [header, *((x, LINE[0] + LINE[1] * x) for x in range(count))]


def two_groups(first: Iterable[object], second: Iterable[object]) -> list[Any]:
    """Where x is 0 or 1 a model fits each group by itself, so its answer has a closed form."""
    return [("x", "y"), *((0, y) for y in first), *((1, y) for y in second)]


def check_text_formats(app: Installation) -> None:
    header = ("größe", "prix €")
    for name, between, code in (
        ("θ and α.csv", ",", "utf-8-sig"),
        ("windows.csv", ";", "windows-1252"),
        ("unicode.txt", "\t", "utf-16"),
    ):
        fit = app.fit(app.table(name, line_rows(header=header), between, code))
        expect((*fit["features"], fit["target"]) == header, f"the names {header} in {name}")
        expect_close(fit["coefficients"], LINE)


def check_reading_options(app: Installation) -> None:
    """Each East Asian codec is a library of its own."""
    rows = [*two_groups([1, 2], [7, 9]), (), *line_rows(header=("面积", "价格"))]
    name = app.table("two.csv", rows, code="gb18030")
    fit = app.fit(name, "--encoding", "gb18030", "--table", 2)
    expect(fit["target"] == "价格", "the second table's names")
    expect_close(fit["coefficients"], LINE)


def check_large_file(app: Installation) -> None:
    """Over a megabyte, pandas does the reading."""
    fit = app.fit(app.table("large.csv", line_rows(200_000)))
    expect(fit["rows_used"] == 200_000, "every row")
    expect_close(fit["coefficients"], LINE)


def check_other_formats(app: Installation) -> None:
    for suffix in ("xlsx", "xls", "ods", "mat", "dta", "arff"):
        expect_close(app.fit(FILES / f"line.{suffix}")["coefficients"], LINE)


def check_archives(app: Installation) -> None:
    text = app.read(app.table("packed.csv", line_rows()))
    (app.folder / "packed.csv.gz").write_bytes(gzip.compress(text.encode()))
    with zipfile.ZipFile(app.folder / "packed.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("größe.csv", text)
    for name in ("packed.csv.gz", "packed.zip"):
        expect_close(app.fit(name)["coefficients"], LINE)


def check_older_study(app: Installation) -> None:
    expect_close(app.fit(FILES / "line-version-1.regstudio")["coefficients"], LINE)


def check_bad_input(app: Installation) -> None:
    expect("“absent.csv”" in app.cli("fit", "absent.csv", status=2), "a message naming the file")


def check_separation(app: Installation) -> None:
    """Needs the full search, since neither column separates the classes alone."""
    rows = [(a, b, int(a + b > 5)) for a in range(6) for b in range(6)]
    fit = app.fit(app.table("separated.csv", [("a", "b", "y"), *rows]), status=1)
    expect(fit["status"] == "separated", "separated classes")


def check_wide_table(app: Installation) -> None:
    """Past 300 terms, sparse matrices and iterative eigenvalues take over."""
    draw = random.Random(0)
    rows = [[draw.randrange(100) for _ in range(320)] for _ in range(400)]
    header = [*(f"x{j}" for j in range(320)), "y"]
    table = app.table("wide.csv", [header, *([*row, sum(row)] for row in rows)])
    expect_close(app.fit(table)["coefficients"], [0] + [1] * 320)
    expect(app.fit(table, "--method", "gd", "--iterations", 5)["iterations"] == 5, "five steps")


def check_methods(app: Installation) -> None:
    table = app.table("methods.csv", line_rows())
    for method in app.names("methods"):
        model = ("--equation", "y = a + b * x") if method == "lm" else ()
        fit = app.fit(table, "--method", method, *model)
        expect(fit["method"] == method, f"a fit by {method}")
        expect_close(fit["coefficients"], LINE, within=0.01)


def check_classes(app: Installation) -> None:
    fit = app.fit(app.table("two-classes.csv", two_groups([0, 0, 1], [0, 1, 1, 1])))
    expect_close(fit["coefficients"], [math.log(1 / 2), math.log(6)])
    table = app.table("three-classes.csv", two_groups("aabc", "abbccc"))
    fit = app.fit(table, "--target", "y", "--predict", 1)
    expect((fit["model"], fit["prediction"]) == ("softmax", "c"), "softmax to choose c")
    expect_close(fit["probabilities"], [1 / 6, 2 / 6, 3 / 6])


def check_poisson(app: Installation) -> None:
    fit = app.fit(app.table("counts.csv", two_groups([1, 3], [5, 7])), "--model", "poisson")
    expect_close(fit["coefficients"], [math.log(2), math.log(3)])
    expect_close(fit["p_values"][:1], [math.erfc(2 * math.log(2) / math.sqrt(2))])


def check_huber(app: Installation) -> None:
    """A far row pulls with δ, which three others share."""
    table = app.table("far.csv", two_groups([3, 3, 3, 90], [5, 5, 5, 70]))
    expect_close(app.fit(table, "--model", "huber", "--delta", 3)["coefficients"], [4, 2])


def check_local(app: Installation) -> None:
    """At the middle of a parabola the local line is level, at the weighted mean."""
    table = app.table("bowl.csv", [("x", "y"), *((x, x * x) for x in range(-3, 4))])
    fit = app.fit(table, "--model", "local", "--bandwidth", 1, "--scaling", "none", "--predict", 0)
    weights = {x: math.exp(-x * x / 2) for x in range(-3, 4)}
    mean = sum(weight * x * x for x, weight in weights.items()) / sum(weights.values())
    expect_close([fit["prediction"]], [mean])


def check_equation(app: Installation) -> None:
    table = app.table("decay.csv", [("t", "v"), *((t, 5 * math.exp(-t / 2) + 1) for t in range(9))])
    fit = app.fit(table, "--equation", "v = v0 * exp(-t / tau) + c")
    expect_close(fit["coefficients"], [5, 2, 1])


def check_lasso(app: Installation) -> None:
    """The slope is (Sxy - λ₁) / (Sxx + λ), where Sxy = 35 and Sxx = 17.5."""
    options = "--lasso", 15, "--ridge", 2.5, "--scaling", "none"
    expect_close(app.fit(app.table("shrunk.csv", line_rows()), *options)["coefficients"], [5.5, 1])


def check_formula(app: Installation) -> None:
    rows = [(x, g, math.exp(x / 10 + (g == "b"))) for x in range(12) for g in "ab"]
    table = app.table("groups.csv", [("x", "g", "y"), *rows])
    for spline in ("bs(x, 4)", "ns(x, 3)"):
        fit = app.fit(table, "--formula", f"log(y) ~ {spline} * g", "--predict", 5.5, "b")
        expect_close([fit["prediction"]], [1.55])


def check_expressions(app: Installation) -> None:
    table = app.table("computed.csv", [*line_rows(10), (50, 0)])
    columns = "--compute", "half", "x / 2", "--features", "half", "--target", "y"
    fit = app.fit(table, *columns, "--exclude-where", "x > 20", "--split", "x < 7")
    expect_close([*fit["coefficients"], fit["rows_used"], fit["test_rmse"]], [3, 4, 7, 0])


def check_weights(app: Installation) -> None:
    rows = [("x", "s", "y"), (0, 1, 0), (0, 2, 15), (1, 1, 4), (1, 1, 6)]
    table = app.table("weighted.csv", rows)
    expect_close(app.fit(table, "--weights", "s")["coefficients"], [10, -5])
    fit = app.fit(table, "--uncertainty", "s")
    expect_close([*fit["coefficients"], fit["chi_squared"]], [*LINE, 47])


def check_standard_errors(app: Installation) -> None:
    """The intercept is the mean of 20 rows, each 1 away from it."""
    table = app.table("errors.csv", two_groups([2, 4] * 10, [1, 9] * 10))
    for errors, wanted, within in (("robust", 20**0.5 / 19, 1e-6), ("bootstrap", 20**-0.5, 0.02)):
        expect_close(app.fit(table, "--errors", errors)["standard_errors"][:1], [wanted], within)


def check_sweeps(app: Installation) -> None:
    rows = [("x", "z", "y"), *((x, x % 3, x * x + (-1) ** x) for x in range(20))]
    table = app.table("curve.csv", rows)

    def sweep(over: str, *options: object) -> Any:
        return json.loads(app.cli("sweep", table, "--over", over, *options, "--json"))

    expect(sweep("degree", "--max-degree", 2)["best_degree"] == 2, "a parabola")
    expect(sweep("features")["subsets"] == [["x"], ["x", "z"]], "x to be chosen first")
    for over, model in (("lasso", "linear"), ("bandwidth", "local")):
        costs = sweep(over, "--model", model, "--features", "x")["validation_cost"]
        costs = [cost for cost in costs if cost is not None]
        expect(max(costs) > 5 * min(costs) > 0, f"the {over} to matter")


def check_compare(app: Installation) -> None:
    """F = 2 on 1 and 2 degrees of freedom."""
    table = app.table("compared.csv", two_groups([2, 4], [4, 6]))
    formulas = "--formula", "y ~ 1", "--formula", "y ~ x"
    found = json.loads(app.cli("compare", table, *formulas, "--folds", 4, "--json"))
    expect_close([*found["deviance"], found["p_values"][1]], [8, 4, 1 - 0.5**0.5])


def check_marking(app: Installation) -> None:
    app.fit(app.table("exercise.csv", line_rows()), "--save", "exercise.regstudio")
    printed = {"output_type": "stream", "name": "stdout", "text": ["theta = [3.0, 2.0]\n"]}
    notebook = {"nbformat": 4, "cells": [{"cell_type": "code", "source": [], "outputs": [printed]}]}
    (app.folder / "class").mkdir()
    app.table("class/a.ipynb", [[json.dumps(notebook)]])
    app.table("class/b.txt", [["θ = [-41.7, 96.2]"]], code="utf-16")
    marks = json.loads(app.cli("check", "exercise.regstudio", "class", "--json"))
    verdicts = [answer["verdict"] for answer in marks["answers"]]
    expect(verdicts == ["agrees", "differs"], f"one right answer and one wrong, not {verdicts}")


def check_save_and_predict(app: Installation) -> None:
    app.fit(app.table("saved.csv", line_rows()), "--save", "saved.regstudio")
    expect_close([app.fit("saved.regstudio", "--predict", 10)["prediction"]], [23])
    lines = app.cli("predict", "saved.regstudio", app.table("new.csv", ["x", [7], [8]])).split()
    column = lines[0].split(",").index("prediction")
    expect_close([float(line.split(",")[column]) for line in lines[1:]], [17, 19])
    app.cli("predict", "saved.regstudio", "new.csv", "--output", "predicted.csv")
    expect(app.read("predicted.csv").split()[1:] == lines[1:], "the printed rows in the file")


def try_exports(app: Installation, model: str) -> None:
    app.cli("fit", f"{model}.regstudio", "--report", f"{model}.html", "--script", f"{model}.py")
    plots = 2 if model == "local" else 3  # an exact solve has no descent to plot
    expect(app.read(f"{model}.html").count("<svg") >= plots, "plots in the report")
    expect(ast.parse(app.read(f"{model}.py")).body, "a script")


def check_first_window(app: Installation) -> None:
    app.screenshot("first-window")


def check_samples(app: Installation) -> None:
    """Opening a lesson loads the data of all its steps."""
    step = '[[steps]]\ntitle = "{0}"\ntext = "A sample."\ndata = "{0}"\n'
    steps = "".join(map(step.format, reversed(app.names("samples"))))
    lesson = app.folder / "samples.reglesson"
    lesson.write_text(f'version = 1\ntitle = "Samples"\n{steps}', encoding="utf-8")
    app.screenshot("samples", lesson)


def save_studies(app: Installation) -> None:
    draw = random.Random(0)
    noisy = [(a, b, a + b + draw.gauss(0, 4)) for a in range(10) for b in range(6)]
    rows = [(a, b, y, abs(round(y)), y > 7, "pqr"[(y > 5) + (y > 9)]) for a, b, y in noisy]
    table = app.table("models.csv", [("a", "b", "y", "count", "high", "band"), *rows])
    for name, options in MODELS.items():
        app.fit(table, *options, "--save", f"{name}.regstudio")


def checks(app: Installation) -> dict[str, Callable[[], None]]:
    found = {
        name.removeprefix("check_").replace("_", " "): partial(check, app)
        for name, check in globals().items()
        if name.startswith("check_")
    }
    for model in MODELS:
        found[f"model {model}"] = partial(app.screenshot, f"model-{model}", f"{model}.regstudio")
        found[f"exports of {model}"] = partial(try_exports, app, model)
    for view in app.names("views"):
        study = f"{STUDY_FOR_VIEW.get(view, 'linear')}.regstudio"
        found[f"view {view}"] = partial(app.screenshot, f"view-{view}", study, "--view", view)
    found["small laptop"] = partial(app.screenshot, "laptop", "--lesson", 1, size="910x470")
    for lesson in app.names("lessons"):
        found[f"lesson {lesson}"] = partial(app.screenshot, f"lesson-{lesson}", "--lesson", lesson)
    return found


def passes(name: str, check: Callable[[], None]) -> bool:
    try:
        check()
    except (
        Failure,
        OSError,
        ValueError,
        LookupError,
        TypeError,
        subprocess.TimeoutExpired,
    ) as error:
        print(f"FAILED {name}: {error}", file=sys.stderr, flush=True)
        return False
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="where the two commands are")
    parser.add_argument("--pictures", type=Path, metavar="OUT", help="keep the screenshots here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        app = Installation(options.folder.resolve(), Path(scratch))
        if not passes("start", partial(save_studies, app)):
            return 1
        wanted = checks(app)
        results = list(pool.map(passes, wanted, wanted.values()))
        if options.pictures:
            options.pictures.mkdir(parents=True, exist_ok=True)
            for picture in app.folder.glob("*.png"):
                shutil.copy(picture, options.pictures)
    print(f"{sum(results)} of {len(results)} checks passed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
