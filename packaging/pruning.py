"""What PyInstaller would put in the bundle, and the app never uses."""

import re
import subprocess
from pathlib import Path

UNUSED_MODULES = [
    *("_curses", "_hashlib", "_ssl", "readline", "setuptools", "sqlite3", "tkinter"),
    *(f"PIL.{name}" for name in ("_avif", "_imagingcms", "_imagingft", "_imagingtk", "_webp")),
    *(f"PySide6.{name}" for name in ("QtDBus", "QtNetwork", "QtTest")),
    *(f"scipy.{name}" for name in ("integrate", "interpolate", "ndimage", "signal", "stats")),
]
_UNUSED_FILES = re.compile(
    r"PySide6.*translations|opengl32sw|_resources.docs.*\.pyc?$"
    r"|api-ms-win-|ucrtbase"  # Windows 10 has its own; these come from whatever is on the PATH
)


def is_used(name_in_bundle: str) -> bool:
    return not _UNUSED_FILES.search(name_in_bundle)


def strip_python(app: Path) -> None:
    """A Python built from source on Linux carries 25 MB of debugging symbols.

    PyInstaller's own option would strip everything, which corrupts the wheels' libraries.
    """
    files = [*app.rglob("libpython3*.so*"), *app.rglob("lib-dynload/*.so")]
    subprocess.run(["strip", "--strip-debug", *files], check=True)
