"""Slow work off the GUI thread, with its result handed back on it."""

import threading
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

STACK_BYTES = 16 << 20  # macOS gives a thread 512 KB, too little for BLAS


class Background(QObject):
    _posted = Signal(object)

    def __init__(self, parent: QObject, on_error: Callable[[Exception], None]) -> None:
        super().__init__(parent)
        self._on_error = on_error
        self._threads: list[threading.Thread] = []
        self._closed = False
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], Any]) -> None:
        """From any thread: call this on the GUI thread."""
        if not self._closed:
            self._posted.emit(call)

    def run[Result](
        self,
        work: Callable[[], Result],
        done: Callable[[Result], Any] = lambda result: None,
        failed: Callable[[Exception], Any] | None = None,
    ) -> None:
        def attempt() -> None:
            try:
                result = work()
            except Exception as caught:
                error = caught
                self.post(lambda: (failed or self._on_error)(error))
            else:
                self.post(lambda: done(result))

        threading.stack_size(STACK_BYTES)
        thread = threading.Thread(target=attempt, name="background")
        self._threads = [*(other for other in self._threads if other.is_alive()), thread]
        thread.start()

    def close(self) -> None:
        """Waits for the work under way, so cancel that first."""
        self._closed = True
        for thread in self._threads:
            thread.join()

    def _call(self, call: Callable[[], Any]) -> None:
        if not self._closed:
            try:
                call()
            except Exception as error:
                self._on_error(error)


class Latest:
    """Runs one piece of work at a time; of those asked for meanwhile, only the newest."""

    def __init__(self, background: Background, failed: Callable[[Exception], Any]) -> None:
        self._background = background
        self._failed = failed
        self._next: Callable[[], None] | None = None
        self._epoch = 0
        self.busy = False

    def run[Result](
        self,
        work: Callable[[], Result],
        done: Callable[[Result], Any],
        unwanted: Callable[[Result], Any] = lambda result: None,
    ) -> None:
        """`unwanted` gets the result in place of `done` if the work was cancelled meanwhile."""
        epoch = self._epoch

        def finish(call: Callable[[Any], Any], otherwise: Callable[[Any], Any], value: Any) -> None:
            wanted = epoch == self._epoch
            try:
                (call if wanted else otherwise)(value)
            finally:
                self.busy = False
                self._start_next()

        self._next = lambda: self._background.run(
            work,
            lambda result: finish(done, unwanted, result),
            lambda error: finish(self._failed, lambda error: None, error),
        )
        self._start_next()

    def cancel(self) -> None:
        """Drop what is waiting, and the result of what is under way."""
        self._next = None
        self._epoch += 1

    def _start_next(self) -> None:
        if self._next and not self.busy:
            start, self._next, self.busy = self._next, None, True
            start()
