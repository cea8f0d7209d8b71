"""Everything in the menus. A feature is a callable that is given the finished window.

Features are imported at every start, so they import anything heavy only when it is used.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from regression_studio.gui.features.apply_fit import ApplyFit
from regression_studio.gui.features.classroom import Classroom
from regression_studio.gui.features.comparing import add_comparing
from regression_studio.gui.features.editing import Editing
from regression_studio.gui.features.export_menu import ExportMenu
from regression_studio.gui.features.help_menu import HelpMenu
from regression_studio.gui.features.layout_memory import LayoutMemory
from regression_studio.gui.features.lessons import Lessons
from regression_studio.gui.features.narrow_window import NarrowWindow
from regression_studio.gui.features.opening import Opening
from regression_studio.gui.features.playback_keys import add_playback_keys
from regression_studio.gui.features.presenting import add_presenting
from regression_studio.gui.features.recovering import Recovering
from regression_studio.gui.features.saving import Saving
from regression_studio.gui.features.title import keep_title
from regression_studio.gui.features.undoing import add_undo
from regression_studio.gui.features.view_menu import add_view_menu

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
