"""An object's frames as one sorted, read-only NumPy table, so that long tracks stay cheap."""

from bisect import bisect_left
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

MOST_PATCHES = 5


class Source(IntEnum):
    MANUAL = 0
    TRACKED = 1
    INTERPOLATED = 2

    @property
    def word(self) -> str:
        return self.name.lower()


FIGURES = np.dtype(
    [
        ("patch_count", "u1"),  # 0 where no tracker has seen the frame
        ("update", "u1"),
        ("global_confidence", "<f4"),
        ("patch_confidence", "<f4", MOST_PATCHES),
        ("patch_weight", "<f4", MOST_PATCHES),
        ("patch_active", "?", MOST_PATCHES),
    ]
)

ROW = np.dtype(
    [
        ("frame", "i8"),
        # NaN means no box: an absence if the source is manual, else the tracker was lost.
        ("box", "f8", 4),
        ("source", "u1"),
        ("confidence", "f8"),  # NaN where there is none
        ("occluded", "?"),
        ("accepted", "?"),
        ("disagreement", "f4"),  # 1 - IoU of the forward and backward paths, else 0
        ("run", "i8"),  # 0 if none wrote the row; negated for the return pass of a fill or repair
        ("figures", FIGURES),
    ]
)

Rows = np.ndarray
"""An array of `ROW`, in rising order of frame, each frame at most once."""

_OPAQUE = np.dtype((np.void, ROW.itemsize))  # NumPy copies plain bytes far faster than fields
_BLOCK = 512


def make_rows(frames: ArrayLike, boxes: ArrayLike = np.nan, **columns: Any) -> Rows:
    """Sorted rows for distinct `frames`; manual unless a `source` column says otherwise."""
    numbers = np.atleast_1d(frames)
    rows = np.zeros(len(numbers), ROW)
    if len(rows):
        for name, values in {
            "frame": numbers,
            "box": boxes,
            "confidence": np.nan,
            **columns,
        }.items():
            rows[name] = values
    return pick(rows, np.argsort(numbers, kind="stable"))


NO_ROWS = np.zeros(0, ROW)


def pick(rows: Rows, which: np.ndarray) -> Rows:
    """A copy of the rows that a mask or a list of positions selects."""
    return rows.view(_OPAQUE)[which].view(ROW)


def joined(parts: list[Rows]) -> Rows:
    return np.concatenate([part.view(_OPAQUE) for part in [NO_ROWS, *parts]]).view(ROW)


def with_columns(rows: Rows, **columns: Any) -> Rows:
    changed = joined([rows])
    for name, values in columns.items():
        changed[name] = values
    return changed


def position(rows: Rows, frame: int) -> int:
    """Where `frame` is, or would go."""
    return bisect_left(rows["frame"], frame)  # np.searchsorted would first copy the column


def between(rows: Rows, first: int, last: int) -> Rows:
    """The rows from `first` to `last`, both included."""
    return rows[position(rows, first) : position(rows, last + 1)]


def replaced(rows: Rows, first: int, last: int, new: Rows = NO_ROWS) -> Rows:
    """`rows` with `new` in place of everything from `first` to `last`."""
    return joined([rows[: position(rows, first)], new, rows[position(rows, last + 1) :]])


def overlaid(rows: Rows, new: Rows) -> Rows:
    """`rows` with `new` added, in place of any on the same frames."""
    if not len(new):
        return rows
    first, last = new["frame"][[0, -1]]
    old = between(rows, first, last)
    both = joined([pick(old, ~np.isin(old["frame"], new["frame"])), new])
    return replaced(rows, first, last, pick(both, np.argsort(both["frame"])))


def differing_range(a: Rows, b: Rows) -> tuple[int, int] | None:
    """The first and last frame on which two tables differ."""
    if a is b:
        return None
    shared = min(len(a), len(b))
    head = _same_count(a[:shared], b[:shared], 1)
    tail = _same_count(a[len(a) - shared + head :], b[len(b) - shared + head :], -1)
    frames = np.r_[a["frame"][head : len(a) - tail], b["frame"][head : len(b) - tail]]
    return (int(frames.min()), int(frames.max())) if len(frames) else None


def _same_count(a: Rows, b: Rows, direction: int) -> int:
    """How many rows are equal from the start (1) or from the end (-1).

    Compared as bytes, so that NaN equals NaN; in blocks, to stop at the first difference.
    """
    a, b = a.view(_OPAQUE)[::direction], b.view(_OPAQUE)[::direction]
    for start in range(0, len(a), _BLOCK):
        ours, theirs = a[start : start + _BLOCK], b[start : start + _BLOCK]
        if ours[::direction].tobytes() != theirs[::direction].tobytes():  # quick only forwards
            return start + int((ours != theirs).argmax())
    return len(a)


def has_box(rows: Rows) -> np.ndarray:
    return ~np.isnan(rows["box"][..., 0])


def is_keyframe(rows: Rows) -> np.ndarray:
    return (rows["source"] == Source.MANUAL) & has_box(rows)


def is_protected(rows: Rows) -> np.ndarray:
    """Manual boxes, marked absences and accepted frames: no run may change them."""
    return (rows["source"] == Source.MANUAL) | rows["accepted"]


def is_absent(rows: Rows) -> np.ndarray:
    return is_protected(rows) & ~has_box(rows)


def is_lost(rows: Rows) -> np.ndarray:
    return ~is_protected(rows) & ~has_box(rows)


def spans(frames: np.ndarray) -> np.ndarray:
    """N x 2: the first and last frame of each unbroken stretch of rising `frames`."""
    if not len(frames):
        return np.zeros((0, 2), int)
    breaks = np.flatnonzero(np.diff(frames) > 1)
    return np.column_stack([frames[np.r_[0, breaks + 1]], frames[np.r_[breaks, -1]]])
