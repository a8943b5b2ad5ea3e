"""Who can be measured: our trackers, and the peers that annotation tools offer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

import cv2

from boxtrail.errors import InputError
from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.results import Progress, no_progress
from boxtrail.trackers import TITLES, Tracker, create_tracker, settings_class

PEERS = {"csrt": "OpenCV CSRT", "linear": "Linear interpolation"}


class Guess(NamedTuple):
    box: Box
    confidence: float


class Csrt:
    """OpenCV's tracker, which cannot be taught: a correction starts it again."""

    def start(self, picture: Picture, box: Iterable[float]) -> None:
        self._box = Box.of(box)
        x, y, w, h = map(round, self._box.clipped(picture.shape[1], picture.shape[0]))
        self._tracker = cv2.TrackerCSRT.create()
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

    def create(self, seed: int, download: Progress = no_progress) -> Tracker | Csrt:
        if not self.ours:
            return Csrt()
        values = {"seed": seed, **self.values}
        return create_tracker(self.name, preset=self.preset, progress=download, **values)


def entrants_for(
    names: Sequence[str], preset: str, sweeps: Mapping[str, Sequence[object]]
) -> Iterator[Entrant]:
    """One for each combination of values, for each tracker that has those settings."""
    about = {name: settings_class(name).about() for name in names if name in TITLES}
    known = dict.fromkeys(setting for settings in about.values() for setting in settings)
    if unknown := sweeps.keys() - known:
        choices = f"choose from {', '.join(known)}" if known else "the peers have none"
        raise InputError(f"There is no setting {min(unknown)!r}; {choices}.")
    for name in names:
        own = [setting for setting in sweeps if setting in about.get(name, ())]
        for values in product(*(sweeps[setting] for setting in own)):
            changes = dict(zip(own, values, strict=True))
            yield Entrant(name, preset, changes) if name in TITLES else Entrant(name)
