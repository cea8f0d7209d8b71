"""Reading and writing files. Failures are put in plain words, and leave the previous file whole."""

import errno
import io
import os
import secrets
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from regression_studio.errors import InputError

AnyPath = str | os.PathLike[str]
Stamp = tuple[int, int, int]
_NOT_IN_WINDOWS_NAMES = '<>:"|?*'


def stamp_of(path: AnyPath) -> Stamp | None:
    """Differs once the file has been written again. None if there is no such file."""
    try:
        status = Path(path).stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def printable(name: str) -> str:
    """A file's name with “�” for the bytes that are not text."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


@contextmanager
def atomic_write(path: AnyPath) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only once it is complete and on the disk."""
    target = Path(os.path.realpath(path))  # Write through a link instead of replacing it.
    draft = target.parent / f".{target.name[:40]}.{secrets.token_hex(4)}.tmp"
    try:
        _check_replaceable(target)
        with draft.open("xb") as file:
            with suppress(OSError):  # There may be no previous file, or no modes on this disk.
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        no_folder = isinstance(error, FileNotFoundError) and not target.parent.exists()
        reason = "its folder does not exist" if no_folder else _reason(error, target)
        raise InputError(f"“{path}” could not be written: {reason}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _check_replaceable(target: Path) -> None:
    if sys.platform == "win32" and set(target.name) & set(_NOT_IN_WINDOWS_NAMES):
        raise OSError(f"Windows allows none of {' '.join(_NOT_IN_WINDOWS_NAMES)} in a name")
    if not target.exists():
        return
    if not target.is_file():
        raise OSError("it is a folder" if target.is_dir() else "it is not an ordinary file")
    if not os.access(target, os.W_OK):
        raise OSError("it is read-only")


@contextmanager
def opened(path: AnyPath) -> Iterator[BinaryIO]:
    """A binary file to read, with any failure of the disk put in plain words."""
    try:
        if Path(path).is_dir():
            raise OSError("it is a folder, not a file")
        with Path(path).open("rb") as file:
            yield file
    except FileNotFoundError as error:
        raise InputError(f"The file “{path}” does not exist.") from error
    except OSError as error:
        raise InputError(f"“{path}” could not be read: {_reason(error, path)}.") from error


def _reason(error: OSError, path: AnyPath) -> str:
    if error.errno == errno.EACCES and _is_held_open(path):
        return "it is open in another program, such as Excel. Close it there and try again"
    return error.strerror or str(error)


def _is_held_open(path: AnyPath) -> bool:
    """Windows reports a lock as it does a lack of permission. Asking for sole use tells which."""
    if sys.platform == "win32":
        import ctypes
        from ctypes.wintypes import HANDLE

        reading, unshared, existing, sharing_violation = 1, 0, 3, 32
        kernel = ctypes.WinDLL("kernel32", use_last_error=True)
        kernel.CreateFileW.restype = HANDLE
        handle = kernel.CreateFileW(os.fspath(path), reading, unshared, None, existing, 0, None)
        if handle == HANDLE(-1).value:
            return ctypes.get_last_error() == sharing_violation
        kernel.CloseHandle(HANDLE(handle))
    return False


def print_in_utf8() -> None:
    """θ and α must survive any console or pipe."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Output is buffered, because argparse would hide a failure to write its help.
            through = stream is sys.stderr
            stream.reconfigure(encoding="utf-8", errors="replace", write_through=through)


def is_same_file(a: AnyPath, b: AnyPath | None) -> bool:
    """Through links and, where the disk ignores it, letter case. Neither need exist."""
    if b is None:
        return False
    try:
        return Path(a).samefile(b)
    except OSError:
        return os.path.realpath(a) == os.path.realpath(b)


def check_destination(path: AnyPath, *sources: AnyPath | None) -> None:
    if any(is_same_file(path, source) for source in sources):
        raise InputError(
            f"“{path}” is the file that was read, so it is not overwritten. Choose another name."
        )
