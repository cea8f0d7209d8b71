"""The `sweep` command."""

import json
from typing import TYPE_CHECKING, Any

from regression_studio.cli.options import add_model_options, add_reading_options

if TYPE_CHECKING:
    from regression_studio.api import Sweep

_HEADINGS = {
    "degree": "Degree",
    "ridge": "λ",
    "lasso": "λ₁",
    "features": "Features",
    "bandwidth": "τ",
    "rows": "Rows",
}
_DIGITS = 6


def register(commands: Any) -> None:
    parser = commands.add_parser(
        "sweep", help="compare degrees, penalties or features by cross-validation"
    )
    parser.add_argument("file", metavar="FILE", help="a table, or a saved study to start from")
    add = parser.add_argument_group("the sweep").add_argument
    add("--max-degree", type=int, metavar="D", help="try degrees 1 to D (default 10)")
    add("--folds", type=int, metavar="K", help="default 5; the number of rows is leave-one-out")
    add("--over", type=str.lower, choices=_HEADINGS, help="what to vary (default degree)")
    add("--measure", type=_measure, choices=["cost", "mse", "error_rate"], help="default cost: J")
    add("--json", action="store_true", help="print one JSON object instead of the table")
    add_model_options(parser)
    add_reading_options(parser)
    parser.set_defaults(run=run)


def _measure(text: str) -> str:
    return text.lower().replace("-", "_")


def run(options: dict[str, Any]) -> int:
    from regression_studio.api import sweep

    source, as_json = options.pop("file"), options.pop("json", False)
    result = sweep(source, **options)
    print(json.dumps(result.to_dict(), allow_nan=False) if as_json else _summary(result))
    return 1 if result.curves.best is None else 0


def _summary(result: "Sweep") -> str:
    from regression_studio.explain.fit_quality import measure_name, scored_on
    from regression_studio.text.numbers import number
    from regression_studio.text.phrases import counted, quoted
    from regression_studio.text.tables import aligned

    curves = result.curves
    name = "J" if result.measure == "cost" else measure_name(curves)
    columns = {
        f"Training {name}": result.training_cost,
        f"Validation {name}": result.validation_cost,
    }
    marks = {curves.simplest: "← 1 SE", curves.best: "← best"}
    if result.folds:
        columns["Sd between folds"] = result.validation_sd
    rows = [
        [
            number(value),
            *(number(costs[position], _DIGITS) for costs in columns.values()),
            marks.get(position, "") if curves.varied != "rows" else "",
        ]
        for position, value in enumerate(curves.values)
    ]
    heading = (
        f"{curves.family.label} model of {quoted(str(result.target))} on "
        f"{counted(result.rows_used, 'row')}, scored by {scored_on(curves)}."
    )
    table = aligned([[_HEADINGS[curves.varied], *columns, ""], *rows])
    subsets = [f"{len(names)}: {', '.join(names)}" for names in curves.subsets]
    parts = [heading], table, subsets, result.notes
    return "\n\n".join("\n".join(lines) for lines in parts if lines)
