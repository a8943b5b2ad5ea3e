"""Undoing slow drift by aligning a box with one that the user drew (Matthews et al., 2004).

A tracker that learns from its own boxes keeps their errors. The user's boxes have none.
"""

from functools import lru_cache

import cv2
import numpy as np

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.trackers.memory import THUMBNAIL_SIZE, Memory
from boxtrail.trackers.sampling import cut
from boxtrail.trackers.states import damp_sizes, to_boxes, to_states, units

USERS = 4
UNLIKE, ALIKE = 0.45, 0.75
"""Correlations: below the first the target has changed too much, above the second it has not."""
LARGEST_MOVE = 0.08
_SIDE = THUMBNAIL_SIZE[0]
_RAMP = (np.arange(_SIDE, dtype=np.float32) + 0.5) / _SIDE - 0.5


def aligned(memory: Memory, picture: Picture, box: Box, rate: float, shape_rate: float = 1) -> Box:
    """This share of one Lucas-Kanade step towards the user's box that is most like this one."""
    detail = _detail(cut(picture, box, THUMBNAIL_SIZE)).ravel()
    drawn = (samples.thumbnails[0].picture for samples in memory.users[-USERS:])
    templates = [_template(pixels.tobytes()) for pixels in drawn]
    known, inverse = max(templates, key=lambda template: template[0] @ detail)
    likeness = float(known @ detail)
    if likeness <= UNLIKE:
        return box
    move = (inverse @ (known - detail / likeness)).clip(-LARGEST_MOVE, LARGEST_MOVE)
    damp_sizes(move, 1, shape_rate)
    state, trust = to_states(box), min((likeness - UNLIKE) / (ALIKE - UNLIKE), 1)
    return Box.of(to_boxes(state + rate * trust * move * units(state)))


@lru_cache(maxsize=64)
def _template(thumbnail: bytes) -> tuple[np.ndarray, np.ndarray]:
    """The target's detail, and the matrix that turns a difference from it into a move."""
    detail = _detail(np.frombuffer(thumbnail, np.uint8).reshape(_SIDE, _SIDE, 3))
    down, across = np.gradient(detail * _SIDE)
    slopes = np.stack([across, down, across * _RAMP, down * _RAMP[:, None]]).reshape(4, -1)
    return detail.ravel(), np.linalg.solve(slopes @ slopes.T + 0.1 * np.eye(4), slopes)


def _detail(pixels: Picture) -> np.ndarray:
    grey = cv2.GaussianBlur(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32), (0, 0), 1)
    detail = grey - cv2.blur(grey, (13, 13))
    detail = detail / np.sqrt(cv2.blur(detail * detail, (17, 17)) + 25)
    return detail / (np.linalg.norm(detail) + 1e-6)
