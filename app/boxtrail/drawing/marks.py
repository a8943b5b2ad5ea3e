"""Small things that all painting shares."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QTransform

from boxtrail.footage import Picture
from boxtrail.geometry import Box

# Samples of viridis, which reads in order for colour-blind eyes too.
SCORE_COLOURS = (
    "#440154",
    "#46327e",
    "#365c8d",
    "#277f8e",
    "#1fa187",
    "#4ac16d",
    "#a0da39",
    "#fde725",
)
TARGET_COLOUR = "#ff6e3a"
BACKGROUND_COLOUR = "#3fa7ff"
UNREACHED_COLOUR = "#b0b0b0"
SHADE = QColor(16, 18, 22, 205)


def image_of(picture: Picture) -> QImage:
    """Shares the picture's memory, so keep the picture for as long as the image."""
    height, width = picture.shape[:2]
    return QImage(picture.data, width, height, picture.strides[0], QImage.Format.Format_RGB888)


def score_bins(scores: np.ndarray) -> np.ndarray:
    """Each score's place in `SCORE_COLOURS`."""
    return np.clip(scores * len(SCORE_COLOURS), 0, len(SCORE_COLOURS) - 1).astype(int)


def rectangle(box: Box, view: QTransform) -> QRectF:
    return view.mapRect(QRectF(*box))


def pen(
    colour: QColor | str,
    width: float = 1,
    style: Qt.PenStyle = Qt.PenStyle.SolidLine,
    alpha: int = 0,
) -> QPen:
    shown = QColor(colour)
    if alpha:
        shown.setAlpha(alpha)
    return QPen(shown, width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.MiterJoin)


def ink_on(colour: QColor) -> QColor:
    brightness = 0.299 * colour.redF() + 0.587 * colour.greenF() + 0.114 * colour.blueF()
    return QColor("#101216" if brightness > 0.5 else "white")


def tag_rectangle(painter: QPainter, text: str) -> QRectF:
    metrics = painter.fontMetrics()
    return QRectF(0, 0, metrics.horizontalAdvance(text) + 8, metrics.height() + 2)


def paint_tag(painter: QPainter, corner: QPointF, text: str, colour: QColor) -> None:
    """A line of plain text on a coloured ground, from its top-left corner."""
    area = tag_rectangle(painter, text).translated(corner)
    painter.fillRect(area, colour)
    painter.setPen(ink_on(colour))
    painter.drawText(area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine, text)
