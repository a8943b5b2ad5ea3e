"""OTB's measures of a path against the truth, and how well confidence foretells a miss."""

import numpy as np
from numpy.typing import ArrayLike

from boxtrail.geometry import centres

OVERLAP_LIMITS = np.linspace(0, 1, 21)
ERROR_LIMITS = np.arange(51)
PRECISE_PIXELS = 20


def centre_errors(boxes: ArrayLike, truth: ArrayLike) -> np.ndarray:
    return np.linalg.norm(centres(boxes) - centres(truth), axis=-1)


def success_curve(overlaps: np.ndarray) -> np.ndarray:
    """The share of frames above each of `OVERLAP_LIMITS`. Its mean is the success score."""
    return (overlaps[:, None] > OVERLAP_LIMITS).mean(axis=0)


def precision_curve(errors: np.ndarray) -> np.ndarray:
    """The share of frames within each of `ERROR_LIMITS`, in pixels."""
    return (errors[:, None] <= ERROR_LIMITS).mean(axis=0)


def doubt_score(confidences: np.ndarray, wrong: np.ndarray) -> float | None:
    """The area under the ROC curve: how often a wrong frame is less confident than a right one."""
    right = np.sort(confidences[~wrong])
    if not len(right) or not wrong.any():
        return None
    below = [np.searchsorted(right, confidences[wrong], side) for side in ("left", "right")]
    return float(1 - np.mean(below) / len(right))
