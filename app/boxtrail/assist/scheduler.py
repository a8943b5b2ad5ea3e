"""Steps every running object in turn, so that all share one pass over the video."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from boxtrail.assist.cursor import Cursor
from boxtrail.assist.fill import fill
from boxtrail.assist.follow import follow
from boxtrail.assist.plans import Advance, Ended, Pictures, Report, Request, Task
from boxtrail.assist.pupil import Pupil
from boxtrail.assist.repair import repair
from boxtrail.errors import Cancelled
from boxtrail.geometry import Box
from boxtrail.project.changes import Run
from boxtrail.results import Progress, Status, no_progress
from boxtrail.trackers import Tracker, create_tracker

MOST_TRACKERS = 10
"""Held at once, running or idle. Further objects wait for a place."""

_TASKS = {Task.FOLLOW: follow, Task.REPAIR: repair, Task.FILL: fill}


def tracker_for(run: Run, explain: bool, progress: Progress = no_progress) -> Tracker:
    """`progress` follows a download of weights."""
    tracker = create_tracker(run.tracker, progress=progress, **run.settings)
    tracker.explain = explain
    return tracker


@dataclass
class _Kept:
    pupil: Pupil
    made_for: object


class Scheduler:
    """Used by one thread. Others stop a run through its request's `cancelled`."""

    def __init__(self, pictures: Pictures, create: Callable[[Run], Tracker]) -> None:
        self._pictures = pictures
        self._create = create
        self._waiting: deque[Request] = deque()
        self._running: deque[tuple[Request, Iterator[Advance]]] = deque()
        self._kept: dict[int, _Kept] = {}
        self._latest: dict[int, tuple[int, Box | None]] = {}

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._running)

    def submit(self, request: Request) -> None:
        self._waiting.append(request)

    def advance(self) -> Report | None:
        """One turn of the next object; None if there was only a cancelled run to clear away."""
        self._admit()
        request, turns = self._running.popleft()
        try:
            advance = next(turns, None)
        except Cancelled:
            return None
        except Exception as error:
            self._kept.pop(request.track.id, None)
            return Report(request, Ended(error))
        finally:
            self._latest.pop(request.track.id, None)
        if advance is None:
            return Report(request, Ended())
        if step := advance.step:
            self._latest[request.track.id] = (
                advance.frame,
                None if step.status is Status.LOST else step.box,
            )
        self._running.append((request, turns))
        return Report(request, advance)

    def _admit(self) -> None:
        # An object's earlier run must unwind before the next one may use its tracker.
        running = {request.track.id for request, _ in self._running}
        for request in list(self._waiting):
            if len(running) >= MOST_TRACKERS:
                break
            if request.track.id not in running:
                running.add(request.track.id)
                self._waiting.remove(request)
                self._running.appendleft((request, self._turns(request)))

    def _turns(self, request: Request) -> Iterator[Advance]:
        if not request.cancelled.is_set():
            neighbours = partial(self._neighbours, request)
            cursor = Cursor(
                request, self._pupil(request), self._pictures, neighbours, self._running
            )
            yield from _TASKS[request.plan.task](cursor)

    def _pupil(self, request: Request) -> Pupil:
        wanted = request.run.tracker, request.run.settings, request.lineage
        kept = self._kept.pop(request.track.id, None)
        if kept is None or kept.made_for != wanted:
            kept = _Kept(Pupil(self._create(request.run)), wanted)
        running = {other.track.id for other, _ in self._running}
        idle = [id for id in self._kept if id not in running]
        for id in idle[: max(len(self._kept) + 1 - MOST_TRACKERS, 0)]:
            del self._kept[id]
        self._kept[request.track.id] = kept
        return kept.pupil

    def _neighbours(self, request: Request, frame: int) -> list[Box]:
        live = {id: box for id, (at, box) in self._latest.items() if abs(at - frame) <= 1}
        boxes = (live[o.id] if o.id in live else o.box_at(frame) for o in request.others)
        return [box for box in boxes if box]
