"""A view that is one plot, and the layers that such a view can be stacked from."""

from collections.abc import Callable, Sequence
from typing import Generic, TypeVar

from regression_studio.arrays import Floats
from regression_studio.gui.plotting.axis import Axis
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.view import View
from regression_studio.scenes.fit_scene import FitScene
from regression_studio.scenes.geometry import Span, span_of
from regression_studio.study.run import Frame
from regression_studio.study.view_states import ClassesState

Scene = TypeVar("Scene")
L = TypeVar("L")


class PlotView(View):
    def __init__(self, session: Session, plot_name: str = "") -> None:
        super().__init__(session)
        self.plot = Plot(session.theme, plot_name)
        self.body.addWidget(self.plot, 1)


class Layer(Generic[Scene]):
    """One thing drawn on a layered plot. It makes its marks and options in `__init__`.

    The scene says what the plot's axes stand for; the axes are set before any hook is called.
    """

    def __init__(self, view: "LayeredView[Scene]") -> None:
        self.view, self.plot, self.session = view, view.plot, view.session

    @property
    def threshold(self) -> float:
        return self.session.states[ClassesState].threshold

    def trace(self, scene: FitScene, frame: Frame) -> tuple[Floats, Floats]:
        """On a fit plot: this frame's curve or boundary, from edge to edge."""
        return scene.trace(frame, self.plot.x_span, self.plot.y_span, self.threshold)

    def extent(self, scene: Scene) -> tuple[Sequence[float], Sequence[float]]:
        """Values of x and of y that the axes must be widened to take in."""
        return (), ()

    def show_scene(self, scene: Scene) -> None:
        """Draw, or clear, what stays still during playback."""

    def show_frame(self, scene: Scene, frame: Frame) -> None:
        """Draw, or clear, what moves."""


class LayeredView(PlotView, Generic[Scene]):
    """A subclass works out a scene in `show_run`, and passes it to `set_scene`."""

    def __init__(self, session: Session, plot_name: str) -> None:
        super().__init__(session, plot_name)
        self.scene: Scene | None = None
        self.layers: list[Layer[Scene]] = []
        self.axes_held = False
        """Set while something is dragged on the plot, so that the axes stay under the pointer."""
        self._spans = self.plot.whole
        self.plot.moved.connect(self.reset_scene)

    def add_layers(self, kinds: Sequence[Callable[["LayeredView[Scene]"], Layer[Scene]]]) -> None:
        for kind in kinds:  # one at a time, so that a layer can find those before it
            self.layers.append(kind(self))

    def layer(self, kind: type[L]) -> L:
        return next(layer for layer in self.layers if isinstance(layer, kind))

    def set_scene(self, scene: Scene, x: Span, y: Span) -> None:
        """Until this is called, a `scene` of None leaves the old picture standing still."""
        self.scene, self._spans = scene, (x, y)
        for layer in self.layers:
            more_x, more_y = layer.extent(scene)
            x, y = _widened(self.plot.x_axis, x, more_x), _widened(self.plot.y_axis, y, more_y)
        if not self.axes_held:
            self.plot.set_spans(x, y)
        for layer in self.layers:
            layer.show_scene(scene)

    def reset_scene(self) -> None:
        """Draw every layer again, after a zoom or when one's `extent` has changed."""
        if self.scene is not None:
            self.set_scene(self.scene, *self._spans)
            self.redraw_frame()

    def show_frame(self, frame: Frame) -> None:
        if self.scene is not None:
            for layer in self.layers:
                layer.show_frame(self.scene, frame)


def _widened(axis: Axis, span: Span, values: Sequence[float]) -> Span:
    if not len(values):
        return span
    low, high = axis.place_span(span)
    outside = [place for place in axis.place(values).tolist() if place < low or place > high]
    if not outside:
        return span
    margin = 0.04 * (max(high, *outside) - min(low, *outside))
    ends = [low, high, min(outside) - margin, max(outside) + margin]
    return axis.value_span(span_of(ends, pad=0))
