"""Chooses the target and the features, from up to ten thousand columns."""

from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractListModel, QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListView, QMenu, QToolButton, QWidget

from regression_studio.data.derived import lineage
from regression_studio.expressions.tree import names_in
from regression_studio.gui.panes.shape_menu import add_shapes
from regression_studio.gui.panes.table_model import ROOT, Index, Role
from regression_studio.gui.panes.table_view import shown_table
from regression_studio.gui.session.session import Session
from regression_studio.gui.widgets.inputs import Choice
from regression_studio.gui.widgets.layout import boxed, column, row
from regression_studio.gui.widgets.offers import Offer, OfferButtons
from regression_studio.gui.widgets.row_action import RowAction
from regression_studio.gui.widgets.text import describe, label, tooltip
from regression_studio.study import editing
from regression_studio.study.defaults import target_is_a_guess
from regression_studio.study.study import Study
from regression_studio.study.unsuitable import Reason, uncertainty_of
from regression_studio.text.phrases import listed, quoted

_LINES_SHOWN, _FEWEST_LINES = 6, 4
_HEIGHT_FOR_THE_REST = 500
_MOST_LEVELS_OFFERED = 30
_QUESTION = "What do you want to predict? This target is a guess."
_TARGET_TIP = "The column to predict: y."
_SHAPE_TIP = "Give this feature a curve or a logarithm, or multiply it by another."
_FEATURES_TIP = "The columns to predict it from: x."


class FeatureList(QAbstractListModel):
    ticked = Signal(str, bool)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.names: list[str] = []
        self._chosen: set[str] = set()

    def show(self, names: list[str], chosen: set[str]) -> None:
        if names != self.names:
            self.beginResetModel()
            self.names, self._chosen = names, chosen
            self.endResetModel()
        elif chosen != self._chosen and names:
            self._chosen = chosen
            self.dataChanged.emit(self.index(0), self.index(len(names) - 1))

    def shape_tip(self, row: int) -> str:
        return _SHAPE_TIP if self.names[row] in self._chosen else ""

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        name = self.names[index.row()]
        if role == Role.CheckStateRole:
            return Qt.CheckState.Checked if name in self._chosen else Qt.CheckState.Unchecked
        if role == Role.ToolTipRole:
            return tooltip(name)
        return name if role == Role.DisplayRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role == Role.CheckStateRole:
            self.ticked.emit(self.names[index.row()], Qt.CheckState(value) == Qt.CheckState.Checked)
        return role == Role.CheckStateRole


class ColumnChooser(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._names: tuple[str, ...] = ()
        self._targets: tuple[str | None, ...] = ()
        self._target = describe(Choice(), "targetBox", "Target", _TARGET_TIP)
        self._features = FeatureList(self)
        self._list = describe(QListView(), "featureList", "Features", _FEATURES_TIP)
        self._list.setProperty("role", "list")
        self._list.setUniformItemSizes(True)
        self._list.setLayoutMode(QListView.LayoutMode.Batched)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.setModel(self._features)
        self.shapes = RowAction(self._list, "shape ▾", self._features.shape_tip)
        self._list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._filter = describe(QLineEdit(), "featureFilter", "Find a column")
        self._filter.setPlaceholderText("Find a column")
        self._filter.setClearButtonEnabled(True)
        self._count = label()
        self._bulk = [self._bulk_button("All", True), self._bulk_button("None", False)]
        target = row(label("Target"), self._target)
        target.setStretch(1, 1)
        heading = row(self._count, None, *self._bulk, spacing=0)
        self._question = describe(
            label(_QUESTION, wrap=True), "targetQuestionLabel", "What to predict"
        )
        keep = describe(QToolButton(), "keepTargetButton", "Keep this target")
        keep.setText("Keep")
        keep.clicked.connect(self._keep_target)
        self._asking = boxed(row(self._question, keep, margin=6))
        self._asking.setProperty("role", "notice")
        self._offers = OfferButtons(stacked=True)
        self._offers.setObjectName("featureOffers")
        parts = (self._asking, target, heading, self._filter, self._list, self._offers)
        self.setLayout(column(*parts, spacing=4))

        self._target.chosen.connect(self._choose_target)
        self._features.ticked.connect(lambda name, on: self._tick([name], on))
        self.shapes.clicked.connect(self._offer_shapes)
        self._list.customContextMenuRequested.connect(self._offer_shapes_at)
        self._filter.textChanged.connect(self._refresh)
        session.document.replaced.connect(self._filter.clear)
        session.controls_outdated.connect(self._refresh)
        session.theme.changed.connect(self._refresh)
        self._refresh()

    def _bulk_button(self, text: str, on: bool) -> QToolButton:
        tip = f"{'Tick' if on else 'Untick'} every column listed"
        button = describe(QToolButton(), f"{text.lower()}FeaturesButton", tip)
        button.setText(text)
        button.clicked.connect(lambda: self._tick(self._features.names, on))
        return button

    def _refresh(self) -> None:
        chosen, names = self._session.chosen, shown_table(self._session.study).names
        # A formula's left side may be no column.
        targets = (
            *names,
            *({chosen.target} - {None, *names} if chosen.formula or chosen.equation else ()),
        )
        if targets != self._targets:
            self._names, self._targets = names, targets
            self._target.offer([(str(name), name) for name in targets])
        self._target.show_value(chosen.target)
        offered = [name for name in names if name != chosen.target]
        many = len(offered) > _LINES_SHOWN
        wanted = self._filter.text().casefold() if many else ""
        found = [name for name in offered if wanted in name.casefold()]
        features = set(chosen.features or ())
        self._features.show(found, features)
        self._count.setText(f"Features ({len(features):,})" if many else "Features")
        self._filter.setVisible(many)
        for button in self._bulk:
            button.setVisible(len(names) > 3)
        room = (self.window().height() - _HEIGHT_FOR_THE_REST) // self._session.theme.pixels(3)
        lines = min(max(len(offered), 1), max(room, _FEWEST_LINES))
        line_height = max(self._list.sizeHintForRow(0), self._session.theme.pixels(1.35))
        self._list.setMaximumHeight(lines * line_height + 4)
        self._list.setMinimumHeight(min(lines, _FEWEST_LINES) * line_height + 4)
        self._suggest()

    def _suggest(self) -> None:
        study, outcome = self._session.study, self._session.outcome
        target = self._session.chosen.target
        self._asking.setVisible(
            bool(target and target_is_a_guess(study.table, study.settings, target))
        )
        table = outcome.study.table
        left_out = outcome.left_out if study.settings.features is None else {}
        columns = [table.by_name[name] for name in left_out]
        marked = [name for name, reason in left_out.items() if reason is Reason.MARKS]
        most = min(_MOST_LEVELS_OFFERED, table.row_count // 2)
        texts = [
            each.name
            for each in columns
            if left_out[each.name] is Reason.TEXT and 2 <= len(each.levels) <= most
        ]
        offers: list[Offer] = []
        if texts:
            what = quoted(texts[0]) if len(texts) == 1 else f"{len(texts):,} text features"
            offers.append((f"Add {what}", partial(self._tick, texts, True)))
        if marked:
            ignore = partial(editing.ignore_marks, names=marked)
            offers.append(self._session.edit_offer(f"Ignore the marks in {listed(marked)}", ignore))
        run = outcome.run
        unweighted = run and run.family.predicts_observations and not run.settings.weight_columns
        fitted = outcome.study
        measured = lineage(fitted.recipes, names_in(fitted.left_side))[0] if unweighted else []
        if len(measured) == 1 and (name := uncertainty_of(fitted.full_table, measured[0])):
            work = partial(Study.with_error_bars, measured=measured[0], sigma=name)
            offers.append(self._session.edit_offer(f"Error bars from {quoted(name)}", work))
        self._offers.offer(offers)
        self._offers.setVisible(bool(offers))

    def _offer_shapes_at(self, point: QPoint) -> None:
        """By a right click or, for the row that the keyboard is on, the menu key."""
        index = self._list.indexAt(point) if self._list.underMouse() else self._list.currentIndex()
        if index.isValid():
            self._offer_shapes(index.row())

    def _offer_shapes(self, row: int) -> None:
        menu = QMenu(self)
        menu.setToolTipsVisible(True)
        menu.aboutToHide.connect(menu.deleteLater)
        add_shapes(menu, self._session, self._features.names[row])
        menu.popup(self._list.viewport().mapToGlobal(self.shapes.place(row).bottomLeft()))

    def _choose_target(self, target: str) -> None:
        self._session.document.change("Change the target", target=target)

    def _keep_target(self) -> None:
        study = self._session.study.with_settings(target=self._session.chosen.target)
        self._session.document.edit("Keep the target", study)

    def _tick(self, names: list[str], on: bool) -> None:
        chosen = self._session.chosen
        before = set(chosen.features or ())
        after = before | set(names) if on else before - set(names)
        features = tuple(name for name in self._names if name in after)
        self._session.document.change(
            "Change the features", target=chosen.target, features=features
        )
