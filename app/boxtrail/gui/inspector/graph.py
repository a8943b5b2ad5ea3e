"""MR-CNN's label graph (eq. 2-6), and deduced label against network score."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QBrush, QColor
from PySide6.QtWidgets import QVBoxLayout

from boxtrail.drawing.marks import BACKGROUND_COLOUR, TARGET_COLOUR, UNREACHED_COLOUR
from boxtrail.gui.inspector.look import NEUTRAL_COLOUR, Caption, faded
from boxtrail.gui.inspector.plots import UNIT_TICKS, CandidateView, Plot
from boxtrail.results import GraphTrace, Step

_SHADES = 7


class GraphView(CandidateView):
    def __init__(self, alone: bool = False) -> None:
        """`alone` leaves out the plot of label against score."""
        super().__init__("■ labelled sample   ● candidate")
        blend = pg.ColorMap(None, [BACKGROUND_COLOUR, "#b9a0c8", TARGET_COLOUR])
        shades = blend.map(np.linspace(0, 1, _SHADES), mode="qcolor")
        self._brushes = np.array([*map(QBrush, shades), QBrush(QColor(UNREACHED_COLOUR))])
        self._edges = np.zeros((0, 2), int)
        self.graph, self.agreement = Plot(), Plot()
        self._lines = pg.PlotCurveItem(pen=pg.mkPen(faded(NEUTRAL_COLOUR, 48)))
        self._lit_lines = pg.PlotCurveItem(antialias=True)
        self.graph.addItem(self._lines)
        self._candidates = self.graph.add_dots(0.3)
        self._labelled = self.graph.add_dots(0.34, symbol="s")
        self.graph.outline(self._labelled, 1)
        self.graph.addItem(self._lit_lines)
        self._pairs = self.agreement.add_dots(0.3)
        self.agreement.add_axis("bottom", "deduced label", UNIT_TICKS)
        self.agreement.add_axis("left", "score", UNIT_TICKS)
        self.agreement.frame(np.eye(2))
        self._link(self.graph, self.agreement)
        legend = Caption(
            "background ", *shades, " target     ", QColor(UNREACHED_COLOUR), " unreached"
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for widget, stretch in (
            (legend, 0),
            (self.graph, 5),
            (self.readout, 0),
            (self.agreement, 3),
        ):
            layout.addWidget(widget, stretch)
        self.agreement.setHidden(alone)

    def show_step(self, step: Step) -> None:
        trace, labels = step.trace, step.candidates.deduced_labels
        if step is self.step or not isinstance(trace, GraphTrace) or labels is None:
            return
        self.light(None)
        self.step, known = step, len(trace.labels)
        # The trace has its labelled samples first.
        nodes = np.roll(trace.layout, -known, axis=0)
        self._edges = (trace.edges - known) % len(nodes)
        self.graph.points = nodes
        self.graph.frame(nodes)
        self._lines.setData(*nodes[self._edges.ravel()].T, connect="pairs")
        self._candidates.setData(pos=nodes[: len(labels)], brush=self._coloured(labels))
        self._labelled.setData(pos=nodes[len(labels) :], brush=self._coloured(trace.labels))
        self.agreement.points = np.column_stack([labels, step.candidates.scores])
        reached = ~np.isnan(labels)
        self._pairs.setData(
            pos=self.agreement.points[reached], brush=self._coloured(labels[reached])
        )

    def light(self, place: int | None) -> None:
        if place != self.lit:
            own = self._edges[(self._edges == place).any(axis=1)]
            ink = self.palette().text().color()
            self._lit_lines.setData(*self.graph.points[own.ravel()].T, connect="pairs", pen=ink)
        super().light(place)

    def _coloured(self, labels: np.ndarray) -> np.ndarray:
        shades = np.where(np.isnan(labels), _SHADES, np.round(labels * (_SHADES - 1)))
        return self._brushes[shades.astype(int)]

    def _describe(self, step: Step, place: int) -> str:
        assert isinstance(step.trace, GraphTrace)
        if place >= (count := len(self.agreement.points)):
            kind = "the target" if step.trace.labels[place - count] else "background"
            return f"A sample of {kind}, from memory"
        label, score = self.agreement.points[place]
        deduced = "reaches no label" if np.isnan(label) else f"deduced label {label:.2f}"
        return f"Candidate: {deduced}, score {score:.2f}"
