"""Workbooks written piece by piece, to hold what no spreadsheet program would save."""

import struct
import zipfile

import xlwt

_MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006/relationships"
_OPEN = "urn:oasis:names:tc:opendocument:xmlns"


def archive(path, parts):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in parts.items():
            file.writestr(name, content)
    return path


def _link(kind, target):
    link = f'<Relationship Id="r1" Type="{_LINKS}/{kind}" Target="{target}"/>'
    return f'<Relationships xmlns="{_PACKAGE}">{link}</Relationships>'


def xlsx(path, rows, shared="", target="worksheets/sheet1.xml", settings=""):
    sheets = '<sheets><sheet name="One" sheetId="1" r:id="r1"/></sheets>'
    spaces = f'xmlns="{_MAIN}" xmlns:x="{_MAIN}" xmlns:r="{_LINKS}"'
    parts = {
        "_rels/.rels": _link("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": f"<workbook {spaces}>{sheets}{settings}</workbook>",
        "xl/_rels/workbook.xml.rels": _link("worksheet", target),
        "xl/sharedStrings.xml": f"<sst {spaces}><si><t>{shared}</t></si></sst>",
        f"xl/{target}": f"<worksheet {spaces}><sheetData>{rows}</sheetData></worksheet>",
    }
    return archive(path, parts)


def ods_cell(value=None, more="", tag="table-cell"):
    if isinstance(value, str):
        more += ' office:value-type="string"'
    elif value is not None:
        more += f' office:value-type="float" office:value="{value}"'
    text = "" if value is None else f"<text:p>{value}</text:p>"
    return f"<table:{tag} {more}>{text}</table:{tag}>"


def ods_row(*cells, more=""):
    return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"


def ods(path, *sheets):
    spaces = " ".join(f'xmlns:{name}="{_OPEN}:{name}:1.0"' for name in ("office", "table", "text"))
    tables = "".join(
        f'<table:table table:name="S{i}">{rows}</table:table>' for i, rows in enumerate(sheets)
    )
    body = f"<office:body><office:spreadsheet>{tables}</office:spreadsheet></office:body>"
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
    }
    return archive(path, parts)


def xls(path, *sheets):
    """Each sheet is a dict by (row, column)."""
    book = xlwt.Workbook()
    for number, cells in enumerate(sheets):
        sheet = book.add_sheet(f"S{number}")
        for (row, column), value in cells.items():
            sheet.write(row, column, value)
    book.save(path)
    return path


def _record(kind, body=b""):
    head = b""
    for number in (kind, len(body)):
        while number > 0x7F:
            head, number = head + bytes([number & 0x7F | 0x80]), number >> 7
        head += bytes([number])
    return head + body


def _wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16-le")


def xlsb(path, cells, hidden=(), merged=()):
    """`cells` is a dict by (row, column), and `merged` holds (top, bottom, left, right)."""
    texts = list(dict.fromkeys(value for value in cells.values() if isinstance(value, str)))
    sheet, last = [_record(129), _record(148, bytes(16)), _record(145)], None
    for (row, column), value in sorted(cells.items()):
        if row != last:
            sheet.append(_record(0, struct.pack("<I7xB5x", last := row, 16 * (row in hidden))))
        if isinstance(value, str):
            sheet.append(_record(7, struct.pack("<3I", column, 0, texts.index(value))))
        else:
            sheet.append(_record(5, struct.pack("<IId", column, 0, value)))
    sheet += [_record(146), *(_record(176, struct.pack("<4I", *m)) for m in merged), _record(130)]
    strings = [_record(159, struct.pack("<II", len(texts), len(texts)))]
    strings += [_record(19, b"\0" + _wide(text)) for text in texts]
    listing = _record(156, bytes(8) + _wide("r1") + _wide("One"))
    parts = {
        "_rels/.rels": _link("officeDocument", "xl/workbook.bin"),
        "xl/workbook.bin": listing + _record(144) + _record(157, bytes(26)) + _record(132),
        "xl/_rels/workbook.bin.rels": _link("worksheet", "worksheets/sheet1.bin"),
        "xl/sharedStrings.bin": b"".join(strings),
        "xl/worksheets/sheet1.bin": b"".join(sheet),
    }
    return archive(path, parts)
