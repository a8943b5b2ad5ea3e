"""One take on the picture. A drag on it draws a correction."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QWidget

from boxtrail.drawing.marks import SHADE, image_of, paint_tag, pen, tag_rectangle
from boxtrail.drawing.overlays import paint_legend, paint_overlays
from boxtrail.drawing.scene import paint_box
from boxtrail.geometry import Box
from boxtrail.gui.canvas import ZOOM_STEP
from boxtrail.gui.lessons.marks import paint_candidates, paint_key
from boxtrail.gui.lessons.player import Player
from boxtrail.gui.theme import CANVAS_COLOUR
from boxtrail.gui.tools import DrawTool
from boxtrail.gui.workspace import Workspace
from boxtrail.results import Overlay, Status, Step
from boxtrail.teaching.replay import Replay

_BOLDER = 1.4
"""Than the annotation page's overlays, to carry to the back of a room."""
_CLOSE_UP = 3.3
"""How many of the target's mean side a close-up shows."""
_GIVEN_COLOUR = "#ffe14d"
_Line = Qt.PenStyle


class Outline(NamedTuple):
    name: str
    box: Box
    colour: str
    style: Qt.PenStyle = _Line.SolidLine


class Pane(QWidget):
    drawn = Signal(object)
    """A `Box` that the user dragged out."""
    pointer_moved = Signal(object)

    def __init__(self, workspace: Workspace, player: Player, editable: bool) -> None:
        super().__init__(mouseTracking=True)
        self._workspace, self._player, self._editable = workspace, player, editable
        self.replay: Replay | None = None
        self.step: Step | None = None
        self.overlays: Collection[str] = ()
        self.zoom = 1.0
        self.close_up = False
        """Whether `zoom` is of the tracker's surroundings, not of the whole picture."""
        self._pointed: Box | None = None
        self._tool: DrawTool | None = None
        self.setMinimumSize(160, 120)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        if editable:
            self.setCursor(Qt.CursorShape.CrossCursor)

    def show_step(self, replay: Replay, step: Step | None, overlays: Collection[str]) -> None:
        self.replay, self.step, self.overlays = replay, step, overlays
        self.update()

    def point_at(self, box: Box | None) -> None:
        self._pointed = box
        self.update()

    @property
    def view(self) -> QTransform:
        """From picture pixels to the widget's. It follows the target, but not past the edges."""
        material = self._player.material
        size = np.array([material.video.width, material.video.height])
        room, truth = np.array(self.size().toTuple()), material.true_box(self._player.frame)
        own = self.step and self.step.box
        focus = ((own or truth) if self.close_up else (truth or own)) or Box(0, 0, *size)
        fitting = scale = (room / size).min()
        if self.close_up:
            scale = max(room.min() / (_CLOSE_UP * focus.area**0.5), fitting)
        scale = max(scale * self.zoom, fitting)
        spare = room - size * scale
        corner = np.clip(room / 2 - np.multiply(focus.centre, scale), np.minimum(spare, 0), 0)
        return QTransform(scale, 0, 0, scale, *np.where(spare > 0, spare / 2, corner))

    @property
    def outlines(self) -> list[Outline]:
        replay, step, player = self.replay, self.step, self._player
        if replay is None:
            return []
        material, moment, found = player.material, replay.moments.get(player.frame), []
        colour = player.colours[replay.take.name]
        if "truth" in self.overlays and (truth := material.true_box(player.frame)):
            found.append(Outline(material.truth_name, truth, "white", _Line.DashLine))
        if "samples" in self.overlays and moment and moment.before:
            found.append(Outline("the last frame's box", moment.before, colour, _Line.DashLine))
        if "box" in self.overlays:
            if replay.earlier:
                box = replay.earlier.boxes[player.frame - material.frames.start]
                if not np.isnan(box[0]):
                    found.append(Outline("before the change", Box.of(box), colour, _Line.DotLine))
            if step and step.status is not Status.LOST:
                found.append(Outline(replay.take.name, step.box, colour))
        if given := replay.given_at(player.frame):
            found.append(Outline("the box it is given", given, _GIVEN_COLOUR))
        return found

    @property
    def caption(self) -> str:
        replay, step = self.replay, self.step
        if replay and step:
            return f"{step.status}, {step.confidence:.2f}"
        if replay is None or replay.ready(self._player.frame + 1):
            return ""
        done = len(replay.moments)
        return f"Tracking: {done} frames so far…" if done > 1 else "Learning the target…"

    def paintEvent(self, event: QPaintEvent) -> None:
        picture, view, area = self._player.picture, self.view, QRectF(self.rect())
        with QPainter(self) as painter:
            painter.fillRect(area, QColor(CANVAS_COLOUR))
            if picture is None:
                return
            image = image_of(picture)
            shown = view.mapRect(QRectF(image.rect()))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(shown, image)
            scale = self._workspace.scale * _BOLDER
            font = self.font()
            font.setPointSizeF(font.pointSizeF() * 0.9 / scale)
            painter.setFont(font)
            painter.scale(scale, scale)
            shrink = QTransform.fromScale(1 / scale, 1 / scale)
            self._paint_marks(painter, view * shrink, shrink.mapRect(area & shown))

    def _paint_marks(self, painter: QPainter, view: QTransform, area: QRectF) -> None:
        outlines = self.outlines
        if self.step:
            paint_candidates(painter, self.step, self.overlays, view, area)
        for outline in outlines:
            paint_box(painter, outline.box, outline.colour, view, outline.style)
        if self.step and Overlay.PATCHES in self.overlays:
            paint_overlays(painter, self.step, [Overlay.PATCHES], view)
        if self._pointed:
            paint_box(painter, self._pointed, "white", view)
        if self._tool:
            self._tool.paint(painter, view, area)
        if self.step:
            paint_legend(painter, self.step, [one for one in Overlay if one in self.overlays], area)
        if outlines:
            key = [(one.name, pen(one.colour, 2, one.style)) for one in reversed(outlines)]
            paint_key(painter, key, area)
        if caption := self.caption:
            left = area.right() - tag_rectangle(painter, caption).width() - 8
            paint_tag(painter, QPointF(left, area.top() + 8), caption, SHADE)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        video = self._player.material.video
        if self._editable and event.button() == Qt.MouseButton.LeftButton:
            self._player.go_to(self._player.frame)
            self._tool = DrawTool((video.width, video.height), _GIVEN_COLOUR, "", self.drawn.emit)
            self._tool.press(self._in_picture(event), self.view.m11())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._tool:
            self._tool.move(self._in_picture(event))
            self.update()
        else:
            self.pointer_moved.emit(self._in_picture(event).toTuple())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        tool, self._tool = self._tool, None
        if tool:
            tool.release(self._in_picture(event))
            self.update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        zoom = self.zoom * ZOOM_STEP ** (event.angleDelta().y() / 120)
        self.zoom = min(max(zoom, 0.2 if self.close_up else 1), 8)
        self.update()

    def _in_picture(self, event: QMouseEvent) -> QPointF:
        return self.view.inverted()[0].map(event.position())
