"""Makes the manual's pictures from the app and its samples: `python docs/make_pictures.py`.

Name pictures on the command line to make only those. No display is needed.
"""

import os
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from regression_studio.gui.launch import wait_until_settled
from regression_studio.gui.lessons.menu import Lessons
from regression_studio.gui.main_window import MainWindow
from regression_studio.gui.preferences import HOME_VARIABLE
from regression_studio.lessons.names import find_lesson
from regression_studio.study.samples import sample_study
from regression_studio.study.study import Study
from regression_studio.study.view_states import BootstrapState, FitState

FOLDER = Path(__file__).parent / "pictures"
SIZE = QSize(1366, 768)


def fit(window: MainWindow, sample: str, **changes: Any) -> None:
    study = sample_study(sample)
    window.session.document.open(Study(study.table, study.settings.replace(**changes)))
    wait_until_settled(window)


def softmax(window: MainWindow) -> QWidget:
    formula = "species ~ bill_length_mm + flipper_length_mm"
    fit(window, "penguins", formula=formula, target=None, features=None, model=None)
    window.session.states.change(BootstrapState, histograms=True)
    window.stage.show_views(["bootstrap", "coefficients"])
    window.resize(1500, 820)
    return window


def studio(window: MainWindow) -> QWidget:
    fit(window, "houses")
    window.session.states.change(FitState, residuals=True)
    window.session.playback.seek(9)
    return window


def rates(window: MainWindow) -> QWidget:
    fit(window, "houses")
    window.session.pins.try_rates()
    window.stage.enlarge("compare")
    return window.stage


def scaling(window: MainWindow) -> QWidget:
    fit(window, "taxi-fares")
    window.stage.enlarge("scaling")
    window.resize(1366, 560)
    return window.stage


def overfitting(window: MainWindow) -> QWidget:
    fit(window, "temperatures")
    window.stage.show_only(["fit", "degrees"])
    window.resize(1366, 560)
    return window.stage


def classes(window: MainWindow) -> QWidget:
    fit(window, "ring")
    window.stage.show_only(["fit", "classes"])
    window.resize(1366, 560)
    return window.stage


def coefficients(window: MainWindow) -> QWidget:
    fit(window, "penguins", features=("species", "flipper_length_mm", "sex"))
    window.session.states.change(FitState, colour="species")
    window.stage.show_views(["residuals", "coefficients"])
    return window


def projector(window: MainWindow) -> QWidget:
    lessons = window.lessons
    assert isinstance(lessons, Lessons)
    lessons.open(find_lesson("learning-rate"), 1)
    wait_until_settled(window)
    window.projector.set_active(True)
    window.showNormal()  # the stand-in for a screen has another size
    window.resize(SIZE)
    window.projector.fit_type_to(SIZE)
    return window


PICTURES = (softmax, studio, rates, scaling, overfitting, classes, coefficients, projector)
"""Each sets up a new window, and returns the part of it to picture."""


def save(widget: QWidget, path: Path) -> None:
    """With a palette, which makes the file a third of the size."""
    shot = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    size, pixels = (shot.width(), shot.height()), bytes(shot.constBits())
    image = Image.frombytes("RGB", size, pixels, "raw", "RGB", shot.bytesPerLine())
    image.quantize(256, kmeans=1, dither=Image.Dither.NONE).save(path, optimize=True)


def make(picture: Callable[[MainWindow], QWidget]) -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ[HOME_VARIABLE] = home  # so that no preference shows, and none is changed
        window = MainWindow()
        window.session.playback.autoplay = False
        window.resize(SIZE)
        window.show()
        try:
            wait_until_settled(window)
            part = picture(window)
            wait_until_settled(window)
            if problem := window.session.messages.current:
                sys.exit(f"{picture.__name__}: {problem.text}")
            save(part, FOLDER / f"{picture.__name__}.png")
        finally:
            window.hide()
            window.session.close()


if __name__ == "__main__":
    os.environ["QT_LOGGING_RULES"] = "default.warning=false"  # on what the platform lacks
    app = QApplication(["pictures", "-platform", "offscreen"])
    for picture in PICTURES:
        if picture.__name__ in sys.argv[1:] or not sys.argv[1:]:
            make(picture)
