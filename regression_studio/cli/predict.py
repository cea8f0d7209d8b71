"""The `predict` command."""

import sys
from pathlib import Path
from typing import Any

from regression_studio.cli.fit import exit_status
from regression_studio.cli.options import add_reading_options
from regression_studio.errors import InputError
from regression_studio.files import check_destination


def register(commands: Any) -> None:
    parser = commands.add_parser("predict", help="apply a saved study to another table")
    parser.add_argument("study", metavar="STUDY", help="a study saved by the app or by fit --save")
    parser.add_argument("file", metavar="FILE", help="a table with the columns that the fit uses")
    parser.add_argument("--output", metavar="OUT.csv", help="write a file for Excel; do not print")
    add_reading_options(parser)
    parser.set_defaults(run=run)


def run(options: dict[str, Any]) -> int:
    from regression_studio.api import read_table
    from regression_studio.explain.verdict import verdict
    from regression_studio.export.csv_text import csv_blocks, write_csv
    from regression_studio.export.tables import applied_table
    from regression_studio.study.new_rows import reading_like
    from regression_studio.study.run import solve
    from regression_studio.study.saved import load_document

    if (output := options.pop("output", None)) is not None:
        check_destination(output, options["study"], options["file"])
        if Path(output).suffix.lower() in (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"):
            raise InputError(f"“{output}” would hold CSV, not a workbook. End its name in .csv.")
    saved = load_document(options.pop("study"))
    fitted = solve(saved.study)
    table = read_table(options.pop("file"), **reading_like(fitted) | options)
    result = applied_table(fitted, table)
    if output is not None:  # before any note, since a reader of those may have left
        write_csv(output, result.columns)
    if (outcome := verdict(fitted)).level != "good":
        print(outcome.text, file=sys.stderr)
    for note in (*saved.left_out, *result.notes):
        print(note, file=sys.stderr)
    if output is None:
        sys.stderr.flush()  # before the table, if both go to one place
        sys.stdout.buffer.writelines(csv_blocks(result.columns))
    return exit_status(fitted.status)
