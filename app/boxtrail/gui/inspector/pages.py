"""The inspector's tabs of evidence. Each makes its view only once it has something to show."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QPushButton, QStackedWidget, QVBoxLayout, QWidget

from boxtrail.gui.inspector.bars import PatchBars
from boxtrail.gui.inspector.curves import threshold_of
from boxtrail.gui.inspector.graph import GraphView
from boxtrail.gui.inspector.look import PAGE_MARGINS, Caption, scroll_area
from boxtrail.gui.inspector.memory import MemoryView
from boxtrail.gui.inspector.particles import ParticleView
from boxtrail.gui.inspector.subject import Subject
from boxtrail.gui.inspector.target import TargetView
from boxtrail.gui.theme import plain_label, unfocused
from boxtrail.results import GraphTrace, Step


class Page(QWidget):
    """A view of a step, or in its place the reason why there is none."""

    rerun_asked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.message = plain_label(muted=True)
        self.message.setWordWrap(True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.rerun = unfocused(
            QPushButton("Re-run this frame"),
            "Track up to here again, aside. Your annotations do not change.",
        )
        self.rerun.clicked.connect(self.rerun_asked)
        self._absence = QWidget()
        notice = QVBoxLayout(self._absence)
        notice.addStretch()
        notice.addWidget(self.message)
        notice.addWidget(self.rerun, alignment=Qt.AlignmentFlag.AlignHCenter)
        notice.addStretch()
        self._stack = QStackedWidget()
        self._stack.addWidget(self._absence)
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(*PAGE_MARGINS)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)
        self._layout.addWidget(self._stack, 1)

    @property
    def figure(self) -> QWidget:
        """What an export shows."""
        return self

    def show_subject(self, subject: Subject) -> None:
        self.message.setText(subject.absence)
        self.rerun.setVisible(subject.can_rerun)
        shown = self._show(subject.step, subject) if subject.step else self._absence
        if self._stack.indexOf(shown) < 0:
            self._stack.addWidget(shown)
        self._stack.setCurrentWidget(shown)

    def _show(self, step: Step, subject: Subject) -> QWidget:
        raise NotImplementedError


class PatchesPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.target, self.bars = TargetView(), PatchBars()
        self._stack.addWidget(self.target)
        self._layout.addWidget(self.bars)

    def show_subject(self, subject: Subject) -> None:
        super().show_subject(subject)
        threshold = threshold_of(subject.run.settings) if subject.run else None
        self.bars.show_figures(subject.figures, threshold, subject.uncovered)
        self.bars.setVisible(bool(self.bars.terms))

    def _show(self, step: Step, subject: Subject) -> QWidget:
        self.target.show_step(step, subject.picture)
        return self.target


class SearchPage(Page):
    """MR-CNN's graph, or MDT's particles."""

    pointed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._views: dict[Callable[[], object], GraphView | ParticleView] = {}

    @property
    def view(self) -> GraphView | ParticleView | None:
        shown = self._stack.currentWidget()
        return shown if isinstance(shown, GraphView | ParticleView) else None

    def point_near(self, point: tuple[float, float] | None) -> None:
        if self.isVisible() and self.view:
            self.view.point_near(point)

    def _show(self, step: Step, subject: Subject) -> QWidget:
        kind = GraphView if isinstance(step.trace, GraphTrace) else ParticleView
        if kind not in self._views:
            self._views[kind] = kind()
            self._views[kind].pointed.connect(self.pointed)
        self._views[kind].show_step(step)
        return self._views[kind]


class MemoryPage(Page):
    def __init__(self) -> None:
        super().__init__()
        self.view = MemoryView()
        self._scroll = scroll_area(self.view)
        self._scroll.setBackgroundRole(QPalette.ColorRole.Base)
        self._stack.addWidget(self._scroll)
        self._legend = Caption("◆ from your boxes. A click goes to a sample's frame.")
        self._layout.addWidget(self._legend)

    @property
    def figure(self) -> QWidget:
        return self.view

    def show_subject(self, subject: Subject) -> None:
        super().show_subject(subject)
        self._legend.setVisible(subject.step is not None)

    def _show(self, step: Step, subject: Subject) -> QWidget:
        self.view.show_step(step)
        return self._scroll
