"""Fails the build unless the bundle is whole, and works with no help from the build's machine."""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from product import COMMAND

_LIBRARY = re.compile(r"\.(dll|pyd|dylib|so(\.[\d.]+)?)$", re.IGNORECASE)
_SEARCH_PATHS = re.compile(r"PATH$|PYTHON|LD_|DYLD_|QT_|CONDA|VIRTUAL_ENV", re.IGNORECASE)
_WORKBOOK = Path(__file__).resolve().with_name("smoke_files") / "line.xlsx"
_LINE = (3, 2)


def check_libraries(app: Path) -> None:
    """PyInstaller only warns of a library that it cannot find."""
    from PyInstaller.depend.bindepend import get_imports
    from PyInstaller.depend.dylib import include_library, warn_missing_lib

    files = [path for path in app.rglob("*") if path.is_file()]
    present = {path.name.lower() for path in files}
    missing = {
        f"  {name}, which {path.name} needs"
        for path in files
        if _LIBRARY.search(path.name) and not path.is_symlink()
        for name, found_at in get_imports(str(path))
        if Path(name).name.lower() not in present
        and include_library(found_at or name)  # and so is not part of the system
        and warn_missing_lib(name)
    }
    if missing:
        advice = "Install them, or put their folders on the PATH, and build again."
        sys.exit("\n".join(["The bundle lacks these libraries:", *sorted(missing), advice]))


def check_fit(commands: Path) -> None:
    """The report needs scipy, Qt and the typesetter, and so most of the libraries."""
    with tempfile.TemporaryDirectory() as folder:
        options = "--json", "--report", "report.html"
        printed = _run(folder, commands / f"{COMMAND}-cli", "fit", _WORKBOOK, *options)
        found = json.loads(printed)["coefficients"]
        if len(found) != len(_LINE) or not all(map(math.isclose, found, _LINE)):
            sys.exit(f"The bundle fitted {found}, where the answer is {list(_LINE)}.")
        _run(folder, commands / COMMAND, _WORKBOOK, "--screenshot", "window.png")


def _run(folder: str, program: Path, *arguments: str | Path) -> bytes:
    environment = {k: v for k, v in os.environ.items() if not _SEARCH_PATHS.match(k)}
    environment |= {"PATH": folder, "REGRESSION_STUDIO_HOME": folder}
    try:
        done = subprocess.run(
            [program, *arguments], cwd=folder, env=environment, capture_output=True, timeout=300
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        sys.exit(f"The bundle does not work: {error}")
    if done.returncode or b"Traceback" in done.stderr:
        said = done.stderr.decode(errors="replace")
        sys.exit(f"The bundle does not work: {program.name} gave status {done.returncode}.\n{said}")
    return done.stdout
