"""Box regression: a linear map from a box's features to the move that fits it to the target."""

import numpy as np
import torch
from torch import Tensor

from boxtrail.geometry import Box, centres
from boxtrail.trackers.mrcnn.features import FeatureMap
from boxtrail.trackers.sampling import from_centres

GRID = 6
CONTEXT = 1.3
SHIFT = 0.1
SIZE = 0.12
RIDGE = 0.3
DECAY = 0.0


def practice(
    rng: np.random.Generator, box: Box, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Features of boxes that slightly miss `box`, in opposite pairs, and the moves to mend them."""
    moves = rng.standard_normal((count // 2, 4)).clip(-2, 2) * (SHIFT, SHIFT, SIZE, SIZE)
    moves = np.vstack([moves, -moves])
    sides = box[2:] * np.exp(-moves[:, 2:])
    boxes = from_centres(box.centre - moves[:, :2] * sides, sides)
    return boxes, moves.astype(np.float32)


def _unit(rows: Tensor) -> Tensor:
    return rows / (rows.norm(dim=1, keepdim=True) + 1e-6)


class Regressor:
    def __init__(self, channels: int, outputs=4, ridge=None) -> None:
        self.matrix = torch.zeros(outputs, channels)
        self.ridge = ridge or RIDGE

    def fit(self, features: Tensor, moves: Tensor) -> None:
        """Ridge regression of what the map still gets wrong, so earlier batches are not lost."""
        features = _unit(features.float())
        self.matrix *= 1 - DECAY
        half = features.bfloat16()
        gram = (half @ half.T).float()
        gram.diagonal().add_(self.ridge)
        errors = moves - (self.matrix @ features.T).T
        self.matrix += torch.cholesky_solve(errors, torch.linalg.cholesky(gram)).T @ features

    def predict(self, features):
        return (self.matrix @ _unit(features).T).T.numpy()

    def refine(self, features: Tensor, boxes: np.ndarray) -> np.ndarray:
        moves = (self.matrix @ _unit(features).T).T.numpy().clip(-0.4, 0.4)
        sides = boxes[:, 2:]
        return from_centres(centres(boxes) + moves[:, :2] * sides, sides * np.exp(moves[:, 2:]))
