"""Enters and leaves a fit by hand, and remembers the settings that it sets aside."""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from regression_studio.arrays import Floats
from regression_studio.gui.session.document import Document
from regression_studio.gui.session.playback import Playback
from regression_studio.scenes.by_hand import is_by_hand, placing
from regression_studio.study.settings import Settings


class Hand:
    def __init__(
        self, document: Document, playback: Playback, chosen: Callable[[], Settings]
    ) -> None:
        self._document, self._playback, self._chosen = document, playback, chosen
        self._before = Settings()
        document.replaced.connect(self._forget)
        document.study_changed.connect(self._remember)

    @property
    def active(self) -> bool:
        return is_by_hand(self._chosen())

    @property
    def iterations(self) -> int:
        """The user's own number of iterations, even while it is set aside."""
        return self._before.iterations

    @property
    def theta(self) -> Floats | None:
        """The θ last set, which the fit on show can lag behind; or else that fit's."""
        start, frame = self._document.study.settings.start, self._playback.frame
        if frame is None:
            return None
        placed = self.active and start and len(start) == frame.run.problem.parameter_count
        return np.array(start) if placed else frame.theta

    def place(self, theta: Floats, merge: Hashable = None) -> None:
        changes = placing(self._chosen(), theta)
        self._document.change("Fit by hand", merge=merge, **changes)

    def descend(self) -> None:
        if (theta := self.theta) is None:
            return
        before = self._document.study
        changes = placing(self._chosen(), theta) | {"iterations": self.iterations}
        self._document.change("Descend from this θ", **changes)
        if self._document.study is before:
            self._playback.play()
        else:
            self._playback.cue()

    def leave(self) -> None:
        """Back to the method, the iterations and, if it still means the same, the start."""
        before, now = self._before, self._document.study.settings
        same = now.replace(method=before.method, iterations=before.iterations, start=before.start)
        possible = before.replace(model=self._chosen().model).with_a_possible_method()
        self._document.change(
            "Stop fitting by hand",
            method=possible.method,
            iterations=before.iterations,
            start=before.start if same == before else None,
        )

    def with_own_iterations(self, changes: dict[str, Any]) -> dict[str, Any]:
        """A fix that leads out of a fit by hand gives the user's iterations back."""
        leads_out = self.active and changes.keys() & {"iterations", "method"}
        return changes | {"iterations": self.iterations} if leads_out else changes

    def _forget(self) -> None:
        self._before = Settings()

    def _remember(self) -> None:
        if (settings := self._document.study.settings).iterations:
            self._before = settings
