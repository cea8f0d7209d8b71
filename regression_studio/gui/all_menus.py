"""Everything in the menus. A feature is a callable that is given the finished window.

Features are imported at every start, so they import anything heavy only when it is used.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from regression_studio.gui.editing.menu import Editing
from regression_studio.gui.editing.undoing import add_undo
from regression_studio.gui.exporting.apply_fit import ApplyFit
from regression_studio.gui.exporting.menu import ExportMenu
from regression_studio.gui.files.opening import Opening
from regression_studio.gui.files.recovering import Recovering
from regression_studio.gui.files.saving import Saving
from regression_studio.gui.files.title import keep_title
from regression_studio.gui.help.menu import HelpMenu
from regression_studio.gui.lessons.menu import Lessons
from regression_studio.gui.panes.layout_memory import LayoutMemory
from regression_studio.gui.panes.narrow_window import NarrowWindow
from regression_studio.gui.panes.playback_keys import add_playback_keys
from regression_studio.gui.panes.view_menu import add_view_menu
from regression_studio.gui.presenting.menu import add_presenting
from regression_studio.gui.samples.menu import Classroom
from regression_studio.gui.views.compare.menu import add_comparing

if TYPE_CHECKING:
    from regression_studio.gui.main_window import MainWindow

FEATURES: tuple[Callable[["MainWindow"], object], ...] = (
    Opening,
    Classroom,
    Lessons,
    keep_title,
    add_undo,
    Editing,
    Saving,
    Recovering,
    add_playback_keys,
    add_view_menu,
    add_presenting,
    LayoutMemory,
    NarrowWindow,
    HelpMenu,
    add_comparing,
    ExportMenu,
    ApplyFit,
)


def install_features(window: "MainWindow") -> dict[object, object]:
    """What each feature returned, under the feature itself."""
    return {feature: feature(window) for feature in FEATURES}
