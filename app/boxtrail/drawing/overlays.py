"""What the tracker weighed on one frame: candidates, deduced labels, patches."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QTransform

from boxtrail.drawing.marks import (
    BACKGROUND_COLOUR,
    SCORE_COLOURS,
    SHADE,
    TARGET_COLOUR,
    UNREACHED_COLOUR,
    paint_tag,
    pen,
    rectangle,
    score_bins,
    tag_rectangle,
)
from boxtrail.geometry import centres
from boxtrail.results import Overlay, Step

_LABEL_KINDS = (
    ("background", BACKGROUND_COLOUR),
    ("target", TARGET_COLOUR),
    ("none", UNREACHED_COLOUR),
)
_OUTLINED_CANDIDATES = 5


def paint_overlays(
    painter: QPainter, step: Step, overlays: Collection[Overlay], view: QTransform
) -> None:
    painter.save()
    painter.setBrush(Qt.BrushStyle.NoBrush)
    candidates = step.candidates
    points = centres(candidates.boxes) * [view.m11(), view.m22()] + [view.dx(), view.dy()]
    # A label is a rim round its candidate's dot, so that both read at once.
    if Overlay.LABELS in overlays and (labels := candidates.deduced_labels) is not None:
        kinds = np.where(np.isnan(labels), 2, labels > 0.5)
        size = 5 if Overlay.CANDIDATES in overlays else 3
        for kind in (2, 0, 1):
            _paint_dots(painter, points[kinds == kind], _LABEL_KINDS[kind][1], size)
    if Overlay.CANDIDATES in overlays:
        bins = score_bins(candidates.scores)
        for best in np.argsort(candidates.scores)[-_OUTLINED_CANDIDATES:]:
            painter.setPen(pen(SCORE_COLOURS[bins[best]], alpha=110))
            painter.drawRect(rectangle(candidates.boxes[best].tolist(), view))
        for index, colour in enumerate(SCORE_COLOURS):
            _paint_dots(painter, points[bins == index], colour, 3)
    if Overlay.PATCHES in overlays:
        _paint_patches(painter, step, view)
    painter.restore()


def paint_legend(
    painter: QPainter, step: Step, overlays: Collection[Overlay], area: QRectF
) -> None:
    """In the bottom-left corner of `area`."""
    lines: list[list[str | QColor]] = []
    if Overlay.CANDIDATES in overlays:
        lines.append(["Candidate score  0 ", *map(QColor, SCORE_COLOURS), " 1"])
    if Overlay.LABELS in overlays and step.candidates.deduced_labels is not None:
        swatches = [
            part for name, colour in _LABEL_KINDS for part in (QColor(colour), f" {name}  ")
        ]
        lines.append(["Deduced label  ", *swatches])
    if Overlay.PATCHES in overlays:
        lines.append(["Patch  confidence · weight; hatched when frozen"])
    if not lines:
        return
    metrics = painter.fontMetrics()
    height, swatch = metrics.height() + 1, metrics.height() * 0.6

    def width(part: str | QColor) -> float:
        return metrics.horizontalAdvance(part) if isinstance(part, str) else swatch

    panel = QRectF(0, 0, max(sum(map(width, line)) for line in lines) + 12, height * len(lines) + 8)
    panel.moveBottomLeft(area.bottomLeft() + QPointF(8, -8))
    painter.fillRect(panel, SHADE)
    painter.setPen(QColor("#e8eaed"))
    for number, line in enumerate(lines):
        x, y = panel.left() + 6, panel.top() + 4 + number * height
        for part in line:
            if isinstance(part, str):
                painter.drawText(QPointF(x, y + metrics.ascent()), part)
            else:
                painter.fillRect(QRectF(x, y + (height - swatch) / 2, swatch, swatch), part)
            x += width(part)


def _paint_dots(painter: QPainter, points: np.ndarray, colour: str, size: int) -> None:
    if len(points):
        dot = pen(colour, size)
        dot.setCapStyle(Qt.PenCapStyle.SquareCap)
        painter.setPen(dot)
        painter.drawPointsNp(*np.ascontiguousarray(points.T))


def _paint_patches(painter: QPainter, step: Step, view: QTransform) -> None:
    whole = rectangle(step.box, view)
    for patch in step.patches:
        area = rectangle(patch.box, view)
        colour = SCORE_COLOURS[int(score_bins(np.array(patch.confidence)))]
        painter.setPen(pen(colour, alpha=170))
        painter.drawRect(area)
        if not patch.active:
            painter.fillRect(area, QBrush(QColor(255, 255, 255, 130), Qt.BrushStyle.BDiagPattern))
    for patch in step.patches:
        text = f"{patch.confidence:.2f} · {patch.weight:.2f}"
        tag = tag_rectangle(painter, text)
        # Figures stand outside the box, beside their own patch, so that they hide nothing.
        offset = rectangle(patch.box, view).center() - whole.center()
        if abs(offset.x()) < whole.width() / 20:
            tag.moveCenter(QPointF(whole.center().x(), whole.bottom() + tag.height() / 2 + 5))
        else:
            reach = max(whole.height() / 4, tag.height() / 2 + 1)
            across = whole.width() / 2 + tag.width() / 2 + 6
            tag.moveCenter(
                whole.center()
                + QPointF(np.copysign(across, offset.x()), np.copysign(reach, offset.y()))
            )
        paint_tag(painter, tag.topLeft(), text, SHADE)
