"""One object's place in a run, and the steps that following, repairing and filling share."""

from collections.abc import Callable, Iterator, Sequence, Sized
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from boxtrail.assist.plans import Advance, Pictures, Request, Task, row_of
from boxtrail.assist.pupil import Pupil
from boxtrail.errors import Cancelled
from boxtrail.footage import Picture
from boxtrail.geometry import Box, overlap
from boxtrail.project.rows import is_protected
from boxtrail.project.track import Track
from boxtrail.results import Status
lazy from boxtrail.trackers.hardware import share_cores


class Stretch(NamedTuple):
    """Frames that a run may write, between two that it may not (or the ends of its range)."""

    before: int
    after: int


def open_stretches(track: Track, first: int, last: int) -> list[Stretch]:
    protected = track.rows["frame"][is_protected(track.rows)]
    walls = np.r_[first - 1, protected[(protected >= first) & (protected <= last)], last + 1]
    return [Stretch(int(walls[i]), int(walls[i + 1])) for i in np.flatnonzero(np.diff(walls) > 1)]


@dataclass
class Cursor:
    request: Request
    pupil: Pupil
    pictures: Pictures
    neighbours: Callable[[int], Sequence[Box]] = lambda frame: ()
    company: Sized = ()
    """The other runs that share this pass over the video."""
    _begun: bool = False

    def __getitem__(self, frame: int) -> Picture:
        # Every long piece of work reads pictures, so this is where it can be stopped.
        if self.request.cancelled.is_set():
            raise Cancelled("The run was stopped.")
        return self.pictures[frame]

    def go_to(self, frame: int) -> bool:
        """Put the tracker on the object's box at `frame`, if it has one."""
        box = self.request.track.box_at(frame)
        if box is None:
            return False
        share_cores(0)  # decoding rests while the tracker learns
        if self._begun:
            self.pupil.go_to(self, frame, box)
        else:
            self.pupil.begin(self, self.request.track, frame)
        self._begun = True
        return True

    def agrees(self, advance: Advance, least: float) -> bool:
        """Whether a new box overlaps the one that the object had on that frame."""
        old = self.request.track.row_at(advance.frame)
        return bool((overlap(advance.rows["box"], old["box"]) > least).any())

    def steps(self, task: Task, frames: range, returning: bool = False) -> Iterator[Advance]:
        """Track over `frames`, giving up on an object that stays lost past the plan's patience."""
        run = self.request.pass_id(returning)
        lost = 0
        for frame in frames:
            picture = self[frame]
            share_cores(np.size(picture) / (1 + len(self.company)))
            step = self.pupil.tracker.step(picture, frame=frame, neighbours=self.neighbours(frame))
            lost = lost + 1 if step.status is Status.LOST else 0
            yield Advance(task, frame, row_of(step, frame, run), step, returning)
            if lost == self.request.plan.patience:
                return
