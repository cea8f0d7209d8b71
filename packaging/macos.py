"""The macOS app's properties, and its archive."""

import platform
import subprocess
from pathlib import Path
from typing import Any

from product import COMMAND, OWN_FILES, TABLES, VERSION


def properties() -> dict[str, Any]:
    """Entries for the app's Info.plist."""
    return {
        "CFBundleExecutable": COMMAND,
        "LSMinimumSystemVersion": "14.0",  # as the pinned Qt needs
        "NSHighResolutionCapable": True,
        "CFBundleDocumentTypes": [
            {
                "CFBundleTypeName": kind.description,
                "CFBundleTypeExtensions": [kind.suffix],
                "CFBundleTypeRole": "Editor" if kind in OWN_FILES else "Viewer",
                "LSHandlerRank": "Owner" if kind in OWN_FILES else "Alternate",
            }
            for kind in OWN_FILES + TABLES
        ],
    }


def packages(app: Path) -> list[Path]:
    archive = app.with_name(f"{COMMAND}-{VERSION}-macos-{platform.machine()}.zip")
    # Unlike zipfile, ditto keeps the links and attributes that the app's signature covers.
    subprocess.run(["ditto", "-c", "-k", "--keepParent", app, archive], check=True)
    return [archive]
