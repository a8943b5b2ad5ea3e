"""Keeps a view from redrawing while hidden, or so often that tracking slows."""

import time
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget


class Throttle(QObject):
    """Calls `refresh` when the widget is shown, and on request but no sooner than `seconds`."""

    def __init__(self, widget: QWidget, seconds: float, refresh: Callable[[], None]) -> None:
        super().__init__(widget)
        self._widget, self._seconds, self._refresh = widget, seconds, refresh
        self._refreshed = self._due = 0.0
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.now)
        widget.installEventFilter(self)

    def request(self) -> None:
        if self._widget.isVisible() and not self._timer.isActive():
            self._timer.start(max(round((self._due - time.monotonic()) * 1000), 0))

    def rest(self, seconds: float) -> None:
        """This once, wait so long after the last refresh."""
        self._due = max(self._due, self._refreshed + seconds)
        self._timer.stop()
        self.request()

    def now(self) -> None:
        self._timer.stop()
        if self._widget.isVisible():
            self._refreshed = time.monotonic()
            self._due = self._refreshed + self._seconds
            self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show:
            self._timer.start(0)
        return False
