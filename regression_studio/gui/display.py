"""Finds out whether a window can be opened, before Qt is asked to: Qt aborts if it cannot."""

import ctypes
import os
import socket
import sys
from pathlib import Path

_WHAT_WORKS = (
    "`regression-studio --screenshot OUT.png` and `regression-studio-cli` work without one."
)


def why_no_window() -> str | None:
    """A sentence for the user, or None if Qt will be able to start."""
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    if sys.platform != "linux" or (not platform.startswith(("xcb", "wayland")) and platform):
        return None
    if not platform.startswith("xcb") and _wayland_answers():
        return None
    if platform == "wayland" or not os.environ.get("DISPLAY"):
        return f"There is no display to open a window on; {_WHAT_WORKS}"
    return _why_no_x11()


def _wayland_answers() -> bool:
    name = os.environ.get("WAYLAND_DISPLAY")
    if not name:
        return False
    with socket.socket(socket.AF_UNIX) as connection:
        return connection.connect_ex(str(Path(os.environ.get("XDG_RUNTIME_DIR", ""), name))) == 0


def _why_no_x11() -> str | None:
    from PySide6.QtCore import QLibraryInfo

    plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
        xcb = ctypes.CDLL("libxcb.so.1")
    except OSError as error:
        return f"A window needs a system library that is missing ({error}); {_WHAT_WORKS}"
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    if xcb.xcb_connection_has_error(connection):
        return f"The display {os.environ['DISPLAY']} does not answer; {_WHAT_WORKS}"
    # The connection stays open: an X server that loses its last client resets, refusing the next.
    return None
