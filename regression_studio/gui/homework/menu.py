"""The way into the homework check, which is built on first use."""

from functools import cache

from regression_studio.gui.panes.docks import Docks
from regression_studio.gui.panes.side_dialog import SideDialog
from regression_studio.gui.panes.stage import Stage
from regression_studio.gui.session.opener import Opener
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.menus import Menus

_TIP = "Paste your own θ or costs, and find out why they differ from ours."


def add_homework(
    menus: Menus, session: Session, opener: Opener, stage: Stage, docks: Docks
) -> None:
    @cache
    def dialog() -> SideDialog:
        from regression_studio.gui.homework.dialog import HomeworkDialog

        return HomeworkDialog(session, opener, stage, docks)

    text = "Check my &homework…"
    menus.add("Learn", "tools", text, lambda: dialog().present(), name="homeworkAction", tip=_TIP)
