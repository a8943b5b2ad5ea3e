"""A state is a box as centre x, centre y, log width and log height."""

import numpy as np
from numpy.typing import ArrayLike

from boxtrail.geometry import centres
from boxtrail.trackers.sampling import from_centres


def to_states(boxes: ArrayLike) -> np.ndarray:
    boxes = np.asarray(boxes, float)
    return np.concatenate([centres(boxes), np.log(boxes[..., 2:])], axis=-1)


def to_boxes(states: np.ndarray) -> np.ndarray:
    return from_centres(states[..., :2], np.exp(states[..., 2:]))


def units(state: np.ndarray) -> np.ndarray:
    """Multiplies a change of state, given in shares of the box, into one in pixels."""
    return np.array([*np.exp(state[2:]), 1, 1])
