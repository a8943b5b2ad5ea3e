"""How each kind of span looks on the timeline. Shapes differ as well as colours."""

from collections.abc import Iterable, Mapping

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPaintEvent, QPalette
from PySide6.QtWidgets import QSizePolicy, QWidget

from boxtrail.drawing.marks import pen
from boxtrail.gui.lanes import Mark
from boxtrail.gui.theme import DOUBT_COLOUR

LANE_HEIGHT = 20
DIAMOND = 5


def paint_lane(
    painter: QPainter,
    spans: Mapping[Mark, Iterable[tuple[int, int]]],
    colour: QColor,
    palette: QPalette,
) -> None:
    middle = LANE_HEIGHT // 2
    ink, muted = palette.text().color(), palette.placeholderText().color()
    faint = QColor(colour)
    faint.setAlpha(150)
    bars: dict[Mark, tuple[int, int, QBrush]] = {
        Mark.TRACKED: (middle - 4, 8, QBrush(faint)),
        Mark.INTERPOLATED: (middle - 1, 2, QBrush(colour)),
        Mark.ACCEPTED: (middle - 7, 14, QBrush(colour)),
        Mark.OCCLUDED: (middle - 7, 14, QBrush(ink, Qt.BrushStyle.BDiagPattern)),
        Mark.ABSENT: (middle - 4, 8, QBrush(muted, Qt.BrushStyle.Dense6Pattern)),
        Mark.LOST: (middle - 4, 8, QBrush(QColor(DOUBT_COLOUR), Qt.BrushStyle.DiagCrossPattern)),
        Mark.CROWDED_KEYFRAMES: (0, 3, QBrush(ink)),
        Mark.DOUBTFUL: (LANE_HEIGHT - 4, 3, QBrush(QColor(DOUBT_COLOUR))),
    }
    for mark, (top, height, brush) in bars.items():
        for start, length in spans.get(mark, ()):
            painter.fillRect(start, top, max(length, 2), height, brush)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(pen(palette.base().color()))
    painter.setBrush(ink)
    for start, length in spans.get(Mark.KEYFRAME, ()):
        # A diamond, drawn out sideways where keyframes fill many columns.
        left, right = start + min(length / 2, DIAMOND), start + length - min(length / 2, DIAMOND)
        corners = [(left - DIAMOND, 0), (left, -DIAMOND), (right, -DIAMOND)]
        corners += [(right + DIAMOND, 0), (right, DIAMOND), (left, DIAMOND)]
        painter.drawPolygon([QPointF(x, middle + y) for x, y in corners])
    painter.restore()


class LaneLegend(QWidget):
    """As many of the marks as there is room for, right-aligned."""

    _ORDER = (
        *(Mark.KEYFRAME, Mark.TRACKED, Mark.INTERPOLATED, Mark.ACCEPTED),
        *(Mark.DOUBTFUL, Mark.LOST, Mark.OCCLUDED, Mark.ABSENT),
    )

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(LANE_HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            font = painter.font()
            font.setPointSizeF(font.pointSizeF() * 0.85)
            painter.setFont(font)
            widths = [
                painter.fontMetrics().horizontalAdvance(m.name.lower()) + 32 for m in self._ORDER
            ]
            while sum(widths) > self.width():
                widths.pop()
            painter.translate(self.width() - sum(widths), 0)
            muted = self.palette().placeholderText().color()
            for mark, width in zip(self._ORDER, widths, strict=False):
                span = (7, 2) if mark is Mark.KEYFRAME else (0, 16)
                paint_lane(painter, {mark: [span]}, muted, self.palette())
                painter.setPen(muted)
                text_area = QRectF(20, 0, width, LANE_HEIGHT)
                painter.drawText(text_area, Qt.AlignmentFlag.AlignVCenter, mark.name.lower())
                painter.translate(width, 0)
