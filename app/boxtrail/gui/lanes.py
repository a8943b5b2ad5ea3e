"""What each column of a timeline lane shows, worked out for all its frames at once."""

from collections.abc import Iterable
from enum import IntEnum

import numpy as np

from boxtrail.assist.doubts import Doubt
from boxtrail.project.rows import Source, between, has_box, is_protected
from boxtrail.project.track import Track

_ROOM = 8
"""Columns from one keyframe to the next that a diamond needs."""


class Mark(IntEnum):
    TRACKED = 0
    INTERPOLATED = 1
    ACCEPTED = 2
    OCCLUDED = 3
    ABSENT = 4
    LOST = 5
    DOUBTFUL = 6
    KEYFRAME = 7
    CROWDED_KEYFRAMES = 8
    """So close together that their diamonds would hide the rest of the lane."""


def lane_spans(
    track: Track, doubts: Iterable[Doubt], left: float, right: float, width: int
) -> dict[Mark, list[tuple[int, int]]]:
    """For each mark, the start and length of each run of columns that holds any such frame."""
    rows = between(track.rows, int(left), int(right))
    frames, source = rows["frame"].copy(), rows["source"].copy()
    boxed, protected = has_box(rows), is_protected(rows)  # each pass over the rows is slow
    masks = {
        Mark.TRACKED: boxed & (source != Source.INTERPOLATED),
        Mark.INTERPOLATED: boxed & (source == Source.INTERPOLATED),
        Mark.ACCEPTED: rows["accepted"],
        Mark.OCCLUDED: boxed & rows["occluded"],
        Mark.ABSENT: protected & ~boxed,
        Mark.LOST: ~(protected | boxed),
        Mark.KEYFRAME: boxed & (source == Source.MANUAL),
    }
    keyed = np.flatnonzero(masks[Mark.KEYFRAME])
    close = np.diff(frames[keyed], prepend=-np.inf, append=np.inf) * width / (right - left) < _ROOM
    masks[Mark.CROWDED_KEYFRAMES] = crowded = np.zeros(len(rows), bool)
    crowded[keyed] = close[:-1] & close[1:]
    masks[Mark.KEYFRAME] &= ~crowded
    edges = np.linspace(left, right, width + 1)
    firsts, ends = np.floor(edges[:-1] + 1e-9), np.ceil(edges[1:] - 1e-9)
    spans = {}
    for mark, mask in masks.items():
        marked = frames[mask]
        spans[mark] = _runs(np.searchsorted(marked, ends) > np.searchsorted(marked, firsts))
    bounds = np.array([(doubt.first, doubt.last) for doubt in doubts]).reshape(-1, 2)
    begun = np.searchsorted(np.sort(bounds[:, 0]), ends)
    spans[Mark.DOUBTFUL] = _runs(begun > np.searchsorted(np.sort(bounds[:, 1]), firsts))
    return spans


def _runs(columns: np.ndarray) -> list[tuple[int, int]]:
    edges = np.flatnonzero(np.diff(columns, prepend=False, append=False))
    return list(zip(edges[::2].tolist(), (edges[1::2] - edges[::2]).tolist(), strict=True))
