"""What the bundle needs that PyInstaller cannot see."""

import sys
from pathlib import Path

from product import ROOT
from PyInstaller.depend.bindepend import resolve_library_path
from PyInstaller.utils.hooks import collect_data_files

RESOURCES = "regression_studio/_resources"

# PyInstaller leaves these to the system, lest they clash with its graphics drivers. Qt links to
# them, but the app loads no driver, and asking the system for them would install all of Mesa.
_LINUX_LIBRARIES = ("EGL.so.1", "GL.so.1", "GLX.so.0", "GLdispatch.so.0", "xcb.so.1")


def modules() -> list[str]:
    """All of the app's modules, since views are imported by name; and the fonts' packages."""
    paths = (ROOT / "regression_studio").rglob("[!_]*.py")
    own = sorted(".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths)
    return [*own, "ziafont.fonts", "ziamath.fonts"]


def data() -> list[tuple[str, str]]:
    """Pairs of a source and its folder in the bundle."""
    files = [(str(ROOT / "resources"), RESOURCES), (str(ROOT / "docs"), f"{RESOURCES}/docs")]
    if sys.platform == "linux":
        files.append((str(Path(__file__).with_name("frozen") / "fonts.conf"), "."))
    for package in ("latex2mathml", "ziafont", "ziamath"):
        files += collect_data_files(package)
    return files


def libraries() -> list[tuple[str, str]]:
    if sys.platform != "linux":
        return []
    paths = {name: resolve_library_path(f"lib{name}") for name in _LINUX_LIBRARIES}
    if missing := [f"lib{name}" for name, path in paths.items() if path is None]:
        sys.exit(f"The bundle needs libraries that this system lacks: {', '.join(missing)}.")
    return [(path, ".") for path in paths.values()]
