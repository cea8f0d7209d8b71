"""The one table in a zip or gzip file."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import IO

from regression_studio.data.reading.formats import TABLE_SUFFIXES
from regression_studio.data.reading.raw import READING
from regression_studio.errors import InputError
from regression_studio.limits import MAX_UNPACKED_BYTES
from regression_studio.progress import checkpoint
from regression_studio.text.phrases import listed

_CHUNK_BYTES = 1_000_000
_ABOUT = ("readme", "read me", "licen", "codebook")


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e6:g} MB. "
            "Open the table itself, unpacked or saved as CSV."
        )


def unpack(data: bytes) -> bytes:
    try:
        with _member(data) as member:
            size = 0  # A stated size may be untrue, so it is measured before any is kept.
            while chunk := member.read(_CHUNK_BYTES):
                checkpoint(READING)
                check_unpacked(size := size + len(chunk))
            member.seek(0)
            unpacked = io.BytesIO()
            while chunk := member.read(_CHUNK_BYTES):
                checkpoint(READING)
                unpacked.write(chunk)
            return unpacked.getvalue()
    except InputError:
        raise
    except (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError("The archive cannot be unpacked: it is damaged or cut short.") from error


@contextmanager
def _member(data: bytes) -> Iterator[IO[bytes] | gzip.GzipFile]:
    if not data.startswith(b"PK"):
        yield gzip.GzipFile(fileobj=io.BytesIO(data))
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        table = archive.getinfo(_only_table(archive.namelist()))
        check_unpacked(table.file_size)
        if table.flag_bits & 1:
            raise InputError("The archive has a password. Unpack it, and open the table.")
        # Other methods unpack without bound, whatever amount is asked for.
        if table.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("The archive is packed in an unusual way. Unpack it first.")
        with archive.open(table) as member:
            yield member


def _only_table(names: list[str]) -> str:
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise InputError("This is a document, not a table. Save its table as CSV.")
    paths = {name: PurePosixPath(name.lower()) for name in names if not name.endswith("/")}
    files = [
        n for n, p in paths.items() if not p.name.startswith(".") and "__macosx" not in p.parts
    ]
    tables = [name for name in files if paths[name].suffix in TABLE_SUFFIXES]
    tables = [n for n in tables if not paths[n].name.startswith(_ABOUT)] or tables or files
    if not tables:
        raise InputError("The archive is empty.")
    if len(tables) > 1:
        raise InputError(
            f"The archive holds several files: {listed(tables)}. Unpack it, and open one of them."
        )
    return tables[0]
