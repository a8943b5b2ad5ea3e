"""The picture with its boxes: zoom, pan, and the mouse's way to the tools."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QFont,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from boxtrail.drawing.scene import Scene, paint_box, paint_name, paint_scene
from boxtrail.geometry import Box
from boxtrail.gui.backdrop import Backdrop, Placing
from boxtrail.gui.tools import GRIP_CURSORS, Grip, grip_at, paint_grips
from boxtrail.gui.workspace import Workspace
from boxtrail.project.rows import is_absent
from boxtrail.project.track import Track
from boxtrail.results import Overlay

ZOOM_STEP = 1.25
MOST_ZOOM = 64.0
MARGIN = 6


class Canvas(QWidget):
    grabbed = Signal(int, object, object)
    """An object's id, its box and the grip; the receiver may hand the workspace a tool."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._magnification = 1.0
        """Relative to the zoom that fits."""
        self._centre: QPointF | None = None
        self._panning: QPointF | None = None
        self._backdrop = Backdrop()
        workspace.prepare = self._backdrop.prepare
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setMinimumSize(320, 200)
        workspace.opened.connect(self.fit)
        workspace.shown.connect(self._follow_object)
        workspace.view_changed.connect(self._show_tool)
        for signal in (workspace.shown, workspace.edited, workspace.selection_changed):
            signal.connect(self._repaint)

    @property
    def view(self) -> QTransform:
        """From picture pixels to the widget's."""
        picture = self._picture_area
        fitting = min(
            (self.width() - 2 * MARGIN) / picture.width(),
            (self.height() - 2 * MARGIN) / picture.height(),
        )
        zoom = fitting * self._magnification
        centre = picture.center() if self._centre is None else self._centre
        corner = QRectF(self.rect()).center() - centre * zoom
        return QTransform(zoom, 0, 0, zoom, corner.x(), corner.y())

    def fit(self) -> None:
        self._magnification, self._centre = 1.0, None
        self.update()

    def zoom(self, factor: float, at: QPointF | None = None) -> None:
        """Keeps the picture still at `at`, or by default at the selected box."""
        track = self._workspace.track
        if at is None:
            box = track and track.box_at(self._workspace.frame)
            at = self.view.map(QPointF(*box.centre)) if box else QRectF(self.rect()).center()
        held = self._in_picture(at)
        self._magnification = max(
            self._magnification * min(factor, MOST_ZOOM / self.view.m11()), 0.5
        )
        self._pan(at - self.view.map(held))

    @property
    def _picture_area(self) -> QRectF:
        workspace = self._workspace
        if workspace.picture is not None:
            return QRectF(0, 0, workspace.picture.shape[1], workspace.picture.shape[0])
        return QRectF(0, 0, *(workspace.project.footage.size if workspace.project else (16, 9)))

    def paintEvent(self, event: QPaintEvent) -> None:
        view, area = self.view, QRectF(self.rect())
        placing = Placing(view.mapRect(self._picture_area), self.size(), self.devicePixelRatioF())
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._backdrop.image(self._workspace.picture, placing))
            font = QFont(self.font())
            font.setPointSizeF(font.pointSizeF() * 0.9)
            painter.setFont(font)
            self._paint_annotations(painter, view, area)
        self._workspace.note_painted()

    def _paint_annotations(self, painter: QPainter, view: QTransform, area: QRectF) -> None:
        workspace = self._workspace
        tool, track, step = workspace.tool, workspace.track, workspace.step
        replaced = tool and tool.replaces
        explained = step and track and not track.hidden and (tool is None or tool.shows_overlays)
        scene = Scene(
            workspace.frame,
            [other for other in workspace.tracks.values() if other.id != replaced],
            [step] if step and explained else [],
            [overlay for overlay in Overlay if overlay in workspace.preferences.overlays],
            workspace.selected,
            workspace.scale,
        )
        paint_scene(painter, scene, view, area)
        if track and not tool and (box := self._grabbable(track)):
            if not track.box_at(workspace.frame):
                paint_box(painter, box, track.shown_colour, view, Qt.PenStyle.DotLine)
                paint_name(painter, box, track, view, area, " · no box here")
            paint_grips(painter, box, track.shown_colour, view)
        if workspace.pointed:
            paint_box(painter, workspace.pointed, "white", view)
        if tool:
            tool.paint(painter, view, area)

    def _grabbable(self, track: Track) -> Box | None:
        """The object's box; for the selected one, a ghost of its nearest box will do."""
        frame = self._workspace.frame
        if track.hidden or track.locked:
            return None
        box = track.box_at(frame)
        if box or track.id != self._workspace.selected:
            return box
        return None if is_absent(track.row_near(frame)).any() else track.box_near(frame)

    def _hit(self, point: QPointF) -> tuple[Track, Box, Grip] | None:
        """The selected box's edges come first, then the smallest box under the pointer."""
        hits = [
            (track, box, grip)
            for track in self._workspace.tracks.values()
            if (box := self._grabbable(track)) and (grip := grip_at(box, point, self.view.m11()))
        ]
        selected = self._workspace.selected
        return min(
            hits,
            key=lambda hit: (
                not (hit[0].id == selected and any(hit[2])),
                hit[1].area,
                hit[0].id != selected,
            ),
            default=None,
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        workspace, point = self._workspace, self._in_picture(event.position())
        left = event.button() == Qt.MouseButton.LeftButton
        if left and not workspace.tool and (hit := self._hit(point)):
            self.grabbed.emit(hit[0].id, *hit[1:])
        if left and workspace.tool:
            workspace.tool.press(point, self.view.m11())
        else:
            self._panning = event.position()
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        workspace, point = self._workspace, self._in_picture(event.position())
        if self._panning is not None:
            self._pan(event.position() - self._panning)
            self._panning = event.position()
        elif workspace.tool:
            workspace.tool.move(point)
            self.update()
        else:
            hit = self._hit(point)
            self.setCursor(GRIP_CURSORS[hit[2]] if hit else Qt.CursorShape.ArrowCursor)
            workspace.pointer_moved.emit((point.x(), point.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        tool, panned, self._panning = self._workspace.tool, self._panning is not None, None
        if tool and not panned and event.button() == Qt.MouseButton.LeftButton:
            self._workspace.attempt(partial(tool.release, self._in_picture(event.position())))
        self._show_tool()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._workspace.tool or self._hit(self._in_picture(event.position())):
            self.mousePressEvent(event)
        else:
            self.fit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def leaveEvent(self, event: QEvent) -> None:
        self._workspace.pointer_moved.emit(None)

    def _in_picture(self, position: QPointF) -> QPointF:
        return self.view.inverted()[0].map(position)

    def _pan(self, shift: QPointF) -> None:
        centre, picture = self._in_picture(QRectF(self.rect()).center() - shift), self._picture_area
        self._centre = QPointF(
            min(max(centre.x(), 0), picture.width()), min(max(centre.y(), 0), picture.height())
        )
        self.update()

    def _follow_object(self) -> None:
        workspace = self._workspace
        if workspace.preferences.follow_object and workspace.track and not workspace.tool:
            box = workspace.track.box_at(workspace.frame)
            if box and self._magnification > 1:
                self._centre = QPointF(*box.centre)

    def _show_tool(self) -> None:
        tool = self._workspace.tool
        self.setCursor(tool.cursor if tool else Qt.CursorShape.ArrowCursor)
        self.update()

    def _repaint(self) -> None:
        self.update()
