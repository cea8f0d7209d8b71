"""SVG exports, drawn again by QSvgRenderer and read as markup."""

import re
from datetime import date
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from scipy.ndimage import maximum_filter

from regression_studio.gui.views.rendering import to_image, to_svg

SVG = "{http://www.w3.org/2000/svg}"


def open_month(studio):
    noise = np.random.default_rng(0).normal(size=30)
    studio.open_columns(day=[date(2024, 3, k + 1) for k in range(30)], y=np.arange(30) + noise)
    studio.change(method="gd", alpha=0.3)


def enlarged(studio, name):
    studio.window.stage.enlarge(name)
    studio.settle()
    return studio.window.stage.view(name)


def colourfulness(image):
    """Near 0 for the card, the grid and text, whose smoothing differs between renderers."""
    colours = np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)
    return np.ptp(colours[..., :3], axis=2).astype(int)


def corners(path):
    return np.array(
        re.findall(r"(-?[\d.]+),(-?[\d.]+)", path.get("d") or path.get("points")), float
    )


def lines_of(root, colour):
    groups = (g for g in root.iter(f"{SVG}g") if g.get("stroke") == colour)
    return [(g, corners(line)) for g in groups if g.get("fill") == "none" for line in g]


@pytest.mark.parametrize(
    ("open_data", "names"),
    [
        (open_month, ["fit", "cost", "landscape", "surface", "slice", "residuals"]),
        (lambda studio: studio.open_classes(), ["fit", "classes"]),
    ],
)
def test_an_svg_looks_like_the_png(studio, open_data, names):
    open_data(studio)
    for name in names:
        view = enlarged(studio, name)
        svg, expected = to_svg(view), to_image(view, 1.0)
        assert "vector-effect" not in svg
        drawn = QImage(expected.size(), expected.format())
        with QPainter(drawn) as painter:
            QSvgRenderer(svg.encode()).render(painter)
        both = colourfulness(drawn), colourfulness(expected)
        assert np.count_nonzero(both[1] > 120) > 200, name
        extra, lost = (one > maximum_filter(other, 3) + 80 for one, other in (both, both[::-1]))
        assert not lost.any(), name
        if name not in ("landscape", "residuals"):  # QSvgRenderer ignores the clips that they need
            assert not extra.any(), name


def test_a_straight_fit_over_a_month_is_straight(studio):
    open_month(studio)
    root = ElementTree.fromstring(to_svg(enlarged(studio, "fit")))
    lines = lines_of(root, studio.session.theme.names()["fit"])
    x, y = np.vstack(
        [
            points
            for group, points in lines
            if float(group.get("stroke-width")) > 2 and points[:, 1].max() > 40
        ]
    ).T
    assert np.ptp(x) > 400 and np.ptp(y) > 200
    assert abs(y - np.polyval(np.polyfit(x, y, 1), x)).max() < 0.05


def test_the_path_over_the_contours_is_inside_its_clip(studio):
    studio.open_line(features=2)
    studio.change(method="gd")
    root = ElementTree.fromstring(to_svg(enlarged(studio, "landscape")))
    lines = lines_of(root, studio.session.theme.names()["fit"])
    group, points = max(lines, key=lambda line: np.ptp(line[1], axis=0).sum())
    (box,) = root.find(f".//{SVG}clipPath[@id='{group.get('clip-path')[5:-1]}']")
    x, y, width, height = (float(box.get(key)) for key in ("x", "y", "width", "height"))
    assert np.ptp(points, axis=0).sum() > 100
    assert ((points >= [x, y]) & (points <= [x + width, y + height])).all()


def test_exported_checks_name_their_rows(studio):
    studio.open_classes()
    studio.change(validation=0.25)
    assert "Training rows" in to_svg(enlarged(studio, "residuals"))
    view = enlarged(studio, "classes")
    assert "Predicted y (training rows)" in to_svg(view)
    studio.choose("classesRowsBox", "validation")
    assert "Predicted y (validation rows)" in to_svg(view) and "raining" not in to_svg(view)
