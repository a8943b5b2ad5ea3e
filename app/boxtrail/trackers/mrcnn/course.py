"""The straight line that a target kept to while the tracker went after what hid it.

A box drawn on a hidden target shows the occluder, so learning it leads to the same mistake again.
What it does tell is where the target is bound.
"""

from typing import NamedTuple

import numpy as np

from boxtrail.geometry import Box, overlap

DRIFT, BASE, SPAN = 8, 24, 12
"""Frames: that a mistake takes; before those, that predict; and that the velocity is taken over."""
FEWEST = 4
FORESEEN = 0.5
"""The least overlap with the user's box of where the target was heading."""
CROOKED = 0.3
"""A path that strays so many sizes of the target from a line foretells nothing."""
ASTRAY = 0.15
"""The least distance from the tracker's box to the user's, in sizes of the target."""
LED = 0.2
"""The least share of the straying that is the occluder's own motion."""
FAST, AHEAD = 0.04, 0.7
"""Sizes of the target a step; and the least cosine between its way and that to the user's box."""
HEDGE = 0.8
"""A hidden target may slow down, so it gets this share of its speed."""


class Course(NamedTuple):
    """In pixels a step."""

    velocity: np.ndarray
    lure: np.ndarray
    """The way that the tracker strayed from it."""

    def was_led_off(self, path: np.ndarray, background: np.ndarray) -> bool:
        """By something that moves of itself. Being caught on scenery needs no course to undo."""
        own = (path[-1] - path[-FEWEST]) / (FEWEST - 1) - background
        return own @ self.lure > LED * self.lure @ self.lure


def mended(path: np.ndarray, box: Box, since: int) -> np.ndarray:
    """The end of `path`, led straight to the user's box. Their last was `since` steps ago."""
    drift = min(since, DRIFT)
    line = np.linspace(path[-drift - 1], box.centre, drift + 1)
    return np.vstack([path[: -drift - 1], line])[-DRIFT - BASE :]


def momentum(path: np.ndarray, box: Box) -> np.ndarray | None:
    """The velocity of a fast target that the tracker fell behind, whatever its earlier path."""
    if len(path) <= FEWEST:
        return None
    pace = (path[-1] - path[-FEWEST - 1]) / FEWEST / box[2:]
    miss = (box.centre - path[-1]) / box[2:]
    if np.hypot(*pace) < FAST or pace @ miss < AHEAD * np.hypot(*pace) * np.hypot(*miss):
        return None
    return HEDGE * (box.centre - path[-FEWEST]) / (FEWEST - 1)


def course_to(path: np.ndarray, box: Box, since: int) -> Course | None:
    """`path` holds the centre on each step, up to the one that `box` corrects."""
    miss, drift = path[-1] - box.centre, min(since, DRIFT)
    trusted = path[:-drift][-BASE:]
    if np.hypot(*miss / box[2:]) < ASTRAY or len(trusted) < FEWEST:
        return None
    line = np.linspace(trusted[0], trusted[-1], len(trusted))
    foreseen = box.moved(*(line[-1] + drift * (line[1] - line[0]) - box.centre))
    if np.abs((trusted - line) / box[2:]).max() > CROOKED or overlap(foreseen, box) < FORESEEN:
        return None
    span = min(SPAN, len(path) - 1)
    return Course(HEDGE * (box.centre - path[-span - 1]) / span, miss / drift)
