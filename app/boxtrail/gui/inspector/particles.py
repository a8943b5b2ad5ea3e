"""MDT's particle cloud (eq. 5-8), confidence matrix (eq. 9) and reconstructions (eq. 1-4)."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QBrush, QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from boxtrail.drawing.marks import SCORE_COLOURS, image_of, score_bins
from boxtrail.formats.patch_figures import PATCH_NAMES
from boxtrail.geometry import centres
from boxtrail.gui.inspector.look import (
    LEFT,
    NEUTRAL_COLOUR,
    PATCH_COLOURS,
    Caption,
    faded,
    line_height,
    small_font,
)
from boxtrail.gui.inspector.plots import CandidateView, Plot, ranking
from boxtrail.gui.theme import DOUBT_COLOUR
from boxtrail.results import FilterTrace, Step

_INITIALS = ["".join(word[0] for word in name.upper().split()) for name in PATCH_NAMES]


class _Matrix(Plot):
    """Each point stands for a whole row."""

    def pick(self, position: QPointF) -> int | None:
        row = self.plotItem.vb.mapSceneToView(position).y()
        inside = 0 <= row < len(self.points)
        return int(np.abs(self.points[:, 1] - row).argmin()) if inside else None


class ParticleView(CandidateView):
    def __init__(self) -> None:
        super().__init__("+ the estimate   ● a particle")
        self._brushes = np.array([QBrush(QColor(colour)) for colour in SCORE_COLOURS])
        self.cloud, self.matrix, self.reconstructions = Plot(), _Matrix(), Reconstructions()
        self._particles = self.cloud.add_dots(0.22, pen=faded(NEUTRAL_COLOUR, 110))
        self._estimate = self.cloud.add_dots(0.7, symbol="+", brush=DOUBT_COLOUR)
        self.cloud.plotItem.setAspectLocked()
        self.heat = pg.ImageItem(axisOrder="row-major")
        self.heat.setColorMap(pg.ColorMap(None, SCORE_COLOURS))
        self.matrix.addItem(self.heat)
        self.matrix.add_axis("bottom", "", [(at + 0.5, name) for at, name in enumerate(_INITIALS)])
        self.matrix.setToolTip("The confidence matrix: a row for each particle, the heaviest first")
        for plot in (self.cloud, self.matrix):
            plot.plotItem.invertY()
        self._link(self.cloud, self.matrix)
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setVerticalSpacing(0)
        layout.addWidget(Caption("score  0 ", *map(QColor, SCORE_COLOURS), " 1"), 0, 0)
        layout.addWidget(Caption("confidence matrix"), 0, 1)
        layout.addWidget(self.cloud, 1, 0)
        layout.addWidget(self.matrix, 1, 1)
        layout.addWidget(self.readout, 2, 0, 1, 2)
        layout.addWidget(self.reconstructions, 3, 0, 1, 2)
        layout.setRowStretch(1, 1)
        layout.setColumnStretch(0, 3)
        layout.setColumnStretch(1, 2)

    def show_step(self, step: Step) -> None:
        trace, scores = step.trace, step.candidates.scores
        if step is self.step or not isinstance(trace, FilterTrace):
            return
        self.light(None)
        self.step = step
        points, best_last = centres(step.candidates.boxes), np.argsort(scores)
        self.cloud.points = points
        self.cloud.frame(np.vstack([points, step.box.centre]))
        brushes = self._brushes[score_bins(scores[best_last])]
        self._particles.setData(pos=points[best_last], brush=brushes)
        self._estimate.setData(pos=[step.box.centre])
        order = ranking(step)
        count, patches = trace.confidences.shape
        self.heat.setImage(trace.confidences[order], levels=(0, 1))
        self.matrix.points = np.column_stack([np.full(count, patches / 2), np.argsort(order) + 0.5])
        self.matrix.plotItem.setRange(xRange=(0, patches), yRange=(0, count), padding=0)
        self.reconstructions.show_step(step)

    def _describe(self, step: Step, place: int) -> str:
        assert isinstance(step.trace, FilterTrace)
        row = " ".join(f"{value:.2f}" for value in step.trace.confidences[place])
        return f"Weight {step.trace.particle_weights[place]:.2g}, patches {row}"


class Reconstructions(QWidget):
    """Each patch as its network sees it, over what its autoencoder makes of it."""

    def __init__(self, lines: float = 5.8) -> None:
        """As tall as so many lines of text."""
        super().__init__()
        self._lines = lines
        self._trace: FilterTrace | None = None
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setToolTip("Each patch, and its autoencoder's reconstruction")

    def show_step(self, step: Step) -> None:
        self._trace = step.trace if isinstance(step.trace, FilterTrace) else None
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, round(line_height(self) * self._lines))

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._trace is None:
            return
        with QPainter(self) as painter:
            painter.setFont(small_font(self))
            painter.setPen(self.palette().placeholderText().color())
            left = painter.fontMetrics().horizontalAdvance("rebuilt  ")
            pitch = (self.width() - left) // len(PATCH_COLOURS)
            side = min(pitch - 4, self.height() // 2 - 7)
            left += pitch - side
            for at, colour in enumerate(PATCH_COLOURS):
                painter.fillRect(left + at * pitch, 5, side, 3, QColor(colour))
            rows = {"seen": self._trace.patches, "rebuilt": self._trace.reconstructions}
            for row, (name, patches) in enumerate(rows.items()):
                top = 10 + row * (side + 2)
                painter.drawText(QRectF(0, top, left, side), LEFT, name)
                for at, grey in enumerate(patches):
                    picture = np.repeat(grey[..., None], 3, axis=2)
                    painter.drawImage(QRectF(left + at * pitch, top, side, side), image_of(picture))
