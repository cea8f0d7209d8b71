"""Ties each of a lesson's `Options` to the control or the shared value that holds it.

A view that has not been built has no controls yet, and so has the defaults.
"""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLineEdit

from regression_studio.gui.widgets.inputs import Choice
from regression_studio.lessons.lesson import Options

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow

SHARED = ("likelihood", "threshold", "pair", "solver_x")
CONTROLS = {
    "across": "acrossBox",
    "up": "upBox",
    "residuals": "residualsOption",
    "confidence_band": "confidenceOption",
    "prediction_band": "predictionOption",
    "log_cost": "logCostToggle",
    "equal_scales": "equalAspectOption",
    "slice_theta": "sliceThetaBox",
    "playground": "functionsView",
    "race_plot": "racePlotToggle",
    "race_by_time": "raceAgainstBox",
    "ridge_paths": "ridgePathsToggle",
    "residual_plot": "residualsBox",
    "correlations": "correlationsToggle",
    "example": "predictView",
    "more_settings": "moreButton",
}
_DEFAULTS = Options()


def read_options(window: "MainWindow") -> Options:
    values = {option: getattr(window.session.shared, option).value for option in SHARED}
    for option, name in CONTROLS.items():
        if (control := window.findChild(QObject, name)) is not None:
            values[option] = _read(option, control)
    return Options(**values)


def write_options(window: "MainWindow", options: Options) -> None:
    for option in SHARED:
        getattr(window.session.shared, option).set(getattr(options, option))
    for option, name in CONTROLS.items():
        if (control := window.findChild(QObject, name)) is not None:
            _write(option, control, getattr(options, option))


def _read(option: str, control: Any) -> Any:
    if option == "playground":
        return control.state
    if option == "example":
        cells = control.entered()
        return tuple(cells) if all(cells) else ()
    if not isinstance(control, Choice):
        return control.isChecked()
    default = getattr(_DEFAULTS, option)
    if control.currentIndex() < 0 or (control.currentIndex() == 0 and default is None):
        return default
    return control.currentText().lower() if control.value is None else control.value


def _write(option: str, control: Any, value: Any) -> None:
    if option == "playground":
        control.set_state(value)
    elif option == "example":
        for position, field in enumerate(control.fields):
            _enter(field, value[position] if position < len(value) else "")
    elif isinstance(control, Choice):
        _enter(control, value)
    else:
        control.setChecked(value)


def _enter(field: QLineEdit | Choice, value: Any) -> None:
    """A list goes by an entry's value, or else by its words, or else to its first entry."""
    if isinstance(field, QLineEdit):
        field.setText(value)
    elif value is not None and (position := field.position(value)) >= 0:
        field.setCurrentIndex(position)
    else:
        labels = [field.itemText(each).lower() for each in range(field.count())]
        field.setCurrentIndex(labels.index(value) if value in labels else 0)
