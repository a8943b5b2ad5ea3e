"""Starts and stops runs, records what the worker finds, and keeps the screen on it."""

import time
from collections import deque
from dataclasses import replace

from PySide6.QtCore import QObject, QTimer, Signal

from boxtrail.assist import Assistant, Plan, Task
from boxtrail.assist.assistant import Job
from boxtrail.assist.plans import Advance
from boxtrail.assist.ranges import can_start, corrected_plan, keyframe_plan, whole_plan
from boxtrail.errors import BoxtrailError
from boxtrail.gui.worker import Glimpse, TrackingWorker
from boxtrail.gui.workspace import Workspace
from boxtrail.project.changes import Edit
from boxtrail.project.track import Track
from boxtrail.trackers.contract import WeightsUnavailable

COLLECT_MS, SLOWEST_COLLECT_MS = 33, 200
SCREEN_SHARE = 0.12
"""Of the time. Showing a frame holds up the tracker, so a slow computer shows fewer."""
PATIENCE_SECONDS = 6
"""Of video: how long a lost object is searched for before the user is asked."""


class Tracking(QObject):
    changed = Signal()
    needs_box = Signal()
    """The selected object is lost, and the user chose to draw it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._workspace = workspace
        self._assistant: Assistant | None = None
        self._worker = TrackingWorker(workspace.evidence, self)
        self._timer = QTimer(self, interval=COLLECT_MS)
        self._timer.timeout.connect(self._collect)
        self._worked = 0.0
        """The GUI thread's processor time at the last collection."""
        self._paused: dict[int, Plan] = {}
        self._given_up: dict[int, Plan] = {}
        """Runs that lost their object. The user's next box for it takes them up again."""
        self._watch_again = False
        self._unshown: Glimpse | None = None
        self._steps: deque[tuple[float, int]] = deque(maxlen=30)
        self.watching = False
        """Whether the screen goes along with the selected object's run."""
        workspace.opened.connect(self._reopen)
        workspace.moved.connect(self._look_away)
        self._worker.start()

    @property
    def jobs(self) -> dict[int, Job]:
        return self._assistant.jobs if self._assistant else {}

    @property
    def summary(self) -> str:
        if not self.jobs:
            return ""
        if download := self._worker.download:
            done, total = (size >> 20 for size in download)
            return f"Downloading the network's weights, once only: {done} of {total} MB"
        job = self.jobs.get(self._workspace.selected or 0) or next(iter(self.jobs.values()))
        who = job.request.track.name if len(self.jobs) == 1 else f"{len(self.jobs)} objects"
        if job.latest is None:
            return f"Learning {who}…"
        seconds = self._steps[-1][0] - self._steps[0][0] if self._steps else 0
        rate = sum(count for _, count in list(self._steps)[1:]) / seconds if seconds else 0
        unit = "frames" if len(self.jobs) == 1 else "boxes"
        lost = job.latest.step and job.latest.step.status == "lost"
        doing = "Searching for" if lost and len(self.jobs) == 1 else job.latest.task.value
        return f"{doing} {who} at frame {job.latest.frame}, {rate:.0f} {unit}/s"

    def track(self, direction: int, *, to_keyframe: bool = False, everything: bool = False) -> None:
        """From this frame on, or over the selected range."""
        workspace = self._workspace
        workspace.hold()
        plan = Plan(Task.FOLLOW, workspace.frame, workspace.length - 1 if direction > 0 else 0)
        if workspace.span:
            start, stop = workspace.span[::direction]
            plan = Plan(Task.FOLLOW, start, stop)
        if plan.start == plan.stop:
            raise BoxtrailError("There are no frames left in that direction.")
        tracks = [track for track in self._chosen(everything) if can_start(track, plan)]
        if not tracks:
            alone = None if everything else workspace.track
            who = f"{alone.name} has no" if alone else "No object has a"
            raise BoxtrailError(f"{who} box on frame {plan.start}. Draw one to start from.")
        for track in tracks:
            own = keyframe_plan(track, plan) if to_keyframe else plan
            earlier = (
                self.jobs[track.id].plan if track.id in self.jobs else self._paused.get(track.id)
            )
            if (
                earlier
                and earlier.task is Task.REPAIR
                and (earlier.start, earlier.direction) == (plan.start, direction)
            ):
                own = replace(own, task=Task.REPAIR)  # the correction has yet to mend its drift
            self._start(track.id, own)
        self.watching = True

    def fill(self, everything: bool = False) -> None:
        """Between the keyframes, or over the selected range."""
        span = self._workspace.span
        plans = {
            t.id: Plan(Task.FILL, *span) if span else whole_plan(t)
            for t in self._chosen(everything)
        }
        fillable = {id: plan for id, plan in plans.items() if plan}
        if not fillable:
            raise BoxtrailError(
                "Fill needs two keyframes. Go to a later frame and place the box there."
            )
        for id, plan in fillable.items():
            self._start(id, plan)
        self.watching = True

    def stop(self) -> None:
        self._paused.clear()
        if self._assistant:
            self._assistant.stop()
        self.changed.emit()

    def forget(self, id: int) -> None:
        """Stop one object's run for good."""
        self._paused.pop(id, None)
        if self._assistant:
            self._assistant.stop([id])

    def pause(self, id: int) -> None:
        """The user has taken hold of this object's box. The other objects go on."""
        self._workspace.hold()
        self._watch_again |= self.watching and id in self.jobs
        self.watching = False
        if self._assistant and (job := self.jobs.get(id)):
            self._paused[id] = job.remaining_plan
            self._assistant.stop([id])
            self.changed.emit()

    def resume(self, id: int, corrected: int | None) -> None:
        """Go on after `pause`: from the frame that was corrected, if there is one."""
        workspace = self._workspace
        plan, watch = self._paused.pop(id, None), self._watch_again
        self._watch_again = False
        track = workspace.tracks.get(id)
        if track is None or track.locked or workspace.video is None:
            return
        if corrected is not None and track.box_at(corrected):
            plan = plan or self._given_up.get(id)
            watch = watch or plan is not None
            plan = corrected_plan(track, corrected, plan, workspace.preferences.repair)
        if plan:
            self._start(id, plan)
            self.watching = (
                watch and workspace.selected == id and corrected in (None, workspace.wanted_frame)
            )

    def close(self) -> None:
        self.stop()
        self._worker.close()

    def _chosen(self, everything: bool) -> list[Track]:
        workspace = self._workspace
        if everything:
            return [track for track in workspace.tracks.values() if not track.locked]
        return [workspace.track] if workspace.track else []

    def _start(self, id: int, plan: Plan) -> None:
        workspace = self._workspace
        if self._assistant:
            patience = max(round(PATIENCE_SECONDS * self._assistant.project.footage.rate), 30)
            plan = replace(plan, patience=None if plan.task is Task.FILL else patience)
            self._paused.pop(id, None)
            self._given_up.pop(id, None)
            if plan.start == workspace.frame and workspace.picture is not None:
                self._worker.offer(workspace.frame, workspace.picture)
            self._assistant.start(
                id, plan, workspace.preferences.settings(workspace.tracks[id].tracker)
            )
            workspace.noticed.emit(None)
            self._steps.clear()
            self._worked = time.thread_time()
            self._timer.start(COLLECT_MS)
            self.changed.emit()

    def _collect(self) -> None:
        workspace, assistant = self._workspace, self._assistant
        reports, glimpses = self._worker.collect()
        if assistant is None or not assistant.jobs:
            self._timer.stop()
            self.changed.emit()
            return
        self._worker.seconds_a_frame = (
            workspace.preferences.real_time / assistant.project.footage.rate
        )
        self._steps.append((time.monotonic(), sum(isinstance(r.news, Advance) for r in reports)))
        offered = [self._unshown, glimpses.get(workspace.selected or 0)]
        live = [one for one in offered if one and not one.request.cancelled.is_set()]
        ended = assistant.receive(reports)
        self._go_along([one for one in live if one.request.track.id == workspace.selected])
        self._pace_collection(hurry=not glimpses or workspace.preferences.real_time)
        for job in ended:
            self._conclude(job)
        self.changed.emit()

    def _pace_collection(self, hurry: bool) -> None:
        before, self._worked = self._worked, time.thread_time()
        affordable = 0 if hurry else round(1000 * (self._worked - before) / SCREEN_SHARE)
        self._timer.setInterval(min(max(affordable, COLLECT_MS), SLOWEST_COLLECT_MS))

    def _go_along(self, glimpses: list[Glimpse]) -> None:
        """Show the latest frame that every object in the pass has reached, or boxes would blink."""
        self._unshown = None
        if not (self.watching and glimpses):
            return
        latest = glimpses[-1]
        behind = latest.advance.frame - latest.request.plan.direction
        reached = [job.latest.frame if job.latest else job.plan.start for job in self.jobs.values()]
        if behind in reached:
            self._unshown = glimpses.pop()
        for _, advance, picture in glimpses[-1:]:
            self._workspace.show(advance.frame, picture, advance.step)

    def _conclude(self, job: Job) -> None:
        workspace, track = self._workspace, job.request.track
        if isinstance(job.error, WeightsUnavailable):
            workspace.complain(job.error, {"Use MDT": lambda: self._use_mdt(job)})
        elif job.error:
            workspace.complain(job.error)
        elif job.lost_since is not None:
            frame = job.lost_since
            self._given_up[track.id] = job.remaining_plan

            def visit() -> None:
                workspace.select(track.id)
                workspace.go_to(frame)

            watched = self.watching and workspace.selected == track.id
            if watched:
                visit()
            workspace.tell(
                f"{track.name} was lost on frame {frame}. Draw it where you next see it, "
                "or mark it outside if it has left.",
                {"Draw it": self.needs_box.emit} if watched else {"Go there": visit},
            )

    def _use_mdt(self, job: Job) -> None:
        workspace = self._workspace
        workspace.prefer(tracker="mdt")
        if workspace.project and (track := workspace.tracks.get(job.request.track.id)):
            workspace.project.apply("Choose tracker", Edit((replace(track, tracker="mdt"),)))
            self._start(track.id, job.plan)

    def _look_away(self) -> None:
        self.watching = False

    def _reopen(self) -> None:
        self._paused.clear()
        self._given_up.clear()
        if self._assistant:
            self._assistant.close()
        project, video = self._workspace.project, self._workspace.video
        self._worker.use(video if project else None)
        self._assistant = Assistant(project, self._worker.submit) if project else None
