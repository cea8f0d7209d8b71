"""Text columns: which labels are the same level, and which mean "no value"."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from heapq import merge

import numpy as np
from msgspec import structs

from regression_studio.data.cells import is_missing
from regression_studio.data.options import GUESS, ReadOptions
from regression_studio.data.reading.raw import READING, Cells
from regression_studio.data.table import Column, label_key
from regression_studio.progress import checkpoint
from regression_studio.text.phrases import Notes, listed

# Among numbers these mean "no value", but among labels they are answers.
_ANSWERS = {"none", "nil", "unknown", "blank", "nat"}
_NAMES = {"Na", "Nan"}
_COUNTRY = re.compile("[A-Z]{2}")
_PLACE = re.compile("region|continent|country|market|territory|zone|geo|server", re.IGNORECASE)
_REGION = re.compile("EU[WR]?|JP|EMEA|APAC|APJ|ANZ|MENA|OCE|(?i:latam|europe|asia.*)")
_DITTOS = ('"', "''", "\N{DITTO MARK}", "”", "″")
_RUN = 20_000


def is_missing_label(label: str) -> bool:
    return is_missing(label) and label not in _NAMES and label.lower() not in _ANSWERS


def label_column(
    name: str, parts: Sequence[Cells], notes: Notes, options: ReadOptions = GUESS
) -> Column:
    """Each level is spelled as it first appears."""
    exact = options.exact_labels
    positions: dict[str, int] = {}
    labels: list[str] = []
    respelled: dict[str, None] = {}
    pieces = [np.empty(0, np.intp)]
    for part in parts:
        checkpoint(READING)
        found = []
        for text in part.texts:
            position = positions.setdefault(label_key(text, exact), len(labels))
            if position == len(labels):
                labels.append(text)
            elif labels[position] != text:
                respelled[labels[position]] = None
            found.append(position)
        pieces.append(np.array(found)[part.codes])
    markers = {label for label in labels if is_missing_label(label)}
    markers -= {"-", "−"} if "+" in labels else set()
    markers -= {*options.not_missing} - {""}
    if not exact and len(labels) - len(markers) == 1 and respelled.keys() - markers:
        # The case is all that these labels say: AA, Aa and aa.
        return label_column(name, parts, notes, structs.replace(options, exact_labels=True))
    suspects: tuple[str, ...] = ()
    if "NA" in markers:
        others = [label for label in labels if label not in markers]
        if len(others) > 2 and all(map(_COUNTRY.fullmatch, others)):
            markers.remove("NA")
            notes.about(name, "“NA” was kept as a label, since the others are two-letter codes too")
        elif _are_regions(name, others):
            markers.remove("NA")
            suspects = ("NA",)
    if written := sorted(markers - {""}):
        notes.about(name, f"{listed(written)} was read as a missing value")
    order = [
        positions[key] for key in _in_order(positions) if labels[positions[key]] not in markers
    ]
    ranks = np.full(len(labels), np.nan)
    ranks[order] = np.arange(len(order))
    if merged := [label for label in respelled if label not in markers]:
        how = "spacing" if exact else "case or spacing"
        notes.about(name, f"labels that differ from {listed(merged)} in {how} were merged")
    values, levels = ranks[np.concatenate(pieces)], tuple(labels[i] for i in order)
    column = Column(name, values, "text", levels, exact_labels=exact, suspects=suspects)
    if ditto := next((mark for mark in _DITTOS if mark in labels[1:]), None):
        doubt = f"“{name}” holds {ditto}. If it means “the same as above”, write the value out."
        return replace(column, ambiguity=doubt)
    return column


def _are_regions(name: str, labels: list[str]) -> bool:
    """Whether NA among these labels could be North America, or Namibia."""
    coded = _PLACE.search(name) and all(map(str.isupper, labels))
    return bool(coded) or any(map(_REGION.fullmatch, labels[:100]))


def _in_order(keys: Iterable[str]) -> list[str]:
    """Sorted in runs that are then merged, since one long sort would hold up the window."""
    unsorted = list(keys)
    runs = []
    for start in range(0, len(unsorted), _RUN):
        checkpoint(READING)
        runs.append(sorted(unsorted[start : start + _RUN]))
    return list(merge(*runs))
