"""Finds the licence texts of the software in the bundle."""

import json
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

_LICENCE = re.compile("licen[cs]e|copying|notice|authors", re.IGNORECASE)
_MICROSOFT_RUNTIME = re.compile(r"(vcruntime|msvcp|vcomp|concrt)140", re.IGNORECASE)
Texts = Iterator[tuple[str, Path]]


def texts(libraries: Iterable[str]) -> Texts:
    """Each text's place in the bundle, and its source."""
    paths = [Path(library) for library in libraries]
    if sys.platform == "win32":
        _refuse_strangers(paths)
    for name, path in (*_of_python(), *_of_packages(), *_of_conda(paths), *_of_debian(paths)):
        yield str(Path(RESOURCES, "licences", name)), path


def _refuse_strangers(libraries: list[Path]) -> None:
    """PyInstaller takes a DLL from anywhere on the PATH, and nothing says whose that is."""
    homes = {Path(sys.prefix).resolve(), Path(sys.base_prefix).resolve()}
    for path in libraries:
        if homes.isdisjoint(path.resolve().parents) and not _MICROSOFT_RUNTIME.match(path.name):
            sys.exit(f"The licence of {path} is unknown, since it is not from Python or a package.")


def _of_python() -> Texts:
    """In python.org's Windows builds, this also covers the DLLs that come with Python."""
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
        if (path := Path(folder, "LICENSE.txt")).exists():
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


def _of_conda(libraries: list[Path]) -> Texts:
    """Conda's Python takes its libraries from packages, whose licences stay in conda's cache."""
    base, bundled = Path(sys.base_prefix).resolve(), {path.resolve() for path in libraries}
    for record in sorted(base.glob("conda-meta/*.json")):
        package = json.loads(record.read_bytes())
        if bundled.isdisjoint(base / name for name in package["files"]):
            continue
        folder = Path(package["extracted_package_dir"], "info", "licenses")
        found = [path for path in folder.rglob("*") if path.is_file()]
        if not found:
            sys.exit(f"The licence of {package['name']} is not in {folder}. Reinstall the package.")
        for path in found:
            if path.suffix.lower() not in (".docx", ".rtf"):  # these repeat the plain text
                yield f"system/{package['name']}/{path.relative_to(folder).as_posix()}", path


def _of_debian(libraries: list[Path]) -> Texts:
    """Debian and its kin say which package a library came from, and under what terms."""
    if not shutil.which("dpkg-query"):
        return
    system = [path for path in libraries if str(path).startswith(("/lib", "/usr/lib"))]
    patterns = [f"*/{path.parent.name}/{path.name}" for path in system]
    owners = subprocess.run(["dpkg-query", "--search", *patterns], capture_output=True, text=True)
    for package in sorted({line.partition(":")[0] for line in owners.stdout.splitlines()}):
        if (path := Path("/usr/share/doc", package, "copyright")).exists():
            yield f"system/{package}.txt", path
    for path in Path("/usr/share/common-licenses").glob("*"):  # those texts refer to these
        yield f"system/common-licenses/{path.name}", path
