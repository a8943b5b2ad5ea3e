"""Decodes a file from any keyframe, and knows the number of each frame that comes out."""

from collections import deque
from collections.abc import Iterator
from itertools import islice

import av
from av.video.frame import PictureType

from boxtrail.errors import BoxtrailError
from boxtrail.media.container import Container
from boxtrail.media.index import FrameIndex
from boxtrail.media.pixels import detached
from boxtrail.media.source import Decoded


class MovieDecoder:
    def __init__(self, index: FrameIndex) -> None:
        self._index = index
        self._container: Container | None = None
        self._packets: Iterator[av.Packet] = iter(())
        self._ready: deque[av.VideoFrame] = deque()
        self._entry = index.entry(0)
        self._next_packet = 0
        self._next_frame = 0
        self._reachable_from: int | None = None
        self._proven = False
        """Whether the entry has turned out to be a true keyframe."""

    def distance(self, number: int) -> int | None:
        if self._reachable_from is None or number < self._reachable_from:
            return None
        return number - self._next_frame

    def seek(self, number: int) -> None:
        self._reachable_from = None
        self._ready.clear()
        self._entry = entry = self._index.entry(number)
        packets = self._jump(entry.packet) if entry.frame else None
        if packets is None:
            packets = islice(self._reopen().packets(), entry.packet, None)
        self._packets, self._next_packet = packets, entry.packet
        self._reachable_from = self._next_frame = entry.frame
        self._proven = entry.frame == 0

    def advance(self, number: int, keep_from: int) -> Decoded | None:
        if not self._ready:
            if self._next_packet > self._index.end:
                self._missed(number, None)
            else:
                self._feed(keep_from)
            return None
        frame = self._ready.popleft()
        found = self._number_of(frame)
        if found < self._next_frame:  # leans on pictures from before the entry
            return None
        whole = self._proven or self._proves_entry(frame)
        if found > number or not whole:
            self._missed(number, found if whole else None)
            return None
        self._proven = True
        if frame.is_corrupt:
            self._index.damaged = True
        self._next_frame = found + 1
        self._reachable_from = max(self._reachable_from or 0, found + 1)
        return Decoded(found, detached(frame)) if found >= keep_from else None

    def close(self) -> None:
        self._packets, self._reachable_from = iter(()), None
        self._ready.clear()
        if self._container is not None:
            self._container.close()
            self._container = None

    def _reopen(self) -> Container:
        self.close()
        self._container = Container(self._index.table.path)
        return self._container

    def _jump(self, packet: int) -> Iterator[av.Packet] | None:
        container = self._container
        if container is None:
            container = self._reopen()
            # Only the first packet may carry the palette, or name an encoder with known faults.
            container.decode(next(islice(container.packets(), self._index.start, None), None))
        container.codec.flush_buffers()
        return self._index.table.read_from(container, packet)

    def _feed(self, keep_from: int) -> None:
        assert self._container is not None and self._reachable_from is not None
        index, number, packet = self._index, self._next_packet, None
        if number < index.end:
            packet = index.table.verify(next(self._packets, None), number)
            frame = int(index.frames[number])
            # H.264's unreferenced frames are safe to pass over; a second field follows its first.
            if index.table.codec == "h264" and frame >= 0:
                unwanted = frame < keep_from
                self._container.codec.skip_frame = "NONREF" if unwanted else "DEFAULT"
                if unwanted:
                    self._reachable_from = max(self._reachable_from, frame + 1)
        self._next_packet += 1
        self._ready.extend(self._container.decode(packet, number))

    def _number_of(self, frame: av.VideoFrame) -> int:
        if frame.pts is None:
            return -1
        if frame.pts in self._index.packets[self._next_frame : self._next_frame + 1]:
            return self._next_frame  # also the second picture of a packet that holds two
        return int(self._index.frames[frame.pts])

    def _proves_entry(self, frame: av.VideoFrame) -> bool:
        if frame.pts == self._entry.packet:
            return frame.key_frame or frame.pict_type == PictureType.I
        # The H.264 decoder holds pictures back until they are whole.
        table = self._index.table
        return table.codec == "h264" or bool(table.hidden[self._entry.packet])

    def _missed(self, number: int, next_whole: int | None) -> None:
        """Start again from an earlier keyframe if this one was at fault."""
        self._reachable_from = None
        if self._proven:
            raise BoxtrailError(f"Frame {number} of {self._index.table.path} is damaged.")
        self._index.amend(self._entry, next_whole)
