import numpy as np

from regression_studio.data.table import Column, Table
from regression_studio.gui.session.document import Document
from regression_studio.study.settings import Settings
from regression_studio.study.study import Study


def study_of(*y):
    columns = Column("x", np.arange(len(y), dtype=float)), Column("y", np.array(y, float))
    return Study(Table(columns), Settings())


def test_undo_and_redo_cover_settings_and_data():
    first, edited = study_of(1, 2, 4), study_of(1, 2, 5)
    document = Document(first)
    document.change("Degree", degree=2)
    assert not document.edited
    document.edit("Cell", edited)
    assert document.edited and document.undo_label == "Cell"
    document.undo()
    assert document.study.settings.degree == 2 and not document.edited
    document.undo()
    assert document.study is first and document.undo_label is None
    document.redo()
    document.redo()
    assert document.study is edited


def test_a_drag_is_one_step_and_the_next_drag_another():
    document = Document(study_of(1, 2, 4))
    for drag in ([0.1, 0.2, 0.3], [0.4, 0.5]):
        for alpha in drag:
            document.change("α", merge="slider", alpha=alpha)
        document.end_merge()
    document.undo()
    assert document.study.settings.alpha == 0.3
    document.undo()
    assert document.study.settings.alpha is None


def test_a_refused_or_empty_change_leaves_no_step():
    document = Document(study_of(1, 2, 4))
    assert not document.change("α", alpha=-1.0)
    assert document.change("Degree", degree=1)
    assert document.undo_label is None and document.study.settings == Settings()


def test_a_starting_theta_goes_when_the_terms_change():
    document = Document(study_of(1, 2, 4))
    document.change("Start", start=(1.0, 2.0))
    document.change("α", alpha=0.1)
    assert document.study.settings.start == (1.0, 2.0)
    document.change("Degree", degree=2)
    assert document.study.settings.start is None


def test_swapping_back_restores_the_work_with_its_history():
    document = Document(study_of(1, 2, 4))
    document.edit("Cell", mine := study_of(1, 2, 5))
    document.select(np.array([1]))
    set_aside = document.open(study_of(9, 8))
    assert not document.edited and document.undo_label is None and not len(document.selection)
    document.swap(set_aside)
    assert document.study is mine and document.edited and document.undo_label == "Cell"
    assert document.selection.tolist() == [1]
