"""A video file: its first picture at once, and its index from a background thread."""

import threading
from concurrent.futures import Future
from contextlib import closing
from functools import cached_property
from pathlib import Path

from av import VideoFrame

from boxtrail.errors import InputError
from boxtrail.footage import Footage, Picture
from boxtrail.media.container import Container
from boxtrail.media.decoder import MovieDecoder
from boxtrail.media.index import FrameIndex
from boxtrail.media.pixels import Converter
from boxtrail.media.source import fingerprint

_ROUNDING = 0.001  # seconds: many containers keep times in whole milliseconds


class Movie:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.first = _first_frame(path)
        self._converter = Converter(self.first)
        self.width, self.height = self._converter.width, self._converter.height
        self._index: Future[FrameIndex] = Future()
        self._stop = threading.Event()
        self._indexer = threading.Thread(target=self._build_index, name="index", daemon=True)
        self._indexer.start()

    @cached_property
    def footage(self) -> Footage:
        index = self._index.result()
        times = index.times
        rate = (len(times) - 1) / times[-1] if len(times) > 1 else index.table.stated_rate
        if abs(times[-1] - (len(times) - 1) / index.table.stated_rate) <= _ROUNDING:
            rate = index.table.stated_rate
        mark = fingerprint([index.table.checksums.astype("<u4").tobytes()])
        return Footage(self.path, self.width, self.height, times, float(rate), mark)

    @property
    def notice(self) -> str:
        if not self._index.done() or self._index.exception():
            return ""
        index, name = self._index.result(), self.path.name
        cut = f"{name} is cut short: it has {len(index.times)} whole frames."
        damaged = f"{name} is damaged in places: some pictures are patched up or missing."
        return " ".join([cut] * index.cut + [damaged] * index.damaged)

    def group_start(self, number: int) -> int:
        return self._index.result().entry(number).frame

    def open_decoder(self) -> MovieDecoder:
        return MovieDecoder(self._index.result())

    def picture(self, frame: VideoFrame) -> Picture:
        return self._converter.picture(frame)

    def close(self) -> None:
        self._stop.set()
        if self._indexer is not threading.current_thread():  # garbage is collected on any thread
            self._indexer.join()

    def _build_index(self) -> None:
        try:
            self._index.set_result(FrameIndex(self.path, self._stop))
        except Exception as error:
            self._index.set_exception(error)


def _first_frame(path: Path) -> VideoFrame:
    with closing(Container(path, threads=1)) as container:
        frame = next(container.frames(container.packets()), None)
    if frame is None:
        raise InputError(f"{path} holds no picture that can be decoded; it may be cut short.")
    return frame
