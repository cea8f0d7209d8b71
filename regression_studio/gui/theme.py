"""Every colour, line width, font and type size of the app."""

from functools import cache

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontDatabase, QGuiApplication, QPen
from PySide6.QtWidgets import QApplication

from regression_studio.resources import resource_path

FONT, FIXED_FONT = "DejaVu Sans", "DejaVu Sans Mono"

# Each role's colour in the light and in the dark. The data colours start from Okabe and Ito's
# palette, and are adjusted to stay distinct under simulations of three kinds of colour blindness.
_ROLES = {
    "window": ("#f1f3f7", "#15181e"),
    "card": ("#ffffff", "#1f232b"),
    "field": ("#ffffff", "#323946"),
    "border": ("#d9dee7", "#373e4b"),
    "grid": ("#edf0f4", "#2a2f39"),
    "text": ("#1d2533", "#e7eaf0"),
    "muted": ("#5c6779", "#a2abbb"),
    "faint": ("#9aa3b2", "#6b7484"),
    "accent": ("#0b69b0", "#56b4e9"),
    "tint": ("#e3effa", "#22384a"),
    "good": ("#007a59", "#3ccba0"),
    "warning": ("#9a6200", "#f0b43c"),
    "error": ("#c2410c", "#ff8f5a"),
    "notice": ("#fdf3de", "#3a3020"),
    "points": ("#0273b4", "#54b2e7"),
    "fit": ("#cf5a00", "#fa8e46"),
    "optimum": ("#059c6e", "#4edfb1"),
    "validation": ("#bd5c97", "#d48ab2"),
    "test": ("#535d6b", "#cad3e0"),
    "negative": ("#0273b4", "#54b2e7"),
    "positive": ("#e19000", "#febf3d"),
}
_SERIES = (
    ("#0273b4", "#059c6e", "#bd5c97", "#e19000", "#14abef", "#4d48b5", "#7a5c3e", "#444c58"),
    ("#54b2e7", "#4edfb1", "#d48ab2", "#febf3d", "#a3daf5", "#898ff5", "#c2a382", "#e4e9eb"),
)
_BASE_PIXELS = 13

Colour = str | int
"""A role such as "fit", a literal "#rrggbb", or a position in the series of distinct colours."""


@cache
def _install_fonts() -> None:
    """The app brings its own, so that text takes the same room on every system."""
    for path in sorted(resource_path("fonts").glob("*.ttf")):
        QFontDatabase.addApplicationFont(str(path))
    font = QFont(FONT, QApplication.font().pointSize())
    font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # keeps the widths
    QApplication.setFont(font)


class Theme(QObject):
    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        _install_fonts()
        self.font_scale = 1.0
        self.line_scale = 1.0
        self.pixel_ratio = 1.0
        """The screen's pixels to one of the layout's. Plots' pens are measured in the former."""
        self.forced_dark: bool | None = None
        self._follow_system()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)

    @property
    def dark(self) -> bool:
        return self._system_dark if self.forced_dark is None else self.forced_dark

    def set_dark(self, dark: bool | None) -> None:
        """None follows the system."""
        self.forced_dark = dark
        self.changed.emit()

    def set_scale(self, font: float, line: float) -> None:
        self.font_scale, self.line_scale = font, line
        self.changed.emit()

    def set_pixel_ratio(self, ratio: float) -> None:
        if ratio != self.pixel_ratio:
            self.pixel_ratio = ratio
            self.changed.emit()

    def _follow_system(self) -> None:
        self._system_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        self.changed.emit()

    def colour(self, colour: Colour, opacity: float = 1.0) -> QColor:
        if isinstance(colour, int):
            series = _SERIES[self.dark]
            result = QColor(series[colour % len(series)])
        else:
            result = QColor(colour if colour.startswith("#") else _ROLES[colour][self.dark])
        result.setAlphaF(opacity)
        return result

    def names(self) -> dict[str, str]:
        """Each role as "#rrggbb", for style sheets and rich text."""
        return {role: pair[self.dark] for role, pair in _ROLES.items()}

    def pen(
        self, colour: Colour, width: float = 1.0, *, dashed: bool = False, opacity: float = 1.0
    ) -> QPen:
        pen = QPen(self.colour(colour, opacity), width * self.line_scale)
        pen.setCosmetic(True)
        if dashed:
            pen.setStyle(Qt.PenStyle.DashLine)
        return pen

    def pixels(self, relative: float = 1.0) -> int:
        """A type size, as a multiple of the body text's."""
        return round(_BASE_PIXELS * self.font_scale * relative)

    def font(self, relative: float = 1.0, *, bold: bool = False) -> QFont:
        font = QGuiApplication.font()
        font.setPixelSize(self.pixels(relative))
        font.setBold(bold)
        return font
