"""The palette, as seen with each kind of colour blindness, and the choice of light or dark."""

import re
import unicodedata
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QFont, QFontInfo, QGuiApplication, QRawFont

from regression_studio.gui.styling import apply_theme
from regression_studio.gui.theme import FONT, Theme
from regression_studio.gui.views.fitting.layers.fitted_curve import FittedCurve
from regression_studio.gui.views.rendering import to_svg
from regression_studio.resources import resource_path

# Machado, Oliveira and Fernandes (2009), at full severity, acting on linear RGB.
VISION = {
    "usual": np.eye(3),
    "protanopia": [[0.1523, 1.0526, -0.2049], [0.1145, 0.7863, 0.0992], [-0.0039, -0.0481, 1.0520]],
    "deuteranopia": [[0.3673, 0.8606, -0.228], [0.2801, 0.6725, 0.0474], [-0.0118, 0.0429, 0.9689]],
    "tritanopia": [[1.2555, -0.0767, -0.1788], [-0.0784, 0.9308, 0.1476], [0.0047, 0.6914, 0.3039]],
}
XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
SEEN_TOGETHER = [
    ("points", "fit", "optimum", "validation", "test"),
    ("negative", "positive", "fit"),
    ("fit", *range(8)),
]
# In CIELAB about 2 can just be told apart, side by side.
CLEARLY_DIFFERENT = 15


def linear(colour):
    rgb = np.array(colour.getRgbF()[:3])
    return np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)


def lab(colour, vision):
    xyz = XYZ @ np.clip(VISION[vision] @ linear(colour), 0, 1) / XYZ.sum(axis=1)
    x, y, z = np.where(xyz > 0.008856, np.cbrt(xyz), 7.787 * xyz + 16 / 116)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def contrast(a, b):
    darker, lighter = sorted(XYZ[1] @ linear(colour) for colour in (a, b))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.fixture(params=[False, True], ids=["light", "dark"])
def theme(request, qapp):
    theme = Theme()
    theme.set_dark(request.param)
    return theme


@pytest.mark.parametrize("vision", VISION)
def test_colours_that_share_a_plot_stay_apart(theme, vision):
    distances = {
        (a, b): np.linalg.norm(lab(theme.colour(a), vision) - lab(theme.colour(b), vision))
        for group in SEEN_TOGETHER
        for a, b in combinations(group, 2)
    }
    assert not {pair: round(d) for pair, d in distances.items() if d < CLEARLY_DIFFERENT}


def test_text_has_the_contrast_that_wcag_asks_for(theme):
    for text in ("text", "muted", "accent", "good", "warning", "error"):
        for ground in ("window", "card", "notice"):
            assert contrast(theme.colour(text), theme.colour(ground)) >= 4.5, (text, ground)


def test_plotted_colours_stand_out_from_the_card(theme):
    colours = {colour for group in SEEN_TOGETHER for colour in group}
    assert not [c for c in colours if contrast(theme.colour(c), theme.colour("card")) < 2.5]


def test_lines_keep_their_width_on_a_dense_screen_and_in_its_exports(studio):
    view = studio.view("fit")
    curve, exported = view.layer(FittedCurve).curve.item, to_svg(view)
    usual = curve.opts["pen"].widthF()
    studio.session.theme.set_pixel_ratio(2.0)
    studio.settle()
    widths = partial(re.findall, r'stroke-width="[\d.]+"')
    assert set(widths(to_svg(view))) == set(widths(exported))
    assert curve.opts["pen"].widthF() == 2 * usual


class System(QObject):
    """Stands in for the desktop, whose scheme a test cannot change."""

    colorSchemeChanged = Signal()
    scheme = Qt.ColorScheme.Light

    def colorScheme(self):
        return self.scheme


def test_the_theme_follows_the_system_until_it_is_overridden(qtbot, monkeypatch):
    system = System()
    monkeypatch.setattr(QGuiApplication, "styleHints", lambda: system)
    theme = Theme()
    assert not theme.dark
    system.scheme = Qt.ColorScheme.Dark
    with qtbot.waitSignal(theme.changed):
        system.colorSchemeChanged.emit()
    assert theme.dark
    theme.set_dark(False)
    assert not theme.dark


def test_the_menu_overrides_the_theme(studio):
    studio.trigger("darkThemeAction")
    assert studio.window.grab().toImage().pixelColor(2, 300).lightness() < 60
    studio.trigger("systemThemeAction")
    assert studio.session.theme.forced_dark is None and not studio["darkThemeAction"].isChecked()


def test_the_window_is_set_in_the_font_that_it_brings(studio):
    for name in ("verdictLabel", "dataTable", "alphaBox", "methodBox"):
        assert studio[name].fontInfo().family() == FONT
    assert QFontInfo(studio.session.theme.font(bold=True)).family() == FONT


def test_the_systems_fonts_for_menus_and_lists_give_way(studio, qapp):
    for kind in ("QMenuBar", "QAbstractItemView"):
        qapp.setFont(QFont("DejaVu Sans Mono"), kind)
    apply_theme(studio.window, studio.session.theme)
    for widget in (studio.window.menuBar(), studio["dataTable"]):
        assert widget.fontInfo().family() == FONT


@pytest.mark.parametrize("file", ["DejaVuSans.ttf", "DejaVuSans-Bold.ttf"])
def test_the_font_has_every_character_of_the_app_its_lessons_and_its_manual(qapp, file):
    root = resource_path().parent
    patterns = ("regression_studio/**/*.py", "resources/**/*.reglesson", "docs/*.md")
    paths = [path for pattern in patterns for path in root.glob(pattern)]
    used = set().union(*(path.read_text(encoding="utf-8") for path in paths))
    font = QRawFont(str(resource_path("fonts", file)), 13)
    lacking = {c for c in used if c.isprintable() and not font.supportsCharacter(ord(c))}
    # The reader recognises a few Chinese words, such as those in dates, which the app never writes.
    assert "θ" in used and not {c for c in lacking if not unicodedata.name(c).startswith("CJK")}
