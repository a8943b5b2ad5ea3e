"""Confidence and weight of the selected object's patches over time, on the timeline's axis."""

import math

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QRectF, QSize, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu

from boxtrail.gui.inspector.curves import Curves, curves_of
from boxtrail.gui.inspector.exporting import Figure, add_export_actions
from boxtrail.gui.inspector.history_painting import paint_history
from boxtrail.gui.inspector.look import CENTRE, LEFT, small_font
from boxtrail.gui.inspector.throttle import Throttle
from boxtrail.gui.time_axis import GUTTER, TimeAxis
from boxtrail.gui.timeline import Timeline
from boxtrail.gui.workspace import Workspace

REDRAW_SECONDS = 0.25


class PatchHistory(TimeAxis):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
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
        return round(self._x_of(frame + 0.5))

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
        paint_history(painter, curves, QRectF(GUTTER, 0, self._width, self.height()), palette)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.position().x() >= GUTTER:
            self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._scrub_to(event.position().x())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if timeline := self.window().findChild(Timeline):  # the axis is its own
            timeline.wheelEvent(event)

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
        title = f"{track.name}, frames {int(left)} to {math.ceil(right) - 1}"
        return Figure("history", title, self, self._paint_figure)

    def _paint_figure(self, painter: QPainter) -> None:
        """With frame numbers, which on screen the timeline gives."""
        painter.save()
        self._paint_plot(painter)
        painter.restore()
        painter.setPen(self.palette().placeholderText().color())
        line, (left, right) = painter.fontMetrics().height(), self._workspace.timeline
        painter.drawText(QRectF(10, self.height(), GUTTER, line), LEFT, "frame")
        spacing = max(int(pg.AxisItem("bottom").tickSpacing(left, right, self._width)[0][0]), 1)
        for frame in range(math.ceil(left / spacing) * spacing, math.ceil(right), spacing):
            area = QRectF(self.x_of(frame) - 50, self.height(), 100, line)
            painter.drawText(area, CENTRE, str(frame))

    def _redraw(self) -> None:
        self._drawn = None
        self.update()

    def _move_playhead(self) -> None:
        if self.isVisible():
            for x in (self._playhead, self.x_of(self._workspace.wanted_frame)):
                self.update(x - 2, 0, 4, self.height())
