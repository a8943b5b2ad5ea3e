"""Confidence and weight of the selected object's patches over time, on the timeline's axis."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPixmap,
    QResizeEvent,
)
from PySide6.QtWidgets import QMenu, QWidget

from boxtrail.drawing.marks import pen
from boxtrail.formats.patch_figures import PATCH_NAMES
from boxtrail.gui.inspector.curves import Curves, curves_of
from boxtrail.gui.inspector.exporting import Figure, add_export_actions
from boxtrail.gui.inspector.look import (
    CENTRE,
    LEFT,
    PATCH_COLOURS,
    RIGHT,
    faded,
    line_height,
    small_font,
)
from boxtrail.gui.inspector.throttle import Throttle
from boxtrail.gui.theme import DOUBT_COLOUR
from boxtrail.gui.timeline import GUTTER, RIGHT_MARGIN
from boxtrail.gui.workspace import Workspace
from boxtrail.results import Update

REDRAW_SECONDS = 0.25
_MARKS_HEIGHT = 6


class PatchHistory(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._drawn: QPixmap | None = None
        self._playhead = 0
        self.curves: Curves | None = None
        self.menu = QMenu(self)
        add_export_actions(self.menu, workspace, self._figure)
        self.setMinimumHeight(100)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._throttle = Throttle(self, REDRAW_SECONDS, self._redraw)
        workspace.edited.connect(self._throttle.request)
        for signal in (workspace.selection_changed, workspace.timeline_moved):
            signal.connect(self._redraw)
        for signal in (workspace.shown, workspace.moved):
            signal.connect(self._move_playhead)

    def sizeHint(self) -> QSize:
        return QSize(600, 130)

    def x_of(self, frame: int) -> int:
        left, right = self._workspace.timeline
        return round(GUTTER + (frame + 0.5 - left) / (right - left) * self._width)

    @property
    def _width(self) -> int:
        return max(self.width() - GUTTER - RIGHT_MARGIN, 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio = self.devicePixelRatioF()
        if self._drawn is None or self._drawn.devicePixelRatio() != ratio:
            self._drawn = QPixmap(self.size() * ratio)
            self._drawn.setDevicePixelRatio(ratio)
            with QPainter(self._drawn) as painter:
                self._paint_plot(painter)
        self._playhead = self.x_of(self._workspace.wanted_frame)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._drawn)
            if self._workspace.project and self._playhead >= GUTTER:
                painter.fillRect(
                    self._playhead - 1, 0, 2, self.height(), self.palette().highlight()
                )

    def _paint_plot(self, painter: QPainter) -> None:
        workspace, palette = self._workspace, self.palette()
        painter.fillRect(self.rect(), palette.base())
        painter.fillRect(0, 0, self.width(), 1, palette.mid())
        painter.setFont(small_font(self))
        painter.setPen(palette.placeholderText().color())
        self.curves = curves = (
            curves_of(
                workspace.track.rows, workspace.project.runs, *workspace.timeline, self._width
            )
            if workspace.track and workspace.project
            else None
        )
        if curves is None or not len(curves.x):
            text = "Track an object to see its patches' confidence and weight here."
            painter.drawText(self.rect(), CENTRE, text)
            return
        line = line_height(self)
        room = self.height() - 2 * line - _MARKS_HEIGHT - 8
        upper = QRectF(GUTTER, line + 3, self._width, round(room * 0.64))
        lower = QRectF(GUTTER, upper.bottom() + line, self._width, room - upper.height())
        heaviest = max(np.ceil(np.nanmax(curves.weight) * 4 - 1e-3), 1) / 4
        self._paint_legend(painter, curves)
        self._paint_axis(painter, upper, "confidence", 1)
        self._paint_axis(painter, lower, "weight", heaviest)
        painter.setClipRect(GUTTER - 4, 0, self._width + 8, self.height())
        self._paint_marks(painter, curves, upper.top())
        painter.setClipRect(GUTTER, 0, self._width, self.height())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        dashed = pen(palette.text().color(), style=Qt.PenStyle.DashLine, alpha=170)
        _paint_curve(painter, curves, curves.threshold, upper, dashed)
        for patch, colour in enumerate(PATCH_COLOURS):
            _paint_curve(painter, curves, curves.confidence[:, patch], upper, pen(colour))
            _paint_curve(painter, curves, curves.weight[:, patch] / heaviest, lower, pen(colour))

    def _paint_axis(self, painter: QPainter, area: QRectF, title: str, top: float) -> None:
        line, palette = line_height(self), self.palette()
        painter.setPen(palette.text().color())
        painter.drawText(QRectF(area.left(), area.top() - line, area.width(), line), LEFT, title)
        painter.setPen(palette.placeholderText().color())
        for value, y in ((top, area.top()), (0, area.bottom())):
            painter.fillRect(
                QRectF(area.left(), y, area.width(), 1), faded(palette.mid().color(), 150)
            )
            painter.drawText(QRectF(0, y - line / 2, GUTTER - 7, line), RIGHT, f"{value:g}")

    def _paint_legend(self, painter: QPainter, curves: Curves) -> None:
        """The patches in the gutter; the marks along the top, from the right."""
        line, ink = line_height(self), self.palette().text().color()
        muted = self.palette().placeholderText().color()
        count = int(np.isfinite(curves.confidence).any(axis=0).sum())
        pitch = min(line + 2, (self.height() - 8) // count)
        for at, (name, colour) in enumerate(zip(PATCH_NAMES[:count], PATCH_COLOURS, strict=False)):
            y = (self.height() - count * pitch) // 2 + at * pitch
            painter.fillRect(10, y + pitch // 2 - 1, 10, 3, QColor(colour))
            painter.drawText(QRect(28, y, GUTTER, pitch), LEFT, name)
        marks: list[tuple[str, QColor, str]] = [("◆", ink, "your box"), ("╻", muted, "update")]
        if (curves.update == Update.GLOBAL).any():
            marks.append(("┃", QColor(DOUBT_COLOUR), "global update"))
        if np.isfinite(curves.threshold).any():
            marks.append(("- -", ink, "threshold"))
        right = self.width() - RIGHT_MARGIN
        for sign, tint, name in reversed(marks):
            for text, shade in ((name, muted), (f"     {sign} ", tint)):
                painter.setPen(shade)
                painter.drawText(QRect(0, 2, right, line), RIGHT, text)
                right -= painter.fontMetrics().horizontalAdvance(text)

    def _paint_marks(self, painter: QPainter, curves: Curves, top: float) -> None:
        palette, bottom = self.palette(), self.height() - 1
        ink = palette.text().color()
        upright = (
            (curves.x[curves.update == Update.ROUTINE], bottom - 5, faded(ink, 90)),
            (curves.x[curves.update == Update.GLOBAL], bottom - 9, QColor(DOUBT_COLOUR)),
            (curves.keyframes, top, faded(ink, 60)),
        )
        for places, start, colour in upright:
            x, y = np.repeat(places.round() + GUTTER, 2), np.tile([start, bottom], len(places))
            painter.setPen(pen(colour))
            painter.drawPath(pg.arrayToQPath(x, y, connect="pairs"))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(ink)
        _, apart = np.unique(curves.keyframes // 4, return_index=True)
        for middle in (curves.keyframes[apart] + GUTTER + 0.5).tolist():
            corners = ((-4, 0), (0, -4), (4, 0), (0, 4))
            painter.drawPolygon([QPointF(middle + dx, bottom - 4 + dy) for dx, dy in corners])
        painter.setBrush(Qt.BrushStyle.NoBrush)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().x() >= GUTTER:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            left, right = self._workspace.timeline
            share = min(max((event.position().x() - GUTTER) / self._width, 0), 1 - 1e-9)
            self._workspace.go_to(int(left + share * (right - left)))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._redraw()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange):
            self._redraw()

    def _figure(self) -> Figure | None:
        track, (left, right) = self._workspace.track, self._workspace.timeline
        if track is None or self.curves is None or not len(self.curves.x):
            return None
        title = f"{track.name}, frames {int(left)} to {int(np.ceil(right)) - 1}"
        return Figure("history", title, self, self._paint_plot)

    def _redraw(self) -> None:
        self._drawn = None
        self.update()

    def _move_playhead(self) -> None:
        if self.isVisible():
            for x in (self._playhead, self.x_of(self._workspace.wanted_frame)):
                self.update(x - 2, 0, 4, self.height())


def _paint_curve(
    painter: QPainter, curves: Curves, shares: np.ndarray, area: QRectF, line: QPen
) -> None:
    known = np.isfinite(shares)
    if known.any():
        x, y = area.left() + curves.x[known], area.bottom() + 0.5 - shares[known] * area.height()
        joined = (curves.joined & np.r_[known[1:], False])[known]
        line.setCosmetic(True)  # a hairline is many times quicker to draw than any other
        painter.setPen(line)
        path = pg.arrayToQPath(x, y, connect=joined, finiteCheck=False)
        painter.drawPath(path)
        painter.drawPath(path.translated(0, 0.5))
