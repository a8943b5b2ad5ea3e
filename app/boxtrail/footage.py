"""What a project remembers about its video: enough to export without it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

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
