"""A cache of frames, and the thread that fills it: first what is asked for, then what will be."""

import os
import sys
import threading
import time
from collections import OrderedDict
from concurrent.futures import Future
from contextlib import suppress

from av import VideoFrame

from boxtrail.errors import BoxtrailError
from boxtrail.media.cursors import Cursors, Need
from boxtrail.media.pixels import frame_bytes
from boxtrail.media.pool import DecoderPool
from boxtrail.media.source import Source

_NICENESS = 5  # decoding ahead comes in bursts, which must not hold up painting
_SETTLING = 0.1  # seconds without a read, after which a jump's neighbours are fetched


class Fetcher:
    """All decoding happens on one thread, a packet at a time, so a jump never waits its turn."""

    def __init__(self, source: Source, length: int, cache_bytes: int) -> None:
        self._path = source.path
        self._pool = DecoderPool(source)
        self._cache_bytes = cache_bytes
        self._cursors = Cursors(
            cache_bytes // frame_bytes(source.first), length, source.group_start
        )
        self._cache: OrderedDict[int, VideoFrame] = OrderedDict()  # the least recent first
        self._bytes = 0
        self._requests: list[tuple[Need, Future[VideoFrame]]] = []
        self._last_read = 0.0
        self._reading_ahead = True
        self._changed = threading.Condition()
        self._closed = False
        self._thread = threading.Thread(target=self._work, name="decode", daemon=True)
        self._thread.start()

    def get(self, number: int) -> VideoFrame:
        with self._changed:
            if self._closed:
                raise BoxtrailError(f"{self._path} has been closed.")
            need, self._last_read = self.expect(number), time.monotonic()
            if number in self._cache:
                self._cache.move_to_end(number)
                return self._cache[number]
            answer: Future[VideoFrame] = Future()
            self._requests.append((need, answer))
        return answer.result()

    def expect(self, number: int) -> Need:
        with self._changed:
            self._reading_ahead = True
            self._changed.notify()
            return self._cursors.note(number)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            while self._requests:
                self._requests.pop()[1].set_exception(
                    BoxtrailError(f"{self._path} has been closed.")
                )
            self._changed.notify()
        if self._thread is not threading.current_thread():  # garbage is collected on any thread
            self._thread.join()

    def _work(self) -> None:
        if sys.platform == "linux":  # only there has a thread its own priority; FFmpeg's inherit it
            with suppress(OSError):
                os.nice(_NICENESS)
        while (need := self._next_need()) is not None:
            try:
                decoded = self._pool.advance(need, list(self._cursors.windows))
            except Exception as error:
                with self._changed:
                    self._reading_ahead = False
                    for answer in self._take_requests(need.number):
                        answer.set_exception(error)
            else:
                if decoded is not None:
                    self._store(*decoded)
        self._pool.close()
        self._cache.clear()

    def _next_need(self) -> Need | None:
        """Sleeps until there is one; None once closed."""
        with self._changed:
            while not self._closed:
                if self._requests:
                    return self._requests[0][0]
                unsettled = self._last_read + _SETTLING - time.monotonic()
                if self._reading_ahead and (
                    need := self._cursors.most_urgent(self._cache, settled=unsettled <= 0)
                ):
                    return need
                self._changed.wait(unsettled if unsettled > 0 else None)
            return None

    def _take_requests(self, number: int) -> list[Future[VideoFrame]]:
        answers = [answer for need, answer in self._requests if need.number == number]
        self._requests = [request for request in self._requests if request[0].number != number]
        return answers

    def _store(self, number: int, frame: VideoFrame) -> None:
        with self._changed:
            for answer in self._take_requests(number):
                answer.set_result(frame)
                self._last_read = time.monotonic()
            if number in self._cache:
                return
            self._cache[number] = frame
            self._bytes += frame_bytes(frame)
            while self._bytes > self._cache_bytes:
                victim = next((n for n in self._cache if not self._cursors.wanted(n)), None)
                if victim is None:  # frames have grown since the first; fetching more would loop
                    victim, self._reading_ahead = next(iter(self._cache)), False
                self._bytes -= frame_bytes(self._cache.pop(victim))
