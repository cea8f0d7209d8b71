"""Reading, saving and opening files, and the command line from start to answer."""

import json
import subprocess
import sys
import tempfile
import threading
import time
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd

import regression_studio as rs
from regression_studio.study.saved import SavedDocument, load_document, save_document
from regression_studio.study.study import Study
from tests.benchmarks.measuring import Result, race, timed
from tests.benchmarks.tables import shape

MILLION = 1_000_000
BLOCK = 50_000
"""Long files repeat this many rows, since writing them would take longer than reading."""

COMMAND = ["-c", "import sys; from regression_studio.cli.main import main; sys.exit(main())"]
FIT_SCRIPT = """
import json, sys, pandas as pd, statsmodels.api as sm
frame = pd.read_csv(sys.argv[1])
fit = sm.OLS(frame.iloc[:, -1], sm.add_constant(frame.iloc[:, :-1])).fit()
print(json.dumps({"coefficients": fit.params.tolist(), "p_values": fit.pvalues.tolist()}))
"""
PREDICT_SCRIPT = """
import json, sys, pandas as pd
frame, (intercept, *slopes) = pd.read_csv(sys.argv[1]), json.loads(sys.argv[2])
frame["prediction"] = intercept + frame.iloc[:, :-1] @ slopes
frame.to_csv(sys.stdout, index=False)
"""
_KINDS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_LINK = '<Relationships><Relationship Id="r1" Type="{}/{}" Target="{}"/></Relationships>'
WORKBOOK = {
    "_rels/.rels": _LINK.format(_KINDS, "officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": _LINK.format(_KINDS, "worksheet", "worksheets/sheet1.xml"),
    "xl/workbook.xml": f'<workbook xmlns:r="{_KINDS}"><sheets>'
    '<sheet name="Data" sheetId="1" r:id="r1"/></sheets></workbook>',
}


def numbers(rows, columns):
    values = np.random.default_rng(rows + columns).normal(size=(rows, columns))
    return pd.DataFrame(values, columns=[f"x{j + 1}" for j in range(columns)])


def write(path, frame, repeats=1, above="", below="", **options):
    header, _, rows = frame.to_csv(index=False, lineterminator="\n", **options).partition("\n")
    path.write_text(f"{above}{header}\n{rows * repeats}{below}", encoding="utf-8")
    return path


def write_messy(path):
    random, frame = np.random.default_rng(0), numbers(BLOCK, 6).round(2)
    frame.loc[random.random(BLOCK) < 0.02, "x1"] = np.nan
    european = str.maketrans(".,", ",.")
    frame.insert(0, "région", random.choice(["Alsace", "Île-de-France", "Corse"], BLOCK))
    frame.insert(1, "day", np.datetime64("2000-01-01") + random.integers(0, 9000, BLOCK))
    frame.insert(2, "sold", random.choice(["Yes", "No"], BLOCK))
    frame["price"] = [f"{v:,.2f} €".translate(european) for v in random.uniform(0, 1e5, BLOCK)]
    around = {"above": "Sales\n\n", "below": "\nSource: made up\n"}
    return write(path, frame, MILLION // BLOCK, **around, sep=";", decimal=",", na_rep="n/a")


def read_messy(path):
    """What a pandas user would write, knowing the file."""
    frame = pd.read_csv(path, sep=";", decimal=",", skiprows=2, nrows=MILLION, parse_dates=["day"])
    digits = frame["price"].str.removesuffix(" €").str.replace(".", "").str.replace(",", ".")
    return digits.astype(float).to_numpy()


def write_workbook(path, frame):
    """By hand, so that the benchmarks need no writer of workbooks."""
    cell = {
        str: '<c r="{}{}" t="inlineStr"><is><t>{}</t></is></c>',
        float: '<c r="{}{}"><v>{}</v></c>',
    }
    rows = "".join(
        f'<row r="{line}">'
        + "".join(cell[type(v)].format(chr(65 + j), line, v) for j, v in enumerate(values))
        + "</row>"
        for line, values in enumerate([list(frame), *frame.to_numpy().tolist()], 1)
    )
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for member, text in WORKBOOK.items():
            archive.writestr(member, text)
        sheet = f"<worksheet><sheetData>{rows}</sheetData></worksheet>"
        archive.writestr("xl/worksheets/sheet1.xml", sheet)
    return path


def read_last(path):
    return rs.read_table(path).columns[-1].values


def reading(work, path, faster=None):
    peer = {"pandas.read_csv": lambda: pd.read_csv(path).iloc[:, -1].to_numpy()}
    return race(f"Read {work}", lambda: read_last(path), peer, faster, rtol=1e-15)


def longest_stall(work, path):
    """How long a thread that reads the file keeps another waiting, as the window would wait."""
    usual = sys.getswitchinterval()
    sys.setswitchinterval(0.001)
    reader = threading.Thread(target=rs.read_table, args=(path,))
    ticks = [time.perf_counter()]
    reader.start()
    while reader.is_alive():
        time.sleep(0.001)
        ticks.append(time.perf_counter())
    sys.setswitchinterval(usual)
    return Result(f"Longest stall while reading {work}", 1000 * np.diff(ticks).max(), at_most=100)


def saving(table, path):
    size = shape(table.row_count, len(table.columns))
    document = SavedDocument(Study(table))
    yield Result(f"Save a study, {size}", timed(lambda: save_document(path, document), 1)[0])
    took, opened = timed(lambda: load_document(path), 1)
    np.testing.assert_array_equal(opened.study.table.columns[-1].values, table.columns[-1].values)
    yield Result(f"Open a study, {size}", took)


def run(*arguments):
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def fitting(size, path):
    return race(
        f"Command line, start to fit, {size}",
        lambda: json.loads(run(*COMMAND, "fit", path, "--json"))["coefficients"],
        {"pandas and statsmodels": lambda: json.loads(run("-c", FIT_SCRIPT, path))["coefficients"]},
        faster=2,
    )


def predicting(size, path, study):
    def last_prediction(*arguments):
        return float(run(*arguments).rpartition(",")[2])

    fit = json.loads(run(*COMMAND, "fit", path, "--json", "--save", study))
    script = ("-c", PREDICT_SCRIPT, path, json.dumps(fit["coefficients"]))
    return race(
        f"Command line, predict, {size}",
        lambda: last_prediction(*COMMAND, "predict", study, path),
        {"pandas": lambda: last_prediction(*script)},
    )


def measure():
    with tempfile.TemporaryDirectory() as name:
        folder, six = Path(name), {"float_format": "%.6f"}
        block, tall = numbers(BLOCK, 10), shape(MILLION, 10)
        clean = write(folder / "clean.csv", block, MILLION // BLOCK, **six)
        yield reading(f"a CSV of 6 decimals, {tall}", clean, 1 / 1.5)
        yield longest_stall("that CSV", clean)
        long = write(folder / "long.csv", block, MILLION // BLOCK)
        yield reading(f"a CSV of 17 digits, {tall}", long, 1 / 3)
        messy = write_messy(folder / "messy.csv")
        peer = {"pandas, told the format": lambda: read_messy(messy)}
        work = f"Read a CSV with a title, decimal commas, euros, dates and labels, {tall}"
        yield race(work, lambda: read_last(messy), peer)
        wide = write(folder / "wide.csv", numbers(50, 5000), 10, **six)
        yield reading(f"a wide CSV, {shape(500, 5000)}", wide)
        small = write(folder / "small.csv", numbers(200, 4), **six)
        yield reading(f"a small CSV, {shape(200, 4)}", small)
        book = write_workbook(folder / "book.xlsx", block)
        peer = {"pandas with calamine": lambda: pd.read_excel(book, engine="calamine")["x10"]}
        yield race(f"Read a workbook, {shape(BLOCK, 10)}", lambda: read_last(book), peer)
        yield longest_stall("that workbook", book)
        yield from saving(rs.read_table(clean), folder / "study.regstudio")
        yield fitting(shape(200, 4), small)
        yield fitting(tall, clean)
        medium = write(folder / "medium.csv", block, 4, **six)
        yield predicting(shape(4 * BLOCK, 10), medium, folder / "fit.regstudio")
