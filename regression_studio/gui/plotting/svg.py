"""A surface to paint on that writes plain SVG, with every shape already in pixels.

QSvgGenerator writes data coordinates to six digits, which turns a line over dates into stairs. It
also leaves stroke widths to `vector-effect`, which many programs ignore, and lets clips linger.
"""

import html
import math
import re
from base64 import b64encode
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from PySide6.QtCore import QBuffer, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPaintDevice,
    QPaintEngine,
    QPaintEngineState,
    QPainterPath,
    QPolygonF,
    QTextItem,
    QTransform,
)

_DPI = 96
_FALLBACKS = "Verdana, sans-serif"  # Verdana's letters are about as wide as the interface font's
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_DIRTY = QPaintEngine.DirtyFlag
_CLIP_CHANGES = (_DIRTY.DirtyClipPath | _DIRTY.DirtyClipRegion | _DIRTY.DirtyClipEnabled).value
_FILL_CHANGES = (_DIRTY.DirtyBrush | _DIRTY.DirtyOpacity).value
_STROKE_CHANGES = (_DIRTY.DirtyPen | _DIRTY.DirtyOpacity | _DIRTY.DirtyTransform).value
_CAPS = {Qt.PenCapStyle.SquareCap: "square", Qt.PenCapStyle.RoundCap: "round"}
_JOINS = {Qt.PenJoinStyle.BevelJoin: "bevel", Qt.PenJoinStyle.RoundJoin: "round"}
_COMMANDS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: " ",
}


class SvgPicture(QPaintDevice):
    def __init__(self, size: QSize, title: str) -> None:
        super().__init__()
        self._size, self._title, self._engine = size, title, _Engine()

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        kinds = QPaintDevice.PaintDeviceMetric
        return {
            kinds.PdmWidth: self._size.width(),
            kinds.PdmHeight: self._size.height(),
            kinds.PdmDepth: 32,
            kinds.PdmDevicePixelRatio: 1,
            kinds.PdmDevicePixelRatioScaled: round(self.devicePixelRatioFScale()),
        }.get(metric, _DPI)

    def markup(self) -> str:
        width, height, shapes = self._size.width(), self._size.height(), self._engine.shapes
        clips = dict.fromkeys(clip for clip, _, _ in shapes if clip)
        ids = {clip: f"clip{number}" for number, clip in enumerate(clips)}
        lines = [
            '<?xml version="1.0" encoding="UTF-8"?>',
            f'<svg width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
            'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">',
            f"<title>{_escaped(self._title)}</title><defs>",
            *(f'<clipPath id="{ids[clip]}"><rect {clip}/></clipPath>' for clip in clips),
            "</defs>",
        ]
        for (clip, style), alike in groupby(shapes, lambda shape: shape[:2]):
            clipped = f' clip-path="url(#{ids[clip]})"' if clip else ""
            lines += [f"<g {style}{clipped}>", *(element for _, _, element in alike), "</g>"]
        return "\n".join([*lines, "</svg>\n"])


def png_bytes(image: QImage) -> bytes:
    buffer = QBuffer()
    image.save(buffer, "PNG")  # type: ignore[call-overload]
    return bytes(buffer.data().data())


class _Engine(QPaintEngine):
    """It knows what the plots use: plain colours, and clips that are rectangles."""

    def __init__(self) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self.shapes: list[tuple[str, str, str]] = []
        """The clip, the style and the element of each."""
        self._clip_box: QRectF | None = None
        self._clip, self._fill, self._stroke = "", 'fill="none"', 'stroke="black"'
        self._to_pixels = QTransform()

    def begin(self, _device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: QPaintEngineState) -> None:
        changed = state.state().value
        if changed & _DIRTY.DirtyTransform.value:
            self._to_pixels = state.transform()
        if changed & _CLIP_CHANGES:
            self._update_clip(state)
        if changed & _FILL_CHANGES:
            brush = state.brush()
            is_filled = brush.style() != Qt.BrushStyle.NoBrush
            self._fill = self._paint("fill", brush.color()) if is_filled else 'fill="none"'
        if changed & _STROKE_CHANGES:
            self._stroke = self._stroke_style(state)

    def _update_clip(self, state: QPaintEngineState) -> None:
        changed, box = state.state(), self._clip_box
        if changed & (_DIRTY.DirtyClipPath | _DIRTY.DirtyClipRegion):
            shape = state.clipPath() if changed & _DIRTY.DirtyClipPath else state.clipRegion()
            box = self._to_pixels.mapRect(QRectF(shape.boundingRect()))
            operation = state.clipOperation()
            if operation == Qt.ClipOperation.IntersectClip and self._clip_box is not None:
                box &= self._clip_box
            self._clip_box = box = None if operation == Qt.ClipOperation.NoClip else box
        self._clip = _placed(box) if box is not None and state.isClipEnabled() else ""

    def drawPath(self, path: QPainterPath) -> None:
        mapped = self._to_pixels.map(path)
        elements: Any = map(mapped.elementAt, range(mapped.elementCount()))
        steps = "".join(f"{_COMMANDS[e.type]}{e.x:.2f},{e.y:.2f}" for e in elements)
        rule = "nonzero" if path.fillRule() == Qt.FillRule.WindingFill else "evenodd"
        self._add(f'{self._fill} fill-rule="{rule}" {self._stroke}', f'<path d="{steps}"/>')

    def drawPolygon(self, points: Sequence[QPointF], mode: Any) -> None:  # type: ignore[override]
        corners = " ".join(f"{p.x():.2f},{p.y():.2f}" for p in map(self._to_pixels.map, points))
        if mode == QPaintEngine.PolygonDrawMode.PolylineMode:
            self._add(f'fill="none" {self._stroke}', f'<polyline points="{corners}"/>')
        else:
            self._add(f"{self._fill} {self._stroke}", f'<polygon points="{corners}"/>')

    def drawRects(self, rects: Any, *_: Any) -> None:
        for rect in map(QRectF, rects):
            if self._to_pixels.isRotating():
                self.drawPolygon(QPolygonF(rect).toList(), QPaintEngine.PolygonDrawMode.ConvexMode)
            else:
                box = _placed(self._to_pixels.mapRect(rect.normalized()))
                self._add(f"{self._fill} {self._stroke}", f"<rect {box}/>")

    def drawEllipse(self, rect: Any) -> None:
        box: Any = self._to_pixels.mapRect(QRectF(rect)).getRect()
        x, y, rx, ry = box[0], box[1], box[2] / 2, box[3] / 2
        element = f'<ellipse cx="{x + rx:.2f}" cy="{y + ry:.2f}" rx="{rx:.3g}" ry="{ry:.3g}"/>'
        self._add(f"{self._fill} {self._stroke}", element)

    def drawTextItem(self, baseline: Any, item: QTextItem) -> None:
        font = item.font()
        size = font.pixelSize() if font.pixelSize() > 0 else font.pointSizeF() * _DPI / 72
        style = (
            f"{self._paint('fill', self.painter().pen().color())} "
            f"font-family=\"'{html.escape(font.family())}', {_FALLBACKS}\" "
            f'font-size="{size:g}" font-weight="{int(font.weight())}"'
            + ' font-style="italic"'
            * font.italic()
        )
        place = _matrix(QTransform.fromTranslate(baseline.x(), baseline.y()) * self._to_pixels)
        self._add(style, f'<text {place} xml:space="preserve">{_escaped(item.text())}</text>')

    def drawPixmap(self, target: Any, pixmap: Any, source: Any) -> None:
        self.drawImage(target, pixmap.toImage(), source)

    def drawImage(self, target: Any, image: Any, source: Any, *_: Any) -> None:
        part = image.copy(source.toRect())
        if part.isNull():
            return
        across, down = target.width() / part.width(), target.height() / part.height()
        place = _matrix(QTransform(across, 0, 0, down, target.x(), target.y()) * self._to_pixels)
        link = f'xlink:href="data:image/png;base64,{b64encode(png_bytes(part)).decode()}"'
        element = f'<image {place} width="{part.width()}" height="{part.height()}" {link}/>'
        self._add(f'opacity="{self.painter().opacity():.3g}"', element)

    def _add(self, style: str, element: str) -> None:
        self.shapes.append((self._clip, style, element))

    def _paint(self, what: str, colour: QColor) -> str:
        opacity = colour.alphaF() * self.painter().opacity()
        return f'{what}="{colour.name()}"' + f' {what}-opacity="{opacity:.3g}"' * (opacity < 1)

    def _stroke_style(self, state: QPaintEngineState) -> str:
        pen = state.pen()
        if pen.style() == Qt.PenStyle.NoPen or pen.brush().style() == Qt.BrushStyle.NoBrush:
            return 'stroke="none"'
        scale = 1.0 if pen.isCosmetic() else math.sqrt(abs(self._to_pixels.determinant()))
        width = pen.widthF() * scale or 1.0
        dashes = ",".join(f"{length * width:.4g}" for length in pen.dashPattern())
        return (
            f'{self._paint("stroke", pen.color())} stroke-width="{width:.4g}" '
            f'stroke-linecap="{_CAPS.get(pen.capStyle(), "butt")}" '
            f'stroke-linejoin="{_JOINS.get(pen.joinStyle(), "miter")}"'
        ) + f' stroke-dasharray="{dashes}"' * bool(dashes)


def _placed(box: QRectF) -> str:
    corner = f'x="{box.x():.2f}" y="{box.y():.2f}"'
    return f'{corner} width="{box.width():.2f}" height="{box.height():.2f}"'


def _matrix(to: QTransform) -> str:
    entries = to.m11(), to.m12(), to.m21(), to.m22(), to.dx(), to.dy()
    numbers = " ".join(f"{entry:.6g}" for entry in entries)
    return f'transform="matrix({numbers})"'


def _escaped(text: str) -> str:
    return html.escape(_NOT_XML.sub("", text))
