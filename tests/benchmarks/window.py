"""The real window, on the display if there is one. Each part has a process of its own."""

import compileall
import json
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np

import regression_studio
from regression_studio.gui.app import spare_a_core
from regression_studio.gui.display import why_no_window
from regression_studio.gui.preferences import HOME_VARIABLE
from tests.benchmarks import actions, endurance, frames, model_settings, models
from tests.benchmarks.measuring import Result, timed
from tests.benchmarks.tables import problem, wave

MILLION = 1_000_000
STALL = 100
KINDS = {
    "opening": "Opening a CSV",
    "settings": "Changing the features, degree, split or method",
    "views": "Showing each view, linear",
    "comparing": "Racing and pinning runs",
    "editing": "Sorting, selecting, editing, pasting, deleting and undoing",
    "saving": "Saving and opening a study",
    "exports": "Each export, and applying the fit",
    "logistic": "A logistic fit and each view of it",
}


def in_new_process(work, *arguments):
    """With the threads that the app gives BLAS, and without the peers' pyarrow."""
    hide_pyarrow = {"initializer": exec, "initargs": ("import sys; sys.modules['pyarrow'] = None",)}
    with (
        TemporaryDirectory() as home,
        patch.dict(os.environ, {HOME_VARIABLE: home}),
        ProcessPoolExecutor(1, get_context("spawn"), **hide_pyarrow) as pool,
    ):
        spare_a_core()
        return pool.submit(work, *arguments).result()


def start_once(side):
    command = [sys.executable, "-m", "tests.benchmarks.first_paint", side]
    with TemporaryDirectory() as home:
        environment = os.environ | {HOME_VARIABLE: home}
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment, text=True) as child:
            assert child.stdout.readline() == "painted\n"
            return 1000 * (time.perf_counter() - began), float(child.stdout.readline())


def start():
    runs = [[start_once(side) for side in ("studio", "bare")] for _ in range(12)]
    (ours, memory), (bare, _) = np.median(runs[1:], axis=0)
    yield Result("Start to the first painted fit", ours, "a bare pyqtgraph window", bare, 1 / 1.6)
    yield Result("Memory at start", memory, at_most=180, unit="MB")


def degrees():
    changes, rows = ((1, 2), (2, 3), (4, 5), (9, 10), (10, 9)), 1_200_000
    found, (x, y, _) = in_new_process(frames.degrees, rows, changes), wave(rows)
    for (old, new), (timings, (across, up)) in zip(changes, found, strict=True):
        peer, coefficients = timed(lambda new=new: np.polyfit(x, y, new))
        np.testing.assert_allclose(up, np.polyval(coefficients, across), atol=1e-7)
        for measure, end in (("fit", "the painted fit"), ("settled", "the whole window painted")):
            took = np.median([getattr(each, measure) for each in timings])
            work = f"Degree {old} to {new}, to {end}, {rows:,} rows"
            yield Result(work, took, "numpy.polyfit", peer, 4)


def open_once(how, path):
    command = [sys.executable, "-m", "tests.benchmarks.new_window", how, str(path)]
    with TemporaryDirectory() as home:
        return json.loads(subprocess.check_output(command, env=os.environ | {HOME_VARIABLE: home}))


def new_window(folder):
    x, y, _ = problem(MILLION, 9)
    path, cells = folder / "ten columns.csv", np.c_[x, y].round(6)
    np.savetxt(path, cells, "%.6f", ",", header="a,b,c,d,e,f,g,h,k,y", comments="")
    expected = np.linalg.lstsq(np.c_[np.ones(MILLION), cells[:, :-1]], cells[:, -1])[0]
    for how, words in (("argument", "as it starts"), ("menu", "once it is at rest")):
        stalls, answers = zip(*(open_once(how, path) for _ in range(5)), strict=True)
        np.testing.assert_allclose(answers[-1], expected, atol=1e-9)
        work = f"Opening a 1,000,000 × 10 CSV in a new window, {words}: longest stall"
        yield Result(work, np.median(stalls), at_most=STALL)


def controls():
    for rows, goal in ((100, 16), (MILLION, 33)):
        for name, timings in in_new_process(frames.controls, rows).items():
            # While a point is dragged, the other views follow at their own pace.
            dragged = name == "Dragged point"
            work = f"{name}, to {'the painted fit' if dragged else 'every view painted'}"
            took = np.median([each.fit if dragged else each.settled for each in timings])
            most = 16 if name == "Playback frame" else goal
            yield Result(f"{work}, {rows:,} rows", took, at_most=most)
    for view, timings in in_new_process(frames.dragged_lasso).items():
        # A drag paints one view at once, and the others follow at their own pace.
        took = np.median([each.fit if view == "fit" else each.settled for each in timings])
        yield Result(f"Dragged λ₁, to the painted `{view}` view, 40 × 10", took, at_most=16)
    timings = in_new_process(frames.wide_ridge, MILLION, 20)
    for measure, end in (("fit", "the painted fit"), ("settled", "every point and view painted")):
        took = np.median([getattr(each, measure) for each in timings])
        yield Result(f"New λ, to {end}, 1,000,000 × 20", took, at_most=33)


def own_settings():
    for name, timings in in_new_process(model_settings.drags).items():
        took = np.median([each.fit for each in timings])
        yield Result(f"{name}, to the painted fit, {model_settings.ROWS} rows", took, at_most=16)


def worst(work, timings, measure, what, at_most=None):
    name = max(timings, key=lambda each: getattr(timings[each], measure))
    work = f"{work}: {what}" + f" ({name})" * (len(timings) > 1)
    return Result(work, getattr(timings[name], measure), at_most=at_most)


def large_tables(folder):
    source = folder / "table.csv"
    actions.write_table(source, MILLION)
    found, _ = in_new_process(actions.tour, source, [*KINDS, "cancelling"])
    for kind, work in KINDS.items():
        yield worst(f"{work}, 1,000,000 rows", found[kind], "stall", "longest stall", STALL)
        yield worst(f"{work}, 1,000,000 rows", found[kind], "settled", "longest to finish")
    yield worst("Cancel, 1,000,000 rows", found["cancelling"], "settled", "longest to stop", STALL)

    kinds = ["opening", "settings", "editing", "saving"]
    small, small_peak = in_new_process(actions.tour, source, kinds)
    actions.write_table(source, 10 * MILLION)
    large, peak = in_new_process(actions.tour, source, kinds)
    for kind in kinds:
        ours, tenth = (sum(each[kind][n].settled for n in large[kind]) for each in (large, small))
        work = f"{KINDS[kind]}, 10,000,000 rows, in all"
        yield Result(work, ours, "a tenth of the rows", tenth, 1 / 12)
    every = {name: timing for kind in kinds for name, timing in large[kind].items()}
    yield worst("All of those, 10,000,000 rows", every, "stall", "longest stall")
    yield Result("All of those: peak memory", peak, at_most=round(10 * small_peak), unit="MB")


def every_model():
    for rows in (200, MILLION):
        found, work = in_new_process(models.tour, rows), f"Each model and its views, {rows:,} rows"
        yield worst(work, found, "stall", "longest stall", STALL)
        fits = {name: timing for name, timing in found.items() if name.endswith(" fit")}
        yield worst(work, fits, "settled", "longest fit")


def hour():
    steps, memory = in_new_process(endurance.hour)
    work = f"{endurance.ROUNDS * endurance.MOVES:,} slider moves and {steps} lesson steps"
    yield Result(f"Memory after {work}", memory[-1], unit="MB")
    growth = max(memory[-1] - memory[len(memory) // 2 - 1], 0)
    yield Result("Of that, added in the second half", growth, at_most=5, unit="MB")


def measure():
    compileall.compile_dir(Path(regression_studio.__file__).parent, quiet=1)  # as installing does
    platform = {"QT_QPA_PLATFORM": "offscreen"} if why_no_window() else {}
    with patch.dict(os.environ, platform), TemporaryDirectory() as folder:
        yield from start()
        yield from degrees()
        yield from controls()
        yield from own_settings()
        yield from new_window(Path(folder))
        yield from large_tables(Path(folder))
        yield from every_model()
        yield from hour()
