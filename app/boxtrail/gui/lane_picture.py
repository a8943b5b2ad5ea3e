"""One lane's pixels, of which an edit repaints only the columns that it touched."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPalette, QPixmap

from boxtrail.assist.doubts import Doubt
from boxtrail.gui.lane_painting import DIAMOND, LANE_HEIGHT, paint_lane
from boxtrail.gui.lanes import lane_spans
from boxtrail.project.track import Track

_REACH = 16
"""Columns within which one frame can change how its neighbours are drawn."""


class LaneView(NamedTuple):
    """All but the object's rows that decides how its lane looks."""

    left: float
    right: float
    width: int
    ratio: float
    colour: str
    doubts: Sequence[Doubt]


class LanePicture:
    def __init__(self, view: LaneView) -> None:
        self.view = view
        self._pixmap = QPixmap(QSize(view.width + 2 * DIAMOND, LANE_HEIGHT) * view.ratio)
        self._pixmap.setDevicePixelRatio(view.ratio)
        self._pixmap.fill(Qt.GlobalColor.transparent)
        self._stale = [view.left, view.right]

    def outdate(self, first: int, last: int) -> None:
        self._stale = [min([first, *self._stale]), max([last + 1, *self._stale])]

    def of(self, track: Track, palette: QPalette) -> QPixmap:
        """With `DIAMOND` columns more at each end, for a keyframe on the first or last frame."""
        if self._stale:
            self._repaint(track, palette)
            self._stale = []
        return self._pixmap

    def _repaint(self, track: Track, palette: QPalette) -> None:
        left, right, width, _, colour, doubts = self.view
        step = (right - left) / width
        begin, end = (
            math.floor(min(max((frame - left) / step, -_REACH), width + _REACH))
            for frame in self._stale
        )
        first, stop = max(begin - 2 * _REACH, 0), min(end + 2 * _REACH, width)
        spans = lane_spans(track, doubts, left + first * step, left + stop * step, stop - first)
        moved = {mark: [(first + at, size) for at, size in runs] for mark, runs in spans.items()}
        area = QRect(begin - _REACH, 0, end - begin + 2 * _REACH, LANE_HEIGHT)
        with QPainter(self._pixmap) as painter:
            painter.translate(DIAMOND, 0)
            painter.setClipRect(area)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Clear)
            painter.fillRect(area, Qt.GlobalColor.transparent)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_SourceOver)
            paint_lane(painter, moved, QColor(colour), palette)
