"""What every tracker offers. No files, drawing or threads, so a plain loop can drive one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from boxtrail.errors import BoxtrailError
from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.results import Step
from boxtrail.trackers.settings import Settings


class WeightsUnavailable(BoxtrailError):
    """A tracker's weights could be neither found nor downloaded."""


class Example(NamedTuple):
    """A box that the user drew."""

    frame: int
    picture: Picture
    box: Box


class Tracker(ABC):
    """Frame numbers are optional: left out, they count on from the last one."""

    settings: Settings
    explain = False
    """Whether steps carry a trace and the memory's thumbnails. It never changes the boxes."""

    @abstractmethod
    def start(
        self,
        picture: Picture,
        box: Iterable[float],
        *,
        frame: int = 0,
        examples: Iterable[Example] = (),
    ) -> None:
        """Begin afresh at `box`, having also learnt the user's boxes on other frames."""

    @abstractmethod
    def step(
        self, picture: Picture, *, frame: int | None = None, neighbours: Sequence[Box] = ()
    ) -> Step:
        """Find the target on the next picture, in either direction.

        A lost tracker never resumes on `neighbours`, the other objects' boxes on this frame.
        """

    @abstractmethod
    def correct(self, picture: Picture, box: Iterable[float], *, frame: int | None = None) -> None:
        """Learn the user's box and go on from it; by default about the frame last stepped.

        If `frame` was stepped since the last move, what the tracker taught itself from the start
        of that drift on is forgotten. A second box for one frame replaces the first.
        """

    @abstractmethod
    def teach(self, examples: Iterable[Example]) -> None:
        """Learn the user's boxes from any frames, without moving."""

    @abstractmethod
    def move_to(self, picture: Picture, box: Box, frame: int) -> None:
        """Go on from `box`, at rest and no longer lost, without learning it."""

    @abstractmethod
    def snapshot(self) -> object:
        """Everything that `restore` needs to return here, any number of times."""

    @abstractmethod
    def restore(self, snapshot: object) -> None: ...
