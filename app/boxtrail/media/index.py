"""Which packet holds each frame, when it is shown, and where decoding can start."""

import threading
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from itertools import islice, repeat
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from boxtrail.errors import Cancelled, InputError
from boxtrail.media.container import Container
from boxtrail.media.h264 import headers_only
from boxtrail.media.packets import PacketTable

# Besides the intra-only codecs, these are known to give one picture for each packet.
_ONE_TO_ONE = {"h264", "hevc", "av1", "vp8", "vp9", "mpeg1video", "mpeg2video", "mpeg4", "ffv1"}
_PASS_ON_PARTS = {"asf", "gif"}  # formats that hand over half a packet without a word
_PLACEHOLDER_BYTES = 20  # an MPEG-4 packet this small may stand for no picture at all
_FURTHEST_REORDER = 64  # packets
_TRIAL_FRAMES = 8
_CLOCK_JUMP = 10.0  # seconds; as in FFmpeg, a longer gap in a transport stream is a new clock


class Entry(NamedTuple):
    """Decoding that starts at `packet` gives every picture from `frame` on."""

    frame: int
    packet: int


class FrameIndex:
    def __init__(self, path: Path, stop: threading.Event) -> None:
        self.table = table = PacketTable(path, stop)
        self._stop = stop
        self.start = int(table.key.argmax())
        """The first packet to decode."""
        self.end = len(table) - self._ends_in_mid_packet()
        """One past the last."""
        self.cut = table.cut or self.end < len(table)
        joined = (np.diff(table.dts) < 0).any()  # the seam between recordings looks like a loss
        self.damaged = bool(table.corrupt[: self.end].any() and not joined)
        """Decoders set it too, on meeting a picture that FFmpeg had to patch."""
        packets = self._order_by_timestamps()
        timed = packets is not None
        if packets is None:
            packets = np.fromiter(self._shown_packets(), np.int64)
        if not len(packets):
            raise InputError(f"{path} is cut short before the end of its first frame.")
        times = self._times(packets)
        length = self._length_without_gap(times, timed) if self.cut else len(packets)
        self.packets, self.times = packets[:length], times[:length]
        self.frames = np.full(len(table), -1)
        """For each packet its first frame, or -1."""
        self.frames[self.packets[::-1]] = np.arange(length)[::-1]
        self._entries = self._find_entries()

    def entry(self, frame: int) -> Entry:
        entries = self._entries
        return entries[bisect_right(entries, frame, key=lambda entry: entry.frame) - 1]

    def amend(self, entry: Entry, first_whole: int | None) -> None:
        """A packet that the file calls a keyframe gave whole pictures only later, or never."""
        mended = [] if first_whole is None else [Entry(first_whole, entry.packet)]
        self._entries = sorted([other for other in self._entries if other != entry] + mended)

    def _ends_in_mid_packet(self) -> bool:
        table = self.table
        if table.corrupt[-1] or (table.cut and table.streamed):
            return True
        if not (table.streamed or table.format in _PASS_ON_PARTS):
            return False
        # Only the decoder can tell.
        first = len(table) - 1 - int(table.key[::-1].argmax())
        with closing(Container(table.path, threads=1)) as container:
            packets = table.read_from(container, first)
            if packets is None:
                return False
            for number, packet in enumerate(packets, first):
                self._check_stop()
                if number < len(table) - 1:
                    container.decode(packet, number)
                else:
                    return container.is_broken(packet)
        return False

    def _order_by_timestamps(self) -> np.ndarray | None:
        """The packets in the order shown, or None if only decoding them all can tell."""
        table = self.table
        shown = self.start + np.flatnonzero(~table.hidden[self.start : self.end])
        if table.intra_only:
            return shown
        if (
            table.codec not in _ONE_TO_ONE
            or table.corrupt[: self.end].any()
            or (table.codec == "mpeg4" and table.sizes.min() < _PLACEHOLDER_BYTES)
        ):
            return None
        pts = table.pts[shown]
        steps = np.diff(pts)
        if table.reorder_depth or (steps < 0).any():
            order = np.argsort(pts, kind="stable")
            if (
                not (steps < 0).any()  # times of decoding, passed off as times of showing
                or not (np.diff(pts[order]) > 0).all()
                or (np.diff(table.dts[shown]) < 0).any()
                or np.abs(order - np.arange(len(order))).max() > _FURTHEST_REORDER
            ):
                return None
            shown = shown[order]
        if table.streamed and len(shown) > 1:
            steps = np.diff(table.pts[shown])
            if steps.min() < 0.6 * np.median(steps):  # some packets may be single fields
                return None
        # The decoder drops opening frames that lean on pictures from before the file's start.
        trial = list(islice(self._shown_packets(), _TRIAL_FRAMES))
        shown = shown[np.argmax(shown == trial[0]) :] if trial and trial[0] in shown else shown
        return shown if shown[:_TRIAL_FRAMES].tolist() == trial else None

    def _shown_packets(self) -> Iterator[int]:
        """Asks the decoder, sparing it as much of the work on pixels as can be."""
        with closing(Container(self.table.path, threads=1)) as container:
            container.codec.options = {"skip_loop_filter": "all", "skip_idct": "all", "ec": "0"}
            packets: Iterator[av.Packet] = islice(container.packets(), self.end)
            if self.table.codec == "h264":
                packets = map(headers_only, packets, repeat(container.codec.extradata))
            for frame in container.frames(packets):
                self._check_stop()
                if frame.pts is not None and not self.table.hidden[frame.pts]:
                    yield frame.pts

    def _check_stop(self) -> None:
        if self._stop.is_set():
            raise Cancelled(f"{self.table.path} has been closed.")

    def _times(self, packets: np.ndarray) -> np.ndarray:
        """Seconds from the first frame, always rising: the usual step stands in for a bad one."""
        table = self.table
        stamps = table.dts if table.format == "avi" else table.pts
        in_file_order = (np.diff(stamps) >= 0).all()
        seconds = stamps[np.sort(packets) if in_file_order else packets] * table.tick
        seconds[1:][np.diff(seconds) == 0] = np.nan  # a repeat says nothing
        known = np.flatnonzero(np.isfinite(seconds))
        spans = np.diff(known)
        steps = np.diff(seconds[known]) / spans
        sound = (steps > 0) & (steps < (_CLOCK_JUMP if table.streamed else np.inf))
        if sound.all() and len(known) == len(packets):
            return seconds - seconds[0]
        usual = np.median(steps[sound]) if sound.any() else 1 / table.stated_rate
        every_step = np.full(len(packets) - 1, usual)
        if sound.any():
            every_step[known[0] : known[-1]] = np.repeat(np.where(sound, steps, usual), spans)
        return np.concatenate([[0.0], np.cumsum(every_step)])

    def _length_without_gap(self, times: np.ndarray, timed: bool) -> int:
        """A cut can spare a frame and take earlier ones, which would give it a wrong number."""
        certain = max(len(times) - self.table.reorder_depth, 1)
        if not timed or certain == len(times):
            return certain
        steps = np.diff(times)
        gaps = np.flatnonzero(steps[certain - 1 :] > 1.5 * np.median(steps))
        return certain + int(gaps[0]) if len(gaps) else len(times)

    def _find_entries(self) -> list[Entry]:
        length = len(self.packets)
        # An edit list may hide a keyframe; it then opens the frames that are stored after it.
        following = np.minimum.accumulate(np.where(self.frames < 0, length, self.frames)[::-1])
        opened = np.where(self.table.hidden, following[::-1], self.frames)
        entries = [Entry(0, self.start)]
        keys = np.flatnonzero(self.table.key)
        for frame, packet in zip(opened[keys].tolist(), keys.tolist(), strict=True):
            if entries[-1].frame < frame < length:
                entries.append(Entry(frame, packet))
        return entries
