"""An object's patch figures over time, reduced to the columns of a plot."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from boxtrail.project.changes import Run
from boxtrail.project.rows import MOST_PATCHES, Rows, between, is_keyframe


def threshold_of(settings: Mapping[str, Any]) -> float | None:
    """The confidence below which a patch freezes, if this tracker has a fixed one."""
    return settings.get("freeze_below")


@dataclass(frozen=True)
class Curves:
    """A point for each column that has figures. Where frames share one, no dip is lost."""

    x: np.ndarray
    joined: np.ndarray
    """Whether a point leads on to the next, with no gap between that a pixel can show."""
    confidence: np.ndarray
    """N x 5, each column's lowest; NaN for a patch that the tracker does not have."""
    weight: np.ndarray
    """N x 5, each column's mean."""
    global_confidence: np.ndarray
    """Each column's lowest; NaN for a tracker without a global model."""
    threshold: np.ndarray
    update: np.ndarray
    keyframes: np.ndarray
    """The x of the user's boxes."""


def curves_of(rows: Rows, runs: Mapping[int, Run], left: float, right: float, width: int) -> Curves:
    """For the frames from `left` to `right`, over `width` pixels."""
    rows = between(rows, int(left) - 1, int(right) + 1)
    frames, counts = rows["frame"].copy(), rows["figures"]["patch_count"].copy()
    x = (frames + 0.5 - left) * width / (right - left)
    keyframes = np.unique(x[is_keyframe(rows)].round())
    seen = np.flatnonzero(counts)
    if not len(seen):
        nothing, no_patches = np.zeros(0), np.zeros((0, MOST_PATCHES))
        return Curves(
            nothing, nothing, no_patches, no_patches, nothing, nothing, nothing, keyframes
        )
    starts = np.flatnonzero(np.diff(np.floor(x[seen]), prepend=-np.inf))
    firsts, lasts = seen[starts], seen[np.r_[starts[1:], len(seen)] - 1]
    figures, gaps = rows["figures"], frames[firsts[1:]] - frames[lasts[:-1]]

    def reduced(how: np.ufunc, values: np.ndarray) -> np.ndarray:
        return how.reduceat(values if len(seen) == len(rows) else values[seen], starts)

    present = np.arange(MOST_PATCHES) < reduced(np.minimum, counts)[:, None]
    sizes = np.diff(starts, append=len(seen))[:, None]
    ids, which = np.unique(np.abs(rows["run"][firsts]), return_inverse=True)
    thresholds = [threshold_of(runs[id].settings) if id in runs else None for id in ids.tolist()]
    return Curves(
        x[firsts],
        np.r_[gaps <= max((right - left) / width, 1), False],
        np.where(present, reduced(np.minimum, figures["patch_confidence"]), np.nan),
        np.where(present, reduced(np.add, figures["patch_weight"]) / sizes, np.nan),
        reduced(np.fmin, figures["global_confidence"]),
        np.array(thresholds, float)[which],
        reduced(np.maximum, figures["update"]),
        keyframes,
    )
