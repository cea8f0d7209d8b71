"""The `check` command."""

import json
import sys
from typing import Any


def register(commands: Any) -> None:
    parser = commands.add_parser("check", help="mark students' answers against a saved study")
    add = parser.add_argument
    add("study", metavar="STUDY", help="a saved study that holds the exercise")
    add("answers", nargs="+", metavar="ANSWER", help="a text file, a notebook, or a folder of them")
    add("--json", action="store_true", help="print one JSON object instead of CSV")
    parser.set_defaults(run=run)


def run(options: dict[str, Any]) -> int:
    from regression_studio.api import check
    from regression_studio.export.csv_text import csv_blocks
    from regression_studio.homework.marking import mark_columns

    marks = check(options["study"], options["answers"])
    if options.get("json"):
        print(json.dumps(marks.to_dict()))
    else:
        sys.stdout.buffer.writelines(csv_blocks(mark_columns(marks.answers)))
        sys.stdout.flush()  # before the summary, if both go to one place
        print(marks.summary, file=sys.stderr)
    return 0
