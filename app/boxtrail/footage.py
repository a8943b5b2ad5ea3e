"""What a project remembers about its video: enough to export without it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from boxtrail.errors import InputError

Picture = np.ndarray
"""Upright RGB, `uint8`, height x width x 3."""


@dataclass(frozen=True, eq=False)
class Footage:
    path: Path
    width: int
    height: int
    times: np.ndarray
    """Each frame's own time in seconds, from 0 at the first."""
    rate: float
    """Frames a second; the mean where the rate varies."""
    fingerprint: str = ""
    """The same for a moved or renamed copy, different for another video."""
    names: tuple[str, ...] = ()
    """For a folder of images, each frame's file name."""

    @property
    def length(self) -> int:
        return len(self.times)

    @property
    def size(self) -> tuple[int, int]:
        return self.width, self.height

    def frames(self, first: int = 0, last: int | None = None) -> range:
        """A range from outside, both ends included. One that runs past the end is cut there."""
        if not 0 <= first < self.length:
            raise InputError(f"There is no frame {first}: the video has 0 to {self.length - 1}.")
        if last is not None and last < first:
            raise InputError(f"The last frame, {last}, comes before the first, {first}.")
        return range(self.length)[first : None if last is None else last + 1]
