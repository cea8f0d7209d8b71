"""Gathering the rows under the header into columns, and those into a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from regression_studio.data.names import distinct_names
from regression_studio.data.reading.boundaries import table_end
from regression_studio.data.reading.columns import Context, read_column
from regression_studio.data.reading.decimals import shared_decimal
from regression_studio.data.reading.footers import TOTAL, footer_start, summary_count
from regression_studio.data.reading.layout import Layout, is_comment, is_rule
from regression_studio.data.reading.raw import Cells, Part, RawColumn
from regression_studio.data.reading.rows import Row, is_aligned, kinds_of
from regression_studio.data.table import Column, Table
from regression_studio.errors import InputError
from regression_studio.text.phrases import counted, first_few, listed, quoted

_COMMENT = "comments"
_REPEAT = "repeats of the header or title"
_FOOTER = "notes or totals under the table"
_LATEST_ROWS = 40


class Body:
    """Takes the rows piece by piece, so that a large file is never held as cells all at once."""

    def __init__(self, layout: Layout, context: Context) -> None:
        self.layout = layout
        self.context = context
        self.parts: list[list[Part]] = [[] for _ in range(layout.width)]
        self._repeats = {tuple(row.filled) for row in layout.above}
        self._repeat_starts = {row.cells[0].strip() for row in layout.above}
        self._skipped: dict[str, list[Row]] = {_COMMENT: [], _REPEAT: [], _FOOTER: []}
        self._padded: list[Row] = []
        self._left_out: list[Row] = []
        self._latest: list[Row] = []
        self.quotes_first_field = False
        self.next_table = 0
        """The line on which another table begins, once one is met."""

    def add_rows(self, rows: list[Row], *, last: bool) -> None:
        """The last piece must be long enough to hold any footer."""
        options = self.context.options
        if columns := self.layout.columns:
            rows = [row.within(columns) for row in rows]
        width = self.layout.width
        end = None if options.cells or width == 1 else table_end(rows, self.layout.above)
        if end is not None and (self.parts[0] or any(row.filled for row in rows[:end])):
            self.next_table, rows, last = rows[end].line, rows[:end], True
        rows = [row for row in rows if row.cells and self._is_data(row)]
        last = last and not options.area.last_line
        if last:
            start = footer_start(rows, self.layout)
            self._skipped[_FOOTER] += rows[start:]
            del rows[start:]
        if any(len(row.cells) != width for row in rows):
            rows = [*filter(None, (r if len(r.cells) == width else self._fitted(r) for r in rows))]
        latest = (self._latest + rows[-_LATEST_ROWS:])[-_LATEST_ROWS:]
        if cells := [row.cells for row in rows]:
            self.add_parts([self.cells(column) for column in zip(*cells, strict=True)])
        self._latest = latest

    def add_parts(self, parts: Sequence[Part]) -> None:
        self._latest = []
        for column, part in zip(self.parts, parts, strict=True):
            column.append(part)

    def cells(self, texts: Sequence[str]) -> Cells:
        return Cells(texts, self.context.options.missing)

    def might_not_be_data(self, first_column: Cells) -> bool:
        """Whether any of these rows could be a comment or a repeat of the header."""
        return not self._repeat_starts.isdisjoint(first_column.texts) or any(
            shape.startswith(("# ", "---")) for shape in first_column.shapes
        )

    def _is_data(self, row: Row) -> bool:
        first = row.cells[0].strip()
        if first[-1:].isalnum() and first[0] != "#" and first not in self._repeat_starts:
            return True
        if not first and not row.filled:
            return False
        if first in self._repeat_starts and tuple(row.filled) in self._repeats:
            if "text" not in kinds_of(row.cells):
                return True
            self._skipped[_REPEAT].append(row)
            return False
        if first.startswith("#") and is_comment(row) and not self._is_label(row):
            self._skipped[_COMMENT].append(row)
            return False
        return not (first[-1:] in "-=_+:`" and is_rule(row))

    def _is_label(self, row: Row) -> bool:
        """Whether a row that starts with # is data, as "#12,3.5" is under a column of labels."""
        if 0 in self.layout.value_columns or not 1 < len(row.cells) == self.layout.width:
            return False
        return row.cells[0].strip()[1:2].isalnum() and row.has_value

    def _fitted(self, row: Row) -> Row | None:
        """A row of the wrong length, at the right one; None if its cells may have shifted."""
        width, found = self.layout.width, row.extent
        place = f"Line {row.line:,} has {counted(found, 'field')} where the table has {width}"
        if found > width:
            raise InputError(
                f"{place}: {quoted(row.text)}. A cell that contains the separator needs quotes."
            )
        if len(row.cells) < width and is_aligned(self.context.separator):
            raise InputError(
                f"{place}: {quoted(row.text)}. With blanks between the columns it is unclear "
                "which value is missing; write NA in its place."
            )
        if len(row.cells) < self.layout.whole:
            is_label = kinds_of(row.filled) == ["text"]
            if not (is_label or self.layout.drops_gaps):
                self._left_out.append(row)
                return None
            self._padded.append(row)
        return Row(row.line, (row.cells + [""] * width)[:width])

    def table(self, raws: list[RawColumn] | None = None) -> Table:
        """The table of the columns gathered here, or of `raws` in their place."""
        if not self.parts[0]:
            raise InputError("The table has a header but no rows of data under it.")
        raws = raws or [RawColumn(parts) for parts in self.parts]
        shared = shared_decimal(raw.survey for raw in raws)
        context = replace(self.context, decimal=shared)
        headings = self._headings(raws)
        kept = [i for i, raw in enumerate(raws) if headings[i] or not raw.is_blank]
        if not kept:
            raise InputError("There is no table here: every cell is empty.")
        if dropped := kept[-1] + 1 - kept[0] - len(kept):
            context.notes.add(f"Skipped {counted(dropped, 'empty column')} without a heading.")
        names = distinct_names([headings[i] for i in kept], context.notes)
        columns = []
        for name, position in zip(names, kept, strict=True):
            column = read_column(name, raws[position], context)
            unnamed = self.layout.headings is not None and not headings[position]
            columns.append(replace(column, unnamed=True) if unnamed else column)
            raws[position].parts.clear()
        latest = self._latest
        if len(kept) < len(raws):
            latest = [Row(row.line, [row.cells[i] for i in kept]) for row in latest]
        if count := summary_count(columns, latest):
            self._skipped[_FOOTER][:0] = latest[-count:]
            columns = [column.first_rows(len(column.values) - count) for column in columns]
        self._note_skipped()
        self._note_totals(columns[0])
        return Table(tuple(columns), notes=context.notes.sentences())

    def _headings(self, raws: list[RawColumn]) -> list[str]:
        headings = self.layout.headings or []
        if self.layout.one_short:
            told = self.context.options.row_names
            if self._has_row_names(raws) if told is None else told:
                headings = ["", *headings]
                assumed = "the first field of each row was taken as its row name"
            else:
                assumed = "the last column was taken to be the unnamed one"
            self.context.notes.add(f"The header is one name short, so {assumed}.")
        return headings + [""] * (self.layout.width - len(headings))

    def _has_row_names(self, raws: list[RawColumn]) -> bool:
        raws = raws[next(i for i, name in enumerate(self.layout.headings or ()) if name) :]
        if raws[0].is_blank:
            return True
        first, commas = read_column("", raws[0], Context()), self.context.separator == ","
        values = first.values
        if not first.gap_count and len(np.unique(values)) == len(values):
            counts = first.kind == "number" and not commas and (values == np.round(values)).all()
            if first.kind == "text" or self.quotes_first_field or counts:
                return True
        elif not commas or any("." in shape for raw in raws for shape in raw.survey.numbers):
            return False
        other = "a comma inside a number needs quotes" if commas else "a name is missing"
        raise InputError(
            f"The header has {counted(len(self.layout.headings or ()), 'name')}, but each row has "
            f"one field more. Either the rows begin with row names (--row-names), or {other}. "
            "If the last column is the unnamed one, say so (--no-row-names).",
            setting="row_names",
        )

    def _note_skipped(self) -> None:
        for what, rows in self._skipped.items():
            if rows:
                self.context.notes.add(
                    f"Skipped {counted(len(rows), 'line')} of {what}, starting with "
                    f"{quoted(rows[0].text)} on line {rows[0].line:,}."
                )
        if rows := self._padded:
            self.context.notes.add(
                f"Cells missing from the end of {counted(len(rows), 'short line')} were left "
                f"empty, starting on line {rows[0].line:,}."
            )
        if rows := self._left_out:
            places = first_few([f"line {row.line:,} ({quoted(row.text)})" for row in rows[:4]], 3)
            self.context.notes.add(
                f"Left out {counted(len(rows), 'short line')}, since it is unclear which cells are "
                f"missing: {places}."
            )

    def _note_totals(self, first: Column) -> None:
        if totals := [level for level in first.levels[:1000] if TOTAL.fullmatch(level)]:
            self.context.notes.add(
                f"Rows labelled {listed(totals)} in “{first.name}” were kept as data. "
                "Exclude them if they are sums of other rows."
            )
