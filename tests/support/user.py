"""Drives the window as a person does: with keys and the mouse."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from boxtrail.geometry import Box

LEFT = Qt.MouseButton.LeftButton
PATIENCE_MS = 120_000


class User:
    def __init__(self, window, qtbot):
        self.window, self.workspace, self._qtbot = window, window.workspace, qtbot
        self.problems = []
        """The text of every problem shown so far."""
        self.workspace.noticed.connect(self._read_notice)

    @property
    def track(self):
        return self.workspace.track

    @property
    def notice(self):
        notice = self.window.notices.notice
        return notice.text if notice else ""

    def wait(self, condition):
        self._qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def settle(self):
        """Until the picture, the menus and the list of doubts are up to date."""
        window = self.window
        self.wait(lambda: not (window.files.activity or self.workspace.loading))
        self.wait(lambda: window.review.settled)
        QApplication.processEvents()

    def finish_runs(self):
        self.wait(lambda: not self.window.tracking.jobs)
        self.settle()

    def activate(self):
        """What a window manager does when a popup closes; offscreen there is none."""
        self.window.activateWindow()
        self.wait(self.window.isActiveWindow)

    def open(self, path):
        self.window.files.open(path)
        self.settle()

    def press(self, *keys, settle=True):
        """Each key as a menu writes it, such as "Ctrl+Z"."""
        for key in keys:
            QApplication.processEvents()
            combination = QKeySequence(key)[0]
            target = QApplication.activePopupWidget() or QApplication.focusWidget() or self.window
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            if settle:
                self.settle()

    def type(self, field, text):
        """Replace the field's text, and confirm it."""
        self.click(field)
        self.press("Ctrl+A")
        QTest.keyClicks(field, text)
        self.press("Return")

    def click(self, widget, at=None):
        QTest.mouseClick(widget, LEFT, pos=widget.rect().center() if at is None else at)
        self.settle()

    def go_to(self, frame):
        self.type(self.window.transport.frame, str(frame))
        assert self.workspace.frame == frame

    def position_of(self, point):
        """Where a point of the picture is on the canvas."""
        return self.window.canvas.view.map(QPointF(*point)).toPoint()

    def take_hold(self, point):
        QTest.mousePress(self.window.canvas, LEFT, pos=self.position_of(point))

    def let_go(self, point):
        QTest.mouseMove(self.window.canvas, self.position_of(point))
        QTest.mouseRelease(self.window.canvas, LEFT, pos=self.position_of(point))

    def drag(self, start, end):
        """Between two points of the picture."""
        self.take_hold(start)
        self.let_go(end)
        self.settle()

    def draw(self, box, key="N"):
        """A new object; with Shift+N, the selected one's box."""
        if self.workspace.tool is None:
            self.press(key)
        corners = Box.of(box).corners
        self.drag(corners[:2], corners[2:])

    def select_range(self, first, last, lane=0):
        timeline = self.window.timeline
        QTest.mousePress(timeline, LEFT, pos=timeline.position_of(first, lane))
        QTest.mouseMove(timeline, timeline.position_of(last, lane))
        QTest.mouseRelease(timeline, LEFT, pos=timeline.position_of(last, lane))
        self.settle()

    def _read_notice(self, notice):
        if notice and notice.is_problem:
            self.problems.append(notice.text)
