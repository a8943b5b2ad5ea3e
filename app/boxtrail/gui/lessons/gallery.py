"""What lies inside some of the candidates' boxes."""

import numpy as np
from PySide6.QtCore import QEvent, QRectF, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from boxtrail.drawing.marks import SCORE_COLOURS, image_of, ink_on, score_bins
from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.gui.inspector.look import CENTRE, LEFT, line_height, small_font
from boxtrail.gui.inspector.plots import ranking
from boxtrail.gui.lessons.marks import selection
from boxtrail.gui.theme import CANVAS_COLOUR
from boxtrail.results import Step


class Gallery(QWidget):
    pointed = Signal(object)
    """The `Box` under the pointer, or None."""

    def __init__(self, ranked: bool) -> None:
        super().__init__(mouseTracking=True)
        self._ranked = ranked
        self._step: Step | None = None
        self._picture: Picture | None = None

    def show_step(self, step: Step, picture: Picture | None) -> None:
        self._step, self._picture = step, picture
        self.update()

    def cells(self) -> list[tuple[QRectF, int]]:
        """Where each candidate that fits is shown, and its place among them all."""
        if self._step is None:
            return []
        line, box = line_height(self), self._step.box
        shape = min(max(box.h / box.w, 0.5), 2)
        across = max(round(self.width() * shape**0.5 / (4 * line)), 3)
        width = self.width() / across
        height = min(width * shape + line * self._ranked, self.height() - line)
        count = across * max(int((self.height() - line) / max(height, 1)), 1)
        if self._ranked:
            order = ranking(self._step)
            # Ever longer strides, so that the best come in full and the worst still show.
            count = min(count, len(order))
            places = order[np.arange(count) + _strides(count, len(order) - count)]
        else:
            places = selection(self._step, count)
        return [
            (
                QRectF(at % across * width, line + at // across * height, width - 3, height - 3),
                place,
            )
            for at, place in enumerate(places.tolist())
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._step is None or self._picture is None:
            return
        candidates, image, line = self._step.candidates, image_of(self._picture), line_height(self)
        title = "From the best to the worst, with scores" if self._ranked else "Some candidates"
        with QPainter(self) as painter:
            painter.setFont(small_font(self))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setPen(self.palette().placeholderText().color())
            painter.drawText(QRectF(0, 0, self.width(), line), LEFT, f"{title}: point at one")
            for cell, place in self.cells():
                crop = cell.adjusted(0, 0, 0, -line * self._ranked)
                painter.fillRect(crop, QColor(CANVAS_COLOUR))
                painter.drawImage(crop, image, QRectF(*candidates.boxes[place].tolist()))
                if self._ranked:
                    score = candidates.scores[place]
                    ground = QColor(SCORE_COLOURS[score_bins(score)])
                    strip = QRectF(crop.bottomLeft(), cell.bottomRight())
                    painter.fillRect(strip, ground)
                    painter.setPen(ink_on(ground))
                    painter.drawText(strip, CENTRE, f"{score:.2f}")

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        under = [place for cell, place in self.cells() if cell.contains(event.position())]
        step = self._step
        self.pointed.emit(Box.of(step.candidates.boxes[under[0]]) if step and under else None)

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)


def _strides(count: int, left_out: int) -> np.ndarray:
    return (np.linspace(0, 1, count) ** 4 * left_out).astype(int)
