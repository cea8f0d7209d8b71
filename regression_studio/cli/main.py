"""`regression-studio-cli`: parses the command, runs it, and turns bad input into one message."""

import io
import os
import sys
from collections.abc import Sequence

from regression_studio import __version__
from regression_studio.cli import fit, listing, predict, sweep
from regression_studio.cli.options import Parser
from regression_studio.errors import InputError

_COMMANDS = (fit, sweep, predict, listing)
BAD_INPUT = 2


def main(arguments: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # θ and α must survive any console or pipe
            stream.reconfigure(encoding="utf-8", errors="replace")
    parser = Parser(
        prog="regression-studio-cli",
        description="Fit linear, polynomial and logistic models to a table.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for command in _COMMANDS:
        command.register(commands)
    try:
        options = vars(parser.parse_args(arguments))
        status = options.pop("run")(options)
        sys.stdout.flush()
    except InputError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        return 130
    return int(status)
