"""The view of a step's evidence that goes with a page or a stage. Most are the inspector's."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QVBoxLayout, QWidget

from boxtrail.footage import Picture
from boxtrail.gui.inspector.bars import PatchBars
from boxtrail.gui.inspector.graph import GraphView
from boxtrail.gui.inspector.look import scroll_area
from boxtrail.gui.inspector.memory import MemoryView
from boxtrail.gui.inspector.particles import ParticleView, Reconstructions
from boxtrail.gui.inspector.plots import CandidateView
from boxtrail.gui.inspector.target import TargetView
from boxtrail.gui.lessons.gallery import Gallery
from boxtrail.results import GraphTrace, Step

_VIEWS: dict[str, tuple[Callable[[], QWidget], ...]] = {
    "none": (),
    "samples": (partial(Gallery, ranked=False),),
    "best": (partial(Gallery, ranked=True),),
    "patches": (TargetView, PatchBars),
    "reconstructions": (TargetView, partial(Reconstructions, lines=11)),
    "spread": (partial(GraphView, alone=True),),
    "graph": (GraphView,),
    "particles": (ParticleView,),
    "memory": (partial(MemoryView, lines=3.4),),
}
"""The parts of each, from the top down."""


class Exhibit(QStackedWidget):
    pointed = Signal(object)
    """The `Box` of a candidate under the pointer, or None."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[QWidget] = []
        """Of the view on show."""
        self._made: dict[str, tuple[QWidget, list[QWidget]]] = {}
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_step(
        self, name: str, step: Step | None, picture: Picture | None, threshold: float | None
    ) -> None:
        if step is None:
            name = "none"
        elif name == "search":
            name = "graph" if isinstance(step.trace, GraphTrace) else "particles"
        if name not in self._made:
            self._made[name] = self._make(name)
        view, self.parts = self._made[name]
        self.setCurrentWidget(view)
        if step is None:
            return
        for part in self.parts:
            match part:
                case TargetView() | Gallery():
                    part.show_step(step, picture)
                case PatchBars():
                    part.show_step(step, threshold)
                case GraphView() | ParticleView() | MemoryView() | Reconstructions():
                    part.show_step(step)

    def point_near(self, point: tuple[float, float] | None) -> None:
        for part in self.parts:
            if isinstance(part, CandidateView):
                part.point_near(point)

    def _make(self, name: str) -> tuple[QWidget, list[QWidget]]:
        view, parts = QWidget(), [make() for make in _VIEWS[name]]
        layout = QVBoxLayout(view)
        layout.setContentsMargins(0, 0, 0, 0)
        for part in parts:
            layout.addWidget(scroll_area(part) if isinstance(part, MemoryView) else part, 1)
            if isinstance(part, Gallery | CandidateView):
                part.pointed.connect(self.pointed)
        self.addWidget(view)
        return view, parts
