"""The picture as the canvas shows it, scaled off the GUI thread where that can be foreseen."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter, QTransform
lazy import cv2

from boxtrail.footage import Picture
from boxtrail.gui.theme import CANVAS_COLOUR

CRISP_ZOOM = 6.0
"""From here on pixels show as squares, for placing an edge exactly."""
_HALF = QPointF(0.5, 0.5)


class Placing(NamedTuple):
    target: QRectF
    """Where the picture goes in the canvas."""
    size: QSize
    ratio: float
    """Of the screen's pixels to the canvas's."""


class _Scaled(NamedTuple):
    picture: Picture | None
    placing: Placing
    image: QImage


class Backdrop:
    def __init__(self) -> None:
        self._shown: _Scaled | None = None
        self._next: _Scaled | None = None

    def image(self, picture: Picture | None, placing: Placing) -> QImage:
        """It is kept, so that dragging a box need not scale it."""
        kept = (one for one in (self._shown, self._next) if one and one.picture is picture)
        ready = next((one for one in kept if one.placing == placing), None)
        self._shown = ready or _scaled(picture, placing)
        return self._shown.image

    def prepare(self, picture: Picture) -> None:
        """From any thread."""
        shown, ready = self._shown, self._next
        if shown and not (ready and ready.picture is picture):
            self._next = _scaled(picture, shown.placing)


def _scaled(picture: Picture | None, placing: Placing) -> _Scaled:
    target, size, ratio = placing
    image = QImage(size * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(QColor(CANVAS_COLOUR))
    shown = QTransform.fromScale(ratio, ratio).mapRect(target)
    if picture is None:
        with QPainter(image) as painter:
            painter.fillRect(target, QColor("#2a2d33"))
    elif area := shown.toRect() & image.rect():
        # OpenCV takes a third of Qt's time, and lets other threads run meanwhile.
        step = picture.shape[1] / shown.width()
        x, y = ((QPointF(area.topLeft()) + _HALF - shown.topLeft()) * step - _HALF).toTuple()
        filtering = cv2.INTER_NEAREST if 1 / (step * ratio) >= CRISP_ZOOM else cv2.INTER_LINEAR
        piece = cv2.warpAffine(
            picture,
            np.array([[step, 0, x], [0, step, y]]),
            (area.width(), area.height()),
            flags=filtering | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        pixels = np.asarray(image.bits()).reshape(image.height(), image.width(), 4)
        rows, columns = slice(area.top(), area.bottom() + 1), slice(area.left(), area.right() + 1)
        cv2.cvtColor(piece, cv2.COLOR_RGB2BGRA, pixels[rows, columns])
    return _Scaled(picture, placing, image)
