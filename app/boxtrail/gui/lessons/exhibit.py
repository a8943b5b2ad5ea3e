"""The view of a step's evidence that goes with a page or a stage. Most are the inspector's."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QHBoxLayout,
    QSizePolicy,
    QSlider,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from boxtrail.footage import Picture
from boxtrail.gui.inspector.bars import PatchBars
from boxtrail.gui.inspector.graph import GraphView
from boxtrail.gui.inspector.look import scroll_area
from boxtrail.gui.inspector.memory import MemoryView
from boxtrail.gui.inspector.particles import ParticleView, Reconstructions
from boxtrail.gui.inspector.plots import CandidateView
from boxtrail.gui.inspector.target import TargetView
from boxtrail.gui.lessons.gallery import Gallery
from boxtrail.gui.theme import plain_label, unfocused
from boxtrail.results import GraphTrace, Step
from boxtrail.teaching.spreading import spread

ROUNDS = 6
"""Shown one by one, before the solution."""
_ROUND_MS = 900


class Rounds(QWidget):
    """Lets the labels spread a round at a time: by itself, or by hand."""

    def __init__(self) -> None:
        super().__init__()
        self.slider = unfocused(QSlider(Qt.Orientation.Horizontal))
        self.slider.setMaximum(ROUNDS + 1)
        self.slider.setPageStep(1)
        self._label = plain_label()
        self._waiting = False
        self._timer = QTimer(self, interval=_ROUND_MS)
        self._timer.timeout.connect(self._advance)
        self.slider.actionTriggered.connect(self._timer.stop)
        self.slider.valueChanged.connect(self._name_round)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._label, 1)
        layout.addWidget(self.slider, 3)

    def restart(self) -> None:
        self.slider.setValue(0)
        self._name_round(0)
        self._timer.stop()
        self._waiting = True

    def applied_to(self, step: Step) -> Step:
        """The step with its labels as they are in this round. The rounds wait for a first step."""
        if self._waiting:
            self._waiting = False
            self._timer.start()
        if self.slider.value() > ROUNDS or not isinstance(step.trace, GraphTrace):
            return step
        labels = spread(step.trace, self.slider.value())
        return replace(step, candidates=replace(step.candidates, deduced_labels=labels))

    def _advance(self) -> None:
        self.slider.setValue(self.slider.value() + 1)
        if self.slider.value() > ROUNDS:
            self._timer.stop()

    def _name_round(self, number: int) -> None:
        self._label.setText("Solved" if number > ROUNDS else f"Round {number}")


class _Patches(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.target, self.bars = TargetView(), PatchBars()
        self.target.setMinimumHeight(0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.target, 1)
        layout.addWidget(self.bars)


def _graph_alone() -> GraphView:
    view = GraphView()
    view.agreement.hide()
    return view


def _memory() -> QWidget:
    area = scroll_area()
    area.setWidget(MemoryView())
    return area


def _reconstructions() -> QWidget:
    view = Reconstructions()
    view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
    return view


_VIEWS: dict[str, Callable[[], QWidget]] = {
    "none": QWidget,
    "samples": lambda: Gallery(ranked=False),
    "best": lambda: Gallery(ranked=True),
    "patches": _Patches,
    "spread": _graph_alone,
    "graph": GraphView,
    "particles": ParticleView,
    "memory": _memory,
    "reconstructions": _reconstructions,
}


class Exhibit(QStackedWidget):
    pointed = Signal(object)
    """The `Box` of a candidate under the pointer, or None."""

    def __init__(self) -> None:
        super().__init__()
        self._views: dict[str, Any] = {}
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_step(
        self, name: str, step: Step | None, picture: Picture | None, threshold: float | None
    ) -> None:
        if step is None:
            name = "none"
        elif name == "search":
            name = "graph" if isinstance(step.trace, GraphTrace) else "particles"
        if name not in self._views:
            self._views[name] = view = _VIEWS[name]()
            self.addWidget(view)
            if isinstance(view, Gallery | CandidateView):
                view.pointed.connect(self.pointed)
        view = self._views[name]
        self.setCurrentWidget(view)
        if step is None or name == "none":
            return
        if isinstance(view, _Patches):
            view.target.show_step(step, picture)
            view.bars.show_step(step, threshold)
        elif isinstance(view, Gallery):
            view.show_step(step, picture)
        else:
            (view.widget() if name == "memory" else view).show_step(step)

    def point_near(self, point: tuple[float, float] | None) -> None:
        if isinstance(view := self.currentWidget(), CandidateView):
            view.point_near(point)
