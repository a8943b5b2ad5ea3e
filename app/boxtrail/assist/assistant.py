"""The project's side of a run: asks for it, records its boxes, and follows the user's edits."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial

from boxtrail.assist.evidence import EvidenceCache
from boxtrail.assist.plans import Advance, Ended, Pictures, Plan, Report, Request, Task
from boxtrail.assist.scheduler import Scheduler, tracker_for
from boxtrail.errors import BoxtrailError
from boxtrail.project.changes import Run
from boxtrail.project.document import Cause, Event, Project
from boxtrail.project.rows import NO_ROWS, Rows, overlaid
from boxtrail.results import Progress, no_progress
from boxtrail.trackers import Settings


@dataclass
class Job:
    """A run as far as it has been recorded."""

    request: Request
    resume: int
    latest: Advance | None = None
    lost_since: int | None = None
    """Where the object was lost, if it has not been found since."""
    error: Exception | None = None

    @property
    def plan(self) -> Plan:
        return self.request.plan

    @property
    def remaining_plan(self) -> Plan:
        repaired = self.plan.task is Task.REPAIR and self.resume != self.plan.start
        return replace(
            self.plan, task=Task.FOLLOW if repaired else self.plan.task, start=self.resume
        )


class Assistant:
    """Lives on the thread that owns the project. `submit` hands a request to a `Scheduler`."""

    def __init__(self, project: Project, submit: Callable[[Request], None]) -> None:
        self.project = project
        self.jobs: dict[int, Job] = {}
        self._submit = submit
        project.listeners.append(self._follow_edit)

    def start(self, id: int, plan: Plan, settings: Settings) -> None:
        """Replaces the object's run, if it has one. The others go on."""
        track = self.project.tracks[id]
        if track.locked:
            raise BoxtrailError(f"{track.name} is locked; unlock it to track it.")
        self._ask(id, plan, Run(secrets.randbits(52) + 1, track.tracker, asdict(settings)))

    def stop(self, ids: Iterable[int] | None = None) -> None:
        for id in list(self.jobs if ids is None else ids):
            if job := self.jobs.pop(id, None):
                job.request.cancelled.set()
        if not self.jobs:
            self.project.close_run()

    def close(self) -> None:
        self.stop()
        self.project.listeners.remove(self._follow_edit)

    def receive(self, reports: Iterable[Report]) -> list[Job]:
        """Record the reports of runs that still stand. Returns the jobs that ended."""
        batches: dict[int, Rows] = {}
        ended = []
        for request, news in reports:
            job = self.jobs.get(request.track.id)
            if job is None or job.request is not request:
                continue
            if isinstance(news, Ended):
                job.error = news.error
                ended.append(job)
                continue
            job.latest = news
            job.resume = job.resume if news.resume is None else news.resume
            if news.task is Task.FOLLOW and (news.resume is not None or job.lost_since is None):
                job.lost_since = news.frame if news.resume is None else None
            batches[request.track.id] = overlaid(batches.get(request.track.id, NO_ROWS), news.rows)
        for id, rows in batches.items():
            request = self.jobs[id].request
            self.project.record(id, request.revision, request.run, rows)
        if ended:
            self.stop(job.request.track.id for job in ended)
        return ended

    def _ask(self, id: int, plan: Plan, run: Run) -> None:
        if old := self.jobs.get(id):
            old.request.cancelled.set()
        project = self.project
        others = tuple(other for other in project.tracks.values() if other.id != id)
        request = Request(
            project.tracks[id], plan, run, project.revisions[id], project.lineages[id], others
        )
        self.jobs[id] = Job(request, plan.start)
        self._submit(request)

    def _follow_edit(self, event: Event) -> None:
        """A run goes on round an edit to its object, unless the edit undoes or reassigns it."""
        if event.cause is Cause.RUN:
            return
        for id in [change.id for change in event.changes if change.id in self.jobs]:
            job, track = self.jobs[id], self.project.tracks.get(id)
            if track is None or track.locked or self.project.lineages[id] != job.request.lineage:
                self.stop([id])
            elif self.project.revisions[id] != job.request.revision:
                self._ask(id, job.remaining_plan, job.request.run)


def run_to_end(
    project: Project,
    pictures: Pictures,
    plans: Mapping[int, Sequence[Plan]],
    settings: Mapping[str, Settings],
    progress: Progress = no_progress,
    evidence: EvidenceCache | None = None,
) -> None:
    """Carry out each object's plans in order, on this thread, with its tracker's settings."""
    scheduler = Scheduler(pictures, partial(tracker_for, explain=evidence is not None))
    assistant = Assistant(project, scheduler.submit)
    waiting = {id: iter(own) for id, own in plans.items()}

    def start_next(id: int) -> None:
        if plan := next(waiting[id], None):
            assistant.start(id, plan, settings[project.tracks[id].tracker])

    passes = [
        (abs(p.stop - p.start), 1 + (p.task is Task.FILL)) for own in plans.values() for p in own
    ]
    done, total = 0, sum(frames * times for frames, times in passes)
    try:
        for id in plans:
            start_next(id)
        while scheduler.busy:
            report = scheduler.advance()
            if evidence and report and isinstance(news := report.news, Advance) and news.step:
                evidence.put(report.request.pass_id(news.returning), news.frame, news.step)
            for job in assistant.receive(filter(None, [report])):
                if job.error:
                    raise job.error
                start_next(job.request.track.id)
            done += 1
            progress(min(done, total), total)
    finally:
        assistant.close()
