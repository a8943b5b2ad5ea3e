"""Whether each patch of a box still looks as that patch of the target has looked.

A network only says that a half-hidden target beats the background. This says that it is hidden.
"""

from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.special import expit

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.trackers.foreground import Foreground
from boxtrail.trackers.memory import LOOK_SIDE, Memory
from boxtrail.trackers.sampling import cut, grown

USERS, OWN = 6, 16
NOISE, FIRST_ERROR = 4.0, 18.0
"""Grey levels: a difference that means nothing, and the one expected before any is seen."""
HIDDEN, WIDTH = 0.5, 0.2
"""A patch is half visible when the logarithm of its error is this much above the usual one."""
IN_VIEW = 0.5
"""A target whose patches are less visible than this, on average, is covered."""
RATE, LARGEST_STEP = 0.15, 0.2
_SLACK = 1
"""Cells by which a patch may have shifted."""
_SIDE = LOOK_SIDE // 2
_CORNERS = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]) * _SIDE
"""Row and column of the four quadrants."""


@dataclass
class Visibility:
    too_recent: int = 4
    """So many of the latest samples are left out, or a cover that creeps in would match itself."""
    colour_power: float = 1.5
    usual: np.ndarray = field(default_factory=lambda: np.full(len(_CORNERS), np.log(FIRST_ERROR)))
    usual_colours: np.ndarray | None = None
    lately: np.ndarray = field(default_factory=lambda: np.ones(len(_CORNERS)))

    def measure(self, memory: Memory, picture: Picture, box: Box, found: bool) -> np.ndarray:
        """From 0 to 1, for each quadrant."""
        frames = memory.users[-USERS:] + memory.own[-OWN : -self.too_recent]
        known = _patches(np.stack([samples.look for samples in frames]))
        side = LOOK_SIDE + 2 * _SLACK
        around = cut(picture, grown(box, side / LOOK_SIDE), (side, side)).astype(np.float32)
        shifted = sliding_window_view(around, (LOOK_SIDE, LOOK_SIDE, 3))
        now = _patches(shifted.reshape(-1, LOOK_SIDE, LOOK_SIDE, 3))
        squares = np.square(known).sum(2)[..., None] + np.square(now).sum(2)[:, None]
        squares -= 2 * known @ now.mT
        excess = np.log(squares.min(axis=(1, 2)) / now.shape[2] + NOISE**2) / 2 - self.usual
        self.usual += found * RATE * excess.clip(max=LARGEST_STEP)
        return expit((HIDDEN - excess) / WIDTH)

    def in_view(self, seen: np.ndarray, kept: np.ndarray, cost: float, found: bool) -> np.ndarray:
        """The share of its confidence that each patch keeps: a covered one loses `cost`."""
        now = kept * (1 - cost * (1 - seen))
        if not found:
            return now
        self.lately = (self.lately + now) / 2  # a cover lasts, and noise does not
        return self.lately

    def colours_kept(
        self, foreground: Foreground, picture: Picture, box: Box, found: bool
    ) -> np.ndarray:
        """The share of its usual amount of the target's colours that each patch still holds.

        Unlike a comparison of pixels, this is not upset by a target that bends.
        """
        belief = foreground.by_colour(cut(picture, box, (LOOK_SIDE, LOOK_SIDE)))
        amounts = np.log([belief[y : y + _SIDE, x : x + _SIDE].mean() + 0.1 for y, x in _CORNERS])
        if self.usual_colours is None:
            self.usual_colours = amounts.copy()
        lack = self.usual_colours - amounts
        self.usual_colours -= found * RATE * lack.clip(max=LARGEST_STEP)
        return np.exp(-self.colour_power * lack.clip(0))


def _patches(looks: np.ndarray) -> np.ndarray:
    """4 x N x values, sorted in each channel: a target that bends only moves its pixels about."""
    parts = [looks[:, y : y + _SIDE, x : x + _SIDE] for y, x in _CORNERS]
    channels = np.stack(parts).reshape(len(parts), len(looks), -1, 3).mT
    return np.sort(channels).reshape(len(parts), len(looks), -1) - 128
