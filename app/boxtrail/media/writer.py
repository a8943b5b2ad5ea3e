"""Writes pictures as an MP4 or a GIF, each at its own time."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Self

import av
import numpy as np
from av.filter import Graph
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from boxtrail.errors import BoxtrailError, InputError
from boxtrail.footage import Picture
from boxtrail.media.container import file_url

_BACKLOG = 4  # pictures waiting for the encoder


class _Mp4:
    format = "mp4"
    tick = Fraction(1, 90_000)

    def __init__(self, file: av.container.OutputContainer, size: tuple[int, int], rate: Fraction):
        self.stream = file.add_stream("libx264", rate, {"crf": "18", "preset": "veryfast"})
        codec = self.stream.codec_context
        # Players need even sides; a repeated last row or column leaves every pixel in its place.
        self._padding = (0, size[1] % 2), (0, size[0] % 2), (0, 0)
        codec.width, codec.height = (side + side % 2 for side in size)
        codec.pix_fmt = "yuv420p"
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        codec.thread_type = "AUTO"
        self._reformatter = VideoReformatter()

    def place(self, ticks: int, previous: int) -> int | None:
        return max(ticks, previous + 1)

    def frame(self, picture: Picture) -> av.VideoFrame:
        if np.any(self._padding):
            picture = np.pad(picture, self._padding, "edge")
        return self._reformatter.reformat(
            av.VideoFrame.from_numpy_buffer(picture, "rgb24"),
            format="yuv420p",
            dst_colorspace=Colorspace.ITU709,
            dst_color_range=ColorRange.MPEG,
            threads=1,
        )


class _Gif:
    format = "gif"
    tick = Fraction(1, 100)

    def __init__(self, file: av.container.OutputContainer, size: tuple[int, int], rate: Fraction):
        self.stream = file.add_stream("gif", rate)
        codec = self.stream.codec_context
        codec.width, codec.height, codec.pix_fmt = *size, "pal8"
        # A palette for each frame: one for all would mean holding every frame until the end.
        self._graph = graph = Graph()
        source = graph.add_buffer(
            width=size[0], height=size[1], format="rgb24", time_base=self.tick
        )
        split = graph.add("split")
        choose = graph.add("palettegen", "stats_mode=single")
        apply = graph.add("paletteuse", "new=1:dither=bayer:bayer_scale=4")
        graph.link_nodes(source, split, apply, graph.add("buffersink"))
        split.link_to(choose, 1, 0)
        choose.link_to(apply, 0, 1)
        graph.configure()
        self._count = 0

    def place(self, ticks: int, previous: int) -> int | None:
        """Players slow a frame shorter than two ticks down to ten, so it is left out."""
        return ticks if ticks >= previous + 2 else None

    def frame(self, picture: Picture) -> av.VideoFrame:
        frame = av.VideoFrame.from_numpy_buffer(picture, "rgb24")
        frame.pts = self._count = self._count + 1
        self._graph.vpush(frame)
        return self._graph.vpull()


_KINDS: dict[str, type[_Mp4] | type[_Gif]] = {".mp4": _Mp4, ".gif": _Gif}


class VideoWriter:
    """Encodes on a thread of its own. The file starts at the time of the first picture."""

    def __init__(self, path: str | Path, width: int, height: int, rate: float) -> None:
        self.path = Path(path)
        kind = _KINDS.get(self.path.suffix.lower())
        if kind is None:
            raise InputError(f"{self.path.name}: a video's name must end in .mp4 or .gif.")
        self._shape = height, width, 3
        self._file = av.open(file_url(self.path), "w", kind.format)
        self._kind = kind(self._file, (width, height), Fraction(rate).limit_denominator(1001))
        self._stream = self._kind.stream
        self._stream.time_base = self._stream.codec_context.time_base = kind.tick
        self._duration = max(round(1 / rate / kind.tick), 2)
        self._start: float | None = None
        self._previous = -self._duration
        self._encoder = ThreadPoolExecutor(1, "encode")
        self._backlog: deque[Future[None]] = deque()

    def write(self, picture: Picture, time: float) -> None:
        """Add a picture, shown from `time` in seconds. The caller may reuse it at once."""
        if picture.shape != self._shape or picture.dtype != np.uint8:
            raise InputError(f"{self.path.name} needs RGB uint8 pictures of shape {self._shape}.")
        if self._start is None:
            self._start = time
        ticks = self._kind.place(round((time - self._start) / self._kind.tick), self._previous)
        if ticks is not None:
            self._previous = ticks
            self._backlog.append(self._encoder.submit(self._encode, picture.copy(), ticks))
            self._wait(_BACKLOG)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type[BaseException] | None, *details: object) -> None:
        try:
            if error_type is None:
                self._backlog.append(self._encoder.submit(self._finish))
                self._wait(0)
        finally:
            self._encoder.shutdown(cancel_futures=True)
            with suppress(av.FFmpegError):  # only after a failure, which is the one to report
                self._file.close()

    def _wait(self, backlog: int) -> None:
        try:
            while len(self._backlog) > backlog:
                self._backlog.popleft().result()
        except av.FFmpegError as error:
            raise BoxtrailError(f"{self.path.name} cannot be written: {error.strerror}.") from error

    def _encode(self, picture: Picture, ticks: int) -> None:
        frame = self._kind.frame(picture)
        frame.pts, frame.time_base = ticks, self._kind.tick
        self._mux(self._stream.encode(frame))

    def _finish(self) -> None:
        self._mux(self._stream.encode(None))
        self._file.close()

    def _mux(self, packets: list[av.Packet]) -> None:
        for packet in packets:
            packet.duration = self._duration  # counts only for the last frame
            self._file.mux(packet)
