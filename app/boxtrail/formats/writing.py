"""One export in progress: the boxes to write, and the folder that a writer fills."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from pathlib import Path, PurePath
from typing import NamedTuple, TextIO

import numpy as np

from boxtrail.formats.selection import Selection
from boxtrail.formats.wording import counted
from boxtrail.geometry import Box
from boxtrail.project.rows import Rows, has_box, joined, pick
from boxtrail.project.track import Annotations, Attribute, Track
from boxtrail.results import Progress

DECIMALS = 4
SECONDS_A_BLOCK = 10
_CHUNK = 2048


class Entry(NamedTuple):
    """A box to write."""

    track: Track
    attributes: Mapping[str, str]
    frame: int
    box: list[float]
    source: int
    confidence: float
    occluded: bool
    accepted: bool


class Writing:
    def __init__(
        self,
        annotations: Annotations,
        selection: Selection,
        folder: Path,
        progress: Progress,
        *,
        with_images: bool,
        lone_file: bool,
    ) -> None:
        self.footage, self.folder = annotations.footage, folder
        self.selection, self.tracks, self.frames = selection, selection.tracks, selection.frames
        self.with_images, self.lone_file = with_images, lone_file
        used = (track.label for track in annotations.tracks)
        self.labels = list(dict.fromkeys([*annotations.vocabulary.labels, *used]))
        self.attributes = _attributes(annotations)
        self.notes: list[str] = []
        self.images: dict[int, list[Path]] = defaultdict(list)
        """Where each frame's picture is to go, once the writer is done."""
        self._progress, self._done = progress, 0
        self._total = sum(int(has_box(track.rows).sum()) for track in self.tracks)

    def open(self, name: str) -> TextIO:
        path = self.folder / name
        try:
            return path.open("w", encoding="utf-8", errors="replace", newline="")
        except FileNotFoundError:
            path.parent.mkdir(parents=True)
            return self.open(name)

    def write(self, name: str, text: str) -> None:
        with self.open(name) as file:
            file.write(text)

    def add_image(self, frame: int, name: str) -> None:
        if self.with_images:
            self.images[frame].append(self.folder / name)

    def image_name(self, frame: int, suffix: str = ".jpg") -> str:
        names = self.footage.names  # from a project file, which need not be our own
        return PurePath(names[frame]).name if names else f"frame_{frame:06d}{suffix}"

    def paired_names(self, frame: int) -> tuple[str, str]:
        """An image's name, and a stem that no other image has, for its annotation file."""
        name = self.image_name(frame)
        stem, _, suffix = name.rpartition(".")
        if stem.lower() in self._shared_stems:
            stem = f"{stem}_{frame}"
        return f"{stem}.{suffix}", stem

    @cached_property
    def _shared_stems(self) -> set[str]:
        uses = Counter(PurePath(name).stem.lower() for name in self.footage.names)
        return {stem for stem, count in uses.items() if count > 1}

    def entries(
        self, tracks: Sequence[Track] | None = None, decimals: int | None = DECIMALS
    ) -> Iterator[Entry]:
        """The boxes of these objects, or of all, in order of frame."""
        tracks = self.tracks if tracks is None else tracks
        parts = [track.visible for track in tracks]
        owners = [
            track for track, part in zip(tracks, parts, strict=True) for _ in range(len(part))
        ]
        values = [value for pair in zip(tracks, parts, strict=True) for value in _values(*pair)]
        rows = joined(parts)
        order = np.argsort(rows["frame"], kind="stable")
        for start in range(0, len(order), _CHUNK):
            chunk = order[start : start + _CHUNK]
            part = pick(rows, chunk)
            if decimals is not None:
                part["box"] = part["box"].round(decimals) + 0.0  # adding 0.0 turns -0.0 into 0.0
            self._progress(self._done, self._total)
            self._done += len(chunk)
            columns = (part[name].tolist() for name in Entry._fields[2:])
            for at, *cells in zip(chunk.tolist(), *columns, strict=True):
                yield Entry(owners[at], values[at], *cells)

    def clipped_frames(self) -> Iterator[tuple[int, list[tuple[Entry, Box]]]]:
        """Each frame, empty ones too, with its boxes and their parts inside the picture."""
        groups = groupby(self.entries(), attrgetter("frame"))
        upcoming = next(groups, None)
        width, height = self.footage.size
        cut = outside = 0
        for frame in self.frames:
            inside = []
            if upcoming and upcoming[0] == frame:
                for entry in upcoming[1]:
                    x, y, w, h = box = Box(*entry.box)
                    if x < 0 or y < 0 or x + w > width or y + h > height:
                        box = box.clipped(width, height)
                        cut += box.area > 0
                    if box.area > 0:
                        inside.append((entry, box))
                    else:
                        outside += 1
                upcoming = next(groups, None)
            yield frame, inside
        if cut:
            self.notes.append(f"Cut {counted(cut, 'box')} off at the edge of the picture.")
        if outside:
            self.notes.append(f"Left out {counted(outside, 'box')} outside the picture.")

    def training_split(self) -> dict[int, str]:
        """Every fifth block of time is for validation: neighbouring frames are near copies."""
        count = len(self.frames)
        seconds = self.footage.times[self.frames[-1]] - self.footage.times[self.frames[0]]
        blocks = min(count, 5 * max(1, min(int(seconds / SECONDS_A_BLOCK), count) // 5))
        held_out = min(4, max(count - 1, 1))
        return {
            frame: "val" if at * blocks // count % 5 == held_out else "train"
            for at, frame in enumerate(self.frames)
        }

    def note_unannotated_frames(self) -> None:
        """For formats in which a frame without boxes looks the same whatever the reason."""
        if missing := len(self.selection.asked) - len(self.frames):
            self.notes.append(
                f"Left out {counted(missing, 'frame')} not yet annotated or reviewed; "
                "this format cannot tell them from empty ones."
            )

    def note_incomplete_frames(self) -> None:
        """For formats that detectors train on, where whatever has no box is background."""
        if self.selection.incomplete:
            self.notes.append(
                f"On {counted(self.selection.incomplete, 'frame')} an object has no box because "
                "the tracker lost it; export reviewed frames only to leave those out."
            )


def _attributes(annotations: Annotations) -> list[Attribute]:
    known = {attribute.name: attribute for attribute in annotations.vocabulary.attributes}
    for track in annotations.tracks:
        for span in track.attribute_spans:
            known.setdefault(span.name, Attribute(span.name, per_frame=True))
        for name in track.attributes:
            known.setdefault(name, Attribute(name))
    return list(known.values())


def _values(track: Track, rows: Rows) -> list[Mapping[str, str]]:
    """`Track.attributes_at` for every row, without visiting every span for each."""
    values = [track.attributes] * len(rows)
    frames = rows["frame"].copy()
    for name, first, last, value in track.attribute_spans:
        before = after = None
        for at in range(*np.searchsorted(frames, [first, last + 1])):
            if after is None or values[at] is not before:
                before, after = values[at], {**values[at], name: value}
            values[at] = after
    return values
