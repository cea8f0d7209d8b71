"""Passing state that several views share. It is neither saved nor undone."""

from typing import TYPE_CHECKING, Generic, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QAbstractSlider

from regression_studio.arrays import Floats
from regression_studio.study.run import Frame

if TYPE_CHECKING:
    from regression_studio.study.prediction import Prediction

T = TypeVar("T")


class Value(QObject, Generic[T]):
    """Holds one value and says when it is set."""

    changed = Signal()

    def __init__(self, parent: QObject, value: T) -> None:
        super().__init__(parent)
        self.value = value

    def set(self, value: T) -> None:
        if value is not self.value:
            self.value = value
            self.changed.emit()


class Shared(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.preview_theta: Value[Floats | None] = Value(self, None)
        """A θ under the pointer, in the shown run's coordinates. A new run clears it."""
        self.ghost: Value[Frame | None] = Value(self, None)
        """The picture that was held for a guess, while its answer is on show."""
        self.dragged_view: Value[QObject | None] = Value(self, None)
        """While something is dragged in this view or slider, the others redraw less often."""
        self.fit_shown: Value[bool] = Value(self, False)
        """The fit view is on the stage, so no other need bring a fit plot of its own."""
        self.opening: Value[bool] = Value(self, False)
        """A file is being read, which will replace what is shown."""
        self.projecting: Value[bool] = Value(self, False)
        self.spotlit: Value[bool] = Value(self, False)
        """A lesson's step hides the controls that it does not need, so none need be folded away."""
        self.hand_open: Value[bool] = Value(self, False)
        """The controls for fitting by hand are on show, so the fit plot offers its handles."""
        self.prediction: Value[tuple[Frame, Prediction] | None] = Value(self, None)
        """The example typed under Predict, and the frame that predicted it."""

    def hurry_while_held(self, slider: QAbstractSlider, view: QObject | None = None) -> None:
        """The slider's own view comes first; without one, each view that `follows_sliders`."""
        slider.sliderPressed.connect(
            lambda: self.dragged_view.set(view or (slider if self.fit_shown.value else None))
        )
        slider.sliderReleased.connect(lambda: self.dragged_view.set(None))
