"""What a run is asked to do, and what it sends back. All of it may cross threads."""

import threading
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple, Protocol

import numpy as np

from boxtrail.footage import Picture
from boxtrail.project.changes import Run
from boxtrail.project.rows import NO_ROWS, Rows, Source, make_rows
from boxtrail.project.track import Track
from boxtrail.results import Status, Step


class Pictures(Protocol):
    def __getitem__(self, frame: int, /) -> Picture: ...


class Task(Enum):
    FOLLOW = "Tracking"
    REPAIR = "Repairing"
    FILL = "Filling"


@dataclass(frozen=True)
class Plan:
    """From `start` to `stop`, both included; a `stop` below `start` runs backwards.

    FOLLOW goes on from the box on `start`. REPAIR first mends the drift that led up to that box.
    FILL covers the open frames of the range from the protected boxes on either side.
    """

    task: Task
    start: int
    stop: int
    patience: int | None = None
    """How many frames to search for a lost object before giving up; None never does."""
    until_agreed: bool = False
    """Stop where the boxes that are there already turn out to be right."""

    @property
    def direction(self) -> int:
        return -1 if self.stop < self.start else 1


@dataclass(frozen=True, eq=False)
class Request:
    track: Track
    plan: Plan
    run: Run
    revision: int = 0
    lineage: int = 0
    others: tuple[Track, ...] = ()
    cancelled: threading.Event = field(default_factory=threading.Event)

    def pass_id(self, returning: bool) -> int:
        """What rows and evidence are filed under."""
        return -self.run.id if returning else self.run.id


class Advance(NamedTuple):
    """One turn of a run."""

    task: Task
    frame: int
    rows: Rows = NO_ROWS
    step: Step | None = None
    returning: bool = False
    """Part of the pass against the plan's direction, whose rows come later, joined."""
    resume: int | None = None
    """Where the plan would now start again, if that has moved on."""


class Ended(NamedTuple):
    error: Exception | None = None


class Report(NamedTuple):
    request: Request
    news: Advance | Ended


def row_of(step: Step, frame: int, run: int) -> Rows:
    """A step as the project keeps it. A lost tracker writes no box."""
    box = np.nan if step.status is Status.LOST else step.box
    row = make_rows(frame, box, source=Source.TRACKED, confidence=step.confidence, run=run)
    figures, count = row["figures"], len(step.patches)
    figures["patch_count"], figures["update"] = count, step.update
    figures["global_confidence"] = (
        np.nan if step.global_confidence is None else step.global_confidence
    )
    for name in ("confidence", "weight", "active"):
        figures[f"patch_{name}"][0, :count] = [getattr(patch, name) for patch in step.patches]
    return row
