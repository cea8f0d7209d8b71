"""Where a lesson's words stand: across the whole window, or above the plots alone."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QBoxLayout, QMainWindow, QToolBar, QWidget

from regression_studio.gui.lessons.player import Player
from regression_studio.gui.session.shared import Value
from regression_studio.gui.widgets.layout import boxed, column

_HEIGHT_FOR_WHOLE_DOCKS = 640


class PanelPlace(QObject):
    """Across it, Next stays in its place while a staged lesson's docks come and go.

    But docks with all their controls need the whole height of a low window.
    """

    def __init__(
        self,
        panel: QWidget,
        player: Player,
        window: QMainWindow,
        slot: QBoxLayout,
        projecting: Value[bool],
    ) -> None:
        super().__init__(window)
        self._panel, self._player, self._window, self._slot = panel, player, window, slot
        self._bar, self._across = QToolBar("Lesson", window, movable=False), column()
        self._bar.setObjectName("lessonBar")
        self._across.setContentsMargins(0, 0, 0, 4)
        self._bar.addWidget(boxed(self._across))
        window.addToolBar(Qt.ToolBarArea.TopToolBarArea, self._bar)
        window.installEventFilter(self)
        player.changed.connect(self._place)
        projecting.changed.connect(self._place)  # which restores the bars as it found them
        self._place()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self._player.all_controls:
            QTimer.singleShot(0, self, self._place)
        return False

    def _place(self) -> None:
        player, course = self._player, self._player.course
        staged = course is not None and all(s.controls is not None for s in course.lesson.steps)
        crowded = player.all_controls and self._window.height() < _HEIGHT_FOR_WHOLE_DOCKS
        home = self._across if staged and not crowded else self._slot
        if home.indexOf(self._panel) < 0:
            home.addWidget(self._panel)
            self._panel.setVisible(course is not None)
        self._bar.setVisible(home is self._across)
