"""A cache of frames, and the thread that fills it: first what is asked for, then what will be."""

import threading
import time
from collections import OrderedDict
from concurrent.futures import Future

from av import VideoFrame

from boxtrail.errors import BoxtrailError
from boxtrail.media.cursors import Cursor, Cursors, Need
from boxtrail.media.pixels import frame_bytes
from boxtrail.media.source import Decoded, Decoder, Source

_DECODERS = 6
_SEEK_COST = 4  # in frames decoded
_SETTLING = 0.1  # seconds without a read, after which a jump's neighbours are fetched


class DecoderPool:
    """Gives each need the decoder best placed for it, sparing those that other cursors follow."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._users: dict[Decoder, tuple[Cursor, int]] = {}  # the one used last comes last

    def advance(self, need: Need, active: list[Cursor]) -> Decoded | None:
        user = need.cursor, need.cursor.direction
        limit = need.number - self._source.group_start(need.number) + _SEEK_COST
        distances = {
            decoder: distance
            for decoder in self._users
            if (distance := decoder.distance(need.number)) is not None and distance <= limit
        }
        decoder = min(distances, key=distances.__getitem__, default=None)
        decoder = decoder or self._spare(user, active)
        self._users.pop(decoder, None)
        self._users[decoder] = user
        if not distances:
            decoder.seek(need.number)
        return decoder.advance(need.number, need.keep_from)

    def close(self) -> None:
        while self._users:
            self._users.popitem()[0].close()

    def _spare(self, user: tuple[Cursor, int], active: list[Cursor]) -> Decoder:
        for decoder, last_user in self._users.items():
            if last_user == user or last_user[0] not in active:
                return decoder
        if len(self._users) < _DECODERS:
            return self._source.open_decoder()
        return next(iter(self._users))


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
        self._thread: threading.Thread | None = None
        self._closed = False

    def get(self, number: int) -> VideoFrame:
        with self._changed:
            if self._closed:
                raise BoxtrailError(f"{self._path} has been closed.")
            need = self._cursors.note(number)
            self._last_read, self._reading_ahead = time.monotonic(), True
            self._wake()
            if number in self._cache:
                self._cache.move_to_end(number)
                return self._cache[number]
            answer: Future[VideoFrame] = Future()
            self._requests.append((need, answer))
        return answer.result()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._cache.clear()
            while self._requests:
                self._requests.pop()[1].set_exception(
                    BoxtrailError(f"{self._path} has been closed.")
                )
            self._changed.notify()
            thread = self._thread
        if thread is threading.current_thread():  # the garbage collector runs on any thread
            return
        if thread is not None:
            thread.join()
        self._pool.close()

    def _wake(self) -> None:
        if self._thread is None:
            self._thread = threading.Thread(target=self._work, name="decode", daemon=True)
            self._thread.start()
        self._changed.notify()

    def _work(self) -> None:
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

    def _next_need(self) -> Need | None:
        """None ends the thread; the next read starts another."""
        with self._changed:
            while not self._closed:
                if self._requests:
                    return self._requests[0][0]
                unsettled = self._last_read + _SETTLING - time.monotonic()
                if self._reading_ahead and (
                    need := self._cursors.most_urgent(self._cache, settled=unsettled <= 0)
                ):
                    return need
                if unsettled <= 0:
                    break
                self._changed.wait(unsettled)
            self._thread = None
            return None

    def _take_requests(self, number: int) -> list[Future[VideoFrame]]:
        answers = [answer for need, answer in self._requests if need.number == number]
        self._requests = [request for request in self._requests if request[0].number != number]
        return answers

    def _store(self, number: int, frame: VideoFrame) -> None:
        with self._changed:
            for answer in self._take_requests(number):
                answer.set_result(frame)
            if self._closed or number in self._cache:
                return
            self._cache[number] = frame
            self._bytes += frame_bytes(frame)
            while self._bytes > self._cache_bytes:
                victim = next((n for n in self._cache if not self._cursors.wanted(n)), None)
                if victim is None:  # frames have grown since the first; fetching more would loop
                    victim, self._reading_ahead = next(iter(self._cache)), False
                self._bytes -= frame_bytes(self._cache.pop(victim))
