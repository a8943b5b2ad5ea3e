"""What the networks see: a box as 32 x 32 grey values, cut into five patches of 16 x 16."""

from functools import cache

import cv2
import numpy as np

from boxtrail.footage import Picture
from boxtrail.geometry import Box, centres
from boxtrail.trackers.foreground import Foreground
from boxtrail.trackers.sampling import cut, from_centres, grown, swapped

PATCHES = 5
SIDE = 16
PLACES = np.array([(-1, -1), (1, -1), (-1, 1), (1, 1), (0, 0)]) / 4
"""The patches' centres, in shares of the box from its centre: four quadrants and the middle."""

REACH, WINDOW = 3.5, 128
"""The view's side: in sizes of the target, and in pixels."""
MARGIN = 1.15
FOCUS = 0.6
"""Detail in the target's colours counts up to this much more, and in others less."""
BLUR, NEIGHBOURHOOD, LEAST_CONTRAST, DETAIL_GAIN = 0.7, 3.0, 8.0, 50
"""Rich input is the detail in each neighbourhood, divided by its contrast..."""
COLOUR_SIDE, COLOUR_GAINS = 4, (1, 3, 3, 300)
"""...and this many points each way of Y, Cr, Cb, and how likely the colour is the target's."""


def patch_boxes(box: Box) -> list[Box]:
    sides = np.array(box[2:])
    return [Box.of(one) for one in from_centres(box.centre + PLACES * sides, sides / 2)]


def with_centre(quadrants: np.ndarray) -> np.ndarray:
    """A figure for each patch from the quadrants': the centre is a quarter of each."""
    return np.r_[quadrants, quadrants.mean()]


class View:
    """The picture round a box, prepared once so that any box nearby is quick to read."""

    def __init__(
        self, picture: Picture, box: Box, foreground: Foreground | None, elsewhere: bool = False
    ) -> None:
        """Without `foreground` it is the paper's plain grey. `elsewhere` changes the background."""
        self.region = grown(box, REACH)
        self.rich = foreground is not None
        self._margin = MARGIN if foreground else 1.0
        pixels = cut(picture, self.region, (WINDOW, WINDOW))
        if elsewhere:
            pixels = swapped(pixels, self.region, box, inside=False)
        window = cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb)
        self._grey = np.ascontiguousarray(window[..., 0])
        self._colour = None
        if foreground:
            belief = cv2.GaussianBlur(foreground.by_colour(pixels), (0, 0), 1.2)
            belief = (belief - 0.5) * foreground.colourful
            grey = cv2.GaussianBlur(self._grey.astype(np.float32), (0, 0), BLUR)
            detail = grey - cv2.GaussianBlur(grey, (0, 0), NEIGHBOURHOOD)
            energy = cv2.GaussianBlur(detail * detail, (0, 0), NEIGHBOURHOOD * 1.5)
            detail *= 1 + FOCUS * 2 * belief
            self._grey = _as_bytes(DETAIL_GAIN * detail / np.sqrt(energy + LEAST_CONTRAST**2))
            colour = cv2.GaussianBlur(window, (0, 0), 8 / COLOUR_SIDE).astype(np.float32)
            colour = np.dstack([colour - 128, cv2.blur(belief, (5, 5))])
            self._colour = _as_bytes(colour * np.array(COLOUR_GAINS, np.float32))

    def read(self, boxes: np.ndarray, turns: np.ndarray | None = None) -> np.ndarray:
        """5 x N x inputs, `uint8`. `turns` rotates each box about its centre, in radians."""
        zoom = WINDOW / np.array(self.region[2:])
        turns = np.zeros(len(boxes)) if turns is None else turns
        cos, sin = np.cos(turns), np.sin(turns)
        x, y = ((centres(boxes) - self.region[:2]) * zoom - 0.5).T
        w, h = boxes[:, 2:].T * self._margin
        across = np.column_stack([x, w * cos * zoom[0], -h * sin * zoom[0]]).astype(np.float32)
        down = np.column_stack([y, w * sin * zoom[1], h * cos * zoom[1]]).astype(np.float32)

        def sampled(layer: np.ndarray, side: int) -> np.ndarray:
            xs, ys = [(axis @ _grid(side)).reshape(-1, side * side) for axis in (across, down)]
            values = cv2.remap(layer, xs, ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
            return values.reshape(PATCHES, len(boxes), -1)

        grey = sampled(self._grey, SIDE)
        if self._colour is None:
            return grey
        return np.concatenate([grey, sampled(self._colour, COLOUR_SIDE)], axis=2)


def unfamiliar(rng: np.random.Generator, patches: np.ndarray) -> np.ndarray:
    """Rich patches, N x 5 x inputs, made plainer and of any brightness.

    Without such negatives, a blank wall brighter than anything yet seen can score highest.
    """
    centred = patches - 128.0
    centred[..., : SIDE**2] *= rng.random((*patches.shape[:2], 1)) ** 2
    centred[..., SIDE**2 :: len(COLOUR_GAINS)] = rng.uniform(-128, 128, (*patches.shape[:2], 1))
    return _as_bytes(centred)


def _as_bytes(centred: np.ndarray) -> np.ndarray:
    return (centred + 128).clip(0, 255).astype(np.uint8)


@cache
def _grid(side: int) -> np.ndarray:
    """5 x 3 x side²: each patch's points as (1, x, y), in shares of the box from its centre."""
    points = (np.indices((side, side))[::-1].reshape(2, -1) + 0.5) / (2 * side) - 0.25
    ones = np.ones((PATCHES, 1, side * side))
    return np.concatenate([ones, PLACES[:, :, None] + points], axis=1).astype(np.float32)
