"""How the patch history looks: two panels of curves, a legend above and marks below."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPalette, QPen

from boxtrail.drawing.marks import pen
from boxtrail.formats.patch_figures import PATCH_NAMES
from boxtrail.gui.inspector.curves import Curves
from boxtrail.gui.inspector.look import LEFT, PATCH_COLOURS, RIGHT, faded, paint_diamond
from boxtrail.gui.theme import DOUBT_COLOUR
from boxtrail.results import Update

_MARKS_HEIGHT = 12
_CONFIDENCE_SHARE = 0.62


def paint_history(painter: QPainter, curves: Curves, area: QRectF, palette: QPalette) -> None:
    """The curves fill the width of `area`; their axes stand to the left of it."""
    line = painter.fontMetrics().height()
    room = area.height() - 2 * line - _MARKS_HEIGHT - 5
    upper = QRectF(area.left(), line + 5, area.width(), round(room * _CONFIDENCE_SHARE))
    lower = QRectF(area.left(), upper.bottom() + line, area.width(), room - upper.height())
    heaviest = max(np.ceil(np.nanmax(curves.weight) * 4 - 1e-3), 1) / 4
    _paint_legend(painter, curves, QRectF(area.left(), 2, area.width(), line), palette)
    _paint_axis(painter, upper, "confidence", 1, palette)
    _paint_axis(painter, lower, "weight", heaviest, palette)
    painter.setClipRect(area.adjusted(-4, 0, 4, 0))
    _paint_marks(painter, curves, QRectF(upper.topLeft(), area.bottomRight()), palette)
    painter.setClipRect(area)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    dashed = pen(palette.text().color(), style=Qt.PenStyle.DashLine, alpha=120)
    _paint_curve(painter, curves, curves.threshold, upper, dashed)
    whole = pen(palette.placeholderText().color())
    _paint_curve(painter, curves, curves.global_confidence, upper, whole)
    for patch, colour in enumerate(PATCH_COLOURS):
        _paint_curve(painter, curves, curves.confidence[:, patch], upper, pen(colour))
        _paint_curve(painter, curves, curves.weight[:, patch] / heaviest, lower, pen(colour))


def _paint_axis(painter: QPainter, area: QRectF, title: str, top: float, palette: QPalette) -> None:
    painter.setPen(palette.text().color())
    painter.drawText(QRectF(10, area.top(), area.left(), area.height()), LEFT, title)
    painter.setPen(palette.placeholderText().color())
    for value, y in ((top, area.top()), (0, area.bottom())):
        painter.fillRect(QRectF(area.left(), y, area.width(), 1), faded(palette.mid().color(), 150))
        painter.drawText(QRectF(0, y - 20, area.left() - 7, 40), RIGHT, f"{value:g}")


def _paint_legend(painter: QPainter, curves: Curves, area: QRectF, palette: QPalette) -> None:
    ink, muted = palette.text().color(), palette.placeholderText().color()
    present = np.flatnonzero(np.isfinite(curves.confidence).any(axis=0))
    entries = [("━", QColor(PATCH_COLOURS[at]), PATCH_NAMES[at]) for at in present]
    if np.isfinite(curves.global_confidence).any():
        entries.insert(0, ("━", muted, "global"))
    if len(thresholds := np.unique(curves.threshold[np.isfinite(curves.threshold)])):
        entries.append(("- -", ink, f"η = {thresholds[0]:g}" if len(thresholds) == 1 else "η"))
    entries += [("◆", ink, "your box"), ("|", muted, "update")]
    if (curves.update == Update.GLOBAL).any():
        entries.append(("|", QColor(DOUBT_COLOUR), "global update"))
    for sign, colour, name in reversed(entries):
        for text, shade in ((name, muted), (f"    {sign} ", colour)):
            painter.setPen(shade)
            painter.drawText(QRectF(QPointF(0, area.top()), area.bottomRight()), RIGHT, text)
            area.translate(-painter.fontMetrics().horizontalAdvance(text), 0)


def _paint_marks(painter: QPainter, curves: Curves, area: QRectF, palette: QPalette) -> None:
    ink, bottom = palette.text().color(), area.bottom() - 2
    _, apart = np.unique(curves.keyframes // 4, return_index=True)
    keyframes = curves.keyframes[apart]
    for places, top, colour in (
        (curves.x[curves.update == Update.ROUTINE], bottom - 4, faded(ink, 90)),
        (curves.x[curves.update == Update.GLOBAL], area.top(), faded(DOUBT_COLOUR, 150)),
        (keyframes, area.top(), faded(ink, 50)),
    ):
        x, y = np.repeat(places.round() + area.left(), 2), np.tile([top, bottom], len(places))
        painter.setPen(pen(colour))
        painter.drawPath(pg.arrayToQPath(x, y, connect="pairs"))
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(ink)
    for middle in (keyframes + area.left() + 0.5).tolist():
        paint_diamond(painter, QPointF(middle, bottom - 3), 4)
    painter.restore()


def _paint_curve(
    painter: QPainter, curves: Curves, shares: np.ndarray, area: QRectF, line: QPen
) -> None:
    known = np.isfinite(shares)
    if known.any():
        x, y = area.left() + curves.x[known], area.bottom() + 0.5 - shares[known] * area.height()
        joined = (curves.joined & np.r_[known[1:], False])[known]
        path = pg.arrayToQPath(x, y, connect=joined, finiteCheck=False)
        line.setCosmetic(True)  # two hairlines are many times quicker than one wider line
        painter.setPen(line)
        painter.drawPath(path)
        painter.drawPath(path.translated(0, 0.5))
