"""The real window, driven by events from a script, with a clock on its painting and its waits."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QEventLoop, QObject, QPointF, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from boxtrail.gui.window import MainWindow

BEAT_MS, QUIET_BEAT_MS = 4, 100
PATIENCE_SECONDS = 600


class WatchedWindow(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.workspace = window, window.workspace
        self.paintings: list[tuple[float, int | None]] = []
        """When each repaint of the window ended, and the frame whose picture it showed."""
        self.waits: list[float] = []
        """How late each beat of a timer on the GUI thread was."""
        self._beaten = time.time()
        self._heart = QTimer(self, interval=BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._heart.timeout.connect(self._beat)
        self._heart.start()
        window.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.UpdateRequest:
            return False
        watched.event(event)
        shown = None if self.workspace.picture is None else self.workspace.frame
        self.paintings.append((time.time(), shown))
        return True

    def wait(self, condition: Callable[[], object]) -> float:
        """Returns the time at which the condition was seen to hold."""
        loop, limit = QEventLoop(), time.time() + PATIENCE_SECONDS
        self._heart.timeout.connect(loop.quit)
        while not condition():
            notice = self.window.notices.notice
            gone = self.paintings and not self.window.isVisible()
            if (notice and notice.is_problem) or gone or time.time() > limit:
                raise RuntimeError(notice.text if notice else "The window did not answer.")
            loop.exec()
        self._heart.timeout.disconnect(loop.quit)
        return time.time()

    def wait_quietly(self, condition: Callable[[], object]) -> float:
        """For timing a rate, which the quick beat would lower. No waits are recorded."""
        waits, self.waits = self.waits, []
        self._heart.setInterval(QUIET_BEAT_MS)
        seen = self.wait(condition)
        self._heart.setInterval(BEAT_MS)
        self.waits = waits
        return seen

    def rest(self, seconds: float) -> None:
        end = time.time() + seconds
        self.wait(lambda: time.time() >= end)

    def painted(self, frame: int, since: float) -> float:
        """Seconds from `since` until `frame` is on screen."""
        self.wait(lambda: self.paintings[-1:] > [(since,)] and self.paintings[-1][1] == frame)
        return next(at for at, shown in self.paintings if at > since and shown == frame) - since

    def go_to(self, frame: int) -> float:
        began = time.time()
        self.workspace.go_to(frame)
        return self.painted(frame, began)

    def press(self, key: str) -> float:
        """Returns the time at which it was pressed."""
        began, combination = time.time(), QKeySequence(key)[0]
        QTest.keyClick(self.window.canvas, combination.key(), combination.keyboardModifiers())
        return began

    def drag(self, start: tuple[float, float], end: tuple[float, float]) -> float:
        """Between points of the picture. Returns the time of the release."""
        canvas, left = self.window.canvas, Qt.MouseButton.LeftButton
        first, last = (canvas.view.map(QPointF(*point)).toPoint() for point in (start, end))
        QTest.mousePress(canvas, left, pos=first)
        QTest.mouseMove(canvas, last)
        self.rest(0.1)
        began = time.time()
        QTest.mouseRelease(canvas, left, pos=last)
        return began

    def _beat(self) -> None:
        now = time.time()
        self.waits.append(max(now - self._beaten - BEAT_MS / 1000, 0))
        self._beaten = now
