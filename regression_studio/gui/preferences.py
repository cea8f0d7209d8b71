"""Where the app keeps what it remembers between starts."""

import os
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths

APP_NAME = "Regression Studio"
HOME_VARIABLE = "REGRESSION_STUDIO_HOME"


def app_folder() -> Path:
    """For preferences and recovery files. It may not exist yet."""
    if chosen := os.environ.get(HOME_VARIABLE):
        return Path(chosen)
    base = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(base) / "regression-studio"


def preferences() -> QSettings:
    return QSettings(str(app_folder() / "preferences.ini"), QSettings.Format.IniFormat)
