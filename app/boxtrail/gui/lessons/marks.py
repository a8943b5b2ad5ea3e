"""What the classroom paints over a picture."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from boxtrail.drawing.marks import SCORE_COLOURS, SHADE, pen, rectangle, score_bins
from boxtrail.drawing.overlays import paint_overlays
from boxtrail.geometry import centres
from boxtrail.results import FilterTrace, Overlay, Step

TAKE_COLOURS = ("#e0309f", "#1f8fff", "#e69f00", "#00a884", "#9b7bff", "#d55e00")
_OUTLINED = 10


def ranking(step: Step) -> np.ndarray:
    """The candidates' places, the one that counts most first."""
    scores = step.candidates.scores
    weights = step.trace.particle_weights if isinstance(step.trace, FilterTrace) else scores
    return np.lexsort((-scores, -weights))


def selection(step: Step, count: int) -> np.ndarray:
    """The places of some candidates, from all over the list."""
    total = len(step.candidates.scores)
    return np.linspace(0, total - 1, min(count, total)).astype(int)


def paint_step(painter: QPainter, step: Step, overlays: Collection[str], view: QTransform) -> None:
    boxes = step.candidates.boxes
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if "samples" in overlays:
        painter.setPen(pen("white", alpha=120))
        for box in boxes[selection(step, _OUTLINED)].tolist():
            painter.drawRect(rectangle(box, view))
        points = [view.map(QPointF(*centre)) for centre in centres(boxes).tolist()]
        for colour, size in ((SHADE, 4), (QColor("white"), 2)):
            dot = pen(colour, size)
            dot.setCapStyle(Qt.PenCapStyle.SquareCap)
            painter.setPen(dot)
            painter.drawPoints(points)
    if "best" in overlays:
        best = ranking(step)[:_OUTLINED]
        for box, shade in zip(boxes[best], score_bins(step.candidates.scores[best]), strict=True):
            painter.setPen(pen(SCORE_COLOURS[shade], alpha=150))
            painter.drawRect(rectangle(box.tolist(), view))
    paint_overlays(painter, step, shared_overlays(overlays), view)


def shared_overlays(overlays: Collection[str]) -> list[Overlay]:
    """Those that the annotation page has too."""
    return [overlay for overlay in Overlay if overlay in overlays]


def paint_key(painter: QPainter, entries: Collection[tuple[str, QPen]], area: QRectF) -> None:
    """Each name beside a stroke of its pen, in the top-left corner."""
    metrics = painter.fontMetrics()
    line = metrics.height() + 1
    widest = max(metrics.horizontalAdvance(name) for name, _ in entries)
    panel = QRectF(area.left() + 8, area.top() + 8, widest + 2 * line + 10, line * len(entries) + 8)
    painter.fillRect(panel, SHADE)
    for number, (name, stroke) in enumerate(entries):
        start = panel.topLeft() + QPointF(6, 4 + (number + 0.5) * line)
        painter.setPen(stroke)
        painter.drawLine(start, start + QPointF(1.5 * line, 0))
        painter.setPen(QColor("#e8eaed"))
        painter.drawText(start + QPointF(1.5 * line + 6, metrics.ascent() - line / 2), name)
