"""Which frames an export covers."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from boxtrail.errors import InputError
from boxtrail.project.rows import Rows, has_box, is_absent, is_lost, is_protected, pick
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
    as_folder: bool = False
    """Even where the format's usual export is one file."""


@dataclass(frozen=True, eq=False)
class Selection:
    asked: range
    frames: list[int]
    """Those of `asked` that are annotated, and reviewed if that was asked for."""
    tracks: tuple[Track, ...]
    """With only their boxes and absences on `frames`; objects with neither are left out."""
    incomplete: int
    """How many of `frames` lack the box of an object that the tracker had lost."""


def choose_frames(annotations: Annotations, options: ExportOptions) -> tuple[range, np.ndarray]:
    """The frames asked for, and a mask of those that are annotated, or reviewed, among them."""
    length = annotations.footage.length
    if options.every < 1:
        raise InputError(f"The step between frames must be 1 or more, not {options.every}.")
    asked = annotations.footage.frames(options.first, options.last)[:: min(options.every, length)]
    boxed, absent, lost = (_where(annotations, test) for test in (has_box, is_absent, is_lost))
    chosen = np.zeros(length, bool)
    chosen[asked.start : asked.stop : asked.step] = True
    chosen &= boxed | (absent & ~lost)  # a frame with a lost object is not known to be empty
    if options.reviewed_only:
        chosen &= ~_where(annotations, lambda rows: ~is_protected(rows))
    if not chosen.any():
        state = "fully reviewed" if options.reviewed_only else "annotated"
        raise InputError(
            f"Nothing to export: none of the frames from {asked[0]} to {asked[-1]} is {state}."
        )
    return asked, chosen


def select(annotations: Annotations, options: ExportOptions) -> Selection:
    asked, chosen = choose_frames(annotations, options)
    tracks = (
        replace(track, rows=pick(track.rows, chosen[track.rows["frame"]] & ~is_lost(track.rows)))
        for track in annotations.tracks
    )
    return Selection(
        asked,
        np.flatnonzero(chosen).tolist(),
        tuple(track for track in tracks if len(track.rows)),
        int(np.count_nonzero(chosen & _where(annotations, is_lost))),
    )


def _where(annotations: Annotations, test: Callable[[Rows], np.ndarray]) -> np.ndarray:
    """A mask of the frames on which some object's row passes the test."""
    found = np.zeros(annotations.footage.length, bool)
    for track in annotations.tracks:
        found[track.rows["frame"][test(track.rows)]] = True
    return found
