"""The `compare` command."""

import json
from typing import Any

from regression_studio.cli.options import add_model_options, add_reading_options


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "compare", help="set several formulas side by side", conflict_handler="resolve"
    )
    parser.add_argument("file", metavar="FILE", help="a table, or a saved study to start from")
    add_model_options(parser)
    add = parser.add_argument_group("the comparison").add_argument
    add("--formula", action="append", dest="formulas", metavar="FORMULA", help="once per model")
    add("--folds", type=int, metavar="K", help="default 5; the number of rows is leave-one-out")
    add("--json", action="store_true", help="print one JSON object instead of the table")
    add_reading_options(parser)
    parser.set_defaults(run=run)


def run(options: dict[str, Any]) -> int:
    from regression_studio.api import compare

    source, as_json = options.pop("file"), options.pop("json", False)
    result = compare(source, **options)
    print(json.dumps(result.to_dict(), allow_nan=False) if as_json else result.summary())
    return 0 if result.all_fitted else 1
