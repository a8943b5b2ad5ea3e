"""The target enlarged, with its patches."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPaintEvent, QTransform
from PySide6.QtWidgets import QWidget

from boxtrail.drawing.marks import image_of, paint_tag, pen, rectangle, tag_rectangle
from boxtrail.footage import Picture
from boxtrail.gui.inspector.look import PATCH_COLOURS, faded, small_font
from boxtrail.gui.theme import CANVAS_COLOUR
from boxtrail.results import Step

_SURROUNDINGS = 1.12


class TargetView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.step: Step | None = None
        self._picture: Picture | None = None
        self.setMinimumHeight(60)

    def show_step(self, step: Step, picture: Picture | None = None) -> None:
        self.step, self._picture = step, picture
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.step is None:
            return
        box, area = self.step.box, QRectF(self.rect())
        zoom = min(area.width() / box.w, area.height() / box.h) / _SURROUNDINGS
        corner = area.center() - QPointF(*box.centre) * zoom
        view = QTransform(zoom, 0, 0, zoom, corner.x(), corner.y())
        with QPainter(self) as painter:
            painter.fillRect(area, QColor(CANVAS_COLOUR))
            if self._picture is not None:
                image = image_of(self._picture)
                part = view.inverted()[0].mapRect(area).toAlignedRect() & image.rect()
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(view.mapRect(QRectF(part)), image, QRectF(part))
            painter.setFont(small_font(self))
            _paint_patches(painter, self.step, view)


def _paint_patches(painter: QPainter, step: Step, view: QTransform) -> None:
    whole = rectangle(step.box, view)
    tags = []
    for patch, colour in zip(step.patches, PATCH_COLOURS, strict=False):
        area = rectangle(patch.box, view).adjusted(1, 1, -1, -1)
        offset = area.center() - whole.center()
        across, down = np.sign(np.round([offset.x(), offset.y()]))
        if across * down > 0:  # overlapping patches share edges, so every other one stands in
            area.adjust(2, 2, -2, -2)
        if not patch.active:
            painter.fillRect(area, faded("black", 70))
            painter.fillRect(area, QBrush(faded("white", 150), Qt.BrushStyle.BDiagPattern))
        painter.setPen(pen(colour, 2))
        painter.drawRect(area)
        weight = f"{patch.weight:.2f}" if patch.active else "frozen"
        text = f"{patch.confidence:.2f} · {weight}"
        tag = tag_rectangle(painter, text)
        # Beside the target where there is room, so that the figures hide none of it.
        beside = (whole.width() + tag.width()) / 2 + 2
        reach = min(beside, whole.center().x() - tag.width() / 2)
        rise = max((whole.height() - tag.height()) / 2, tag.height() + 1)
        tag.moveCenter(whole.center() + QPointF((across or 1) * reach, down * rise))
        tags.append((tag.topLeft(), text, QColor(colour)))
    for corner, text, ground in tags:
        paint_tag(painter, corner, text, ground)
