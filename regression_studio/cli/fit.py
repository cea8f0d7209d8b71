"""The `fit` command."""

import json
import sys
from itertools import combinations
from typing import TYPE_CHECKING, Any, get_args

from regression_studio.cli.options import add_model_options, add_reading_options
from regression_studio.errors import InputError
from regression_studio.files import check_destination, is_same_file
from regression_studio.text.letters import Letters

if TYPE_CHECKING:
    from regression_studio.study.run import Run
    from regression_studio.study.saved import SavedDocument

_SUCCESSES = ("solved", "converged", "iteration_limit")
_WORDING = ("title", "author", "comments", "leave_out")
_SECTIONS = "verdict, equation, coefficients, fit, cost, check, statistics, settings, data or notes"


def register(commands: Any) -> None:
    parser = commands.add_parser("fit", help="fit a table or a saved study")
    parser.add_argument("file", metavar="FILE", help="a table, or a saved study to start from")
    add_model_options(parser)
    add_reading_options(parser)
    add = parser.add_argument_group("results").add_argument
    add("--predict", nargs="+", metavar="VALUE", help="a new example: a value per source column")
    add("--save", metavar="OUT.regstudio", help="save the data and settings")
    add("--report", metavar="OUT.html", help="write a report with plots; needs no display")
    add("--script", metavar="OUT.py", help="write a numpy script that repeats the fit")
    add("--notation", choices=get_args(Letters), help="θ and h, or w, b and f, in those three")
    add("--json", action="store_true", help="print one JSON object instead of the summary")
    add = parser.add_argument_group("the report").add_argument
    add("--title", metavar="TEXT")
    add("--author", metavar="NAME")
    add("--comments", metavar="TEXT", help="your own words, under the title")
    add("--leave-out", nargs="+", metavar="SECTION", help=_SECTIONS)
    parser.set_defaults(run=run)


def exit_status(status: str | None) -> int:
    return 0 if status in _SUCCESSES else 1


def run(options: dict[str, Any]) -> int:
    from regression_studio.api import fit

    source, as_json = options.pop("file"), options.pop("json", False)
    outputs = {name: options.pop(name) for name in _WRITERS if name in options}
    _check_outputs(outputs, source)
    wording = {name: options.pop(name) for name in _WORDING if name in options}
    _check_wording(wording, outputs)
    letters = options.pop("notation", None)
    result = fit(source, **options)
    if outputs:
        document = _document(result.run, source, wording, letters)
        for name, path in outputs.items():
            _WRITERS[name](result.run, document, path, source)
    print(json.dumps(result.to_dict(), allow_nan=False) if as_json else result.summary())
    return exit_status(result.status)


def _check_outputs(outputs: dict[str, str], source: str) -> None:
    from regression_studio.study.saved import is_saved

    for name, path in outputs.items():
        updates_study = name == "save" and is_same_file(path, source) and is_saved(source)
        if not updates_study:
            check_destination(path, source)
    for first, second in combinations(outputs, 2):
        if is_same_file(outputs[first], outputs[second]):
            raise InputError(f"--{first} and --{second} name the same file, “{outputs[first]}”.")


def _check_wording(wording: dict[str, Any], outputs: dict[str, str]) -> None:
    from regression_studio.study.view_states import Section

    if wording and outputs.keys().isdisjoint(["report", "save"]):
        option = next(iter(wording)).replace("_", "-")
        raise InputError(f"--{option} is for a report. Add --report OUT.html.")
    for section in wording.get("leave_out", ()):
        if section not in get_args(Section):
            raise InputError(f"A report has no section “{section}”. Choose {_SECTIONS}.")


def _document(
    fitted: "Run", source: str, wording: dict[str, Any], letters: Letters | None
) -> "SavedDocument":
    """The fit, with the pins and views of the study that it started from."""
    from msgspec.structs import replace

    from regression_studio.study.saved import SavedDocument, is_saved, load_document
    from regression_studio.study.view_states import NotationState, ReportState

    before = load_document(source) if is_saved(source) else SavedDocument(fitted.study)
    views = before.views.replace(replace(before.views[ReportState], **wording))
    views = views.replace(NotationState(letters=letters)) if letters else views
    return SavedDocument(fitted.study, before.pins, views=views)


def _save(fitted: "Run", document: "SavedDocument", path: str, source: str) -> None:
    from regression_studio.study.saved import save_document

    save_document(path, document)


def _report(fitted: "Run", document: "SavedDocument", path: str, source: str) -> None:
    from regression_studio.export.report import write_report

    try:
        from regression_studio.gui.exporting.figures import figures_without_window
    except ImportError as error:
        raise InputError(f"The report's plots need Qt, which cannot be loaded ({error}).") from None
    figures = figures_without_window(fitted, document.views)
    write_report(fitted, figures, path, document.views)


def _script(fitted: "Run", document: "SavedDocument", path: str, source: str) -> None:
    from regression_studio.export.script import write_script
    from regression_studio.study.view_states import NotationState

    if beside := write_script(fitted, path, source, document.views[NotationState].letters):
        print(f"The script reads its data from “{beside}”.", file=sys.stderr)


_WRITERS = {"save": _save, "report": _report, "script": _script}
