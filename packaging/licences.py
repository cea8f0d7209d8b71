"""Finds the licence texts of the software in the bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from contents import RESOURCES
from product import COMMAND
from PyInstaller.utils.hooks import copy_metadata
from windows import dll_licences

_LICENCE = re.compile("licen[cs]e|copying|notice|authors", re.IGNORECASE)
Texts = Iterator[tuple[str, Path]]


def texts(libraries: Iterable[str]) -> Texts:
    """Each text's place in the bundle, and its source."""
    for name, path in (*_of_python(), *_of_packages(), *_of_system(libraries)):
        yield str(Path(RESOURCES, "licences", name)), path


def _of_python() -> Texts:
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        for path in Path(folder).glob("LICENSE*.txt"):  # conda's is LICENSE_PYTHON.txt
            yield "python/LICENSE.txt", path
            return


def _of_packages() -> Texts:
    for source, _ in copy_metadata(COMMAND, recursive=True):
        folder = Path(source)
        if folder.name.startswith("regression_studio"):
            continue
        names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
        found = [name for name in names if _LICENCE.search(str(name))]
        for name in found or [Path("METADATA")]:  # which names the licence and the authors
            yield f"{folder.stem}/{name.as_posix().removeprefix('licenses/')}", folder / name


def _of_system(libraries: Iterable[str]) -> Texts:
    if sys.platform == "win32":
        yield from ((f"system/{path.name}", path) for path in dll_licences(map(Path, libraries)))
        return
    # Debian and its kin say which package a library came from, and under what terms.
    if not shutil.which("dpkg-query"):
        return
    system = [Path(path) for path in libraries if path.startswith(("/lib", "/usr/lib"))]
    patterns = [f"*/{path.parent.name}/{path.name}" for path in system]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    for package in sorted({line.partition(":")[0] for line in owners.stdout.splitlines()}):
        if (path := Path("/usr/share/doc", package, "copyright")).exists():
            yield f"system/{package}.txt", path
    for path in Path("/usr/share/common-licenses").glob("*"):  # those texts refer to these
        yield f"system/common-licenses/{path.name}", path
