"""The settings that shape the terms: degree, interactions and scaling."""

from regression_studio.gui.panes.controls import Section, show_tick
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.number_boxes import WholeBox
from regression_studio.gui.widgets.text import describe, set_applicable, tick
from regression_studio.limits import MAX_DEGREE
from regression_studio.study.settings import Settings

_DEGREE_TIP = "The highest power of each feature: 1 fits a straight line, 2 a parabola."
_INTERACTIONS_TIP = "Add products of features, so that one's effect can depend on another."
_SCALING_TIP = (
    "Bring every term to a similar size. The cost becomes a round bowl instead of a long valley, "
    "so descent needs far fewer steps."
)
_KIND_TIP = "Standard is (x − mean) / sd. Range is (x − mean) / (max − min)."


class TermsSection(Section):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        degree = describe(
            WholeBox(self.refuse, 1, MAX_DEGREE), "degreeBox", "Polynomial degree", _DEGREE_TIP
        )
        self._interactions = tick("Interactions", "interactionsToggle", _INTERACTIONS_TIP)
        self._scaling = tick("Scale features", "scalingToggle", _SCALING_TIP)
        kinds = Choice([("Standard", "standard"), ("Range", "range")])
        self._kind = describe(kinds, "scalingKindBox", "Kind of scaling", _KIND_TIP)
        self._kind.setMinimumWidth(session.theme.pixels(6))
        self.bind("degree", "the degree", degree)
        self.bind("interactions", "the interactions", self._interactions)
        self._scaling.toggled.connect(self._choose_scaling)
        self._kind.chosen.connect(self._choose_scaling)
        self.add_row("Degree", degree)
        self.form.addRow(self._interactions)
        self.form.addRow(row(self._scaling, self._kind))
        self.refresh()

    def show_settings(self, settings: Settings) -> None:
        scaled = settings.scaling != "none"
        show_tick(self._scaling, scaled)
        if scaled:
            self._kind.show_value(settings.scaling)
        set_applicable(self._kind, None if scaled else "Tick “Scale features” first.")
        self.form.setRowVisible(self._interactions, len(settings.features or ()) > 1)
        needs_degree = "A product of two features has degree 2. Raise the degree to use them."
        set_applicable(self._interactions, None if settings.degree > 1 else needs_degree)

    def _choose_scaling(self) -> None:
        self.change(
            "the scaling", scaling=self._kind.value if self._scaling.isChecked() else "none"
        )
