"""The desktop app. Importing this package does not yet import Qt."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow

__all__ = ["MainWindow"]


def __getattr__(name: str) -> Any:
    if name == "MainWindow":
        from regression_studio.gui.main_window import MainWindow

        return MainWindow
    raise AttributeError(name)
