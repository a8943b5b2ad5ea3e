"""What the mouse does on the canvas. Points are in picture pixels."""

from collections.abc import Callable

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QTransform

from boxtrail.drawing.marks import SHADE, paint_tag, pen, rectangle
from boxtrail.drawing.scene import paint_box
from boxtrail.geometry import Box

SMALLEST_DRAG = 3
"""In screen pixels. Anything less is a click."""
SMALLEST_SIDE = 1.0


class Tool:
    hint = ""
    """What to do next, for the status bar."""
    cursor = Qt.CursorShape.CrossCursor
    shows_overlays = False
    replaces: int | None = None
    """The object whose box the tool paints itself."""

    def press(self, point: QPointF, zoom: float) -> None:
        """The left button went down; `zoom` is screen pixels to one of the picture."""

    def move(self, point: QPointF) -> None:
        """With or without the button."""

    def release(self, point: QPointF) -> None: ...

    def paint(self, painter: QPainter, view: QTransform, area: QRectF) -> None: ...

    def dismiss(self) -> None:
        """Another tool, or none, takes over."""


class DrawTool(Tool):
    """Drag out a rectangle, or click two corners, under a crosshair."""

    def __init__(
        self, size: tuple[int, int], colour: str, hint: str, drawn: Callable[[Box], None]
    ) -> None:
        self.hint = hint
        self._size, self._colour, self._drawn = size, colour, drawn
        self._corner: QPointF | None = None
        self._pointer: QPointF | None = None
        self._zoom = 1.0

    @property
    def box(self) -> Box | None:
        if self._corner is None or self._pointer is None:
            return None
        corner, pointer = self._corner, self._pointer
        return Box.from_corners(corner.x(), corner.y(), pointer.x(), pointer.y()).clipped(
            *self._size
        )

    def press(self, point: QPointF, zoom: float) -> None:
        self._corner = point if self._corner is None else self._corner
        self._pointer, self._zoom = point, zoom

    def move(self, point: QPointF) -> None:
        self._pointer = point

    def release(self, point: QPointF) -> None:
        self._pointer = point
        box = self.box
        if box and min(box.w, box.h) >= max(SMALLEST_DRAG / self._zoom, SMALLEST_SIDE):
            self._corner = None
            self._drawn(box)

    def paint(self, painter: QPainter, view: QTransform, area: QRectF) -> None:
        if self._pointer is None:
            return
        at = view.map(self._pointer)
        lines = [
            QLineF(area.left(), at.y(), area.right(), at.y()),
            QLineF(at.x(), area.top(), at.x(), area.bottom()),
        ]
        for line_pen in (
            pen("black", alpha=150),
            pen("white", style=Qt.PenStyle.DashLine, alpha=220),
        ):
            painter.setPen(line_pen)
            painter.drawLines(lines)
        if box := self.box:
            paint_box(painter, box, self._colour, view)
            paint_tag(painter, at + QPointF(10, 10), f"{box.w:.0f} × {box.h:.0f}", SHADE)


Grip = tuple[int, int]
"""The side held across and down: -1 the near one, 1 the far one. (0, 0) holds the whole box."""

GRIP_REACH = 7
GRIP_CURSORS = {
    (0, 0): Qt.CursorShape.SizeAllCursor,
    **dict.fromkeys([(-1, 0), (1, 0)], Qt.CursorShape.SizeHorCursor),
    **dict.fromkeys([(0, -1), (0, 1)], Qt.CursorShape.SizeVerCursor),
    **dict.fromkeys([(-1, -1), (1, 1)], Qt.CursorShape.SizeFDiagCursor),
    **dict.fromkeys([(-1, 1), (1, -1)], Qt.CursorShape.SizeBDiagCursor),
}


def grip_at(box: Box, point: QPointF, zoom: float) -> Grip | None:
    reach = GRIP_REACH / zoom

    def side(value: float, start: float, length: float) -> int | None:
        inner = min(reach, length / 4)  # a small box keeps a middle to move it by
        if not start - reach <= value <= start + length + reach:
            return None
        return -1 if value < start + inner else 1 if value > start + length - inner else 0

    across, down = side(point.x(), box.x, box.w), side(point.y(), box.y, box.h)
    return None if across is None or down is None else (across, down)


def paint_grips(painter: QPainter, box: Box, colour: str, view: QTransform) -> None:
    outline = rectangle(box, view)
    roomy = min(outline.width(), outline.height()) > 40
    painter.setPen(pen(colour))
    painter.setBrush(Qt.GlobalColor.white)
    for across, down in GRIP_CURSORS:
        if (across and down) or (roomy and (across or down)):
            at = outline.center() + QPointF(
                across * outline.width() / 2, down * outline.height() / 2
            )
            painter.drawRect(QRectF(at.x() - 3, at.y() - 3, 6, 6))


class GripTool(Tool):
    """Move or resize one box, from press to release. `done` gets None if nothing changed."""

    hint = "Release to keep this box; Esc puts it back."

    def __init__(
        self, id: int, box: Box, colour: str, grip: Grip, done: Callable[[Box | None], None]
    ) -> None:
        self.replaces, self.box, self.cursor = id, box, GRIP_CURSORS[grip]
        self._original, self._colour, self._grip = box, colour, grip
        self._done: Callable[[Box | None], None] | None = done
        self._dragging = False

    def press(self, point: QPointF, zoom: float) -> None:
        self._origin, self._zoom = point, zoom

    def move(self, point: QPointF) -> None:
        shift = point - self._origin
        self._dragging |= shift.manhattanLength() * self._zoom >= SMALLEST_DRAG
        if not self._dragging:
            return
        across, down = self._grip
        if not (across or down):
            self.box = self._original.moved(shift.x(), shift.y())
            return
        x1, y1, x2, y2 = self._original.corners
        box = Box.from_corners(
            x1 + shift.x() * (across < 0),
            y1 + shift.y() * (down < 0),
            x2 + shift.x() * (across > 0),
            y2 + shift.y() * (down > 0),
        )
        self.box = box._replace(w=max(box.w, SMALLEST_SIDE), h=max(box.h, SMALLEST_SIDE))

    def release(self, point: QPointF) -> None:
        self.move(point)
        self._finish(self.box if self._dragging else None)

    def paint(self, painter: QPainter, view: QTransform, area: QRectF) -> None:
        paint_box(painter, self.box, self._colour, view)

    def dismiss(self) -> None:
        self._finish(None)

    def _finish(self, box: Box | None) -> None:
        done, self._done = self._done, None
        if done:
            done(box)
