"""The thread that tracks. It only ever hands results over; the GUI thread records them."""

import queue
import threading
import time
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, QThread

from boxtrail.assist.evidence import EvidenceCache
from boxtrail.assist.plans import Advance, Report, Request
from boxtrail.assist.scheduler import Scheduler, tracker_for
from boxtrail.errors import Cancelled
from boxtrail.footage import Picture
from boxtrail.gui.background import STACK_BYTES
from boxtrail.project.changes import Run
from boxtrail.trackers import Tracker

if TYPE_CHECKING:
    from boxtrail.media import Video

CACHE_BYTES = 144 << 20
MOST_REPORTS = 256
"""The worker waits when the GUI thread has this many to collect."""


class Glimpse(NamedTuple):
    """An object's latest step with its picture, so that showing it needs no second decoding."""

    request: Request
    advance: Advance
    picture: Picture


class _Decoded(NamedTuple):
    frame: int
    picture: Picture


class TrackingWorker(QThread):
    def __init__(self, evidence: EvidenceCache, parent: QObject) -> None:
        super().__init__(parent)
        self.setStackSize(STACK_BYTES)
        self.download: tuple[int, int] | None = None
        """Bytes done and in all, while weights download."""
        self.seconds_a_frame = 0.0
        """Above 0, tracking is held to this pace."""
        self._evidence = evidence
        self._inbox: queue.SimpleQueue[Request | _Decoded | Video | None] = queue.SimpleQueue()
        self._outbox = threading.Condition()
        self._reports: list[Report] = []
        self._glimpses: dict[int, Glimpse] = {}
        self._video: Video | None = None
        self._picture: _Decoded | None = None
        self._due: dict[int, float] = {}

    def use(self, video: Video | None) -> None:
        """Forget every tracker, and read this video from now on."""
        self._inbox.put(None if video is None else video.fork(cache_bytes=CACHE_BYTES))

    def offer(self, frame: int, picture: Picture) -> None:
        """The frame that a run will start on: the tracker can learn it while the decoder seeks."""
        self._inbox.put(_Decoded(frame, picture))

    def submit(self, request: Request) -> None:
        self._inbox.put(request)

    def collect(self) -> tuple[list[Report], dict[int, Glimpse]]:
        with self._outbox:
            collected = self._reports, self._glimpses
            self._reports, self._glimpses = [], {}
            self._outbox.notify()
        return collected

    def close(self) -> None:
        self.requestInterruption()
        self.use(None)
        self.collect()
        self.wait()

    def run(self) -> None:
        scheduler = Scheduler(self, self._create)
        while not self.isInterruptionRequested():
            if scheduler.busy and self._inbox.empty():
                if report := scheduler.advance():
                    self._deliver(report)
                if not scheduler.busy:
                    self._evidence.flush()
            elif isinstance(message := self._inbox.get(), Request):
                scheduler.submit(message)
            elif isinstance(message, _Decoded):
                if self._video:
                    self._picture = message
                    self._video.expect(message.frame)
            else:
                self._switch(message)
                scheduler = Scheduler(self, self._create)
        self._switch(None)

    def __getitem__(self, frame: int) -> Picture:
        if self._video is None:
            raise Cancelled("The video was closed.")
        if self._picture is None or self._picture.frame != frame:
            self._picture = _Decoded(frame, self._video.shared(frame))
        return self._picture.picture

    def _switch(self, video: Video | None) -> None:
        if self._video is not None:
            self._video.close()
        self._video, self._picture = video, None

    def _create(self, run: Run) -> Tracker:
        def progress(done: int, total: int) -> None:
            if self.isInterruptionRequested():
                raise Cancelled("The download was stopped.")
            self.download = done, total

        try:
            return tracker_for(run, True, progress)
        finally:
            self.download = None

    def _deliver(self, report: Report) -> None:
        request, news = report
        glimpse = None
        if isinstance(news, Advance) and news.step:
            self._evidence.put(request.pass_id(news.returning), news.frame, news.step)
            if not news.returning and self._picture:
                glimpse = Glimpse(request, news, self._picture.picture)
                self._keep_pace(request.track.id)
        with self._outbox:
            while len(self._reports) >= MOST_REPORTS and not self.isInterruptionRequested():
                self._outbox.wait(0.1)
            self._reports.append(report)
            if glimpse:
                self._glimpses[request.track.id] = glimpse

    def _keep_pace(self, id: int) -> None:
        if self.seconds_a_frame:
            time.sleep(max(self._due.get(id, 0) - time.monotonic(), 0))
            self._due[id] = time.monotonic() + self.seconds_a_frame
