"""Dresses Qt's widgets in the theme. A widget picks a look with its `role` property."""

from string import Template

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QApplication, QWidget

from regression_studio.gui.theme import Theme
from regression_studio.resources import resource_path

_SHEET = Template("""
QWidget { font-size: ${body}px; }
QMainWindow::separator, QSplitter::handle { background: $window; width: 8px; height: 8px; }
QMenuBar { background: $window; padding: 2px 4px; }
QMenuBar::item { padding: 3px 9px; border-radius: 5px; }
QMenuBar::item:selected { background: $tint; color: $text; }
QToolBar { border: none; background: $window; padding: 0; }
QScrollArea, QScrollArea > QWidget > QWidget#page { background: transparent; border: none; }
QToolTip { background: $card; color: $text; border: 1px solid $border; padding: 5px; }

[role="card"] { background: $card; border: 1px solid $border; border-radius: 8px; }
[role="popup"] { background: $card; border: 1px solid $faint; }
[role="popup"] QLineEdit { border: 1px solid $accent; border-radius: 6px; padding: 5px; }
[role="notice"] { background: $notice; border-radius: 8px; }
[role="held"] { background: $notice; border: 1px solid $warning; border-radius: 8px; }
QLabel[role="title"] { font-weight: 600; font-size: ${title}px; }
QLabel[role="heading"] { color: $muted; font-weight: 600; font-size: ${small}px; }
QLabel[role="muted"], QLabel[role="working"] { color: $muted; }
QLabel[role="small"] { color: $muted; font-size: ${small}px; }
QLabel[role="mistake"] { color: $error; font-size: ${small}px; }
QLabel[role="large"] { font-size: ${large}px; }
QLabel[role="good"] { color: $good; font-weight: 600; }
QLabel[role="warning"] { color: $warning; font-weight: 600; }
QLabel[role="bad"] { color: $error; font-weight: 600; }
#formulaBox { background: $field; border: 1px solid $faint; border-radius: 4px; }
#formulaBox:focus { border-color: $accent; }

QPushButton { background: $field; border: 1px solid $border; border-radius: 6px;
    padding: 4px 11px; }
QPushButton:hover, QPushButton:checked { background: $tint; }
QPushButton:focus { border-color: $accent; }
QPushButton:disabled { color: $faint; }
QPushButton[role="fix"] { background: $tint; color: $accent; border-color: $tint;
    font-weight: 600; }
QPushButton[role="fix"]:hover, QPushButton[role="fix"]:focus { border-color: $accent; }
QPushButton[role="picker"] { color: $accent; text-align: left; }
QToolButton { background: $field; border: 1px solid $border; border-radius: 6px; padding: 2px; }
QToolButton[role="icon"] { background: transparent; border-color: transparent; padding: 2px 5px; }
QToolButton:hover { background: $tint; }
QToolButton:focus { border-color: $accent; }
QToolButton:disabled { color: $faint; }
[role="tools"] QCheckBox { min-height: ${tool}px; margin-right: 2px; }
[role="tools"] QPushButton, #lessonPanel QPushButton { padding: 3px 7px; }
QToolButton::menu-indicator { image: none; }
QToolButton[role="fold"], QToolButton[role="fold"]:checked { background: transparent;
    border-color: transparent; color: $accent; padding: 2px 0; }

QCheckBox::indicator, QListView::indicator { width: ${body}px; height: ${body}px;
    background: $field; border: 1px solid $faint; border-radius: 3px; }
QCheckBox::indicator:checked, QListView::indicator:checked { background: $accent;
    border-color: $accent; image: url("$tick"); }
QCheckBox::indicator:disabled { border-color: $border; }
QCheckBox::indicator:checked:disabled { background: $faint; }

QTabBar::tab { background: transparent; color: $muted; padding: 4px 7px;
    border-bottom: 2px solid transparent; }
QTabBar QToolButton { background: $window; border: none; padding: 0; border-radius: 0; }
QTabBar::tab:hover { color: $text; }
QTabBar::tab:selected { color: $accent; border-bottom-color: $accent; }

QSlider { min-height: ${slider}px; }
QSlider::groove:horizontal { height: 4px; background: $border; border-radius: 2px; }
QSlider::sub-page:horizontal { background: $accent; border-radius: 2px; }
QSlider::handle:horizontal { background: $card; border: 2px solid $accent; width: ${knob}px;
    margin: -${overhang}px 0; border-radius: ${radius}px; }
QSlider::handle:horizontal:focus { background: $accent; }
QSlider::sub-page:horizontal:disabled { background: $border; }
QSlider::handle:horizontal:disabled { border-color: $border; }
QProgressBar { background: $border; border: none; border-radius: 3px; max-height: 6px; }
QProgressBar::chunk { background: $accent; border-radius: 3px; }

QTableView, QListView[role="list"] { background: $card; border: none; gridline-color: $grid;
    selection-background-color: $tint; selection-color: $text; }
QListView[role="contents"] { background: transparent; border: none; outline: none; }
QListView[role="contents"]::item { padding: 5px 6px; border-radius: 6px; }
QListView[role="contents"]::item:selected { background: $tint; color: $accent; }
QHeaderView, QTableCornerButton::section { background: $card; border: none; }
QHeaderView::section { background: $card; color: $muted; border: none; padding: 2px 6px;
    border-bottom: 1px solid $border; }
QAbstractScrollArea::corner { background: transparent; border: none; }
QScrollBar { background: transparent; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: $border; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 28px; }
QScrollBar::handle:horizontal { min-width: 28px; }
QScrollBar::handle:hover { background: $faint; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: transparent; }
""")

_Role = QPalette.ColorRole
_PALETTE = {
    "window": (_Role.Window, _Role.AlternateBase),
    "field": (_Role.Base, _Role.Button),
    "card": (_Role.HighlightedText, _Role.ToolTipBase, _Role.Light),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
    "accent": (_Role.Highlight, _Role.Link, _Role.Accent),
    "faint": (_Role.PlaceholderText, _Role.Dark),
    "border": (_Role.Mid,),
}


def apply_theme(window: QWidget, theme: Theme) -> None:
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")  # the one style that obeys a palette on every system
    menu_font = QApplication.font("QMenuBar")  # type: ignore[call-overload]
    if menu_font.family() != QApplication.font().family():
        # A new style or colour scheme brings back the system's fonts for menus and lists.
        QApplication.setFont(QApplication.font())
    palette = QPalette()
    for colour, roles in _PALETTE.items():
        for role in roles:
            palette.setColor(role, theme.colour(colour))
    for role in _PALETTE["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, theme.colour("faint"))
    QApplication.setPalette(palette)
    window.setStyleSheet(style_sheet(theme))


def style_sheet(theme: Theme) -> str:
    sizes = {"body": 1.0, "small": 0.9, "title": 1.08, "large": 1.35, "tool": 2.0}
    pixels = {name: theme.pixels(size) for name, size in sizes.items()}
    radius = theme.pixels(0.54)  # of a slider's handle, whose border and groove are 2 px a side
    pixels |= {"radius": radius, "overhang": radius - 2, "knob": 2 * radius - 4}
    pixels["slider"] = 2 * radius + 6
    tick = resource_path("icons", "tick-dark.png" if theme.dark else "tick-light.png").as_posix()
    return _SHEET.substitute(theme.names(), tick=tick, **pixels)


def set_role(widget: QWidget, role: str) -> None:
    """Change the look of a widget that may already be on screen."""
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
