"""A tracker that follows a script, and a project to run it on: for testing what drives trackers."""

from pathlib import Path

import numpy as np

from boxtrail.assist import Assistant
from boxtrail.assist.scheduler import Scheduler
from boxtrail.footage import Footage
from boxtrail.geometry import Box
from boxtrail.project.changes import Contents
from boxtrail.project.document import Project
from boxtrail.project.rows import make_rows
from boxtrail.project.track import Annotations, Track
from boxtrail.results import Candidates, Status, Step
from boxtrail.trackers import Settings, Tracker


def truth(frame):
    return Box(10.0 + 2 * frame, 20.0, 40.0, 40.0)


def keyed(id, *frames):
    return Track(id, rows=make_rows(frames, [truth(frame) for frame in frames]))


def project_of(*tracks, length=100):
    footage = Footage(Path("clip.mp4"), 320, 240, np.arange(length) / 30, 30.0, "print")
    return Project(Contents(Annotations(footage, tracks), len(tracks) + 1))


class Scripted(Tracker):
    """`script(frame, origin)` gives the box, or None when lost; `origin` is where it was put."""

    def __init__(self, script, frame_in=int):
        self._frame_in = frame_in
        self.script, self.known, self.stepped, self.origin = script, {}, [], None

    def start(self, picture, box, *, frame=0, examples=()):
        self.known = {}
        self.teach(examples)
        self.correct(picture, box, frame=frame)

    def step(self, picture, *, frame=None, neighbours=()):
        assert self._frame_in(picture) == frame
        self.stepped.append(frame)
        self.neighbours = neighbours
        box = self.script(frame, self.origin)
        status = Status.TRACKED if box else Status.LOST
        confidence = 0.9 if box == truth(frame) else 0.3
        return Step(
            box or truth(0), confidence, status, Candidates(np.ones((0, 4)), np.ones(0)), ()
        )

    def correct(self, picture, box, *, frame=None):
        self.known[frame], self.origin = box, frame

    def teach(self, examples):
        self.known |= {example.frame: example.box for example in examples}

    def move_to(self, picture, box, frame):
        self.origin = frame

    def snapshot(self):
        return dict(self.known), self.origin

    def restore(self, snapshot):
        self.known, self.origin = dict(snapshot[0]), snapshot[1]


class Desk:
    """Runs plans turn by turn. A picture is just its frame's number."""

    def __init__(self, project, script=lambda frame, origin: truth(frame)):
        self.project, self.script, self.trackers, self.read = project, script, [], []
        self.scheduler = Scheduler(self, self._create)
        self.assistant = Assistant(project, self.scheduler.submit)

    def __getitem__(self, frame):
        self.read.append(frame)
        return frame

    def start(self, id, plan):
        self.assistant.start(id, plan, Settings())
        return self

    def work(self, turns):
        """Reports that are made but not yet received."""
        return [
            one for _ in range(turns) if self.scheduler.busy and (one := self.scheduler.advance())
        ]

    def run(self, turns=10_000):
        ended = self.assistant.receive(self.work(turns))
        for job in ended:
            if job.error:
                raise job.error
        return ended

    def boxes(self, id=1):
        return {found.frame: found.box for found in self.project.tracks[id].boxes()}

    def _create(self, run):
        self.trackers.append(Scripted(self.script))
        return self.trackers[-1]
