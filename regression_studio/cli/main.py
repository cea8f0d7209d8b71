"""`regression-studio-cli`: parses the command, runs it, and turns bad input into one message."""

import atexit
import errno
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

from regression_studio import __version__
from regression_studio.cli import check, compare, fit, listing, predict, sweep
from regression_studio.cli.options import Parser
from regression_studio.errors import InputError
from regression_studio.files import print_in_utf8

_COMMANDS = (fit, sweep, compare, predict, check, listing)
BAD_INPUT = 2
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        _collect_seldom()
    print_in_utf8()
    if sys.stdout is None:
        return _refuse("The output could not be written: standard output is closed.")
    try:
        try:
            options = vars(_parser().parse_args(arguments))
            return int(options.pop("run")(options))
        finally:
            sys.stdout.flush()
    except InputError as error:
        return _refuse(str(error))
    except OSError as error:  # files report their own failures, so this is a standard stream's
        _discard(sys.stdout)
        if error.errno in _CLOSED_PIPE:  # the reader, such as `head`, has seen enough
            _discard(sys.stderr)
            return 0
        return _refuse(f"The output could not be written: {error.strerror or error}.")
    except MemoryError:
        return _refuse("There is not enough memory for this. Use fewer rows or columns.")
    except KeyboardInterrupt:
        return 130


def _collect_seldom() -> None:
    """Searching libraries for garbage, as they load and at exit, is a quarter of a short run."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


def _parser() -> Parser:
    parser = Parser(
        prog="regression-studio-cli",
        description="Fit regression models to a table.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in _COMMANDS:
        command.register(commands)
    return parser


def _refuse(message: str) -> int:
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)
    return BAD_INPUT


def _discard(stream: TextIO) -> None:
    """Python flushes the stream as it exits, and would report the failure again."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
