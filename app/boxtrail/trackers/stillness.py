"""Telling that an object has not moved, so that its box neither wobbles nor creeps."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.trackers.sampling import cut, grown

_SIDE = 32
_MARGIN = 1.2
_LEAST_CORRELATION = 0.96
_MOST_MOTION = 0.2
"""In cells of the `_SIDE` x `_SIDE` view: under a hundredth of the box."""


@dataclass(frozen=True, eq=False)
class Anchor:
    """A box and its look when it last moved. Comparing with that, slow motion adds up and shows."""

    box: Box
    view: np.ndarray

    @classmethod
    def at(cls, picture: Picture, box: Box) -> Self:
        return cls(box, _view(picture, box))

    def holds(self, picture: Picture) -> bool:
        view = _view(picture, self.box)
        if np.vdot(view, self.view) < _LEAST_CORRELATION:
            return False
        # One Lucas-Kanade step for shift and stretch. Noise averages out of it; motion does not.
        down, across = np.gradient(self.view + view, axis=(0, 1))
        ramp = np.linspace(-1, 1, _SIDE, dtype=np.float32)
        slopes = np.stack([across, down, across * ramp[:, None], down * ramp[:, None, None]])
        slopes = slopes.reshape(4, -1) / 2
        normal = slopes @ slopes.T + 1e-6 * np.eye(4)
        motion = np.linalg.solve(normal, slopes @ (view - self.view).ravel())
        half_pixel = 0.5 * _SIDE / (_MARGIN * np.array([*self.box[2:], *self.box[2:]]))
        return bool((np.abs(motion) < np.maximum(_MOST_MOTION, half_pixel / 2)).all())


def _view(picture: Picture, box: Box) -> np.ndarray:
    piece = cut(picture, grown(box, _MARGIN), (_SIDE, _SIDE)).astype(np.float32)
    view = cv2.GaussianBlur(piece, (5, 5), 1.0)
    view -= np.array(cv2.mean(view)[:3], np.float32)
    return view / (np.linalg.norm(view) + 1e-6)
