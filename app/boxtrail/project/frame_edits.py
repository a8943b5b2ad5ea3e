"""The user's edits to one object's frames. Each returns the object as it should be."""

from dataclasses import replace
from typing import Any

import numpy as np

from boxtrail.errors import BoxtrailError
from boxtrail.geometry import Box, interpolate
from boxtrail.project.rows import (
    Rows,
    Source,
    between,
    has_box,
    is_absent,
    is_keyframe,
    is_protected,
    make_rows,
    overlaid,
    pick,
    position,
    replaced,
    spans,
    with_columns,
)
from boxtrail.project.track import Track


def set_box(track: Track, frame: int, box: Box) -> Track:
    """A manual box. It ends an absence, and interpolation beside it follows."""
    rows, old = track.rows, track.row_at(frame)
    if is_absent(old).any():
        rows = mark_present(track, frame).rows
    elif len(rows) and frame > rows["frame"][-1] and is_absent(rows[-1]):
        rows = overlaid(rows, make_rows(np.arange(rows["frame"][-1], frame)))
    # The tracker's figures stay, to show what it believed before the correction.
    kept = {name: old[name] for name in ("occluded", "run", "figures")} if len(old) else {}
    return _reinterpolated(
        replace(track, rows=overlaid(rows, make_rows(frame, box, **kept))), frame
    )


def remove_keyframe(track: Track, frame: int) -> Track:
    rows = track.rows
    if (between(rows, frame - 1, frame + 1)["source"] == Source.INTERPOLATED).any():
        demoted = with_columns(track.row_at(frame), source=Source.INTERPOLATED, accepted=False)
        return _reinterpolated(replace(track, rows=overlaid(rows, demoted)), frame)
    return delete_range(track, frame, frame)


def delete_range(track: Track, first: int, last: int) -> Track:
    return replace(track, rows=replaced(track.rows, first, last))


def mark_absent(track: Track, first: int, last: int | None = None) -> Track:
    """With no `last`, up to the next keyframe. If none follows, one absent row ends the object."""
    if last is None:
        later = track.keyframes[track.keyframes > first]
        if not len(later):
            rows = track.rows[: position(track.rows, first)]
            return replace(track, rows=overlaid(rows, make_rows(first)))
        last = int(later[0]) - 1
    return replace(track, rows=overlaid(track.rows, make_rows(np.arange(first, last + 1))))


def mark_present(track: Track, first: int, last: int | None = None) -> Track:
    """Withdraw an absence; with no `last`, to the end of the one at `first`."""
    rows = track.rows
    absent = is_absent(rows) & (rows["frame"] >= first)
    if last is None:
        last = int(spans(rows["frame"][absent])[0, 1])
    return replace(track, rows=pick(rows, ~(absent & (rows["frame"] <= last))))


def set_occluded(track: Track, first: int, last: int, occluded: bool) -> Track:
    part = between(track.rows, first, last)
    return _with(track, part, occluded=has_box(part) & occluded)


def set_accepted(track: Track, first: int, last: int, accepted: bool) -> Track:
    """Accepting frames on which the tracker was lost confirms that the object is absent."""
    return _with(track, between(track.rows, first, last), accepted=accepted)


def interpolate_range(track: Track, first: int, last: int) -> Track:
    """Straight lines between the boxes that the user drew or accepted."""
    gaps = open_gaps(track.rows, first, last)
    if not len(gaps):
        raise BoxtrailError(f"{track.name} needs two keyframes with frames to fill between them.")
    frames = np.concatenate([np.arange(max(a + 1, first), min(b, last + 1)) for a, b in gaps])
    return replace(track, rows=overlaid(track.rows, _straight(track.rows, frames)))


def open_gaps(rows: Rows, first: int, last: int) -> np.ndarray:
    """N x 2: neighbouring protected boxes with frames of the range left open between them."""
    anchors = pick(rows, is_protected(rows))
    pairs = np.column_stack([anchors["frame"][:-1], anchors["frame"][1:]])
    boxed = has_box(anchors)
    reaches = np.maximum(pairs[:, 0] + 1, first) <= np.minimum(pairs[:, 1] - 1, last)
    return pairs[boxed[:-1] & boxed[1:] & reaches]


def _with(track: Track, part: Rows, **columns: Any) -> Track:
    return replace(track, rows=overlaid(track.rows, with_columns(part, **columns)))


def _straight(rows: Rows, frames: np.ndarray) -> Rows:
    keys = pick(rows, is_protected(rows) & has_box(rows))
    return make_rows(
        frames,
        interpolate(frames, keys["frame"], keys["box"]),
        source=Source.INTERPOLATED,
        occluded=np.isin(frames, rows["frame"][rows["occluded"]]),
    )


def _reinterpolated(track: Track, frame: int) -> Track:
    """Redraw the interpolated stretches that touch `frame`; one that has lost an end goes."""
    rows = track.rows
    loose = (rows["source"] == Source.INTERPOLATED) & ~rows["accepted"]
    for first, last in spans(rows["frame"][loose]):
        if first - 1 <= frame <= last + 1:
            if len(open_gaps(rows, first, last)):
                rows = overlaid(rows, _straight(rows, np.arange(first, last + 1)))
            elif not is_keyframe(track.row_at(frame)).any():
                rows = replaced(rows, first, last)
    return replace(track, rows=rows)
