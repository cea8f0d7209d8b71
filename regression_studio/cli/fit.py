"""The `fit` command."""

import json
from typing import Any

from regression_studio.cli.options import add_model_options, add_reading_options

_SUCCESSES = ("solved", "converged", "iteration_limit")


def register(commands: Any) -> None:
    parser = commands.add_parser("fit", help="fit a table or a saved study")
    parser.add_argument("file", metavar="FILE", help="a table, or a saved study to start from")
    add_model_options(parser)
    add_reading_options(parser)
    add = parser.add_argument_group("results").add_argument
    add("--predict", nargs="+", metavar="VALUE", help="a new example: a value per source column")
    add("--save", metavar="OUT.regstudio", help="save the data and settings")
    add("--json", action="store_true", help="print one JSON object instead of the summary")
    parser.set_defaults(run=run)


def run(options: dict[str, Any]) -> int:
    from regression_studio.api import fit
    from regression_studio.cli.summary import summary
    from regression_studio.study.saved import SavedDocument, save_document

    source, as_json, save = (
        options.pop("file"),
        options.pop("json", False),
        options.pop("save", None),
    )
    result = fit(source, **options)
    if save:
        save_document(save, SavedDocument(result.run.study, ()))
    print(json.dumps(result.to_dict(), allow_nan=False) if as_json else summary(result))
    return 0 if result.status in _SUCCESSES else 1
