"""A dialog that stays open while its effect is watched on the plots."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QDialog, QPushButton

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow


class SideDialog(QDialog):
    def __init__(self, window: "MainWindow", name: str, title: str) -> None:
        super().__init__(window)
        self.main_window, self.session = window, window.session
        self.setObjectName(name)
        self.setWindowTitle(title)
        self._placed = False

    def present(self) -> None:
        """At first it stands over the data pane, where it hides no plot."""
        if not self._placed:
            self._placed = True
            for button in self.findChildren(QPushButton):
                button.setAutoDefault(False)  # Enter finishes a typed number and nothing more
            width = max(self.main_window.data_dock.width() + 10, self.session.theme.pixels(18.5))
            self.resize(width, max(self.sizeHint().height(), self.heightForWidth(width)))
            corner = QPoint(0, self.main_window.menuBar().height())
            self.move(self.main_window.mapToGlobal(corner))
        self.show()
        self.raise_()
        self.activateWindow()
