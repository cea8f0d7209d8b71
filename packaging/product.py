"""What the app is called, and the kinds of file that each system should offer it."""

from pathlib import Path
from typing import NamedTuple

from regression_studio import __version__

ROOT = Path(__file__).resolve().parent.parent
ICON = ROOT / "resources" / "icons" / "regression-studio.png"
TITLE = "Regression Studio"
COMMAND = "regression-studio"
SUMMARY = "Watch regression models being fitted"
VERSION = __version__


class FileKind(NamedTuple):
    suffix: str
    media_type: str
    description: str


OWN_FILES = (
    FileKind("regstudio", "application/x-regression-studio", f"{TITLE} study"),
    FileKind("reglesson", "application/x-regression-studio-lesson", f"{TITLE} lesson"),
)
"""A double click opens these in the app."""

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
TABLES = (
    FileKind("csv", "text/csv", "Comma-separated table"),
    FileKind("tsv", "text/tab-separated-values", "Tab-separated table"),
    FileKind("xlsx", _XLSX, "Excel workbook"),
    FileKind("xls", "application/vnd.ms-excel", "Excel 97 workbook"),
    FileKind("ods", "application/vnd.oasis.opendocument.spreadsheet", "OpenDocument workbook"),
    FileKind("mat", "application/x-matlab-data", "MATLAB data"),
    FileKind("dta", "application/x-stata-dta", "Stata data"),
    FileKind("arff", "text/x-arff", "Weka data"),
)
"""For these the app is offered under "Open with"."""


def installed_bytes(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*"))
