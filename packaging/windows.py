"""The Windows archive, with two scripts that add the app to "Open with" and remove it."""

import platform
import shutil
from pathlib import Path

from product import COMMAND, OWN_FILES, TABLES, TITLE, VERSION

_CLASSES = r"HKCU\Software\Classes"  # the user's own, so no administrator is needed
_PROGRAM = f"%~dp0{COMMAND}.exe"  # beside the script


def _script(lines: list[str], done: str) -> bytes:
    return "\r\n".join(["@echo off", *lines, f"echo {done}", "pause", ""]).encode("ascii")


def open_with_scripts() -> dict[str, bytes]:
    add, remove = [], []
    for kind in OWN_FILES + TABLES:
        handler = f"RegressionStudio.{kind.suffix}"
        key, offers = rf"{_CLASSES}\{handler}", rf"{_CLASSES}\.{kind.suffix}\OpenWithProgids"
        add += [
            f'reg add {key} /ve /d "{kind.description}" /f',
            rf'reg add {key}\DefaultIcon /ve /d "{_PROGRAM},0" /f',
            rf'reg add {key}\shell\open /v FriendlyAppName /d "{TITLE}" /f',
            # cmd takes \" as a quote too, so ^" keeps the path quoted for both it and reg.
            rf'reg add {key}\shell\open\command /ve /d ^"\"{_PROGRAM}\" \"%%1\"^" /f',
            f"reg add {offers} /v {handler} /f",
        ]
        remove += [f"reg delete {key} /f", f"reg delete {offers} /v {handler} /f"]
        if kind in OWN_FILES:
            add.append(rf"reg add {_CLASSES}\.{kind.suffix} /ve /d {handler} /f")
            remove.append(rf"reg delete {_CLASSES}\.{kind.suffix} /f")
    return {
        "Add to Open with.cmd": _script(
            [f"{line} >nul || (pause & exit /b 1)" for line in add],
            f'{TITLE} is now under "Open with".',
        ),
        "Remove from Open with.cmd": _script(
            [f"{line} >nul 2>&1" for line in remove], f'{TITLE} is no longer under "Open with".'
        ),
    }


def packages(app: Path) -> list[Path]:
    for name, script in open_with_scripts().items():
        (app / name).write_bytes(script)
    stem = app.with_name(f"{COMMAND}-{VERSION}-windows-{platform.machine().lower()}")
    return [Path(shutil.make_archive(str(stem), "zip", app.parent, app.name))]
