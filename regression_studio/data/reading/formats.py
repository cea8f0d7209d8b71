"""Telling what a file is by its first bytes, whatever it is called."""

import re
from enum import Enum

from regression_studio.errors import InputError

TABLE_SUFFIXES = (
    *(".csv", ".tsv", ".txt", ".dat", ".data", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    *(".mat", ".dta", ".arff", ".zip", ".gz"),
)
START_BYTES = 100_000
"""Enough to get past the comments that an ARFF file begins with."""


class Format(Enum):
    """Each with the pattern of its first bytes. An xlsx, xlsb or ods workbook is a zip."""

    ZIP = rb"PK(?:\x03\x04|\x05\x06)"
    GZIP = rb"\x1f\x8b"
    XLS = rb"\xd0\xcf\x11\xe0"
    MATLAB = (
        rb".{124}(?:\x00\x01IM|\x01\x00MI)"
        # Version 4 has no signature, but a type, two sizes, a flag and a name.
        rb"|[\x00\x0a\x14\x1e\x28\x32]\0\0\0.{8}[\0\1]\0\0\0[\x02-\x40]\0\0\0[A-Za-z]\w*\0"
    )
    STATA = rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01[\x00-\x01]"
    ARFF = rb"(?:\xef\xbb\xbf)?(?:\s++|%[^\r\n]*+)*+(?i:@relation)\s"
    TEXT = rb""


_CSV = "Save it as CSV."
_UNPACK = "Unpack it, and open the table."
_FROM_R = "In R, save the table with write.csv."
_FROM_PANDAS = "Save it as CSV, for example with pandas' to_csv."
_MATLAB_7 = "Save it with save -v7."
_OTHERS = (
    (rb"MATLAB 7\.3 MAT", "a MATLAB 7.3 file", _MATLAB_7),
    (rb"Octave-1-[LB]", "in Octave's own binary format", _MATLAB_7),
    (rb"\$FL[23]@\(#\)|.{0,200}SPSS PORT FILE", "an SPSS file", "Save it as CSV or as Stata."),
    (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB", "a SAS file", "Export it as CSV."),
    (rb"PAR1[\x15\x19]", "a Parquet file", _FROM_PANDAS),
    (rb"ARROW1\0|FEA1\0", "a Feather or Arrow file", _FROM_PANDAS),
    (rb"ORC[\x00-\x08\x11]|Obj\x01", "an ORC or Avro file", _CSV),
    (rb"RD[ABX][23]\n|[BX]\n\0\0\0[\2\3]", "an R data file (RData or rds)", _FROM_R),
    (rb"\x89HDF\r\n", "an HDF5 file", _CSV),
    (rb"CDF[\1\2\5]", "a NetCDF file", _CSV),
    (rb"\x93NUMPY", "a NumPy array", "Save it with numpy.savetxt."),
    (rb"\x80[\x02-\x05][\x95c}\](]", "a Python pickle", _FROM_PANDAS),
    (rb"SQLite format 3\0", "an SQLite database", "Export one table as CSV."),
    (rb"\0\x01\0\0Standard (?:Jet|ACE)", "an Access database", "Export one table as CSV."),
    (rb"BZh[1-9]1AY&SY", "a bzip2 archive", _UNPACK),
    (rb"\xfd7zXZ\0", "an xz archive", _UNPACK),
    (rb"\x28\xb5\x2f\xfd", "a Zstandard archive", _UNPACK),
    (rb"7z\xbc\xaf\x27\x1c", "a 7-Zip archive", _UNPACK),
    (rb"Rar!\x1a\x07", "a RAR archive", _UNPACK),
    (rb".{257}ustar[\0 ][0 ]", "a tar archive", _UNPACK),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a", "a picture", "Type or paste its numbers into a table."),
    (rb"%PDF-", "a PDF document", "Copy its table, and paste it."),
)
_OTHER_TEXTS = (
    (r"(?i)\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|table)", "a web page"),
    (r"(?i)\s*<(?:\?xml|!doctype|\w[^<>]*>\s*<(?s:.*)(?:</|/>))", "XML"),
    (r"\s*\{\\rtf", "an RTF document"),
    (r'\s*(?:\[\s*)?\{\s*"', "JSON"),
)


def format_of(start: bytes) -> Format:
    return next(each for each in Format if re.match(each.value, start[:START_BYTES], re.DOTALL))


def refuse_other_formats(start: bytes, subject: str) -> None:
    for pattern, what, remedy in _OTHERS:
        if re.match(pattern, start, re.DOTALL):
            raise InputError(f"{subject} is {what}, which cannot be opened. {remedy}")


def refuse_other_texts(start: str, subject: str) -> None:
    for pattern, what in _OTHER_TEXTS:
        if re.match(pattern, start):
            raise InputError(f"{subject} is {what}, not a table. {_CSV}")
