"""Places in the whole picture that are worth a closer look when the target is lost."""

from collections.abc import Sequence

import cv2
import numpy as np

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.trackers.memory import Memory
from boxtrail.trackers.sampling import cut

_TEMPLATE_SIDE = 16
_NEIGHBOURHOOD, _LEAST_CONTRAST, _COLOUR_GAIN = (15, 15), 8, 0.12
_LARGEST_SIDE = 480


def likely_place(
    rng: np.random.Generator,
    memory: Memory,
    picture: Picture,
    like: Box,
    passed_over: Sequence[Box],
) -> Box:
    """The box of `like`'s size that best matches a remembered look, away from `passed_over`."""
    look = memory.everything[rng.integers(len(memory.everything))].thumbnails[0].picture
    size = np.array(picture.shape[1::-1])
    shrunk = (size * _TEMPLATE_SIDE / like[2:]).clip(_TEMPLATE_SIDE, _LARGEST_SIDE).astype(int)
    zoom = shrunk / size
    sides = (zoom * like[2:]).round().clip(2, _TEMPLATE_SIDE).astype(int)
    small = cut(picture, Box(0, 0, *size), shrunk.tolist())
    template = cv2.resize(look, sides.tolist(), interpolation=cv2.INTER_AREA)
    likeness = cv2.matchTemplate(_evened(small), _evened(template), cv2.TM_CCOEFF_NORMED)
    for box in passed_over:
        corner = box.centre * zoom - sides / 2
        (x1, y1), (x2, y2) = np.ceil([corner - sides / 2, corner + sides / 2]).clip(0).astype(int)
        likeness[y1:y2, x1:x2] = -1
    centre = (cv2.minMaxLoc(likeness)[3] + sides / 2) / zoom
    return like.moved(*(centre - like.centre))


def _evened(pixels: Picture) -> np.ndarray:
    """Detail of even contrast, and colour. Plain pixels match any strong edge best."""
    values = cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb).astype(np.float32)
    detail = values[..., 0] - cv2.blur(values[..., 0], _NEIGHBOURHOOD)
    contrast = np.sqrt(cv2.blur(detail * detail, _NEIGHBOURHOOD) + _LEAST_CONTRAST**2)
    return np.dstack([detail / contrast, _COLOUR_GAIN * (values[..., 1:] - 128)])
