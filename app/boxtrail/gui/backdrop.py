"""The picture as the canvas shows it, scaled ahead of need where the next one can be guessed."""

from typing import NamedTuple

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QColor, QImage, QPainter

from boxtrail.drawing.marks import image_of
from boxtrail.footage import Picture
from boxtrail.gui.theme import CANVAS_COLOUR

CRISP_ZOOM = 6.0
"""From here on pixels show as squares, for placing an edge exactly."""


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
        if shown := self._shown:
            self._next = _scaled(picture, shown.placing)


def _scaled(picture: Picture | None, placing: Placing) -> _Scaled:
    target, size, ratio = placing
    image = QImage(size * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    image.fill(QColor(CANVAS_COLOUR))
    with QPainter(image) as painter:
        if picture is None:
            painter.fillRect(target, QColor("#2a2d33"))
        else:
            smooth = target.width() / picture.shape[1] < CRISP_ZOOM
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
            # Qt scales four bytes a pixel three times as fast as three.
            painter.drawImage(target, image_of(picture).convertToFormat(image.format()))
    return _Scaled(picture, placing, image)
