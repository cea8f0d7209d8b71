"""The tables that the monkey opens, and what it types and pastes."""

import gzip
import shutil
import sys
from pathlib import Path

import numpy as np

from regression_studio.api import read_table
from regression_studio.study.saved import SavedDocument, save_document
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

NAMES = ("<b>x</b>", "{0}", "a&b", "50%", "θ_1^2", "$y$ \\frac", "=A1", "long name " * 12)
NUMBERS = ("0", "1", "2", "3", "5", "-1", "0.5", "0,3", "12", "40", "0.001", "1e-300", "1e300")
TEXTS = (*NUMBERS, *NAMES, "", " ", "yes", "NA", "2020-07-02", "1, 2", "[1.5, -2, 3]", "0; 0")
BLOCKS = ("1\t2\n3\t4\n5\t7\n", "a,b\n1,2\n2,5\n3,5\n", "9\n" * 30, "x\t\t<i>\n", "\n\n", *TEXTS)
_BAD = {
    "empty.csv": b"",
    "header.csv": b"a,b\n",
    "noise.csv": bytes(range(256)) * 4,
    "broken.xlsx": b"PK\x03\x04 not a workbook",
    "broken.regstudio": b"{",
    "words.txt": b"Dear reader,\nthis is no table.\n",
    "class/noise.txt": bytes(range(256)),
    "class/empty.ipynb": b'{"cells": []}',
}
_AWKWARD = {
    "read commas.csv": "größe;prix €\n1,5;3,25\n2,5;4,5\n4;8,75\n5;9\n".encode("cp1252"),
    "read two tables.txt": b"Notes\n\nx\ty\n1\t2\n2\t5\n3\t5\n\nu\tv\n1\t9\n2\t7\n4\t2\n",
    "read codes.csv": b"x,region,y\n1,NA,2\n2,eu,-999\n3,EU,7*\n4,NA,8\n5,EU,9\n6,NA,13\n",
    "read row names.txt": b"x y\nA 1 2\nB 2 5\nC 3 5\nD 4 9\n",
    "read dates.csv": b"day,y\n,kg\n01/02/2020,1\n02/03/2020,4\n03/04/2020,4\nTotal,9\n",
    "read packed.csv.gz": gzip.compress(b"x,y\n1,2\n2,5\n3,5\n"),
}
_OTHER_FORMATS = Path(__file__).parents[3] / "packaging" / "smoke_files"
STUDIES = {
    "logistic": Settings(target="passed", features=("a", "b"), weights="sigma"),
    "softmax": Settings(target="band", features=("a", "b")),
    "softmax of one": Settings(formula="band ~ a", method="gd"),
    "poisson": Settings(formula="count ~ a + town", model="poisson"),
    "huber": Settings(target="y", features=("a",), model="huber"),
    "local": Settings(target="y", features=("a",), model="local"),
    "local of two": Settings(target="y", features=("a", "b"), model="local", bandwidth=0.8),
    "equation": Settings(equation="y = p * exp(q * a)", uncertainty="sigma"),
    "wave": Settings(equation="y = p * sin(omega * a) + r"),
    "lasso": Settings(target="y", features=("a", "b", "town", "count"), lasso=3.0),
    "formula": Settings(formula="log(y) ~ ns(a, 3) + b * town", errors="robust", split="b < 1"),
}
"""Each is saved with the table “mixed”."""
_TAG = "&lt;b&gt;" if sys.platform == "win32" else "<b>"  # Windows has no < in names


def write_files(folder):
    for name, columns in _tables().items():
        lines = [columns, *zip(*columns.values(), strict=True)]
        text = "".join(",".join(map(str, line)) + "\n" for line in lines)
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    (folder / "class").mkdir()
    for name, content in (_BAD | _AWKWARD).items():
        (folder / name).write_bytes(content)
    for path in _OTHER_FORMATS.iterdir():
        shutil.copy(path, folder / f"read {path.name}")
    table = read_table(folder / "mixed.csv")
    for name, settings in STUDIES.items():
        save_document(folder / f"{name}.regstudio", SavedDocument(Study(table, settings)))


def _tables():
    random = np.random.default_rng(0)
    a, b, c, noise = random.normal(size=(4, 30)).round(3)
    y = (3 + 2 * a - b + noise).round(3)
    passed = np.where(a + b + 2 * noise > 0, "yes", "no")
    towns = random.choice(["<i>Ayr</i>", "Bath & Wells", "{Cork}"], 30)
    days = np.datetime64("2020-01-01") + np.arange(30) * 17
    return {
        "mixed": {
            "a": (3 + a).round(3),
            "b": b,
            "town": towns,
            "sigma": (0.5 + abs(c)).round(3),
            "count": random.poisson(np.exp(1 + a / 2)),
            "band": np.array(["low", "mid", "top"])[np.digitize(a + noise, [-0.6, 0.4])],
            "passed": passed,
            "y": (y + 9).round(3),
        },
        "line": {"x": 20 + 5 * a, "y": y},
        "plane": {"a": a, "b": 1000 * b, "c": c, "y": y},
        "exact": {"x": range(6), "y": range(1, 13, 2)},
        "markup": dict(zip(NAMES, [a, b, c, noise, a * b, b * c, a * c, y], strict=True)),
        f"{_TAG}one class": {NAMES[0]: a, NAMES[1]: passed},
        "classes": {"a": a, NAMES[2]: b, "town": towns, "passed": passed},
        "separated": {"a": a, "b": b, "y": (a > b).astype(int)},
        "text": {"town": towns, "part": np.resize(["train", "validation", "test"], 30), "y": y},
        "dates": {"day": days, "b": b, "y": y},
        "gaps": {"a": ["", *a[1:]], "b": [*b[:-2], "NA", "?"], "y": [*y[:9], "", *y[10:]]},
        "faulty": {"a": [*a[:5], "1.2.3", *a[6:]], "b": b, "y": y},
        "singular": {"a": a, "twice": 2 * a, "b": b, "y": y},
        "wide": {f"x{j}": random.normal(size=5).round(2) for j in range(14)},
        "constant": {"k": [7] * 30, "y": y},
        "flat": {"a": a, "y": [4] * 30},
        "two rows": {"x": [1, 2], "y": [3, 7]},
        "extreme": {"tiny": a * 1e-150, "far": 1e9 + b, "huge": y * 1e100},
    }
