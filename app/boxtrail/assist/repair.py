"""One correction also mends the drift that led up to it."""

from collections.abc import Iterator

import numpy as np

from boxtrail.assist.cursor import Cursor
from boxtrail.assist.follow import follow
from boxtrail.assist.joining import join_paths
from boxtrail.assist.plans import Advance, Task
from boxtrail.assist.ranges import tracked_beside
from boxtrail.project.rows import (
    Rows,
    Source,
    between,
    has_box,
    is_protected,
    joined,
    make_rows,
    overlaid,
    pick,
)
from boxtrail.project.track import Track

AGREEMENT = 0.75
AGREEING_FRAMES = 3
MOST_LOST_FRAMES = 30


def repair(cursor: Cursor) -> Iterator[Advance]:
    """Track back from the plan's first box until the old path agrees, then go on with the plan."""
    track, plan = cursor.request.track, cursor.request.plan
    frames = _drift_frames(track, plan.start, -plan.direction)
    if frames and cursor.go_to(plan.start):
        corrected = cursor.pupil.snapshot()
        path, agreeing, lost = [track.row_at(plan.start)], 0, 0
        try:
            for advance in cursor.steps(Task.REPAIR, frames, returning=True):
                yield Advance(Task.REPAIR, advance.frame, step=advance.step, returning=True)
                path.append(advance.rows)
                agreeing = agreeing + 1 if cursor.agrees(advance, AGREEMENT) else 0
                lost = 0 if has_box(advance.rows).any() else lost + 1
                if agreeing == AGREEING_FRAMES or lost == MOST_LOST_FRAMES:
                    break
        finally:
            cursor.pupil.restore(corrected)
        yield Advance(
            Task.REPAIR, plan.start, _mended(track.rows, path, plan.direction), resume=plan.start
        )
    yield from follow(cursor)


def _drift_frames(track: Track, corrected: int, back: int) -> range:
    """The tracked frames behind a correction, and the trusted one that began them."""
    frames = tracked_beside(track, corrected, back)
    if frames and track.box_at(frames.stop):
        return range(frames.start, frames.stop + back, back)
    return frames


def _mended(rows: Rows, path: list[Rows], direction: int) -> Rows:
    new = joined(path[::-direction])
    first, last = new["frame"][[0, -1]]
    # What the old path said on the corrected frame is gone; it is known only to have been wrong.
    wrong = make_rows(path[0]["frame"], source=Source.TRACKED, confidence=0)
    old = overlaid(between(rows, first, last), wrong)
    mended = join_paths(old, new) if direction > 0 else join_paths(new, old)
    return pick(mended, np.isin(mended["frame"], old["frame"][~is_protected(old)]))
