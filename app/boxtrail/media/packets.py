"""The table of a file's video packets, and the way back to any one of them."""

import threading
from array import array
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from itertools import chain
from pathlib import Path

import av
import numpy as np

from boxtrail.errors import BoxtrailError, Cancelled
from boxtrail.media.container import Container, checksum

_VP8_SHOWN = 0x10  # the show_frame bit of a frame's first byte (RFC 6386, 9.1)
_TRANSPORT_PACKET_SIZES = (188, 192, 204)
_SHORTFALL = 0.1  # seconds that a whole file may lack of the length in its header


class PacketTable:
    """One row for each packet, in the file's order. Reads the whole file, decoding nothing."""

    def __init__(self, path: Path, stop: threading.Event) -> None:
        self.path = path
        with closing(Container(path)) as container:
            file, stream = container.file, container.stream
            self.format = file.format.name
            self.codec = container.codec.codec.canonical_name
            self.intra_only = container.codec.codec.intra_only
            self.reorder_depth = container.codec.reorder_depth
            self.tick = float(stream.time_base)
            self.stated_rate = float(stream.guessed_rate or stream.average_rate or 25)
            # Transport and bare streams: no header or index, and clocks that may restart.
            self.streamed = bool(
                file.format.flags
                & (av.format.Flags.ts_discont.value | av.format.Flags.no_timestamps.value)
            ) and self.format not in ("ogg", "hls")
            rows, end = self._scan(container, stop)
            self.pts, self.dts = rows[:, 0], rows[:, 1]
            self.positions, self.sizes, self.checksums = rows[:, 2:5].T.astype(np.int64)
            self.key, self.hidden, self.corrupt = rows[:, 5:].T.astype(bool)
            self.cut = bool(self.corrupt[-1] or self._promises_more(container, end))

    def __len__(self) -> int:
        return len(self.sizes)

    def _scan(self, container: Container, stop: threading.Event) -> tuple[np.ndarray, float]:
        """The rows, and the time at which the longest stream ends."""
        values, video = array("d"), container.stream.index
        ends: dict[int, int] = {}
        for packet in container.packets(every_stream=True):
            if stop.is_set():
                raise Cancelled(f"{self.path} has been closed.")
            pts, dts, stream = packet.pts, packet.dts, packet.stream_index
            end = (pts or dts or 0) + (packet.duration or 0)
            ends[stream] = max(end, ends.get(stream, end))
            if stream == video:
                position = packet.pos
                unshown = self.codec == "vp8" and not memoryview(packet)[0] & _VP8_SHOWN
                values.extend((
                    np.nan if pts is None else pts,
                    np.nan if dts is None else dts,
                    -1 if position is None else position,
                    packet.size,
                    checksum(packet),
                    packet.is_keyframe,
                    packet.is_discard or unshown,
                    packet.is_corrupt,
                ))  # fmt: skip
        streams = container.file.streams
        seconds = max(end * float(streams[i].time_base or 0) for i, end in ends.items())
        return np.array(values).reshape(-1, 8), seconds

    def _promises_more(self, container: Container, end: float) -> bool:
        stream = container.stream
        if "mp4" in self.format:
            size = self.path.stat().st_size
            return any(last.pos + last.size > size for last in stream.index_entries[-1:])
        if self.format == "avi":
            return stream.frames * self.tick > end + _SHORTFALL
        if self.format == "mpegts":
            return all(self.path.stat().st_size % size for size in _TRANSPORT_PACKET_SIZES)
        stated = (container.file.duration or 0) / av.time_base
        last_step = np.diff(np.sort(self.pts)[-2:]).sum() * self.tick
        return not self.streamed and stated > end + _SHORTFALL + last_step

    def read_from(self, container: Container, first: int) -> Iterator[av.Packet] | None:
        """The packets from that one on, or None if no seek leads there.

        Seeks land early, late or inside a packet, so the place is told from what is read.
        """
        keys = self._keys[: np.searchsorted(self._keys, first, "right")]
        for back in (1, 2, 3, 5, 9, 17):
            if back <= len(keys) and self._seek(container, int(keys[-back])):
                packets = container.packets()
                if (packet := self._skip_to(packets, first)) is not None:
                    return chain([packet], packets)
        return None

    def verify(self, packet: av.Packet | None, number: int) -> av.Packet:
        if packet is None or checksum(packet) != self.checksums[number]:
            raise BoxtrailError(f"{self.path} has changed or become unreadable; open it again.")
        return packet

    def _seek(self, container: Container, number: int) -> bool:
        stamp = self.pts[number] if np.isfinite(self.pts[number]) else self.dts[number]
        try:
            if self.streamed:
                position = int(self.positions[: number + 1].max(initial=0))
                container.file.seek(position, unsupported_byte_offset=True)
            else:
                container.file.seek(int(np.nan_to_num(stamp)), stream=container.stream)
        except av.FFmpegError:
            return False
        return True

    def _skip_to(self, packets: Iterator[av.Packet], wanted: int) -> av.Packet | None:
        number = None
        for packet in packets:
            if number is not None and checksum(packet) == self.checksums[number + 1]:
                number += 1
            else:
                number = self._recognise(packet)
            if number is not None and number >= wanted:
                return packet if number == wanted else None
        return None

    def _recognise(self, packet: av.Packet) -> int | None:
        rows = np.flatnonzero(self.checksums == checksum(packet))
        if packet.pos is not None:
            rows = rows[self.positions[rows] == packet.pos]
        if packet.pos is None or len(rows) > 1:  # an edit list may play a packet twice
            rows = rows[self.pts[rows] == packet.pts]
        return int(rows[0]) if len(rows) == 1 else None

    @cached_property
    def _keys(self) -> np.ndarray:
        return np.flatnonzero(self.key)
