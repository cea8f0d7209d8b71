"""Finding where the table starts, and its header, from the first rows of a file or sheet."""

import re
from dataclasses import dataclass

from regression_studio.data.cells import is_missing
from regression_studio.data.names import check_width, tidy_name
from regression_studio.data.numbers import shapes_of
from regression_studio.data.options import Area, ReadOptions
from regression_studio.data.reading.columns import Context
from regression_studio.data.reading.first_rows import FirstRows
from regression_studio.data.reading.headings import (
    commented_header,
    is_prose,
    is_units,
    uncommented,
)
from regression_studio.data.reading.rows import Row, is_aligned, is_value, kinds_of
from regression_studio.data.reading.stacked_headings import heading_rows, joined
from regression_studio.errors import InputError
from regression_studio.text.phrases import Notes, counted, quoted

_SAMPLE_ROWS = 150
_SAMPLE_CELLS = 20_000
_RULE = re.compile(r"---|===|___|```")
_LEAD_IN = re.compile(r"%+|//|\w+:")


@dataclass(frozen=True)
class Layout:
    first_line: int
    """The line on which the rows of data begin."""
    columns: range | None
    """The fields of each line that belong to the table, unless all do."""
    width: int
    headings: list[str] | None
    one_short: bool
    """The rows have one field more than the header has names."""
    whole: int
    """The number of fields in a row that is not short."""
    drops_gaps: bool
    """It is the file's habit to end a row at its last value."""
    value_columns: list[int]
    """The positions of the columns that mostly hold numbers or dates."""
    above: list[Row]
    """The titles and header, which a file made of pages repeats."""


def is_comment(row: Row) -> bool:
    first = row.cells[0].strip() if row.cells else ""
    return first.startswith("#") and not is_missing(first)


def is_rule(row: Row) -> bool:
    text = " ".join(row.cells)
    return not text.strip("-=+_:|` ") and _RULE.search(text) is not None


def find_layout(head: list[Row], area: Area, context: Context) -> Layout:
    """`head` is the first rows of the area."""
    options, notes = context.options, context.notes
    filled = [row for row in head if row.filled and not is_rule(row)]
    if not filled:
        raise InputError("There is no table here: every line is empty.")
    at_top = area.first_line == options.area.first_line and (
        options.skip_rows is not None or bool(options.cells)
    )
    told = options.header_rows or 0 if at_top else 0
    rows = filled[:told] + (_without_comments(filled[told:]) if filled[told:] else [])
    check_width(max(row.extent for row in rows))
    most = max(8, min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(rows[-1].cells)))
    sample = FirstRows(rows[:most], options.missing, aligned=is_aligned(context.separator))
    span = _header_span(sample, options, at_top=at_top)
    header = _joined_header(rows[span.start : span.stop], sample, notes)
    first = span.stop
    while header and _has_units(sample, first):
        notes.add(f"Line {rows[first].line} was skipped as units: {quoted(rows[first].text)}.")
        first += 1
    if header:  # A heading may span lines.
        end = rows[first - 1].line
        first_line = next((row.line for row in head if row.line > end), end + 1)
    else:
        first_line = rows[first].line
    above = [row for row in filled if row.line < first_line]
    if not header and options.header is not False and above and is_comment(above[-1]):
        header = commented_header(above, rows[first:most], sample.extent, aligned=sample.aligned)
    if titles := [row for row in above if not header or row.line < header.line]:
        notes.add(
            f"Skipped {counted(len(titles), 'line')} of titles or comments above the table, "
            f"starting with {quoted(titles[0].text)}."
        )
    headings = _headings(header, sample, notes)
    count = len(headings or ())
    # An empty heading names its own column.
    margin = next((i for i, heading in enumerate(headings or ()) if heading), 0)
    lacks_field = (
        header is not None
        and len(header.cells) < sample.width
        and not any(row.within(range(margin)).filled for row in sample.rows[first:])
    )
    whole = max(count, sample.extent) if headings else sample.width
    return Layout(
        first_line,
        area.columns,
        max(sample.width, count),
        headings,
        one_short=0 < count == sample.extent - 1 and (lacks_field or bool(options.row_names)),
        whole=whole,
        drops_gaps=_drops_gaps(rows[first:], whole),
        value_columns=list(sample.columns),
        above=above,
    )


def _header_span(sample: FirstRows, options: ReadOptions, *, at_top: bool) -> range:
    """The indices of the header's rows. Without any, it is empty and stops at the data."""
    count = options.header_rows
    if count and count >= len(sample.rows):
        raise InputError(f"No data is left under {counted(count, 'row')} of headings.")
    if at_top:
        header = 0 if count else _header_at_top(sample, options)
        first = 0
    else:
        first, header = _find_start(sample, options)
    span = range(first, first) if header is None else heading_rows(sample, header)
    if not count:
        return span
    # The rows asked for end where the guessed header does, if there is room above.
    start = 0 if at_top else max(0, span.stop - count) if span else first
    return range(start, min(start + count, len(sample.rows)))


def _joined_header(rows: list[Row], sample: FirstRows, notes: Notes) -> Row | None:
    rows = [uncommented(row, sample.extent, True) if is_comment(row) else row for row in rows]
    rows = [_without_lead_in(row, sample) for row in rows]
    if len(rows) < 2:
        return rows[0] if rows else None
    lines = f"lines {rows[0].line:,} to {rows[-1].line:,}"
    if sample.aligned and len({row.extent for row in rows}) > 1:
        raise InputError(
            f"The headings on {lines} differ in their number of words. With blanks between the "
            "columns, it is unclear which belong together."
        )
    notes.add(f"The headings on {lines} were joined.")
    return joined(rows)


def _without_comments(rows: list[Row]) -> list[Row]:
    """A "#" may also head a column of row numbers, or begin each label, as in "#12"."""
    plain = [row for row in rows if not is_comment(row)]
    marked = (row for row in rows if is_comment(row) and re.match(r"#\w", row.cells[0]))
    labels = [row for row in marked if len(row.cells) > 1 and row.has_value]
    if len(labels) >= len(plain):
        plain = sorted(plain + labels)
    if not plain:
        raise InputError("There is no table here: every line is a comment, starting with #.")
    return plain


def _header_at_top(sample: FirstRows, options: ReadOptions) -> int | None:
    if options.header is not None:
        return 0 if options.header else None
    if not sample.columns:
        cells = sample.rows[0].cells
        repeats = [
            any(cell in row.cells[i : i + 1] for row in sample.rows[1:] if row.cells != cells)
            for i, cell in enumerate(cells)
        ]
        return None if all(repeats) else 0
    return 0 if sample.has_names(0) or sample.is_header(0) else None


def _find_start(sample: FirstRows, options: ReadOptions) -> tuple[int, int | None]:
    """The index of the first row of data, and that of the header if there is one."""
    count = len(sample.rows)
    full = [i for i in range(count) if sample.is_full(i)] or [0]
    if not sample.columns:
        top = next((i for i in full if len(sample.rows[i].filled) >= sample.extent - 1), full[0])
        headed = _header_at_top(sample, options) is not None or (top and options.header is None)
        return (top + 1, top) if headed else (top, None)
    run = _first_run(sample, full)
    headers = [i for i in full if i < run and sample.is_header(i)]
    if sample.aligned:
        headers = _aligned_headers(sample, headers)
    header = _choose_header(sample, headers) if headers else None
    if header is None:
        # Without a header, anything that holds a value is data, however incomplete.
        while run and _is_sparse_data(sample, run - 1):
            run -= 1
        if sample.has_names(run) or options.header:
            header = run
        elif run and _is_lone_heading(sample, run - 1):
            header = run - 1
    if options.header is False:
        return (run if header is None else header), None
    return (run, None) if header is None else (header + 1, header)


def _first_run(sample: FirstRows, full: list[int]) -> int:
    """The first row of data. One above the header, as in "Year,2020", is part of the title."""
    data = [i for i in full if sample.is_data(i)]
    if data and sample.is_header(data[0]):
        data.pop(0)
    if sample.aligned:  # "30 Observations", far above the rows, is part of the title.
        clean = next((i for i in data if not sample.split(i)[1]), 0)
        last_sentence = max(filter(sample.is_sentence, range(clean)), default=-1)
        data = [i for i in data if i > last_sentence]
    for index in data[:10]:
        names = [i for i in full if index < i <= index + 10 and sample.is_header(i)]
        overruled = any(
            len(sample.split(i)[1]) == len(sample.columns)
            and sample.rows[i].cells not in [row.cells for row in sample.rows[:i]]
            and sum(j < i for j in data) < sum(j > i for j in data)
            and _is_key_and_value(sample, index, i)
            for i in names
        )
        if not overruled:
            return index
    return data[0] if data else len(sample.rows) - 1


def _is_key_and_value(sample: FirstRows, index: int, header: int) -> bool:
    """Whether a row with a value, above a row of names, is part of the title."""
    row = sample.rows[index]
    if next(filter(None, sample.kinds[index]), None) != "text":
        return False
    apart = sample.rows[header].line > sample.rows[header - 1].line + 1
    has_header = any(sample.is_full(i) and sample.is_header(i) for i in range(index))
    if has_header:
        return apart and (0 in sample.columns or row.extent < sample.extent)
    return True


def _aligned_headers(sample: FirstRows, candidates: list[int]) -> list[int]:
    """Sentences split into names too, so only the last lines count, and only if they fit."""
    last = [
        i for i in candidates[-2:] if sample.rows[i].line >= sample.rows[candidates[-1]].line - 1
    ]
    sizes = {i: _without_lead_in(sample.rows[i], sample).extent for i in last}
    if last and sizes[last[-1]] > sample.width:
        return []
    return [i for i in last if sizes[i] == sample.width] or [
        i for i in last if sizes[i] < sample.width
    ]


def _without_lead_in(header: Row, sample: FirstRows) -> Row:
    """ "Data:  y  x" and "% y x" name two columns."""
    if header.extent == sample.width + 1 and _LEAD_IN.fullmatch(header.cells[0]):
        return Row(header.line, header.cells[1:])
    return header


def _choose_header(sample: FirstRows, candidates: list[int]) -> int:
    """Of several rows of names, the header is the fullest; units and data come below it."""
    best = candidates[0]
    for index in candidates[1:]:
        above, row = sample.rows[best], sample.rows[index]
        adjacent = row.line == above.line + 1
        if row.cells == above.cells or len(row.filled) < len(above.filled) - (not adjacent):
            continue
        under = row.line - above.line == index - best and above.extent >= row.extent
        if under and all(map(is_units, sample.rows[best + 1 : index + 1])):
            continue
        if adjacent and len(set(row.filled)) < len(set(above.filled)) and not is_prose(above):
            continue  # As in "Bob,absent,absent".
        # One word among values, as in "Bob,absent", is a row of data.
        words = len(sample.split(index)[1])
        if len(row.filled) > len(above.filled) or not adjacent or is_prose(above) or words != 1:
            best = index
    return best


def _is_sparse_data(sample: FirstRows, index: int) -> bool:
    row = sample.rows[index]
    values, words = sample.split(index)
    if len(row.cells) < sample.width or sample.is_sentence(index) or sample.has_names(index):
        return False
    adjacent = sample.rows[index + 1].line == row.line + 1
    return bool(values or words) or len(row.filled) > 1 or (adjacent and is_missing(row.filled[0]))


def _is_lone_heading(sample: FirstRows, index: int) -> bool:
    """R writes a single column under one name, beside row names in quotes."""
    row = sample.rows[index]
    return sample.extent == 2 and sample.kinds[index] == ["text"] and " " not in row.filled[0]


def _has_units(sample: FirstRows, index: int) -> bool:
    if index >= len(sample.rows) - 1:
        return False
    values, words = sample.split(index)
    if len(words) == 1:  # "Bob,C" is a row of data.
        return not values and all(is_units(Row(0, [cell])) for cell in sample.rows[index].filled)
    return not values and is_units(Row(0, words))


def _headings(header: Row | None, sample: FirstRows, notes: Notes) -> list[str] | None:
    if header is None:
        notes.add("No header was found, so the columns are named by their position.")
        return None
    if len(header.cells) < sample.extent - 1:
        raise InputError(
            f"The header on line {header.line} has {counted(header.extent, 'name')}, but the rows "
            f"below have {sample.extent} fields. A number that contains the separator needs "
            "quotes; if that line is a title, skip it (--skip-rows)."
        )
    headings = [tidy_name(cell) for cell in header.cells[: header.extent]]
    if all(re.fullmatch("'.*'|", heading) for heading in headings):
        headings = [heading[1:-1] for heading in headings]
    if any(map(is_value, kinds_of(headings))):
        notes.add(f"Line {header.line} was taken as the header, though it has numbers in it.")
    return headings


def _drops_gaps(rows: list[Row], whole: int) -> bool:
    """Whether short rows are usual, and their cells suit the first columns better than the last."""
    short = [row for row in rows if len(row.cells) < whole and len(row.filled) > 1]
    full = [row for row in rows if len(row.cells) >= whole]
    if len(short) < len(full) and (
        len(short) < max(3, len(full) / 10) or any(row.extent < whole for row in full)
    ):
        return False
    shapes = [set(shapes_of([row.cells[i] for row in full])) for i in range(whole)]

    def suited(row: Row, start: int) -> int:
        return sum(map(set.__contains__, shapes[start:], shapes_of(row.cells)))

    return sum(suited(row, 0) - suited(row, whole - len(row.cells)) for row in short) >= 0
