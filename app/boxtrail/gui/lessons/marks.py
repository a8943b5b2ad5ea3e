"""What the classroom paints over a picture."""

from collections.abc import Collection

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QTransform

from boxtrail.drawing.marks import SCORE_COLOURS, SHADE, pen, rectangle, score_bins
from boxtrail.drawing.overlays import paint_overlays
from boxtrail.geometry import centres
from boxtrail.gui.inspector.plots import ranking
from boxtrail.results import Overlay, Step

_OUTLINED = 10
_FEW = 500
"""So few candidates have room for larger dots."""


def selection(step: Step, count: int) -> np.ndarray:
    """The places of some candidates, from all over the list."""
    total = len(step.candidates.scores)
    return np.linspace(0, total - 1, min(count, total)).astype(int)


def paint_candidates(
    painter: QPainter, step: Step, overlays: Collection[str], view: QTransform, area: QRectF
) -> None:
    boxes = step.candidates.boxes
    bold = 1.6 if len(boxes) <= _FEW else 1
    labelled = Overlay.LABELS in overlays and step.candidates.deduced_labels is not None
    if labelled or "samples" in overlays:
        painter.fillRect(area, QColor(0, 0, 0, 90))  # so that the dots stand out
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if "samples" in overlays:
        painter.setPen(pen("white", alpha=120))
        for box in boxes[selection(step, _OUTLINED)].tolist():
            painter.drawRect(rectangle(box, view))
        dot = pen("white", 2 * bold)
        dot.setCapStyle(Qt.PenCapStyle.SquareCap)
        painter.setPen(dot)
        painter.drawPoints([view.map(QPointF(*centre)) for centre in centres(boxes).tolist()])
    if "best" in overlays:
        best = ranking(step)[:_OUTLINED]
        for box, shade in zip(boxes[best], score_bins(step.candidates.scores[best]), strict=True):
            painter.setPen(pen(SCORE_COLOURS[shade], alpha=150))
            painter.drawRect(rectangle(box.tolist(), view))
    painter.save()
    painter.scale(bold, bold)
    dots = [one for one in (Overlay.CANDIDATES, Overlay.LABELS) if one in overlays]
    paint_overlays(painter, step, dots, view * QTransform.fromScale(1 / bold, 1 / bold))
    painter.restore()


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
