"""Which frames an export covers."""

from dataclasses import dataclass, replace

import numpy as np

from boxtrail.errors import InputError
from boxtrail.project.rows import has_box, is_absent, is_lost, is_protected, pick
from boxtrail.project.track import Annotations, Track


@dataclass(frozen=True)
class ExportOptions:
    images: bool = False
    every: int = 1
    """Every Nth frame, counted from `first`."""
    first: int = 0
    last: int | None = None
    """Included; None for the end of the video."""
    reviewed_only: bool = False
    overwrite: bool = False


@dataclass(frozen=True, eq=False)
class Selection:
    asked: range
    frames: list[int]
    """Those of `asked` that are annotated, and reviewed if that was asked for."""
    tracks: tuple[Track, ...]
    """With only their boxes and absences on `frames`; objects with neither are left out."""
    incomplete: int
    """How many of `frames` lack the box of an object that the tracker had lost."""


def select(annotations: Annotations, options: ExportOptions) -> Selection:
    length = annotations.footage.length
    if options.every < 1:
        raise InputError(f"The step between frames must be 1 or more, not {options.every}.")
    asked = annotations.footage.frames(options.first, options.last)[:: min(options.every, length)]
    boxed, absent, lost, unreviewed, chosen = np.zeros((5, length), bool)
    for track in annotations.tracks:
        rows, frames = track.rows, track.rows["frame"]
        boxed[frames[has_box(rows)]] = True
        absent[frames[is_absent(rows)]] = True
        lost[frames[is_lost(rows)]] = True
        unreviewed[frames[~is_protected(rows)]] = True
    chosen[asked.start : asked.stop : asked.step] = True
    chosen &= boxed | (absent & ~lost)  # a frame with a lost object is not known to be empty
    if options.reviewed_only:
        chosen &= ~unreviewed
    if not chosen.any():
        state = "fully reviewed" if options.reviewed_only else "annotated"
        raise InputError(
            f"Nothing to export: none of the frames from {asked[0]} to {asked[-1]} is {state}."
        )
    tracks = (
        replace(track, rows=pick(track.rows, chosen[track.rows["frame"]] & ~is_lost(track.rows)))
        for track in annotations.tracks
    )
    return Selection(
        asked,
        np.flatnonzero(chosen).tolist(),
        tuple(track for track in tracks if len(track.rows)),
        int(np.count_nonzero(chosen & lost)),
    )
