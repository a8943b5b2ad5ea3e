"""Where the target lies in its box, in footage without colours to tell by.

Averaged over frames as the box moves, the target's detail lasts and the background's fades.
"""

import cv2
import numpy as np

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.trackers.sampling import cut, grown

RATE = 0.15
SLACK = 0.09
"""Few targets fill their box evenly, so this share of a side off centre counts as centred."""
_SIDE, _REACH, _CONTRAST = 24, 1.2, 12
_AXIS = ((np.arange(_SIDE) + 0.5) / _SIDE - 0.5) * _REACH


class LastingDetail:
    def __init__(self) -> None:
        self._mean = np.zeros((_SIDE, _SIDE), np.float32)

    def offset(self, picture: Picture, box: Box) -> np.ndarray:
        """From the box's centre towards that of the detail, in pixels, once this frame is added."""
        pixels = cut(picture, grown(box, _REACH), (_SIDE, _SIDE))
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
        self._mean += RATE * (np.tanh((grey - cv2.blur(grey, (5, 5))) / _CONTRAST) - self._mean)
        energy = cv2.blur(self._mean**2, (3, 3))
        centre = np.stack([energy.sum(axis=0), energy.sum(axis=1)]) @ _AXIS / (energy.sum() + 1)
        return (centre - centre.clip(-SLACK, SLACK)) * box[2:]
