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
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from regression_studio.data.samples import load_sample
from regression_studio.gui.launch import wait_until_settled
from regression_studio.gui.main_window import MainWindow
from regression_studio.gui.preferences import HOME_VARIABLE
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study

FOLDER = Path(__file__).parent / "pictures"


def fit(window: MainWindow, sample: str, **settings: Any) -> None:
    window.session.document.open(Study(load_sample(sample), Settings(**settings)))
    wait_until_settled(window)


def studio(window: MainWindow) -> QWidget:
    fit(window, "houses", method="gd", alpha=0.1)
    window.session.playback.seek(14)
    return window


PICTURES: tuple[Callable[[MainWindow], QWidget], ...] = (studio,)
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
        window.resize(1366, 768)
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
    app = QApplication(["pictures", "-platform", "offscreen"])
    for picture in PICTURES:
        if picture.__name__ in sys.argv[1:] or not sys.argv[1:]:
            make(picture)
