"""The list of views. A view's module is imported only when the view is first shown."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regression_studio.gui.session import Session
    from regression_studio.gui.views.view import View

TABS = ("Landscape", "Step", "Choose", "Check", "Compare")
ALWAYS = "always on show"
BOTTOM = "the tabs under the plots"


@dataclass(frozen=True)
class ViewEntry:
    name: str
    """For `--view` and lessons. The view's module is `views/<name>.py`."""
    class_name: str
    label: str
    """A word or two, for its tab or switch."""
    place: str
    """One of `TABS`, or `ALWAYS` or `BOTTOM`."""

    def build(self, session: "Session") -> "View":
        module = import_module(f"{__package__}.{self.name}")
        view: View = getattr(module, self.class_name)(session)
        view.name = self.name
        view.setObjectName(f"{self.name}View")
        return view


VIEWS = (
    ViewEntry("fit", "FitView", "Fit", ALWAYS),
    ViewEntry("cost", "CostView", "Cost", ALWAYS),
    ViewEntry("landscape", "LandscapeView", "Contours", "Landscape"),
    ViewEntry("surface", "SurfaceView", "Surface", "Landscape"),
    ViewEntry("scaling", "ScalingView", "Scaling", "Landscape"),
    ViewEntry("slice", "SliceView", "Slice", "Step"),
    ViewEntry("newton", "NewtonView", "Newton", "Step"),
    ViewEntry("functions", "FunctionsView", "Functions", "Step"),
    ViewEntry("degrees", "DegreesView", "Degrees", "Choose"),
    ViewEntry("ridge", "RidgeView", "Ridge", "Choose"),
    ViewEntry("learning", "LearningView", "Learning", "Choose"),
    ViewEntry("residuals", "ResidualsView", "Residuals", "Check"),
    ViewEntry("classes", "ClassesView", "Classes", "Check"),
    ViewEntry("columns", "ColumnsView", "Columns", "Check"),
    ViewEntry("compare", "CompareView", "Runs", "Compare"),
    ViewEntry("parameters", "ParametersView", "Parameters", "Compare"),
    ViewEntry("timing", "TimingView", "Timing", "Compare"),
    ViewEntry("equation", "EquationView", "Equation", BOTTOM),
    ViewEntry("coefficients", "CoefficientsView", "Coefficients", BOTTOM),
    ViewEntry("maths", "MathsView", "Maths", BOTTOM),
    ViewEntry("predict", "PredictView", "Predict", BOTTOM),
    ViewEntry("hand", "HandView", "By hand", BOTTOM),
)


def view_names() -> list[str]:
    return [entry.name for entry in VIEWS]


def view_entry(name: str) -> ViewEntry:
    return next(entry for entry in VIEWS if entry.name == name)
