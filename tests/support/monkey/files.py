"""The tables that the monkey opens, and what it types and pastes."""

import numpy as np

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
}


def write_files(folder):
    for name, columns in _tables().items():
        lines = [columns, *zip(*columns.values(), strict=True)]
        text = "".join(",".join(map(str, line)) + "\n" for line in lines)
        (folder / f"{name}.csv").write_text(text, encoding="utf-8")
    for name, content in _BAD.items():
        (folder / name).write_bytes(content)


def _tables():
    random = np.random.default_rng(0)
    a, b, c, noise = random.normal(size=(4, 30)).round(3)
    y = (3 + 2 * a - b + noise).round(3)
    passed = np.where(a + b + 2 * noise > 0, "yes", "no")
    towns = random.choice(["<i>Ayr</i>", "Bath & Wells", "{Cork}"], 30)
    days = np.datetime64("2020-01-01") + np.arange(30) * 17
    return {
        "line": {"x": 20 + 5 * a, "y": y},
        "plane": {"a": a, "b": 1000 * b, "c": c, "y": y},
        "exact": {"x": range(6), "y": range(1, 13, 2)},
        "markup": dict(zip(NAMES, [a, b, c, noise, a * b, b * c, a * c, y], strict=True)),
        "<b>one class": {NAMES[0]: a, NAMES[1]: passed},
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
