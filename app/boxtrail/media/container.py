"""A local file opened by FFmpeg: its video packets, and their decoding."""

import os
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import BinaryIO

import av
from av.stream import Disposition

from boxtrail.errors import InputError

_LOCAL_ONLY = {"protocol_whitelist": "file"}  # a playlist may name files, but no address
# FFmpeg would draw these as text on a terminal.
_TEXT_FORMATS = {"tty", "bin", "xbin", "adf", "idf"}
_COVER_ART = Disposition.attached_pic | Disposition.timed_thumbnails
_THREADS = min((os.process_cpu_count() or 1) + 1, 8)  # one is always waiting for a reference frame


def file_url(path: Path) -> str:
    """Without the prefix, a name with a colon would choose a protocol."""
    return f"file:{path.absolute()}"


def checksum(packet: av.Packet) -> int:
    """Enough of a packet's content to know it again after a seek."""
    sample = memoryview(packet)[:: packet.size // 128 | 1]
    return zlib.crc32(sample.tobytes(), packet.size)


class Container:
    def __init__(self, path: Path, threads: int = _THREADS) -> None:
        with ExitStack() as opened:
            self.file = self._open(path, opened)
            self.stream = self._main_stream(path)
            self._opened = opened.pop_all()
        self.codec = self.stream.codec_context
        self.codec.thread_type = "AUTO"
        self.codec.thread_count = threads

    @staticmethod
    def _open(path: Path, opened: ExitStack) -> av.container.InputContainer:
        try:
            source: str | BinaryIO = file_url(path)
            if "%" in str(path):  # FFmpeg must not see the name: `%d` would mean numbered files
                source = opened.enter_context(path.open("rb", buffering=0))
                source.name = "video"
            return opened.enter_context(av.open(source, "r", container_options=dict(_LOCAL_ONLY)))
        except (FileNotFoundError, PermissionError) as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from error
        except (av.FFmpegError, OSError) as error:
            raise InputError(f"{path} is not a video, or is damaged or cut short.") from error

    def _main_stream(self, path: Path) -> av.VideoStream:
        streams = [s for s in self.file.streams.video if not s.disposition & _COVER_ART]
        if not streams and self.file.streams.audio:
            raise InputError(f"{path} holds sound but no video.")
        if not streams or self.file.format.name in _TEXT_FORMATS:
            raise InputError(f"{path} is not a video.")
        playable = [s for s in streams if s.codec_context is not None]
        if not playable:
            raise InputError(f"{path} uses a video codec that FFmpeg cannot decode.")
        return max(playable, key=lambda s: s.codec_context.width * s.codec_context.height)

    def packets(self, every_stream: bool = False) -> Iterator[av.Packet]:
        """From the present place to the end, or to where the file stops making sense."""
        try:
            for packet in self.file.demux(*(() if every_stream else (self.stream,))):
                if packet.size:  # an empty one would end the decoding
                    yield packet
        except av.FFmpegError, IndexError:  # IndexError: a stream that the header left out
            return

    def decode(self, packet: av.Packet | None, number: int = 0) -> list[av.VideoFrame]:
        """The frames now ready; None asks for the last. Each has its packet's number as `pts`.

        That number, unlike a timestamp, is always there and never repeats.
        """
        if packet is not None:
            packet.pts = packet.dts = number
        try:
            return self.codec.decode(packet)
        except av.FFmpegError:
            return []  # whoever wanted that frame finds it missing

    def is_broken(self, packet: av.Packet) -> bool:
        """Whether decoding this packet runs into an error. Ends the decoding."""
        packet.pts = packet.dts = -1
        try:
            frames = self.codec.decode(packet) + self.codec.decode(None)
        except av.FFmpegError:
            return True
        return any(frame.is_corrupt for frame in frames if frame.pts == -1)

    def frames(self, packets: Iterable[av.Packet]) -> Iterator[av.VideoFrame]:
        """Decode a file's packets from its start. Those before the first keyframe are no use."""
        started = False
        for number, packet in enumerate(packets):
            started = started or packet.is_keyframe
            if started:
                yield from self.decode(packet, number)
        yield from self.decode(None)

    def close(self) -> None:
        self._opened.close()
