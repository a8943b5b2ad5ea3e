"""Cover the frames between keyframes from both ends, with a tracker taught by all of them."""

from collections.abc import Iterator, Mapping

from boxtrail.assist.cursor import Cursor, Stretch, open_stretches
from boxtrail.assist.joining import join_passes
from boxtrail.assist.plans import Advance, Pictures, Plan, Request, Task
from boxtrail.assist.pupil import Pupil
from boxtrail.geometry import Box
from boxtrail.project.changes import Run
from boxtrail.project.rows import (
    NO_ROWS,
    Rows,
    Source,
    between,
    is_protected,
    joined,
    make_rows,
    overlaid,
)
from boxtrail.project.track import Track
from boxtrail.trackers import Tracker


def fill(cursor: Cursor) -> Iterator[Advance]:
    """A stretch with a box at only one end is tracked from that end alone."""
    track, plan = cursor.request.track, cursor.request.plan
    first, last = sorted((plan.start, plan.stop))
    anchors = track.rows["frame"][is_protected(track.rows)]
    # A range that ends between keyframes is still tracked from the keyframes beyond it.
    low = max(anchors[anchors <= first].tolist(), default=first)
    high = min(anchors[anchors >= last].tolist(), default=last)
    anchored = set(anchors.tolist())
    for stretch in open_stretches(track, low, high):
        ends = [end for end in stretch if end in anchored and track.box_at(end)]
        for advance in (
            _from_both_ends(cursor, stretch) if len(ends) == 2 else _from(cursor, stretch, ends)
        ):
            yield advance._replace(rows=between(advance.rows, first, last))
        yield Advance(Task.FILL, min(stretch.after, last), resume=min(stretch.after, last))


def fill_keyframes(pictures: Pictures, keyframes: Mapping[int, Box], tracker: Tracker) -> Rows:
    """The rows that Fill writes between `keyframes`."""
    track = Track(1, rows=make_rows(list(keyframes), list(keyframes.values())))
    request = Request(track, Plan(Task.FILL, min(keyframes), max(keyframes)), Run(1, "", {}))
    rows = NO_ROWS
    for advance in fill(Cursor(request, Pupil(tracker), pictures)):
        rows = overlaid(rows, advance.rows)
    return rows


def _from(cursor: Cursor, stretch: Stretch, ends: list[int]) -> Iterator[Advance]:
    for end in ends:
        cursor.go_to(end)
        frames = range(stretch.before + 1, stretch.after)
        yield from cursor.steps(Task.FILL, frames if end == stretch.before else frames[::-1])


def _from_both_ends(cursor: Cursor, stretch: Stretch) -> Iterator[Advance]:
    track, (before, after) = cursor.request.track, stretch
    cursor.go_to(after)
    cursor.go_to(before)
    taught = cursor.pupil.snapshot()
    paths = []
    for origin, end, direction in ((before, after, 1), (after, before, -1)):
        cursor.go_to(origin)
        path, returning = [track.row_at(origin)], direction < 0
        # Each pass steps on to the far keyframe too, which shows whether it arrived.
        frames = range(origin + direction, end + direction, direction)
        try:
            for advance in cursor.steps(Task.FILL, frames, returning):
                path.append(advance.rows)
                # The way out is written as it goes, so that an interruption keeps it.
                written = NO_ROWS if returning or advance.frame == end else advance.rows
                yield advance._replace(rows=written)
        finally:
            cursor.pupil.restore(taught)
        unseen = make_rows(range(before, after + 1), source=Source.TRACKED, confidence=0)
        paths.append(overlaid(unseen, joined(path[::direction])))
    yield Advance(Task.FILL, after, between(join_passes(*paths), before + 1, after - 1))
