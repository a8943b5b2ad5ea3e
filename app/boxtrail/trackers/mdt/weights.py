"""How much each patch counts: eq. 10-12. T is the N x 5 confidence matrix of eq. 9."""

import numpy as np

_TINY = 1e-12


def confidence_weights(confidences: np.ndarray, active: np.ndarray) -> np.ndarray:
    """Eq. 10: the networks' squared confidences, normalised. A frozen network weighs 0."""
    return _shares(confidences**2, active)


def fitness(matrix: np.ndarray, distances: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Eq. 11: high for a patch whose confidence is gathered on particles near the estimate."""
    gathered = distances @ matrix / (matrix.sum(axis=0) + _TINY)
    return (distances.mean() + _TINY) / (gathered + _TINY) * weights


def smoothed(old: np.ndarray, fitnesses: np.ndarray, active: np.ndarray, rate: float) -> np.ndarray:
    """Eq. 12, after which the frozen patches' part is shared among the others."""
    return _shares((1 - rate) * old + rate * _shares(fitnesses, active), active)


def _shares(values: np.ndarray, active: np.ndarray) -> np.ndarray:
    kept = (values + _TINY) * active
    return kept / kept.sum()
