"""Keeps an export from taking the place of the file that it was made from."""

import os
from pathlib import Path

from regression_studio.errors import InputError
from regression_studio.files import AnyPath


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
