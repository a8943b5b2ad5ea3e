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


def damp_sizes(change: np.ndarray, size_rate: float, shape_rate: float) -> None:
    """Keep only these shares of a change of state's growth, and of its change of shape."""
    growth = change[2:].mean()
    change[2:] = size_rate * growth + shape_rate * (change[2:] - growth)
