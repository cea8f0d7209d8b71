"""Where both programs of the bundle begin. The program's name says which one it is."""

import os
import sys
from pathlib import Path


def prepare_linux() -> None:
    # This process has read the path already. The file manager that it starts must not inherit it.
    os.environ.pop("LD_LIBRARY_PATH", None)
    if original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None):
        os.environ["LD_LIBRARY_PATH"] = original
    os.environ.pop("QT_PLUGIN_PATH", None)
    if not (os.environ.get("LANG") or os.environ.get("LC_ALL")):  # as Python does when not frozen
        os.environ.setdefault("LC_CTYPE", "C.UTF-8")
    if not Path("/etc/fonts/fonts.conf").exists():  # a server, where a report still needs a font
        os.environ.setdefault("FONTCONFIG_FILE", str(Path(__file__).with_name("fonts.conf")))


if sys.platform == "linux":
    prepare_linux()
if Path(sys.executable).stem.lower().endswith("-cli"):
    from regression_studio.cli.main import main
else:
    from regression_studio.gui.app import main
sys.exit(main())
