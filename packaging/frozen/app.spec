# PyInstaller's recipe: two programs in one folder, sharing their libraries. Run by bundle.py.
import sys
from pathlib import Path

sys.path.insert(0, str(Path(SPECPATH).parent))

import contents
import licences
import macos
import pruning
import windows
from product import COMMAND, ICON, ROOT, TITLE, VERSION

found = Analysis(
    [str(Path(SPECPATH, "entry.py"))],
    pathex=[str(ROOT)],
    hookspath=[SPECPATH],
    hiddenimports=contents.modules(),
    excludes=pruning.UNUSED_MODULES,
    binaries=contents.libraries(),
    datas=contents.data(),
)
binaries = [entry for entry in found.binaries if pruning.is_used(entry[0])]
datas = [entry for entry in found.datas if pruning.is_used(entry[0])]
datas += [(to, str(path), "DATA") for to, path in licences.texts(entry[1] for entry in binaries)]
archive = PYZ(found.pure)


def program(name, description, console):
    return EXE(
        archive,
        found.scripts,
        name=name,
        console=console,
        icon=None if sys.platform == "linux" else str(ICON),
        version=windows.version_details(name, description) if sys.platform == "win32" else None,
        exclude_binaries=True,
    )


# The folder, and so the macOS app, is windowed if its last program is.
programs = (
    program(f"{COMMAND}-cli", f"{TITLE} command line", console=True),
    program(COMMAND, TITLE, console=False),
)
folder = COLLECT(*programs, binaries, datas, name=COMMAND)
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name=f"{TITLE}.app",
        icon=str(ICON),
        version=VERSION,
        bundle_identifier=COMMAND,
        info_plist=macos.properties(),
    )
