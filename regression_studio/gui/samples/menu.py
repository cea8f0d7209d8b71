"""The ways into the samples, the generator and the homework check, each built on first use."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from regression_studio.gui.widgets.text import button, describe
from regression_studio.lazy import lazy
from regression_studio.study.samples import sample_study
from regression_studio.study.study import Study

if TYPE_CHECKING:
    from regression_studio.gui.homework.dialog import HomeworkDialog
    from regression_studio.gui.main_window import MainWindow
    from regression_studio.gui.samples.gallery import Gallery
    from regression_studio.gui.samples.generator import Generator

_SAMPLES_TIP = "Tables that come with the app, each chosen to show one idea."
_GENERATE_TIP = "Make data from a known curve, with as much noise as you like."
_HOMEWORK_TIP = "Paste your own θ or costs, and find out why they differ from ours."


class Classroom(QObject):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        add, samples = window.menus.add, lambda: self.gallery.present()
        add("File", "open", "Sa&mples…", samples, name="samplesAction", tip=_SAMPLES_TIP)
        generate, check = self._generate, lambda: self.homework.present()
        add("Data", "source", "&Generate…", generate, name="generateAction", tip=_GENERATE_TIP)
        add(
            "Learn", "tools", "Check my &homework…", check, name="homeworkAction", tip=_HOMEWORK_TIP
        )
        shortcut = describe(button("Samples", samples), "samplesButton", "Samples", _SAMPLES_TIP)
        tools = window.data_pane.tools
        tools.insertWidget(tools.count() - 1, shortcut)

    @lazy
    def gallery(self) -> "Gallery":
        from regression_studio.gui.samples.gallery import Gallery

        gallery = Gallery(self._window.session, self._window)
        gallery.chosen.connect(self.open_sample)
        gallery.generator_requested.connect(self._generate)
        return gallery

    @lazy
    def generator(self) -> "Generator":
        from regression_studio.gui.samples.generator import Generator

        return Generator(self._window)

    @lazy
    def homework(self) -> "HomeworkDialog":
        from regression_studio.gui.homework.dialog import HomeworkDialog

        return HomeworkDialog(self._window)

    def open_sample(self, name: str) -> None:
        self._window.session.jobs.request(self, partial(sample_study, name), self._adopt)

    def _adopt(self, study: Study) -> None:
        session = self._window.session
        if session.may_discard(partial(self._adopt, study)):
            session.document.open(study)
            session.playback.cue()

    def _generate(self) -> None:
        self.generator.present()
