"""Edits that are made only if they can be fitted, so that the last good fit stays."""

from collections.abc import Callable, Hashable
from functools import partial

from PySide6.QtCore import QObject

from regression_studio.errors import InputError
from regression_studio.gui.session.document import Document
from regression_studio.gui.session.fitter import Fitter
from regression_studio.gui.session.worker import Task, Worker
from regression_studio.study.run import Run
from regression_studio.study.study import Study


class Trial:
    """The fit is set up in a worker and handed on to the fitter, so no work is done twice."""

    def __init__(self, document: Document, fitter: Fitter, parent: QObject) -> None:
        self._document, self._fitter = document, fitter
        self.worker = Worker(parent)
        document.replaced.connect(self.cancel)

    def edit(
        self,
        label: str,
        work: Callable[[Study, Run | None], Study],
        failed: Callable[[Exception], None],
        done: Callable[[], None] = lambda: None,
        merge: Hashable = None,
    ) -> None:
        """`work` gets the study and its run, if it has one. The newest request wins."""
        before, latest = self._document.study, self._fitter.latest
        previous = latest.run if latest else None

        def make(run: Run) -> None:
            if self._document.study is not before:
                self.edit(label, work, failed, done, merge)
                return
            if run.study.settings != before.settings:
                self._fitter.reuse(run)
                self._document.edit(label, run.study, merge=merge)
            done()

        def set_up() -> Run:
            return Run(work(before, previous), previous)

        stopped = partial(failed, InputError("That was cancelled, so the model is as it was."))
        self.worker.submit(Task("trial", set_up, make, failed, stopped, doing="Fitting"))

    def cancel(self) -> None:
        self.worker.cancel("trial")
