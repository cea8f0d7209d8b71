"""The .regstudio file: a zip archive of JSON and raw columns. See docs/file-formats.md."""

import zipfile
import zlib
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec
import numpy as np

from regression_studio.data.archive import StoredTable, read_tables, write_tables
from regression_studio.data.options import GUESS, ReadOptions
from regression_studio.data.reading.files import read_file
from regression_studio.errors import InputError
from regression_studio.files import AnyPath, atomic_write, opened
from regression_studio.limits import MAX_FILE_BYTES, MAX_PINS
from regression_studio.study.migration import from_version_1, with_expressions
from regression_studio.study.pins import Pin
from regression_studio.study.selection import Selection
from regression_studio.study.settings import Settings
from regression_studio.study.study import STUDY_SUFFIX, Study
from regression_studio.study.trimming import Tell, trimmed
from regression_studio.study.view_states import ViewStates

VERSION = 2

_MANIFEST = "study.json"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, msgspec.MsgspecError),
    *(ValueError, LookupError, EOFError, RuntimeError, OSError),
)


@dataclass(frozen=True)
class SavedDocument:
    study: Study
    pins: tuple[Pin, ...] = ()
    left_out: tuple[str, ...] = ()
    """What the file held beyond the limits. The table's notes begin with these sentences."""
    views: ViewStates = field(default_factory=ViewStates)


class _StoredStudy(msgspec.Struct, frozen=True):
    table: int
    settings: Settings


class _StoredPin(msgspec.Struct, frozen=True):
    name: str
    study: _StoredStudy
    colour: int


class _Versioned(msgspec.Struct, frozen=True):
    version: int


class _Manifest(_Versioned, frozen=True):
    study: _StoredStudy
    pins: tuple[msgspec.Raw, ...]
    """Each a `_StoredPin`. Those past the limit are never decoded."""
    tables: tuple[StoredTable, ...]
    views: ViewStates = ViewStates()


def save_document(path: AnyPath, document: SavedDocument) -> None:
    if len(document.pins) > MAX_PINS:
        raise InputError(f"A study can be saved with at most {MAX_PINS} pinned runs.")
    studies = [document.study, *(pin.study for pin in document.pins)]
    tables = list(dict.fromkeys(study.table for study in studies))

    def stored(study: Study) -> _StoredStudy:
        return _StoredStudy(tables.index(study.table), resolved(study))

    pins = tuple(_StoredPin(pin.name, stored(pin.study), pin.colour) for pin in document.pins)
    with atomic_write(path) as file, zipfile.ZipFile(file, "w") as archive:
        written = write_tables(archive, tables)
        try:  # A file that could not be opened again must not replace one that can.
            encode = msgspec.json.Encoder(enc_hook=_plain_number).encode
            raw = tuple(msgspec.Raw(encode(pin)) for pin in pins)
            text = encode(_Manifest(VERSION, stored(document.study), raw, written, document.views))
            _pins(msgspec.json.decode(text, type=_Manifest))
        except (msgspec.ValidationError, UnicodeError) as error:
            raise InputError(f"The study cannot be saved as it is: {error}.") from error
        archive.writestr(_MANIFEST, text)


def resolved(study: Study) -> Settings:
    """The settings with the defaults' choices written out, so no later release can move them."""
    settings = study.settings
    with suppress(InputError):  # what cannot be fitted yet is saved as it stands
        chosen = study.chosen
        if settings.equation is None:
            settings = settings.replace(model=chosen.model)
        if settings.formula is None and settings.equation is None:
            settings = settings.replace(target=chosen.target, features=chosen.features)
        if settings.positive_class is None and (positive := Selection(study).positive_class):
            settings = settings.replace(positive_class=positive)
    return settings


def _plain_number(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    raise TypeError(f"{type(value).__name__} is not a plain value")


def load_document(path: AnyPath) -> SavedDocument:
    with opened(path) as file:
        try:
            with zipfile.ZipFile(file) as archive:
                return _load(archive, path)
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(
                f"“{Path(path).name}” is damaged, or is not a saved study ({error})."
            ) from error


def open_document(path: AnyPath, options: ReadOptions = GUESS) -> SavedDocument:
    """A saved study, or else a table with the default settings."""
    return load_document(path) if is_saved(path) else SavedDocument(Study(read_file(path, options)))


def is_saved(path: AnyPath) -> bool:
    if Path(path).suffix.lower() == STUDY_SUFFIX:
        return True
    if not Path(path).is_file():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            return _MANIFEST in archive.namelist()
    except _DAMAGE:
        return False


def _load(archive: zipfile.ZipFile, path: AnyPath) -> SavedDocument:
    _check_size(archive, path)
    text = archive.read(_MANIFEST)
    version = msgspec.json.decode(text, type=_Versioned).version
    if version > VERSION:
        raise InputError(
            f"“{Path(path).name}” was saved by a newer Regression Studio (file version {version}; "
            f"this one reads up to {VERSION}). Update the program to open it."
        )
    if version == 1:
        text = msgspec.json.encode(with_expressions(msgspec.json.decode(text)))
    manifest = msgspec.json.decode(text, type=_Manifest)
    stored_pins, left_out = _pins(manifest), list[str]()
    if (count := len(manifest.pins)) > MAX_PINS:
        left_out.append(
            f"Of {count:,} pinned runs, those after the first {MAX_PINS} were left out, as that is "
            "the limit."
        )
    used = sorted({manifest.study.table, *(pin.study.table for pin in stored_pins)})
    tables = dict(zip(used, read_tables(archive, [manifest.tables[i] for i in used]), strict=True))

    def settings(stored: _StoredStudy, tell: Tell) -> Settings:
        study = trimmed(Study(tables[stored.table], stored.settings), tell)
        return (from_version_1(study) if version == 1 else study).settings

    own, of_pins = settings(manifest.study, left_out.append), list[str]()
    pinned = [settings(pin.study, of_pins.append) for pin in stored_pins]
    left_out += [
        f"In a pinned run: {text}" for text in dict.fromkeys(of_pins) if text not in left_out
    ]
    table = tables[manifest.study.table]
    table = tables[manifest.study.table] = replace(table, notes=(*left_out, *table.notes))
    pins = tuple(
        Pin(pin.name, Study(tables[pin.study.table], each), pin.colour)
        for pin, each in zip(stored_pins, pinned, strict=True)
    )
    return SavedDocument(Study(table, own), pins, tuple(left_out), manifest.views)


def _pins(manifest: _Manifest) -> list[_StoredPin]:
    return [msgspec.json.decode(pin, type=_StoredPin) for pin in manifest.pins[:MAX_PINS]]


def _check_size(archive: zipfile.ZipFile, path: AnyPath) -> None:
    """The app does not compress, so whatever it could save passes, however large."""
    size = sum(member.file_size for member in archive.infolist())
    if size > max(MAX_FILE_BYTES, Path(path).stat().st_size):
        raise InputError(
            f"Unpacked, the compressed study “{Path(path).name}” is larger than the limit of "
            f"{MAX_FILE_BYTES / 1e9:g} GB."
        )
