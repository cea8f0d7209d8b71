"""The `regression-studio` command."""

import argparse
import builtins
import gc
import os
import re
import sys
import traceback
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from pathlib import Path

from regression_studio import __version__
from regression_studio.errors import InputError
from regression_studio.files import print_in_utf8
from regression_studio.gui.display import why_no_window
from regression_studio.gui.no_console import run_aloud
from regression_studio.gui.views.registry import view_names
from regression_studio.lessons.names import find_lesson


def main(arguments: Sequence[str] | None = None) -> int:
    words = sys.argv[1:] if arguments is None else arguments
    print_in_utf8()
    is_unattended = any(word.startswith("--screenshot") for word in words)
    if sys.platform == "win32" and sys.stderr is None and not is_unattended:
        return run_aloud(partial(_run, words))
    return _run(words)


def _run(words: Sequence[str]) -> int:
    try:
        return _start(_parser().parse_args(words))
    except Exception:  # by now the hook may report to a window that was never shown
        details = traceback.format_exc(limit=-5)
        print(f"Regression Studio could not start.\n\n{details}", end="", file=sys.stderr)
        return 1


def _start(options: argparse.Namespace) -> int:
    spare_a_core()
    gc.disable()  # starting makes no garbage worth the search; later the window's timer collects
    try:
        _load_qt()
        if reason := why_no_window():
            if options.screenshot is None:
                print(reason, file=sys.stderr)
                return 1
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        from regression_studio.gui.launch import launch
    except ImportError as error:
        print(f"Qt cannot be loaded ({error}); `regression-studio-cli` works.", file=sys.stderr)
        return 1
    return launch(options)


def _load_qt() -> None:
    """PySide hooks `import` to read the source of every later module, in case it asks for
    `__feature__`. None here does, and the hook would slow the start, pandas and scipy."""
    plain = builtins.__import__
    import_module("PySide6.QtCore")
    builtins.__import__ = plain


def spare_a_core() -> None:
    """Call before numpy loads. On every core, BLAS would starve painting and be starved by it."""
    if "OMP_NUM_THREADS" not in os.environ:
        for name in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):  # the second is Apple's
            os.environ.setdefault(name, str(max((os.cpu_count() or 1) - 1, 1)))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="regression-studio", description="Open a table and watch it being fitted."
    )
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a table, a saved study or a lesson")
    add("--lesson", type=_lesson, metavar="NAME", help="begin a lesson, by name or number")
    add("--step", type=_step, metavar="N", help="the lesson's step to begin at")
    add("--view", choices=view_names(), metavar="NAME", help="enlarge one view: %(choices)s")
    add("--screenshot", type=Path, metavar="OUT.png", help="save a picture of the window and quit")
    add("--size", type=_size, metavar="WxH", help="the window's size, such as 1366x768")
    add("--copy-of", type=Path, metavar="STUDY", help="open a saved study as a new, unsaved one")
    add("--version", action="version", version=__version__)
    return parser


def _lesson(name: str) -> Path:
    try:
        return find_lesson(name)
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _step(text: str) -> int:
    if re.fullmatch(r"[1-9][0-9]{0,3}", text):
        return int(text)
    raise argparse.ArgumentTypeError("give a step's number, counted from 1")


def _size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"([1-9]\d{2,3})[xX×]([1-9]\d{2,3})", text):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError("give a width and a height in pixels, such as 1366x768")
