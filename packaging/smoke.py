"""Tries an installed pair of commands as a user would, in an empty folder.

    python3 packaging/smoke.py FOLDER [--pictures OUT]

FOLDER holds `regression-studio` and `regression-studio-cli`: a bundle, or an environment's `bin`.
Each check reaches a library, module or data file that packaging could have left out.
"""

import argparse
import ast
import gzip
import json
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


class Failure(Exception):
    pass


def expect(holds: object, what: str) -> None:
    if not holds:
        raise Failure(f"expected {what}")


def expect_close(got: Iterable[float], wanted: list[float]) -> None:
    pairs = zip(got := list(got), wanted, strict=True)
    expect(all(abs(a - b) < 1e-6 for a, b in pairs), f"{wanted[:5]}, not {got[:5]}")


class Installation:
    """The two commands, and a folder for their files."""

    def __init__(self, commands: Path, folder: Path) -> None:
        self.commands, self.folder = commands, folder

    def run(self, program: str, *arguments: object, status: int = 0) -> str:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        done = subprocess.run(
            [self.commands / program, *map(str, arguments)],
            cwd=self.folder,
            env={**environment, "REGRESSION_STUDIO_HOME": tempfile.mkdtemp(dir=self.folder)},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=180,
        )
        if done.returncode != status or "Traceback" in done.stderr:
            raise Failure(f"exit status {done.returncode}\n{done.stderr}")
        return done.stderr if status == 2 else done.stdout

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


def check_sweep(app: Installation) -> None:
    rows = [("x", "y"), *((x, x * x + (-1) ** x) for x in range(20))]
    options = "--max-degree", 2, "--folds", 5, "--json"
    sweep = json.loads(app.cli("sweep", app.table("curve.csv", rows), *options))
    expect(sweep["best_degree"] == 2, "a parabola")


def check_save_and_predict(app: Installation) -> None:
    app.fit(app.table("saved.csv", line_rows()), "--save", "saved.regstudio")
    expect_close([app.fit("saved.regstudio", "--predict", 10)["prediction"]], [23])
    lines = app.cli("predict", "saved.regstudio", app.table("new.csv", ["x", [7], [8]])).split()
    column = lines[0].split(",").index("prediction")
    expect_close([float(line.split(",")[column]) for line in lines[1:]], [17, 19])


def check_report_and_script(app: Installation) -> None:
    for study in ("linear", "logistic"):
        app.cli("fit", f"{study}.regstudio", "--report", f"{study}.html", "--script", f"{study}.py")
        expect(app.read(f"{study}.html").count("<svg") >= 3, "plots in the report")
        expect(ast.parse(app.read(f"{study}.py")).body, "a script")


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
    rows = [(a, b, a + b + draw.gauss(0, 4)) for a in range(10) for b in range(6)]
    linear = app.table("linear.csv", [("a", "b", "y"), *rows])
    app.fit(linear, "--method", "gd", "--save", "linear.regstudio")
    classes = app.table("classes.csv", [("a", "b", "y"), *((a, b, y > 7) for a, b, y in rows)])
    app.fit(classes, "--save", "logistic.regstudio")


def checks(app: Installation) -> dict[str, Callable[[], None]]:
    found = {
        name.removeprefix("check_").replace("_", " "): partial(check, app)
        for name, check in globals().items()
        if name.startswith("check_")
    }
    for view in app.names("views"):
        study = "logistic.regstudio" if view in ("classes", "newton") else "linear.regstudio"
        found[f"view {view}"] = partial(app.screenshot, f"view-{view}", study, "--view", view)
    found["small laptop"] = partial(app.screenshot, "laptop", "--lesson", 1, size="910x470")
    for lesson in app.names("lessons"):
        found[f"lesson {lesson}"] = partial(app.screenshot, f"lesson-{lesson}", "--lesson", lesson)
    return found


def passes(name: str, check: Callable[[], None]) -> bool:
    try:
        check()
    except (Failure, OSError, ValueError, subprocess.TimeoutExpired) as error:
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
