"""Exports a lesson as a page to print, with the real views drawn out of sight."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QColor, QFont
from PySide6.QtWidgets import QPushButton, QSlider

from regression_studio import __version__
from regression_studio.export.report import Figure, inline_svg
from regression_studio.export.templates import render
from regression_studio.files import atomic_write
from regression_studio.gui.exporting.easel import Easel
from regression_studio.gui.exporting.exporter import Exporter
from regression_studio.gui.exporting.relay import Drawing, Relay
from regression_studio.gui.lessons.prose import as_html, typeset_ahead
from regression_studio.gui.lessons.scenery import set_zoom
from regression_studio.gui.lessons.spotlight import named, with_captions
from regression_studio.gui.plotting.plot import Plot
from regression_studio.gui.session.session import Session
from regression_studio.gui.views.registry import view_entry, view_names
from regression_studio.gui.views.rendering import to_svg
from regression_studio.lessons.course import Course
from regression_studio.lessons.handout import Sheet, sheets
from regression_studio.lessons.lesson import Lesson

_HALF_PAGE, _WHOLE_PAGE = QSize(420, 260), QSize(840, 280)
_FOR_TWO_PLOTS = QSize(900, 345)  # any lower, and a view with two shows one
_TEXT_PIXELS, _PIXEL_RATIO, _INK = 13, 4, "#1d2533"
_PAPER = f"""*, QHeaderView::section {{
    color: {_INK}; background: white; alternate-background-color: white; border: none; }}"""


def export_handout(
    exporter: Exporter, session: Session, lesson: Lesson, path: Path, *, answers: bool
) -> None:
    font = session.theme.font()
    font.setPixelSize(_TEXT_PIXELS)

    def prepare() -> list[Sheet]:
        found = sheets(Course(lesson), answers=answers)
        typeset_ahead([*(text for s in found for text in (s.text, s.task)), *lesson.recap])
        return found

    def draw(found: list[Sheet]) -> None:
        relay = Relay(exporter, _figures(found), "Drawing the handout", len(found))
        texts = {*(text for s in found for text in (s.text, s.task)), *lesson.recap}
        rich = {} if lesson.plain else {text: _fragment(text, font) for text in texts}
        exporter.write(path, partial(_write, path, lesson, found, relay, rich, answers), relay)

    exporter.submit("Fitting the lesson’s steps", prepare, draw)


def _write(
    path: Path,
    lesson: Lesson,
    found: Sequence[Sheet],
    drawn: Iterable[list[Figure]],
    rich: dict[str, str],
    answers: bool,
) -> str:
    pictured = [
        (sheet, [(f, inline_svg(f.svg, f"figure{n}-{k}-")) for k, f in enumerate(figures)])
        for n, (sheet, figures) in enumerate(zip(found, drawn, strict=True))
    ]
    page = render(
        "handout.html.j2",
        version=__version__,
        lesson=lesson,
        sheets=pictured,
        rich=rich,
        answers=answers,
    )
    with atomic_write(path) as file:
        file.write(page.encode(errors="replace"))
    return "Open it in a browser to print it."


def _fragment(text: str, font: QFont) -> str:
    width = _WHOLE_PAGE.width()
    page = as_html(text, font, QColor(_INK), width=width, pixel_ratio=_PIXEL_RATIO, link=False)
    return page[page.index(">", page.index("<body")) + 1 : page.rindex("</body>")]


def _figures(found: Sequence[Sheet]) -> Drawing[list[Figure]]:
    printable = set(view_names()) - {"timing"}  # it is of the reader's own computer
    for sheet in found:
        names = [name for name in sheet.views or ["fit"] if name in printable]
        easel, figures = Easel(sheet.run), []
        try:
            easel.states.set_all(sheet.options)
            if sheet.frame is not None:
                easel.playback.seek(sheet.frame)
            if sheet.pins:
                easel.document.edit("Pin", pins=sheet.pins)
            for name in names:
                wide = len(names) % 2 == 1 and name == names[-1]
                view = easel.put_up(name)
                view.content.setStyleSheet(_PAPER)  # tables and labels follow the window's theme
                set_zoom(view, sheet.step.zoom)
                whole = _FOR_TWO_PLOTS if len(view.findChildren(Plot)) > 1 else _WHOLE_PAGE
                yield from easel.fit_to(size := whole if wide else _HALF_PAGE)
                controls = *view.findChildren(QPushButton), *view.findChildren(QSlider)
                for part in (*with_captions(named(view, sheet.step.hide)), *controls):
                    part.hide()
                yield from easel.fit_to(size)
                if not view.message:
                    title = view.title or view_entry(name).label
                    figures.append(Figure(title, to_svg(view), wide=wide))
        finally:
            easel.close()
        yield figures
