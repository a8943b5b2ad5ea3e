"""The takes' figures over time. A click or a drag goes to that frame."""

from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPainterPath, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from boxtrail.drawing.marks import pen
from boxtrail.formats.patch_figures import PATCH_NAMES
from boxtrail.gui.inspector.curves import threshold_of
from boxtrail.gui.inspector.look import (
    CENTRE,
    LEFT,
    NEUTRAL_COLOUR,
    PATCH_COLOURS,
    RIGHT,
    faded,
    line_height,
    paint_diamond,
    small_font,
)
from boxtrail.gui.lessons.player import Player

_TICKS = (5, 10, 20, 50, 100)


class Curve(NamedTuple):
    name: str
    values: np.ndarray
    colour: str
    style: Qt.PenStyle = Qt.PenStyle.SolidLine


class Chart(QWidget):
    def __init__(self, player: Player) -> None:
        super().__init__()
        self._player = player
        self.kind = "overlap"
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    @property
    def curves(self) -> list[Curve]:
        player, curves = self._player, []
        if self.kind == "patches" and player.shown:
            replay = player.shown[0]
            curves = list(
                map(Curve, PATCH_NAMES, replay.curves.patches.T, PATCH_COLOURS, strict=False)
            )
            if (limit := threshold_of(vars(replay.take.settings))) is not None:
                level = np.full(len(player.material.frames), limit)
                curves.append(Curve("η", level, NEUTRAL_COLOUR, Qt.PenStyle.DashLine))
            return [curve for curve in curves if np.isfinite(curve.values).any()]
        for replay in player.shown:
            colour = player.colours[replay.take.name]
            values = getattr(replay.curves, self.kind)
            curves.append(Curve(replay.take.name + _mean(values) * replay.finished, values, colour))
            if replay.earlier:
                values = getattr(replay.earlier, self.kind)
                curves.append(Curve("before" + _mean(values), values, colour, Qt.PenStyle.DotLine))
        return curves

    def x_of(self, frame: float | np.ndarray) -> np.ndarray:
        frames, plot = self._player.material.frames, self._plot
        return plot.left() + np.subtract(frame, frames[0]) * plot.width() / max(len(frames) - 1, 1)

    def sizeHint(self) -> QSize:
        return QSize(0, 84 + 3 * line_height(self))

    @property
    def _plot(self) -> QRectF:
        line = line_height(self)
        return QRectF(self.rect()).adjusted(2.2 * line, 1.4 * line, -line, -line - 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        player, plot, curves = self._player, self._plot, self.curves
        ink, now = self.palette().text().color(), float(self.x_of(player.frame))
        with QPainter(self) as painter:
            painter.setFont(small_font(self))
            painter.fillRect(self.rect(), self.palette().base())
            self._paint_axes(painter)
            self._paint_legend(painter, curves)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            shade = self._path(np.r_[0, player.material.covered, 0], closed=True)
            painter.fillPath(shade, faded(ink, 36))
            width = line_height(self) / 8
            for curve in curves:
                path = self._path(curve.values)
                # What is still to come on screen stays faint.
                for left, right, alpha in ((0, now, 255), (now, self.width(), 70)):
                    painter.setClipRect(QRectF(left, 0, right - left, self.height()))
                    stroke = pen(curve.colour, width, curve.style, alpha)
                    stroke.setJoinStyle(Qt.PenJoinStyle.BevelJoin)
                    painter.strokePath(path, stroke)
            painter.setClipping(False)
            painter.fillRect(QRectF(now - 0.75, plot.top() - 3, 1.5, plot.height() + 6), ink)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(ink)
            for frame in self._given:
                paint_diamond(painter, QPointF(float(self.x_of(frame)), plot.bottom()), 2.6 * width)

    @property
    def _given(self) -> set[int]:
        takes = [replay.take for replay in self._player.shown]
        return {at for one in takes for at in (*one.corrections, *one.moves, *dict(one.drawn))}

    def _path(self, values: np.ndarray, closed: bool = False) -> QPainterPath:
        x, plot = self.x_of(np.array(self._player.material.frames)), self._plot
        x = np.r_[x[0], x, x[-1]] if closed else x
        return pg.arrayToQPath(x, plot.bottom() - values * plot.height(), connect="finite")

    def _paint_axes(self, painter: QPainter) -> None:
        plot, line, frames = self._plot, line_height(self), self._player.material.frames
        painter.setPen(self.palette().placeholderText().color())
        for value in (0, 0.5, 1):
            y = round(plot.bottom() - value * plot.height())
            painter.fillRect(QRectF(plot.left(), y, plot.width(), 1), self.palette().mid())
            painter.drawText(QRectF(0, y - line, plot.left() - 6, 2 * line), RIGHT, f"{value:g}")
        roomy = (tick for tick in _TICKS if tick * plot.width() / len(frames) > 3.5 * line)
        every = next(roomy, 200)
        for frame in frames[-frames[0] % every :: every]:
            area = QRectF(self.x_of(frame) - 3 * line, plot.bottom() + 2, 6 * line, line)
            painter.drawText(area, CENTRE, str(frame))

    def _paint_legend(self, painter: QPainter, curves: list[Curve]) -> None:
        ink, line, x = self.palette().text().color(), line_height(self), self._plot.left()
        signs = {Qt.PenStyle.SolidLine: "━", Qt.PenStyle.DotLine: "···"}
        entries = [(signs.get(c.style, "- -"), QColor(c.colour), c.name) for c in curves]
        if self._player.material.covered.max() > 0.05:
            entries.append(("■", faded(ink, 70), "share covered"))
        if self._given:
            entries.append(("◆", ink, "box given"))
        for sign, colour, name in entries:
            for text, shade in ((f"{sign} ", colour), (f"{name}   ", ink)):
                painter.setPen(shade)
                painter.drawText(QRectF(x, 2, self.width(), line), LEFT, text)
                x += painter.fontMetrics().horizontalAdvance(text)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        frames, plot = self._player.material.frames, self._plot
        share = (event.position().x() - plot.left()) / plot.width()
        self._player.go_to(frames[0] + round(share * (len(frames) - 1)))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)


def _mean(values: np.ndarray) -> str:
    return f" (mean {np.nanmean(values):.2f})" if np.isfinite(values).any() else ""
