"""The list of views. A view's module is imported only when the view is first shown."""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regression_studio.gui.session.session import Session
    from regression_studio.gui.views.view import View

TABS = ("Landscape", "Step", "Choose", "Check", "Compare")
ALWAYS = "always on show"
BOTTOM = "the tabs under the plots"


@dataclass(frozen=True)
class ViewEntry:
    name: str
    """For `--view` and lessons."""
    class_path: str
    """`group.Class`, for a class in `views/<group>/<name>.py`."""
    label: str
    """A word or two, for its tab or switch."""
    place: str
    """One of `TABS`, or `ALWAYS` or `BOTTOM`."""

    def build(self, session: "Session") -> "View":
        group, class_name = self.class_path.split(".")
        module = import_module(f"{__package__}.{group}.{self.name}")
        view: View = getattr(module, class_name)(session)
        view.name = self.name
        view.setObjectName(f"{self.name}View")
        return view


VIEWS = (
    ViewEntry("fit", "fitting.FitView", "Fit", ALWAYS),
    ViewEntry("cost", "fitting.CostView", "Cost", ALWAYS),
    ViewEntry("landscape", "landscape.LandscapeView", "Contours", "Landscape"),
    ViewEntry("surface", "landscape.SurfaceView", "Surface", "Landscape"),
    ViewEntry("scaling", "landscape.ScalingView", "Scaling", "Landscape"),
    ViewEntry("slice", "step.SliceView", "Slice", "Step"),
    ViewEntry("newton", "step.NewtonView", "Newton", "Step"),
    ViewEntry("functions", "step.FunctionsView", "Functions", "Step"),
    ViewEntry("degrees", "choose.DegreesView", "Degrees", "Choose"),
    ViewEntry("ridge", "choose.RidgeView", "Ridge", "Choose"),
    ViewEntry("learning", "choose.LearningView", "Learning", "Choose"),
    ViewEntry("residuals", "check.ResidualsView", "Residuals", "Check"),
    ViewEntry("classes", "check.ClassesView", "Classes", "Check"),
    ViewEntry("columns", "check.ColumnsView", "Columns", "Check"),
    ViewEntry("compare", "compare.CompareView", "Runs", "Compare"),
    ViewEntry("parameters", "compare.ParametersView", "Parameters", "Compare"),
    ViewEntry("timing", "compare.TimingView", "Timing", "Compare"),
    ViewEntry("equation", "answer.EquationView", "Equation", BOTTOM),
    ViewEntry("coefficients", "answer.CoefficientsView", "Coefficients", BOTTOM),
    ViewEntry("maths", "answer.MathsView", "Maths", BOTTOM),
    ViewEntry("predict", "answer.PredictView", "Predict", BOTTOM),
    ViewEntry("hand", "answer.HandView", "By hand", BOTTOM),
)


def view_names() -> list[str]:
    return [entry.name for entry in VIEWS]


def view_entry(name: str) -> ViewEntry:
    return next(entry for entry in VIEWS if entry.name == name)
