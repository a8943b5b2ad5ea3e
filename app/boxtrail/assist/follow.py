"""Track in one direction, taking up each keyframe on the way and passing over absences."""

from collections.abc import Iterator

from boxtrail.assist.cursor import Cursor, open_stretches
from boxtrail.assist.plans import Advance, Task
from boxtrail.project.rows import has_box

CLOSE_AGREEMENT = 0.85
AGREEING_FRAMES = 15


def follow(cursor: Cursor) -> Iterator[Advance]:
    track, plan = cursor.request.track, cursor.request.plan
    direction = plan.direction
    if plan.start == plan.stop:
        return
    first, last = sorted((plan.start + direction, plan.stop))
    for stretch in open_stretches(track, first, last)[::direction]:
        origin, end = stretch[::direction]
        if not cursor.go_to(origin):
            continue
        agreeing = 0
        for advance in cursor.steps(Task.FOLLOW, range(origin + direction, end, direction)):
            yield advance._replace(resume=advance.frame if has_box(advance.rows)[0] else None)
            agrees = plan.until_agreed and cursor.agrees(advance, CLOSE_AGREEMENT)
            agreeing = agreeing + 1 if agrees else 0
            if agreeing == AGREEING_FRAMES:
                return
