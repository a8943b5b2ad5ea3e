"""Which frames a run should cover."""

from dataclasses import replace

from boxtrail.assist.plans import Plan, Task
from boxtrail.project.rows import Source, between, is_protected, spans
from boxtrail.project.track import Track


def can_start(track: Track, plan: Plan) -> bool:
    """Whether the object has a box where `plan` starts, or a keyframe on its way."""
    first, last = sorted((plan.start, plan.stop - plan.direction))
    on_the_way = (first <= track.keyframes) & (track.keyframes <= last)
    return bool(track.box_at(plan.start) or on_the_way.any())


def keyframe_plan(track: Track, plan: Plan) -> Plan:
    """`plan`, cut short at the next keyframe."""
    ahead = (track.keyframes - plan.start) * plan.direction
    frames = min([abs(plan.stop - plan.start), *ahead[ahead > 0].tolist()])
    return replace(plan, stop=plan.start + frames * plan.direction)


def whole_plan(track: Track) -> Plan | None:
    """Fill from the first keyframe to the last."""
    if len(track.keyframes) < 2:
        return None
    return Plan(Task.FILL, int(track.keyframes[0]), int(track.keyframes[-1]))


def tracked_beside(track: Track, frame: int, direction: int) -> range:
    """The unbroken frames next to `frame` that a tracker wrote and nobody has reviewed."""
    rows = track.rows
    tracked = spans(rows["frame"][(rows["source"] == Source.TRACKED) & ~is_protected(rows)])
    near = frame + direction
    for span in tracked[(tracked[:, 0] <= near) & (near <= tracked[:, 1])].tolist():
        return range(near, span[direction > 0] + direction, direction)
    return range(0)


def corrected_plan(track: Track, frame: int, running: Plan | None, repair: bool) -> Plan | None:
    """What follows the user's box on `frame`; `running` is the plan that the edit interrupted."""
    if running and running.task is Task.FILL:
        earlier = between(track.rows, 0, frame - 1)
        anchor = max(earlier["frame"][is_protected(earlier)].tolist(), default=frame)
        return replace(running, start=min(running.start, anchor))
    task = Task.REPAIR if repair else Task.FOLLOW
    if running and (running.stop - frame) * running.direction > 0:
        return replace(running, task=task, start=frame)
    ahead, behind = (tracked_beside(track, frame, direction) for direction in (1, -1))
    if repair and (ahead or behind):
        return Plan(task, frame, ahead[-1] if ahead else frame, until_agreed=True)
    return running
