"""The spans most likely to be wrong, worst first."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from boxtrail.geometry import centres, overlap
from boxtrail.project.rows import (
    NO_ROWS,
    Rows,
    between,
    differing_range,
    has_box,
    is_lost,
    is_protected,
    position,
)
from boxtrail.project.track import Track

REASONS = ("lost", "low confidence", "directions disagree", "jump", "shares a box", "may have left")
DOUBTFUL = 0.5
"""Each reason is scored from 0 to 1, with this where it starts to count."""
LOST_SCORE = 0.6
EDGE_SCORE = 0.55
SHARED_OVERLAP = 0.7
BRIDGED_FRAMES = 10
"""Doubts this close together are one."""
CROWD = 8
"""How many boxes to its right on the same frame each box is compared with."""


class Doubt(NamedTuple):
    track: int
    first: int
    last: int
    frame: int
    """Where one box would help most."""
    severity: float
    reason: str


class _Examined(NamedTuple):
    rows: Rows = NO_ROWS
    shared: np.ndarray = np.zeros(0)
    doubts: Sequence[Doubt] = ()


class DoubtFinder:
    """Asked again after an edit, it looks only at the objects that the edit can affect."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._size = size
        self._examined: dict[int, _Examined] = {}

    def find(self, tracks: Sequence[Track]) -> list[Doubt]:
        first, last = self._changed_range(tracks)
        overlaps = _shared_overlaps([between(track.rows, first, last) for track in tracks])
        examined = {}
        for track, middle in zip(tracks, overlaps, strict=True):
            old = examined[track.id] = self._examined.get(track.id, _Examined())
            start, end = position(old.rows, first), position(old.rows, last + 1)
            if track.rows is not old.rows or (middle != old.shared[start:end]).any():
                shared = np.r_[old.shared[:start], middle, old.shared[end:]]
                doubts = _spans(track, _scores(track.rows, shared, self._size))
                examined[track.id] = _Examined(track.rows, shared, doubts)
        self._examined = examined
        doubts = [doubt for one in examined.values() for doubt in one.doubts]
        return sorted(doubts, key=lambda doubt: -doubt.severity)

    def _changed_range(self, tracks: Sequence[Track]) -> tuple[int, int]:
        old = {id: examined.rows for id, examined in self._examined.items()}
        new = {track.id: track.rows for track in tracks}
        ranges = (differing_range(old.get(id, NO_ROWS), new.get(id, NO_ROWS)) for id in old | new)
        ends = [end for changed in ranges for end in changed or ()]
        return min(ends, default=0), max(ends, default=-1)


def reviewed_share(tracks: Sequence[Track]) -> float:
    """Of all annotated frames, those that the user drew, marked absent or accepted."""
    total = sum(len(track.rows) for track in tracks)
    return sum(track.reviewed for track in tracks) / total if total else 0.0


def _scores(rows: Rows, shared: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """len(REASONS) x len(rows)."""
    lost = is_lost(rows)
    scores = np.stack(
        [
            LOST_SCORE * lost,
            np.where(lost, 0, 1 - np.clip(rows["confidence"], 0, 1)),
            rows["disagreement"],
            _jumps(rows),
            shared * (shared > SHARED_OVERLAP),
            EDGE_SCORE * _at_a_new_edge(rows, size),
        ]
    )
    return np.fmax(scores, 0) * ~is_protected(rows)


def _jumps(rows: Rows) -> np.ndarray:
    """A move of half the box's side more than on the frame before, or a change of size by half."""
    boxes = rows["box"]
    jumps = np.zeros(len(rows))
    if len(rows) > 2:
        areas, protected = boxes[:, 2] * boxes[:, 3], is_protected(rows)
        side = np.sqrt(areas)
        with np.errstate(divide="ignore", invalid="ignore"):
            swerve = np.hypot(*np.diff(centres(boxes), 2, axis=0).T) / side[1:-1]
            growth = np.abs(np.diff(np.log2(side)))[1:]
        unbroken = rows["frame"][2:] - rows["frame"][:-2] == 2
        larger = np.maximum(swerve, growth).clip(max=1)
        jumps[2:] = np.nan_to_num(larger) * unbroken
        # A jump on to a box of the user's is a fault of the frame before it.
        on_to_users = jumps[1:] * protected[1:]
        jumps[:-1] = np.maximum(jumps[:-1], on_to_users)
        jumps[1:] *= ~(protected[:-1] & (jumps[:-1] > DOUBTFUL))
    return jumps


def _at_a_new_edge(rows: Rows, size: tuple[int, int]) -> np.ndarray:
    """A tracked box over a side of the picture that the user's boxes beside it keep clear of.

    A tracker can stay there, sure of itself, after its object has gone.
    """
    corner = rows["box"][:, :2]
    over = np.hstack([corner < 1, corner + rows["box"][:, 2:] > np.subtract(size, 1)])
    trusted = np.flatnonzero(is_protected(rows) & has_box(rows))
    if len(trusted):
        after = np.searchsorted(trusted, np.arange(len(rows)))
        before, later = (over[trusted.take(at, mode="clip")] for at in (after - 1, after))
        over &= ~(before | later)
    return over.any(axis=1) & (rows["run"] != 0)


def _shared_overlaps(tables: Sequence[Rows]) -> list[np.ndarray]:
    """For each row of each object, its greatest overlap with another object on that frame."""
    if not tables:
        return []
    frames, boxes = (np.concatenate([rows[name] for rows in tables]) for name in ("frame", "box"))
    boxed = np.flatnonzero(np.concatenate([has_box(rows) for rows in tables]))
    order = boxed[np.lexsort((boxes[boxed, 0], frames[boxed]))]
    frames, boxes, best = frames[order], boxes[order], np.zeros(len(frames))
    for gap in range(1, CROWD + 1):
        near = boxes[gap:, 0] - boxes[:-gap, 0] < (1 - SHARED_OVERLAP) * boxes[:-gap, 2]
        left = np.flatnonzero(near & (frames[gap:] == frames[:-gap]))
        shared = overlap(boxes[left], boxes[left + gap])
        for side in (order[left], order[left + gap]):
            best[side] = np.maximum(best[side], shared)
    return np.split(best, np.cumsum([len(rows) for rows in tables])[:-1])


def _spans(track: Track, scores: np.ndarray) -> list[Doubt]:
    doubtful = np.flatnonzero(scores.max(axis=0) > DOUBTFUL)
    if not len(doubtful):
        return []
    frames, scores = track.rows["frame"][doubtful], scores.T[doubtful]
    walls = np.cumsum(is_protected(track.rows))[doubtful]
    starts = np.r_[0, np.flatnonzero((np.diff(frames) > BRIDGED_FRAMES) | (np.diff(walls) > 0)) + 1]
    worst = scores.max(axis=1)
    severity = np.add.reduceat(worst, starts)
    reasons = np.add.reduceat(scores * (scores > DOUBTFUL), starts).argmax(axis=1)
    # A correction is tracked both ways, so it does most from the middle of the doubt's weight.
    weight = np.cumsum(worst)
    middles = np.searchsorted(weight, weight[starts] - worst[starts] + severity / 2)
    ends = np.r_[starts[1:], len(frames)] - 1
    # An object that was never found again has probably gone, so the question is when.
    lost = scores[:, REASONS.index("lost")] > 0
    if lost[-1] and doubtful[-1] == len(track.rows) - 1:
        found = np.flatnonzero(~lost[starts[-1] :])
        middles[-1] = starts[-1] + (found[-1] + 1 if len(found) else 0)
    columns = frames[starts], frames[ends], frames[middles], severity
    return [
        Doubt(track.id, *values, REASONS[reason])  # type: ignore[call-arg]
        for *values, reason in zip(*(column.tolist() for column in columns), reasons, strict=True)
    ]
