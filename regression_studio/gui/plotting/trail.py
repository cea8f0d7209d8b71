"""A path that may wander, zigzag or fly off, drawn up to any of its steps within a frame."""

from dataclasses import replace

import numpy as np

from regression_studio.arrays import Bools, Floats, Ints
from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import Curve, Points
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.plotting.relief import pixel_size, to_pixels

_MOST_SEGMENTS = 1500
_MOST_DOTS = 60
_MOST_PASSING = 3
_DOT_GAP = 5.0
# Qt strokes a long tangle quickly only with a pen one pixel wide, which also keeps it legible.
_LONGEST_WIDE_LINE = 3500.0


class Trail:
    """Call `lay` again after `set_spans`, or when the plot's size has changed."""

    def __init__(self, plot: Plot, look: Look, z: float = 10, dot: float = 6.5) -> None:
        self.plot, self.look = plot, look
        self.line = Curve(plot, look, z)
        self.dots = Points(plot, Look(look.colour, dot), z + 1)
        self.points: Floats = np.empty((0, 2))
        self._corners: Ints = np.empty(0, np.intp)
        self._reached: Ints = self._corners
        self._dotted: Ints = self._corners
        self._shown: tuple[int | None, str] = None, ""
        self._astray: Bools = np.empty(0, bool)
        self._undotted: Bools | None = None
        plot.moved.connect(self._follow_zoom)

    def lay(self, points: Floats, look: Look | None = None, undotted: Bools | None = None) -> None:
        """Take the whole path, of shape (steps, 2). Nothing is drawn yet."""
        self.points, self.look, self._undotted = points, look or self.look, undotted
        size = pixel_size(self.plot)
        with np.errstate(all="ignore"):
            pixels = np.nan_to_num(to_pixels(self.plot, points), nan=-1e6).clip(-1e6, 1e6)
        starts, ends = _distinct_segments(pixels)
        # A diverging path would rule the plot all over with steps that neither start nor end on it.
        on_plot = (pixels == pixels.clip(0, size)).sum(axis=1) == 2
        low, high = np.transpose(self.plot.whole)
        self._astray = ~on_plot & ~((low <= points) & (points <= high)).all(axis=1)
        self._astray &= self._astray[-1:].all()
        passing = self._astray[starts] & self._astray[ends]
        kept = ~passing | (passing.cumsum() <= _MOST_PASSING)
        starts, ends = starts[kept], ends[kept]
        joined = np.r_[False, starts[1:] == ends[:-1]][: len(starts)]
        corners = np.column_stack([np.full(len(starts), -1), starts, ends])
        wanted = np.column_stack([~joined, ~joined, np.ones(len(starts), bool)])
        self._corners, self._reached = corners[wanted], np.repeat(ends, wanted.sum(axis=1))
        dottable = on_plot if undotted is None else on_plot & ~undotted
        self._dotted = _spaced(pixels, np.r_[0, ends][: len(points)], dottable)
        seen = pixels.clip(0, size)
        tangled = np.hypot(*(seen[ends] - seen[starts]).T).sum() > _LONGEST_WIDE_LINE
        tangled |= len(starts) > _MOST_SEGMENTS / 2
        hairline = replace(self.look, size=1 / self.plot.theme.line_scale)
        self.line.set_look(hairline if tangled else self.look)
        self.dots.set_look(replace(self.dots.look, colour=self.look.colour))

    def draw(self, last: int | None = None, label: str = "") -> None:
        """Up to the point at this position, or all of it."""
        last = len(self.points) - 1 if last is None else last
        self._shown = last, label
        corners = self._corners[: np.searchsorted(self._reached, last, side="right")]
        strays = self._astray[last - 1 : last + 1].all()
        if last > 0 and not strays and (not len(corners) or corners[-1] != last):
            corners = np.r_[corners, -1, last - 1, last]
        line = np.where(corners[:, None] < 0, np.nan, self.points[corners])
        self.line.draw_path(line[:, 0], line[:, 1], label)
        self.dots.draw(*self.points[self._dotted[self._dotted <= last]].T)

    def clear(self) -> None:
        self.line.clear()
        self.dots.clear()

    def _follow_zoom(self) -> None:
        if self.line.shown:
            self.lay(self.points, undotted=self._undotted)
            self.draw(*self._shown)

    def remove(self) -> None:
        self.plot.moved.disconnect(self._follow_zoom)
        self.line.remove()
        self.dots.remove()


def _distinct_segments(pixels: Floats) -> tuple[Ints, Ints]:
    """Positions of the ends of each stretch that neither stands still nor retraces another."""
    cell = 1.5
    while True:
        cells = np.floor(pixels / cell)
        moved = np.flatnonzero(np.r_[True, (cells[1:] != cells[:-1]).any(axis=1)][: len(cells)])
        _, places = np.unique(cells[moved] @ [1.0, 2.0**22], return_inverse=True)
        _, new = np.unique(places[:-1] * len(moved) + places[1:], return_index=True)
        if len(new) <= _MOST_SEGMENTS:
            new.sort()
            return moved[new], moved[new + 1]
        cell *= 1.6


def _spaced(pixels: Floats, candidates: Ints, on_plot: Bools) -> Ints:
    """Steps on the plot whose dots would not run into that of the step before."""
    gaps = np.hypot(*(pixels[candidates] - pixels[candidates - 1]).T)
    return candidates[on_plot[candidates] & ((gaps >= _DOT_GAP) | (candidates == 0))][:_MOST_DOTS]
