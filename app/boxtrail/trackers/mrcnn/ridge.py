"""Ridge regression, a batch at a time: for box regression, and for ranking boxes by their fit."""

import numpy as np
import torch
from torch import Tensor

from boxtrail.geometry import Box, centres
from boxtrail.trackers.sampling import from_centres

MISS_SHIFT, MISS_SIZE = 0.065, 0.065
"""Deviations of the misses to learn from. Features follow larger ones too crookedly."""
FAR_SIZE = 0.25
"""A quarter are also this much too large or small, so that a shrunken box can grow back."""
LARGEST_MOVE = 0.4


class Ridge:
    def __init__(self, inputs: int, outputs: int, penalty: float, dtype: torch.dtype) -> None:
        self._matrix = torch.zeros(outputs, inputs)
        self._penalty, self._dtype = penalty, dtype

    def __call__(self, features: Tensor) -> np.ndarray:
        return (self._matrix @ features.T).T.numpy()

    def fit(self, features: Tensor, wanted: np.ndarray) -> None:
        """Regress what is still wrong, so that earlier batches are not lost. Solved in the dual."""
        quick = features.to(self._dtype)
        gram, features = (quick @ quick.T).float(), features.float()
        gram.diagonal().add_(self._penalty * gram.diagonal().mean() + 1e-6)
        errors = torch.from_numpy(wanted - self(features)).float()
        self._matrix += torch.linalg.solve(gram, errors).T @ features


def misses(rng: np.random.Generator, box: Box, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Boxes that slightly miss `box`, in opposite pairs, and the moves that mend them."""
    moves = rng.standard_normal((count // 2, 4)).clip(-2, 2) * np.repeat([MISS_SHIFT, MISS_SIZE], 2)
    moves[::4, 2:] += FAR_SIZE * rng.uniform(-1, 1, (len(moves[::4]), 1))
    moves = np.vstack([moves, -moves])
    sides = box[2:] * np.exp(-moves[:, 2:])
    return from_centres(box.centre - moves[:, :2] * sides, sides), moves.astype(np.float32)


def mended(boxes: np.ndarray, moves: np.ndarray) -> np.ndarray:
    """A move is a shift, in shares of the box's sides, and the logarithms of their growth."""
    moves, sides = moves.clip(-LARGEST_MOVE, LARGEST_MOVE), boxes[:, 2:]
    return from_centres(centres(boxes) + moves[:, :2] * sides, sides * np.exp(moves[:, 2:]))
