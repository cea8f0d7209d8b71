"""The ways into the samples and the generator, each built on first use."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.menus import Menus
from regression_studio.gui.widgets.text import button, describe
from regression_studio.lazy import lazy
from regression_studio.study.samples import sample_study
from regression_studio.study.study import Study

if TYPE_CHECKING:
    from regression_studio.gui.samples.gallery import Gallery
    from regression_studio.gui.samples.generator import Generator

_SAMPLES_TIP = "Tables that come with the app, each chosen to show one idea."
_GENERATE_TIP = "Make data from a known curve, with as much noise as you like."


class SamplesMenu(QObject):
    def __init__(self, menus: Menus, session: Session, docks: Docks) -> None:
        super().__init__(menus.window)
        self._session, self._docks = session, docks
        add, samples = menus.add, lambda: self.gallery.present()
        add("File", "open", "Sa&mples…", samples, name="samplesAction", tip=_SAMPLES_TIP)
        add(
            "Data", "source", "&Generate…", self._generate, name="generateAction", tip=_GENERATE_TIP
        )
        shortcut = describe(button("Samples", samples), "samplesButton", "Samples", _SAMPLES_TIP)
        tools = docks.data_pane.tools
        tools.insertWidget(tools.count() - 1, shortcut)

    @lazy
    def gallery(self) -> "Gallery":
        from regression_studio.gui.samples.gallery import Gallery

        gallery = Gallery(self._session, self._docks.window)
        gallery.chosen.connect(self.open_sample)
        gallery.generator_requested.connect(self._generate)
        return gallery

    @lazy
    def generator(self) -> "Generator":
        from regression_studio.gui.samples.generator import Generator

        return Generator(self._session, self._docks)

    def open_sample(self, name: str) -> None:
        self._session.jobs.request(self, partial(sample_study, name), self._adopt)

    def _adopt(self, study: Study) -> None:
        session = self._session
        if session.may_discard(partial(self._adopt, study)):
            session.document.open(study)
            session.playback.cue()

    def _generate(self) -> None:
        self.generator.present()
