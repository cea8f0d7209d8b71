"""The `regression-studio` command."""

import argparse
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from regression_studio import __version__
from regression_studio.gui.display import why_no_window
from regression_studio.gui.views.registry import view_names


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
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


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="regression-studio", description="Open a table and watch it being fitted."
    )
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="a table or a saved study")
    add("--view", choices=view_names(), metavar="NAME", help="enlarge one view: %(choices)s")
    add("--screenshot", type=Path, metavar="OUT.png", help="save a picture of the window and quit")
    add("--size", type=_size, metavar="WxH", help="the window's size, such as 1366x768")
    add("--version", action="version", version=__version__)
    return parser


def _size(text: str) -> tuple[int, int]:
    if match := re.fullmatch(r"([1-9]\d{2,3})[xX×]([1-9]\d{2,3})", text):
        return int(match[1]), int(match[2])
    raise argparse.ArgumentTypeError("give a width and a height in pixels, such as 1366x768")
