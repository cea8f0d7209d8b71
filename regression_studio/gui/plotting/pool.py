"""As many marks of one kind as there happen to be things to draw."""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, TypeVar

from regression_studio.gui.plotting.legend import Look
from regression_studio.gui.plotting.marks import PlotMark
from regression_studio.gui.plotting.plot import Plot

M = TypeVar("M", bound=PlotMark)


class MarkPool(Generic[M]):
    def __init__(self, kind: Callable[[Plot, Look, float], M], plot: Plot, z: float) -> None:
        self._kind, self._plot, self._z = kind, plot, z
        self._marks: list[M] = []

    def __iter__(self) -> Iterator[M]:
        return iter(self._marks)

    def resize(self, looks: Sequence[Look]) -> None:
        """Keep one mark for each look."""
        while len(self._marks) > len(looks):
            self._marks.pop().remove()
        for mark, look in zip(self._marks, looks, strict=False):
            mark.set_look(look)
        self._marks += [self._kind(self._plot, look, self._z) for look in looks[len(self._marks) :]]
