"""The playback controls along the bottom of the window."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QToolButton, QWidget

from regression_studio.gui.panes.progress import Progress
from regression_studio.gui.session.guess import Guess
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.icons import icon
from regression_studio.gui.widgets.inputs import Choice, Slider
from regression_studio.gui.widgets.layout import row
from regression_studio.gui.widgets.text import describe, label, set_applicable, tick

_SPEEDS = [("¼ ×", 0.25), ("½ ×", 0.5), ("1 ×", 1.0), ("2 ×", 2.0), ("4 ×", 4.0)]
HOLD_TIP = (
    "Hold the picture, change the settings and let the class guess. Press again to play the "
    "answer over the previous run. (H)"
)
_BUTTONS = {
    "start": ("Go to the start", "Go back to the starting θ, before any step."),
    "back": ("Step back", "Show the step before this one."),
    "play": ("Play or pause", "Watch the solver take its steps, or pause it."),
    "forward": ("Step forward", "Take one step: every θ is updated at once."),
    "end": ("Jump to the end", "Show the last step of the run."),
}


class Transport(QWidget):
    def __init__(self, session: Session, guess: Guess) -> None:
        super().__init__()
        self.setObjectName("playback")
        self._session, self._lecturing = session, False
        playback = self._playback = session.playback
        self._buttons = {
            "start": _button("start", partial(playback.seek, 0)),
            "back": _button("back", partial(playback.step_by, -1)),
            "play": _button("play", playback.toggle),
            "forward": _button("forward", partial(playback.step_by, 1)),
            "end": _button("end", playback.to_end),
        }
        self._scrubber = Slider()
        describe(self._scrubber, "scrubber", "Step", "Drag to see the fit after any step.")
        self._scrubber.valueChanged.connect(playback.seek)
        self._scrubber.sliderPressed.connect(playback.pause)
        self._step = label(role="muted", name="stepLabel")
        self._speed = describe(Choice(_SPEEDS, 3), "speedBox", "Speed", "How fast the run plays.")
        self._speed.show_value(playback.speed)
        self._speed.chosen.connect(partial(setattr, playback, "speed"))
        buttons = row(*self._buttons.values(), spacing=0)
        self._hold = tick("Hold for a guess", "holdButton", HOLD_TIP)
        self._hold.clicked.connect(guess.toggle)
        self._hold.clicked.connect(self._show_run)
        self._way_back = describe(QToolButton(), "wayBackButton", "Back to the usual layout")
        extras = self._speed, self._hold, self._way_back, Progress(session)
        layout = row(buttons, self._scrubber, self._step, *extras, spacing=10)
        layout.setStretch(1, 1)
        self.setLayout(layout)

        playback.run_changed.connect(self._show_run)
        playback.frame_changed.connect(self._show_step)
        playback.state_changed.connect(self._show_run)
        playback.state_changed.connect(self._draw_icons)
        session.theme.changed.connect(self._draw_icons)
        self._draw_icons()
        self._show_run()

    def offer_way_back(self, action: QAction) -> None:
        """Show a button for this action whenever it is enabled."""
        self._way_back.setDefaultAction(action)
        self._way_back.setVisible(action.isEnabled())
        action.enabledChanged.connect(self._way_back.setVisible)

    def set_lecturing(self, lecturing: bool) -> None:
        """Holding for a guess needs a class, so elsewhere its button shows only to let go."""
        self._lecturing = lecturing
        self._show_run()

    def _show_run(self) -> None:
        run, why_not = self._playback.run, None
        self._hold.setChecked(self._playback.held)
        self._hold.setVisible(self._lecturing or self._playback.held)
        if self._playback.held:
            why_not = "The picture is held. Press H to play the answer."
        elif run is None:
            why_not = "Nothing is fitted."
        elif not run.method.iterative:
            why_not = "The normal equation takes no steps. Choose an iterative method to play."
        for control in (*self._buttons.values(), self._scrubber, self._speed):
            set_applicable(control, why_not)
        self._show_step()

    def _show_step(self) -> None:
        run, step = self._playback.run, self._playback.step
        last = run.last_step if run else 0
        with QSignalBlocker(self._scrubber):
            self._scrubber.setRange(0, last)
            self._scrubber.setValue(step)
        stepping = run is not None and run.method.iterative
        text = f"Step {step:,} of {last:,}" if run and run.finished else f"Step {step:,}"
        self._step.setText(text if stepping else "No steps")

    def _draw_icons(self) -> None:
        theme = self._session.theme
        self._step.setFixedWidth(theme.pixels(13))  # or the scrubber would twitch with each digit
        for shape, button in self._buttons.items():
            playing = shape == "play" and self._playback.playing
            colour = theme.colour("accent" if shape == "play" else "muted")
            button.setIcon(icon("pause" if playing else shape, colour))
            side = theme.pixels(1.7 if shape == "play" else 1.25)
            button.setIconSize(QSize(side, side))


def _button(name: str, action: Callable[[], None]) -> QToolButton:
    button = describe(QToolButton(), f"{name}Button", *_BUTTONS[name])
    button.setProperty("role", "icon")
    button.setAutoRepeat(name in ("back", "forward"))
    button.clicked.connect(lambda: action())
    return button
