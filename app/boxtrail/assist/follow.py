"""Track in one direction, taking up each keyframe on the way and passing over absences."""

from collections.abc import Iterator

from boxtrail.assist.cursor import Cursor, open_stretches
from boxtrail.assist.plans import Advance, Task
from boxtrail.project.rows import has_box


def follow(cursor: Cursor) -> Iterator[Advance]:
    plan = cursor.request.plan
    direction = plan.direction
    if plan.start == plan.stop:
        return
    first, last = sorted((plan.start + direction, plan.stop))
    for stretch in open_stretches(cursor.request.track, first, last)[::direction]:
        origin, end = stretch[::direction]
        if cursor.go_to(origin):
            for advance in cursor.steps(Task.FOLLOW, range(origin + direction, end, direction)):
                yield advance._replace(resume=advance.frame if has_box(advance.rows)[0] else None)
