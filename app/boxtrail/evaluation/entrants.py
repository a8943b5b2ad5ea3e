"""Who can be measured: our trackers, and the peers that annotation tools offer."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import cv2

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.trackers import TITLES, Tracker, create_tracker

PEERS = {"csrt": "OpenCV CSRT", "linear": "Linear interpolation"}


class Guess(NamedTuple):
    box: Box
    confidence: float


class Csrt:
    """OpenCV's tracker, which cannot be taught: a correction starts it again."""

    def start(self, picture: Picture, box: Iterable[float]) -> None:
        self._box = Box.of(box)
        x, y, w, h = map(round, self._box.clipped(picture.shape[1], picture.shape[0]))
        self._tracker = cv2.TrackerCSRT.create()  # type: ignore[attr-defined]
        # It fails on a box of a pixel or two.
        self._tracker.init(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR), (x, y, max(w, 3), max(h, 3)))

    correct = start

    def step(self, picture: Picture) -> Guess:
        found, box = self._tracker.update(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
        if found:
            self._box = Box.of(box)
        return Guess(self._box, float(found))


@dataclass(frozen=True)
class Entrant:
    name: str
    """One of `TITLES` or `PEERS`."""
    preset: str = "default"
    values: Mapping[str, Any] = field(default_factory=dict)
    """Settings changed from the preset."""

    @property
    def ours(self) -> bool:
        return self.name in TITLES

    @property
    def title(self) -> str:
        preset = [] if self.preset == "default" else [self.preset]
        changes = [f"{name}={value}" for name, value in self.values.items()]
        return " ".join([(TITLES | PEERS)[self.name], *preset, *changes])

    def create(self, seed: int) -> Tracker | Csrt:
        if self.ours:
            return create_tracker(self.name, preset=self.preset, **{"seed": seed, **self.values})
        return Csrt()
