"""The `list` command."""

from collections.abc import Callable, Iterable
from typing import Any


def _methods() -> Iterable[str]:
    from regression_studio.solvers.registry import METHODS

    return METHODS


def _views() -> Iterable[str]:
    from regression_studio.gui.views.registry import view_names

    return view_names()


def _controls() -> Iterable[str]:
    from regression_studio.gui.launch import all_control_names

    return all_control_names()


def _lessons() -> Iterable[str]:
    from regression_studio.lessons.names import built_in

    return built_in()


def _samples() -> Iterable[str]:
    from regression_studio.study.samples import SAMPLES

    return SAMPLES


_LISTS: dict[str, Callable[[], Iterable[str]]] = {
    "methods": _methods,
    "views": _views,
    "controls": _controls,
    "lessons": _lessons,
    "samples": _samples,
}


def register(commands: Any) -> None:
    parser = commands.add_parser("list", help="print names, one a line")
    parser.add_argument("what", choices=_LISTS)
    parser.set_defaults(run=run)


def run(options: dict[str, Any]) -> int:
    print("\n".join(_LISTS[options["what"]]()))
    return 0
