"""Starts the window as a program."""

import gc
import signal
import sys
from collections.abc import Callable
from importlib.resources import files

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from boxtrail.gui.window import MainWindow
from boxtrail.trackers.warm_up import load_torch, rehearse

SWITCH_SECONDS = 0.0005
"""Each call into Qt gives up the GIL, and may wait this long for a worker to return it."""
COLLECT_MS = 1000
FULL_COLLECTION_EVERY = 60


def run(begin: Callable[[MainWindow], object]) -> int:
    """Show the window, call `begin` with it, and return when it is closed."""
    sys.setswitchinterval(SWITCH_SECONDS)
    application = QApplication(["boxtrail"])
    application.setStyle("Fusion")
    application.setDesktopFileName("boxtrail")
    application.setWindowIcon(QIcon(str(files("boxtrail.resources") / "boxtrail.svg")))
    window = MainWindow()
    sys.excepthook = lambda kind, error, trace: window.workspace.complain(error)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: window.workspace.background.post(window.close))
    window.show()
    Collector(window)
    window.workspace.attempt(lambda: begin(window))
    return application.exec()


class Collector(QTimer):
    """Runs the cycle collector on the GUI thread: on a worker it would destroy Qt objects there.

    It also loads torch once there is something to track, since that needs the collector paused.
    """

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, interval=COLLECT_MS)
        self._workspace = window.workspace
        self._turns = 0
        self._torch = "absent"
        gc.disable()
        gc.freeze()
        self.timeout.connect(self._collect)
        self._teacher, self._review = window.teacher, window.review
        # After the search for doubts: NumPy waits for a library to load, holding the GIL.
        for opening in (self._workspace.doubts_changed, self._teacher.changed):
            opening.connect(self._load_torch, Qt.ConnectionType.QueuedConnection)
        self.start()

    def _collect(self) -> None:
        if self._torch != "loading":
            self._turns += 1
            gc.collect(1 if self._turns % FULL_COLLECTION_EVERY else 2)

    def _load_torch(self) -> None:
        ready = self._workspace.project and self._review.settled
        if self._torch == "absent" and (ready or self._teacher.room):
            self._torch = "loading"
            self._workspace.background.run(load_torch, self._loaded, self._loaded)

    def _loaded(self, error: Exception | None) -> None:
        gc.freeze()  # torch's million objects would make each full collection a visible pause
        self._torch = "loaded"
        if error:
            self._workspace.complain(error)
        elif self._workspace.preferences.tracker == "mrcnn":
            # Any fault is reported when the user tracks.
            self._workspace.background.run(rehearse, failed=lambda error: None)
