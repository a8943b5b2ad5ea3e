"""A ruler to scrub on, and one zoomable lane for each object."""

import math
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QScrollBar

from boxtrail.drawing.marks import pen
from boxtrail.gui.lane_painting import DIAMOND, LANE_HEIGHT
from boxtrail.gui.lane_picture import LanePicture, LaneView
from boxtrail.gui.time_axis import GUTTER, RIGHT_MARGIN, TimeAxis
from boxtrail.gui.workspace import Workspace
from boxtrail.project.document import Event
from boxtrail.project.track import Track

RULER_HEIGHT = 24
SMALLEST_DRAG = 4
_TICK_SPACING = 80


class _Drag(NamedTuple):
    kind: str
    x: float
    frame: float


class Timeline(TimeAxis):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._drag: _Drag | None = None
        self._lanes: dict[int, LanePicture] = {}
        self._ids: list[int] = []
        self._painted_playhead = QRect()
        self._scroll = QScrollBar(Qt.Orientation.Vertical, self)
        self._scroll.valueChanged.connect(self._repaint)
        self.setMinimumHeight(RULER_HEIGHT + LANE_HEIGHT)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        workspace.selection_changed.connect(self._reveal_selected)
        workspace.edited.connect(self._follow_edit)
        workspace.opened.connect(self._reopen)
        for signal in (workspace.timeline_moved, workspace.doubts_changed):
            signal.connect(self._repaint)
        for signal in (workspace.shown, workspace.moved):
            signal.connect(self._move_playhead)

    def sizeHint(self) -> QSize:
        return QSize(600, RULER_HEIGHT + 4 * LANE_HEIGHT)

    def position_of(self, frame: float, lane: int | None = None) -> QPoint:
        """The middle of a frame, on the ruler or on a lane."""
        y = RULER_HEIGHT / 2 if lane is None else self._top_of(lane) + LANE_HEIGHT / 2
        return QPointF(self._x_of(frame + 0.5), y).toPoint()

    def zoom(self, factor: float, at: float | None = None) -> None:
        left, right = self._workspace.timeline
        at = self._workspace.frame + 0.5 if at is None else at
        self._workspace.move_timeline(at - (at - left) / factor, (right - left) / factor)

    def _top_of(self, lane: int) -> int:
        return RULER_HEIGHT + (lane - self._scroll.value()) * LANE_HEIGHT

    def _row(self, lane: int) -> QRect:
        return QRect(0, self._top_of(lane), self.width(), LANE_HEIGHT)

    def paintEvent(self, event: QPaintEvent) -> None:
        workspace, palette = self._workspace, self.palette()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), palette.base())
            painter.fillRect(0, 0, self.width(), RULER_HEIGHT, palette.alternateBase())
            if not workspace.project:
                return
            first = self._scroll.value()
            shown = list(workspace.tracks.values())[
                first : first + self.height() // LANE_HEIGHT + 1
            ]
            self._lanes = {track.id: self._lane(track) for track in shown}
            for lane, track in enumerate(shown, first):
                if event.rect().intersects(self._row(lane)):
                    self._paint_row(painter, track, self._top_of(lane))
            painter.setClipRect(GUTTER - 1, 0, self._width + RIGHT_MARGIN, self.height())
            if event.rect().top() < RULER_HEIGHT:
                self._paint_ruler(painter)
            accent = palette.highlight().color()
            if workspace.span:
                left, right = self._x_of(workspace.span[0]), self._x_of(workspace.span[1] + 1)
                painter.setPen(pen(accent))
                painter.setBrush(QColor(accent.red(), accent.green(), accent.blue(), 50))
                painter.drawRect(QRectF(left, -1, right - left, self.height() + 1))
            playhead = self._playhead
            if event.rect().contains(playhead & self.rect()):
                self._painted_playhead = playhead
            painter.fillRect(playhead.adjusted(3, 0, -3, 0), accent)
            painter.fillRect(playhead.x(), 0, playhead.width(), 7, accent)

    @property
    def _playhead(self) -> QRect:
        x = min(max(self._x_of(self._workspace.wanted_frame + 0.5), 0), 2 * self.width())
        return QRect(round(x) - 4, 0, 8, self.height())

    def _move_playhead(self) -> None:
        if self._playhead != self._painted_playhead:
            self.update(self._playhead | self._painted_playhead)

    def _paint_row(self, painter: QPainter, track: Track, top: int) -> None:
        palette = self.palette()
        if track.id == self._workspace.selected:
            painter.fillRect(0, top, self.width(), LANE_HEIGHT, palette.alternateBase())
        painter.fillRect(10, top + (LANE_HEIGHT - 10) // 2, 10, 10, QColor(track.shown_colour))
        painter.setPen((palette.placeholderText() if track.hidden else palette.text()).color())
        name = painter.fontMetrics().elidedText(
            track.name, Qt.TextElideMode.ElideMiddle, GUTTER - 36
        )
        flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
        painter.drawText(QRect(28, top, GUTTER - 30, LANE_HEIGHT), flags, name)
        painter.drawPixmap(GUTTER - DIAMOND, top, self._lanes[track.id].of(track, palette))

    def _lane(self, track: Track) -> LanePicture:
        workspace, ratio = self._workspace, self.devicePixelRatioF()
        doubts = workspace.doubts.get(track.id, ())
        view = LaneView(*workspace.timeline, self._width, ratio, track.shown_colour, doubts)
        kept = self._lanes.get(track.id)
        return kept if kept and kept.view == view else LanePicture(view)

    def _follow_edit(self, event: Event) -> None:
        ids = list(self._workspace.tracks)
        for change in event.changes:
            if change.details is None:
                self._lanes.pop(change.id, None)
            elif change.id in self._lanes:
                self.update(self._row(ids.index(change.id)))
                if change.span:
                    self._lanes[change.id].outdate(*change.span)
        if ids != self._ids:
            self._ids = ids
            self._fit_scroll()

    def _reopen(self) -> None:
        self._lanes, self._ids = {}, list(self._workspace.tracks)
        self._fit_scroll()

    def _paint_ruler(self, painter: QPainter) -> None:
        left, right = self._workspace.timeline
        least = max((right - left) * _TICK_SPACING / self._width, 1)
        decade = 10 ** int(math.log10(least))
        step = next(decade * times for times in (1, 2, 5, 10) if decade * times >= least)
        painter.setPen(self.palette().placeholderText().color())
        for frame in range(int(left) // step * step, math.ceil(right), step):
            x = round(self._x_of(frame + 0.5))
            painter.drawLine(x, RULER_HEIGHT - 7, x, RULER_HEIGHT - 1)
            if x + painter.fontMetrics().horizontalAdvance(str(frame)) < self.width() - 6:
                painter.drawText(x + 4, RULER_HEIGHT - 7, str(frame))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        workspace, x, y = self._workspace, event.position().x(), event.position().y()
        if event.button() != Qt.MouseButton.LeftButton:
            self._drag = _Drag("pan", x, self._frame_at(x))
            return
        lane = int(y - RULER_HEIGHT) // LANE_HEIGHT + self._scroll.value()
        if y >= RULER_HEIGHT and lane < len(workspace.tracks):
            workspace.select(list(workspace.tracks)[lane])
        if x >= GUTTER:
            self._drag = _Drag("scrub" if y < RULER_HEIGHT else "select", x, self._frame_at(x))
            if y >= RULER_HEIGHT:
                workspace.select_span(None)
            workspace.go_to(int(self._drag.frame))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        workspace, drag, x = self._workspace, self._drag, event.position().x()
        if drag is None or not workspace.project:
            return
        if drag.kind == "pan":
            left, right = workspace.timeline
            workspace.move_timeline(left + drag.frame - self._frame_at(x), right - left)
            return
        self._scrub_to(x)
        if drag.kind == "select" and (workspace.span or abs(x - drag.x) >= SMALLEST_DRAG):
            first, last = sorted(
                (min(int(drag.frame), workspace.length - 1), workspace.wanted_frame)
            )
            workspace.select_span((first, last))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drag = None

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._workspace.move_timeline(0, self._workspace.length)

    def wheelEvent(self, event: QWheelEvent) -> None:
        across, down = event.angleDelta().x() / 120, event.angleDelta().y() / 120
        left, right = self._workspace.timeline
        if event.position().x() < GUTTER:
            self._scroll.event(event)
        elif across or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._workspace.move_timeline(
                left - (across or down) * (right - left) / 10, right - left
            )
        else:
            self.zoom(1.3**down, self._frame_at(event.position().x()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scroll.setGeometry(self.width() - 14, RULER_HEIGHT, 14, self.height() - RULER_HEIGHT)
        self._fit_scroll()

    def changeEvent(self, event: QEvent) -> None:
        self._lanes = {}
        self.update()

    def _fit_scroll(self) -> None:
        fitting = max((self.height() - RULER_HEIGHT) // LANE_HEIGHT, 1)
        self._scroll.setPageStep(fitting)
        self._scroll.setMaximum(max(len(self._workspace.tracks) - fitting, 0))
        self._scroll.setVisible(self._scroll.maximum() > 0)
        self.update()

    def _reveal_selected(self) -> None:
        self._fit_scroll()
        if track := self._workspace.track:
            lane = list(self._workspace.tracks).index(track.id)
            self._scroll.setValue(
                max(min(self._scroll.value(), lane), lane - self._scroll.pageStep() + 1)
            )

    def _repaint(self) -> None:
        self.update()
