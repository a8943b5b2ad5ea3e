"""The slider that lets MR-CNN's labels spread a round at a time."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QSlider, QWidget

from boxtrail.gui.theme import plain_label, unfocused
from boxtrail.results import GraphTrace, Step
from boxtrail.teaching.spreading import spread

ROUNDS = 6
"""Shown one by one, before the solution."""
_ROUND_MS = 1200


class Rounds(QWidget):
    """Moves by itself, until it is moved by hand."""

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
