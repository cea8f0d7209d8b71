"""The commands on the selected rows."""

from functools import partial

import numpy as np

from regression_studio.gui.session.session import Session
from regression_studio.study import editing
from regression_studio.text.phrases import counted


def delete_selected(session: Session) -> None:
    if len(rows := session.document.selection):
        work = partial(editing.delete_rows, rows=rows)
        session.editor.apply(f"Delete {counted(len(rows), 'row')}", work)


def exclude_selected(session: Session) -> None:
    rows = session.document.selection
    work = partial(editing.set_excluded, rows=rows, excluded=True)
    session.editor.apply(f"Exclude {counted(len(rows), 'row')}", work, partial(deselect, session))


def include_selected(session: Session) -> None:
    rows = session.document.selection

    def explain_conditions() -> None:
        if count := editing.count_under_conditions(session.study, rows):
            session.messages.show(
                f"A condition still excludes {count:,} of those rows. It is listed under the "
                "table, where a click removes it."
            )

    work = partial(editing.set_excluded, rows=rows, excluded=False)
    session.editor.apply(f"Include {counted(len(rows), 'row')}", work, explain_conditions)


def include_all(session: Session) -> None:
    session.document.change("Include every row", excluded=(), excluded_where=())


def deselect(session: Session) -> None:
    session.document.select(np.empty(0, np.intp))
