"""The Windows installer and archive, the programs' version details, and the DLLs' licences."""

import os
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from PIL import Image
from product import COMMAND, ICON, OWN_FILES, SUMMARY, TABLES, TITLE, VERSION, installed_bytes

_NUMBERS = (*map(int, re.match(r"(\d+)\.(\d+)\.(\d+)", VERSION).groups()), 0)
_STEM = f"{COMMAND}-{VERSION}-windows-{platform.machine().lower()}"
_LICENCES = Path(__file__).with_name("dll_licences")
_DLL_OWNERS = {
    "bzip2": "libbz2",
    "expat": "libexpat",
    "libffi": r"(lib)?ffi-\d+",
    "liblzma": "liblzma",
    "visual-c-runtime": r"(vcruntime|msvcp)140\w*",
    "zlib": "zlib1?",
}


def dll_licences(libraries: Iterable[Path]) -> set[Path]:
    """For the DLLs that are neither Python's nor a package's. They may be from the PATH."""
    texts = set()
    for path in libraries:
        name = path.name.lower()
        if "site-packages" in path.parts or re.fullmatch(r"python3\d*\.dll|.*\.pyd", name):
            continue
        owners = [owner for owner, dll in _DLL_OWNERS.items() if re.fullmatch(rf"{dll}\.dll", name)]
        if not owners:
            sys.exit(f"{path} has no known licence. Add it to {_LICENCES} and to windows.py.")
        texts.add(_LICENCES / f"{owners[0]}.txt")
    return texts


def version_details(name: str, description: str) -> Any:
    """What Explorer's Properties and the Task Manager say of a program."""
    from PyInstaller.utils.win32 import versioninfo as info

    texts = {
        "CompanyName": TITLE,
        "ProductName": TITLE,
        "ProductVersion": VERSION,
        "FileDescription": description,
        "FileVersion": VERSION,
        "InternalName": name,
        "OriginalFilename": f"{name}.exe",
    }
    english, unicode = 1033, 1200
    strings = [info.StringStruct(*pair) for pair in texts.items()]
    return info.VSVersionInfo(
        ffi=info.FixedFileInfo(filevers=_NUMBERS, prodvers=_NUMBERS),
        kids=[
            info.StringFileInfo([info.StringTable(f"{english:04X}{unicode:04X}", strings)]),
            info.VarFileInfo([info.VarStruct("Translation", [english, unicode])]),
        ],
    )


def _draw_pictures(icon: Path, side_picture: Path) -> None:
    with Image.open(ICON) as image:
        image.save(icon)
        logo = image.convert("RGBA").resize((128, 128), Image.Resampling.LANCZOS)
    side = Image.new("RGB", (156, 156), "white")
    side.paste(logo, (24, 20), logo)
    side.save(side_picture)


def _removals(app: Path) -> list[str]:
    """A folder comes after what it holds, and goes only if it is then empty."""
    lines = []
    for path in sorted(app.rglob("*"), reverse=True):
        name = "\\".join(path.relative_to(app).parts).replace("$", "$$")
        lines.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"')
    return lines


def installer_script(app: Path, installer: Path) -> Path:
    """Its paths are relative, so the makensis of any system can compile it."""
    folder = app.parents[1] / "build" / "installer"
    folder.mkdir(parents=True, exist_ok=True)
    _draw_pictures(folder / "app.ico", folder / "side.bmp")
    size = installed_bytes(app)
    names = {
        "TITLE": TITLE,
        "IDENTITY": TITLE.replace(" ", ""),
        "COMMAND": COMMAND,
        "SUMMARY": SUMMARY,
        "VERSION": VERSION,
        "NUMBERS": ".".join(map(str, _NUMBERS)),
        "KILOBYTES": size // 1024,
        "MEGABYTES": round(size / 1e6),
        "APP": os.path.relpath(app, folder),
        "INSTALLER": os.path.relpath(installer, folder),
        "ICON": "app.ico",
        "PICTURE": "side.bmp",
    }
    kinds = (
        f'!insertmacro ${{action}} {kind.suffix} "{kind.description}" {int(kind in OWN_FILES)}'
        for kind in OWN_FILES + TABLES
    )
    lines = [
        *(f'!define {name} "{value}"' for name, value in names.items()),
        *("!macro ForEachKind action", *kinds, "!macroend"),
        *("!macro RemoveFiles", *_removals(app), "!macroend"),
        Path(__file__).with_name("installer.nsi").read_text(encoding="utf-8"),
    ]
    script = folder / "installer.nsi"
    script.write_text("\n".join(lines), encoding="utf-8-sig")
    return script


def find_makensis() -> str | None:
    """NSIS does not put itself on the PATH."""
    usual = Path(os.environ.get("PROGRAMFILES(X86)", ""), "NSIS")
    return shutil.which("makensis") or shutil.which("makensis", path=usual)


def packages(app: Path) -> list[Path]:
    archive = Path(shutil.make_archive(str(app.with_name(_STEM)), "zip", app.parent, app.name))
    installer = app.with_name(f"{_STEM}-setup.exe")
    installer.unlink(missing_ok=True)
    script = installer_script(app, installer)
    if not (makensis := find_makensis()):
        print(f"No installer was made, since NSIS is missing. With it, run: makensis {script}")
        return [archive]
    if subprocess.call([makensis, "-V2", "-WX", script]):
        sys.exit("The installer could not be made; makensis says why above.")
    return [archive, installer]
