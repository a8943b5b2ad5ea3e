"""What the tracker has learnt from: its positives and hard negatives, the user's own first."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import SIGNAL, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from boxtrail.drawing.marks import image_of, pen
from boxtrail.gui.inspector.look import LEFT, RIGHT, line_height, paint_diamond, small_font
from boxtrail.results import Step, Thumbnail

_POSITIVE_SHARE = 0.6
_GAP = 8


class MemoryView(QWidget):
    """As tall as it needs to be, so put it in a scroll area."""

    chosen = Signal(int)
    """The frame of a sample that was clicked."""

    def __init__(self, lines: float = 2.6) -> None:
        """A sample is about as tall as so many lines of text."""
        super().__init__()
        self._lines = lines
        self._groups: list[list[Thumbnail]] = [[], []]
        self.setMouseTracking(True)

    def show_step(self, step: Step) -> None:
        newest_first = step.memory[::-1]
        ordered = sorted(newest_first, key=lambda item: not item.by_user)
        self._groups = [[item for item in ordered if item.positive == kind] for kind in (1, 0)]
        self._fit()

    def cells(self, within: QRect) -> Iterator[tuple[QRect, Thumbnail]]:
        pitch, top = self._pitch, line_height(self)
        first, last = (max(y - top, 0) // pitch for y in (within.top(), within.bottom()))
        for group, (left, across) in zip(self._groups, self._columns, strict=True):
            for at in range(first * across, min((last + 1) * across, len(group))):
                x, y = left + at % across * pitch, top + at // across * pitch
                yield QRect(x, y, pitch - 2, pitch - 2), group[at]

    @property
    def _pitch(self) -> int:
        return max((self.width() - _GAP) // self._across, 4)

    @property
    def _across(self) -> int:
        return max(round(self.width() / line_height(self) / self._lines), 2)

    @property
    def _columns(self) -> list[tuple[int, int]]:
        """Each group's left edge, and how many samples it has to a row."""
        across = self._across
        if not self._groups[1]:
            return [(0, across), (0, 1)]
        positives = round(across * _POSITIVE_SHARE)
        return [(0, positives), (positives * self._pitch + _GAP, across - positives)]

    def paintEvent(self, event: QPaintEvent) -> None:
        accent = self.palette().highlight().color()
        with QPainter(self) as painter:
            painter.setFont(small_font(self))
            painter.setPen(self.palette().placeholderText().color())
            (positives, negatives), left = self._groups, self._columns[1][0]
            heading = QRect(0, 0, self.width() - 6, line_height(self))
            painter.drawText(heading, LEFT, f"Positives: {len(positives)}")
            if negatives:
                heading.setLeft(left)
                painter.drawText(heading, LEFT, f"Hard negatives: {len(negatives)}")
            else:
                painter.drawText(heading, RIGHT, "No hard negatives")
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            for cell, item in self.cells(event.rect()):
                picture = np.ascontiguousarray(item.picture)
                painter.drawImage(cell, image_of(picture))
                if item.by_user:
                    painter.setPen(pen(accent, 2))
                    painter.drawRect(cell.adjusted(1, 1, -1, -1))
                    painter.save()
                    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                    painter.setPen(pen("black"))
                    painter.setBrush(Qt.GlobalColor.white)
                    radius = cell.width() / 6
                    paint_diamond(painter, QPointF(radius, radius) * 1.4 + cell.topLeft(), radius)
                    painter.restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        item = self._under(event) if self.receivers(SIGNAL("chosen(int)")) else None
        self.setCursor(Qt.CursorShape.PointingHandCursor if item else Qt.CursorShape.ArrowCursor)
        self.setToolTip(f"Go to frame {item.frame}" if item else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (item := self._under(event)):
            self.chosen.emit(item.frame)

    def _under(self, event: QMouseEvent) -> Thumbnail | None:
        point = event.position().toPoint()
        return next(
            (item for cell, item in self.cells(QRect(point, point)) if cell.contains(point)), None
        )

    def _fit(self) -> None:
        pairs = zip(self._groups, self._columns, strict=True)
        rows = max(-(-len(group) // across) for group, (_, across) in pairs)
        self.setMinimumHeight(line_height(self) + rows * self._pitch)
        self.update()
