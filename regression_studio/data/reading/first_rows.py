"""The first rows of a file or sheet, and whether each looks like names or like data."""

import re
from collections import Counter

from regression_studio.data.reading.headings import is_year, numbers_are_headings, numbers_belong
from regression_studio.data.reading.rows import Row, is_value, kinds_of
from regression_studio.data.table import Kind
from regression_studio.progress import checkpoint


class FirstRows:
    """With what each cell looks like and what each column mostly holds."""

    def __init__(self, rows: list[Row], missing: tuple[str, ...], *, aligned: bool) -> None:
        self.rows = rows
        self.aligned = aligned
        self.kinds: list[list[Kind | None]] = []
        for row in rows:
            checkpoint("Reading")
            self.kinds.append(kinds_of(["" if c.strip() in missing else c for c in row.cells]))
        valued = [i for i, kinds in enumerate(self.kinds) if any(map(is_value, kinds))]
        body = valued if 4 * len(valued) >= len(rows) else list(range(len(rows)))
        if aligned:  # Blanks also split the sentences above the table, which are mostly words.
            numeric = [i for i in body if 2 * self.kinds[i].count("text") < len(self.kinds[i])]
            body = numeric if 4 * len(numeric) >= len(body) else body
        self.width = _commonest([len(rows[i].cells) for i in body])
        self.extent = _commonest([rows[i].extent for i in body])
        self.columns: dict[int, Kind] = {}
        for position in range(self.width):
            kinds = Counter(k for i in body for k in self.kinds[i][position : position + 1] if k)
            if kinds and max(kinds["number"], kinds["date"]) >= kinds["text"]:
                self.columns[position] = "date" if kinds["date"] > kinds["number"] else "number"

    def split(self, index: int) -> tuple[list[int], list[str]]:
        """In the value columns: the positions of a row's values, and its other, wordy, cells."""
        values, words = [], []
        for position, kind in enumerate(self.kinds[index]):
            if kind and position in self.columns:
                if kind == self.columns[position]:
                    values.append(position)
                else:
                    words.append(self.rows[index].cells[position].strip())
        return values, words

    def is_full(self, index: int) -> bool:
        """Whether a row has enough in it to be a header rather than a title."""
        row = self.rows[index]
        filled = len(row.filled)
        unnamed_index = filled == 1 and row.extent == self.extent == 2
        usual = min(self.extent, max(len(each.filled) for each in self.rows[-3:]))
        return unnamed_index or (2 * filled >= usual and filled >= min(2, usual))

    def is_data(self, index: int) -> bool:
        values, words = self.split(index)
        if self._has_split_label(index):
            return True
        return bool(values) and len(values) >= len(words) and not self.is_sentence(index)

    def _has_split_label(self, index: int) -> bool:
        """Whether a row is like the next but for a label cut in two, as in "Lee, Ann,25"."""
        kinds, below = self.kinds[index], self.kinds[min(index + 1, len(self.rows) - 1)]
        if len(kinds) != self.width + 1 or kinds[:2] != ["text", "text"]:
            return False
        return (
            kinds[1:] == below
            and any(map(is_value, kinds))
            and not is_year(self.rows[index].cells[-1])
        )

    def is_sentence(self, index: int) -> bool:
        """Whether a row has words among the values, and a length that no row could have."""
        row = self.rows[index]
        misfit = row.extent > self.width or (self.aligned and row.extent < self.width)
        wordy = "text" in self.kinds[index] if self.aligned else bool(self.split(index)[1])
        return misfit and wordy and not self._has_split_label(index)

    def is_header(self, index: int) -> bool:
        """Whether a row could be nothing but names."""
        values, words = self.split(index)
        cells = self.rows[index].cells
        if words:
            return all(is_year(cells[i]) for i in values) and self.has_names(index)
        return numbers_are_headings(*self._numbers(index))

    def has_names(self, index: int) -> bool:
        """Whether a row has words above values, and they are not stray cells in a row of data."""
        values, words = self.split(index)
        if (
            not any(map(_is_name, words))
            or self._recurs(index, words)
            or self._has_split_label(index)
        ):
            return False
        return len(words) > 1 or not values or not numbers_belong(*self._numbers(index))

    def _recurs(self, index: int, words: list[str]) -> bool:
        """Whether several other rows have these words in the same places, as with "5more"."""
        cells = self.rows[index].cells
        wordy = set(words)
        places = [(i, cell) for i, cell in enumerate(cells) if cell.strip() in wordy]
        others = [row.cells for row in self.rows[index + 1 :] if row.cells != cells]
        return all(sum(other[i : i + 1] == [cell] for other in others) > 1 for i, cell in places)

    def _numbers(self, index: int) -> tuple[list[str], list[list[str]]]:
        """A row's values, and the cells below each."""
        values, _ = self.split(index)
        below = [
            [cell for row in self.rows[index + 1 :] for cell in row.cells[i : i + 1] if cell]
            for i in values
        ]
        return [self.rows[index].cells[i].strip() for i in values], below


def _commonest(counts: list[int]) -> int:
    return max(Counter(counts).items(), key=lambda item: item[::-1])[0]


def _is_name(word: str) -> bool:
    """Unlike a mistyped number."""
    return not re.fullmatch(r"[-+$<>~]?[\d.,]+\S?[\d.,]*|[-+]?inf", word, re.IGNORECASE)
