"""On Windows a program with a window has no console, so what it prints would never be seen."""

import ctypes
import io
import sys
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout

_ERROR_ICON, _INFORMATION_ICON, _IN_FRONT = 0x10, 0x40, 0x10000
_MOST_LINES = 40


def run_aloud(program: Callable[[], int]) -> int:
    """Shows what `program` printed if it fails, or ends early as it does for --help."""
    printed = io.StringIO()
    with redirect_stderr(printed), redirect_stdout(sys.stdout or printed):
        try:
            if (status := program()) == 0:
                return 0
        except SystemExit as stop:
            if isinstance(stop.code, str):
                print(stop.code, file=printed)
            status = stop.code if isinstance(stop.code, int) else int(bool(stop.code))
    if lines := printed.getvalue().splitlines():
        show_box("\n".join(lines[-_MOST_LINES:]), failed=status != 0)
    return status


def show_box(text: str, failed: bool) -> None:
    """Windows' own box, since Qt may be what failed."""
    if sys.platform == "win32":
        icon = _ERROR_ICON if failed else _INFORMATION_ICON
        ctypes.windll.user32.MessageBoxW(None, text, "Regression Studio", icon | _IN_FRONT)
