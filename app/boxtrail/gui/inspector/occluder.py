"""The mouse tool that lays a card over the picture."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from boxtrail.assist.sandbox import COVER_COLOUR
from boxtrail.drawing.marks import SHADE, paint_tag, pen, rectangle
from boxtrail.drawing.overlays import paint_overlays
from boxtrail.geometry import Box
from boxtrail.gui.tools import SMALLEST_SIDE, Tool
from boxtrail.results import Overlay, Step


class Occluder(Tool):
    """Drag out a card, or drag the card about. A click beside it takes it away."""

    hint = "Drag a card over the target and watch its patches. Nothing is changed; Esc ends."

    def __init__(self, moved: Callable[[], object], dismissed: Callable[[], object]) -> None:
        self.card: Box | None = None
        self.step: Step | None = None
        """What the trial's tracker last made of the covered picture."""
        self._moved, self._dismissed = moved, dismissed
        self._pressed: QPointF | None = None
        self._held: Box | None = None

    def press(self, point: QPointF, zoom: float) -> None:
        self._pressed = point
        self._held = self.card if self.card and self.card.contains(point.x(), point.y()) else None

    def move(self, point: QPointF) -> None:
        if (start := self._pressed) is None:
            return
        if self._held:
            self.card = self._held.moved(point.x() - start.x(), point.y() - start.y())
        else:
            card = Box.from_corners(start.x(), start.y(), point.x(), point.y())
            self.card = card if min(card.w, card.h) >= SMALLEST_SIDE else None
        self._moved()

    def release(self, point: QPointF) -> None:
        self.move(point)
        self._pressed = None

    def paint(self, painter: QPainter, view: QTransform, area: QRectF) -> None:
        if self.card:
            painter.setPen(pen("white", style=Qt.PenStyle.DashLine))
            painter.setBrush(QColor(*COVER_COLOUR))
            painter.drawRect(rectangle(self.card, view))
        if self.step:
            paint_overlays(painter, self.step, [Overlay.PATCHES], view)
        paint_tag(painter, area.topLeft() + QPointF(8, 8), "Occluder: a trial. Esc ends it.", SHADE)

    def dismiss(self) -> None:
        self._dismissed()
