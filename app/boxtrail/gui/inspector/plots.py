"""pyqtgraph plots of a step's candidates, which follow the theme and can be pointed at."""

from collections.abc import Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Signal
from PySide6.QtGui import QHideEvent, QMouseEvent, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from boxtrail.geometry import Box, centres
from boxtrail.gui.inspector.look import Caption, line_height, small_font
from boxtrail.gui.theme import unfocused
from boxtrail.results import FilterTrace, Step

_REACH = 14
"""Screen pixels from the pointer to a point that it picks."""
UNIT_TICKS = ((0, "0"), (0.5, "0.5"), (1, "1"))


class Plot(pg.PlotWidget):
    hovered = Signal(object)
    """The place in `points` of the one under the pointer, or None."""

    def __init__(self) -> None:
        super().__init__(background=None, enableMenu=False)
        self.points = np.zeros((0, 2))
        self._titles: dict[str, str] = {}
        self._dots: list[tuple[pg.ScatterPlotItem, float]] = []
        self._look: object = None
        self._rims: dict[pg.ScatterPlotItem, int] = {}
        self._ring = self.add_dots(0.75)
        self.outline(self._ring, 2)
        self._ring.setZValue(10)
        self.plotItem.setMouseEnabled(False, False)
        self.plotItem.hideButtons()
        self.plotItem.showAxes(False)
        self.plotItem.disableAutoRange()
        unfocused(self)
        self.setMinimumSize(80, 70)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def add_dots(self, size: float, **style: object) -> pg.ScatterPlotItem:
        """`size` is in lines of text."""
        dots = pg.ScatterPlotItem(**{"pen": None, "brush": None, "antialias": True, **style})
        dots.setSize(round(size * line_height(self)))
        self.plotItem.addItem(dots)
        self._dots.append((dots, size))
        return dots

    def outline(self, dots: pg.ScatterPlotItem, width: int) -> None:
        """Give these dots a rim in the colour of text, whatever the theme."""
        self._rims[dots] = width

    def add_axis(self, side: str, title: str, ticks: Sequence[tuple[float, str]]) -> None:
        self._titles[side] = title
        self.plotItem.showAxis(side)
        axis = self.plotItem.getAxis(side)
        axis.setTicks([list(ticks)])
        axis.setStyle(tickLength=3, hideOverlappingLabels=False)

    def frame(self, points: np.ndarray) -> None:
        """Show all of these, and little else."""
        points = points.astype(float)  # pyqtgraph's own limits overflow a float32
        low, high = points.min(axis=0) - 1e-3, points.max(axis=0) + 1e-3
        self.plotItem.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0.05)

    def ring(self, place: int | None) -> None:
        points = self.points[[] if place is None else [place]]
        self._ring.setData(pos=points[np.isfinite(points).all(axis=1)])

    def position_of(self, place: int) -> QPointF:
        """Of one of `points`, in the widget."""
        return self.plotItem.vb.childGroup.sceneTransform().map(QPointF(*self.points[place]))

    def pick(self, position: QPointF) -> int | None:
        view = self.plotItem.vb.childGroup.sceneTransform()
        shown = self.points * (view.m11(), view.m22()) + (view.dx(), view.dy())
        return nearest(shown, (position.x(), position.y()), _REACH)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.hovered.emit(self.pick(event.position()))

    def leaveEvent(self, event: QEvent) -> None:
        self.hovered.emit(None)

    def paintEvent(self, event: QPaintEvent) -> None:
        look = self.palette().text().color(), self.font()
        if look != self._look:
            self._look = look
            self._restyle()
        super().paintEvent(event)

    def _restyle(self) -> None:
        palette, font, line = self.palette(), small_font(self), line_height(self)
        muted = palette.placeholderText().color()
        for dots, width in self._rims.items():
            dots.setPen(pg.mkPen(palette.text().color(), width=width))
        for dots, size in self._dots:
            dots.setSize(round(size * line))
        for side, title in self._titles.items():
            axis = self.plotItem.getAxis(side)
            axis.setPen(palette.mid().color())
            axis.setTextPen(muted)
            axis.setTickFont(font)
            axis.label.setFont(font)
            axis.setLabel(title or None, color=muted.name())
            if side == "left":
                axis.setWidth(line * 2.6)
            else:
                axis.setHeight(line * (2 if title else 1.2))
        self.plotItem.layout.activate()


def ranking(step: Step) -> np.ndarray:
    """The candidates' places, the one that counts most first."""
    scores = step.candidates.scores
    weights = step.trace.particle_weights if isinstance(step.trace, FilterTrace) else scores
    return np.lexsort((-scores, -weights))


def nearest(points: np.ndarray, to: tuple[float, float], reach: float) -> int | None:
    distances = np.hypot(*(points - to).T)
    return int(np.nanargmin(distances)) if (distances <= reach).any() else None


class CandidateView(QWidget):
    """Plots in which pointing at a candidate picks it out in all, and in the picture."""

    pointed = Signal(object)
    """The `Box` of the candidate under the pointer, or None."""

    def __init__(self, hint: str) -> None:
        super().__init__()
        self.step: Step | None = None
        self.lit: int | None = None
        self.readout = Caption(hint)
        self._hint = hint
        self._plots: list[Plot] = []

    def point_near(self, point: tuple[float, float] | None) -> None:
        """Light the candidate whose centre is at this point of the picture."""
        if self.step and point:
            reach = self.step.box.area**0.5 / 4
            self.light(nearest(centres(self.step.candidates.boxes), point, reach))
        else:
            self.light(None)

    def light(self, place: int | None) -> None:
        """Candidates come first among each plot's points."""
        if place == self.lit or self.step is None:
            return
        self.lit, boxes = place, self.step.candidates.boxes
        for plot in self._plots:
            plot.ring(place if place is not None and place < len(plot.points) else None)
        self.readout.say(self._hint if place is None else self._describe(self.step, place))
        known = place is not None and place < len(boxes)
        self.pointed.emit(Box.of(boxes[place]) if known else None)

    def hideEvent(self, event: QHideEvent) -> None:
        self.light(None)

    def _link(self, *plots: Plot) -> None:
        self._plots += plots
        for plot in plots:
            plot.hovered.connect(self.light)

    def _describe(self, step: Step, place: int) -> str:
        raise NotImplementedError
