"""Everything that is painted over one frame."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTransform

from boxtrail.drawing.marks import paint_tag, pen, rectangle, tag_rectangle
from boxtrail.drawing.overlays import paint_legend, paint_overlays
from boxtrail.geometry import Box
from boxtrail.project.track import Track
from boxtrail.results import Overlay, Step

LONGEST_LABEL = 32


@dataclass(frozen=True)
class Scene:
    frame: int
    tracks: Collection[Track]
    steps: Sequence[Step] = ()
    overlays: Collection[Overlay] = ()
    selected: int | None = None
    scale: float = 1.0
    """Of lines, dots and text."""


def paint_scene(painter: QPainter, scene: Scene, view: QTransform, area: QRectF) -> None:
    """`view` takes picture pixels to the painter's; `area` is the part of those that shows."""
    painter.save()
    painter.scale(scene.scale, scene.scale)
    shrink = QTransform.fromScale(1 / scene.scale, 1 / scene.scale)
    view, area = view * shrink, shrink.mapRect(area)
    for step in scene.steps:
        paint_overlays(painter, step, scene.overlays, view)
    for track in sorted(scene.tracks, key=lambda track: track.id == scene.selected):
        if not track.hidden and (box := track.box_at(scene.frame)):
            occluded = bool(track.row_at(scene.frame)["occluded"][0])
            style = Qt.PenStyle.DashLine if occluded else Qt.PenStyle.SolidLine
            paint_box(painter, box, track.shown_colour, view, style)
            paint_name(painter, box, track, view, area, " · occluded" if occluded else "")
    if scene.steps:
        paint_legend(painter, scene.steps[0], scene.overlays, area)
    painter.restore()


def paint_box(
    painter: QPainter,
    box: Box,
    colour: str,
    view: QTransform,
    style: Qt.PenStyle = Qt.PenStyle.SolidLine,
) -> None:
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for outline in (pen("black", 4, alpha=70), pen(colour, 2, style)):
        painter.setPen(outline)
        painter.drawRect(rectangle(box, view))


def paint_name(
    painter: QPainter, box: Box, track: Track, view: QTransform, area: QRectF, note: str = ""
) -> None:
    outline = rectangle(box, view)
    if not outline.intersects(area):
        return
    label = track.label if len(track.label) <= LONGEST_LABEL else track.label[:LONGEST_LABEL] + "…"
    text = f"{label} {track.id}{note}"
    tag = tag_rectangle(painter, text)
    x = max(min(outline.left() - 1, area.right() - tag.width()), area.left())
    y = max(outline.top() - tag.height(), area.top())
    paint_tag(painter, QPointF(x, y), text, QColor(track.shown_colour))
