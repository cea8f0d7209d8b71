"""A dialog that stays open while its effect is watched on the plots."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QDialog, QPushButton

from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.session.session import Session


class SideDialog(QDialog):
    def __init__(
        self, session: Session, docks: Docks, name: str, title: str, tall: bool = False
    ) -> None:
        super().__init__(docks.window)
        self.session, self._docks = session, docks
        self.setObjectName(name)
        self.setWindowTitle(title)
        self._tall, self._placed_at_scale = tall, 0.0
        session.shared.projecting.changed.connect(self._follow_projector)

    def present(self) -> None:
        self._place()
        self.show()
        self.raise_()
        self.activateWindow()

    def _follow_projector(self) -> None:
        if self.isVisible():
            self._place()

    def _place(self) -> None:
        """Over the data pane, or else at the right, so that it never hides the fit."""
        window, theme, dock = self._docks.window, self.session.theme, self._docks.data
        projecting = self.session.shared.projecting.value
        if self._placed_at_scale == theme.font_scale:
            return  # it stays wherever the user has put it
        self._placed_at_scale = theme.font_scale
        for button in self.findChildren(QPushButton):
            button.setAutoDefault(False)  # Enter finishes a typed number and nothing more
        at_left = dock.isVisible() and 0 <= dock.x() < window.width() / 4
        width = max(dock.width() + 10 if at_left else 0, theme.pixels(18.5))
        height = max(self.sizeHint().height(), self.heightForWidth(width))
        # Full screen arrives later than the news of it.
        area = window.screen().geometry() if projecting else window.geometry()
        top = theme.pixels(2)
        room = area.height() - theme.pixels(12 if projecting else 5)  # over the bars
        self.resize(width, min(theme.pixels(48) if self._tall else height, room))
        self.move(area.topLeft() + QPoint(0 if at_left else area.width() - width, top))
