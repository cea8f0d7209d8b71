"""Finds the files that students handed in, and what their programs printed. Nothing is run."""

import os
import re
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from regression_studio.errors import InputError
from regression_studio.files import opened
from regression_studio.progress import checkpoint

MAX_ANSWERS = 10_000
MAX_ANSWER_BYTES = 20_000_000
_LEFT_BY_TOOLS = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
_PROGRAMS = {".py", ".m", ".r", ".rmd", ".jl", ".java", ".c", ".cpp", ".js", ".sh"}
_CONTROL = re.compile("[\0-\6]")
_DOCUMENTS = (b"%PDF", b"{\\rtf")


class _Data(msgspec.Struct):
    plain: str | list[str] = msgspec.field(default="", name="text/plain")


class _Output(msgspec.Struct):
    text: str | list[str] = ""
    data: _Data = msgspec.field(default_factory=_Data)


class _Cell(msgspec.Struct):
    outputs: list[_Output] = []


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def answer_files(paths: Iterable[Path]) -> list[Path]:
    """Each file once, with folders searched to any depth."""
    files: dict[Path, None] = {}
    for path in paths:
        for file in _within(path) if stat.S_ISDIR(_mode(path)) else [path]:
            files[file] = None
            if len(files) > MAX_ANSWERS:
                raise InputError(
                    f"There are more than {MAX_ANSWERS:,} files to mark, which is the limit. "
                    "Choose the folder that holds only the answers."
                )
    if not files:
        raise InputError("There are no files to mark. Choose the folder that holds the answers.")
    return list(files)


def _mode(path: Path) -> int:
    try:
        return path.stat().st_mode
    except OSError:
        return stat.S_IFREG  # opening it will say what is wrong


def _within(folder: Path) -> list[Path]:
    found: list[Path] = []
    failures: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=failures.append):
        checkpoint("Looking for answers")
        folders[:] = _handed_in(folders)
        links = [name for name in folders if Path(parent, name).is_symlink()]
        found += [Path(parent, name) for name in (*_handed_in(names), *links)]
        if len(found) > MAX_ANSWERS:
            break
    found += [Path(failure.filename) for failure in failures]  # so that each gets a row
    return sorted(found, key=lambda path: [part.casefold() for part in path.parts])


def _handed_in(names: list[str]) -> Iterator[str]:
    return (n for n in names if not n.startswith(".") and n.lower() not in _LEFT_BY_TOOLS)


def printed_output(path: Path) -> str:
    from bs4 import UnicodeDammit

    suffix = path.suffix.lower()
    if suffix in _PROGRAMS:
        raise InputError("This is a program, and programs are not run. Hand in what it printed.")
    if not stat.S_ISREG(_mode(path)):
        raise InputError("This is not an ordinary file, or is a folder that was not searched.")
    with opened(path) as file:
        data = file.read(MAX_ANSWER_BYTES + 1)
    if len(data) > MAX_ANSWER_BYTES:
        raise InputError(f"The file is over {MAX_ANSWER_BYTES // 10**6} MB, which is the limit.")
    if not data.strip():
        raise InputError("The file is empty.")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    if len(_CONTROL.findall(text[:4096])) > 1 + len(text[:4096]) / 100 or data.startswith(
        _DOCUMENTS
    ):
        raise InputError("This is not plain text or a notebook. Hand in what the program printed.")
    is_notebook = suffix == ".ipynb" or (text.lstrip().startswith("{") and '"nbformat"' in text)
    return _notebook_output(text) if is_notebook else text.replace("\0", " ")


def _notebook_output(text: str) -> str:
    try:
        cells = msgspec.json.decode(text, type=_Notebook).cells
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"The notebook is damaged ({error}).") from error
    # A stream may be cut anywhere, so its pieces are joined as they are.
    printed = "\n\n".join(
        "".join("".join(each.text) or f"\n{''.join(each.data.plain)}\n" for each in cell.outputs)
        for cell in cells
    )
    if not printed.strip():
        raise InputError("The notebook has no output. Run it and save it before handing it in.")
    return printed
