"""How much each quadrant of a box looks as that quadrant of the target has looked.

A classifier only says that a half-hidden target beats the background. This says that it is hidden.
"""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from boxtrail.trackers.memory import Memory

USERS, OWN = 8, 16
TOO_RECENT = 2
"""The latest collections are left out, or a cover that creeps in would match itself."""


class Likeness:
    def __init__(self, memory: Memory, grid: int) -> None:
        self._grid = grid
        frames = memory.users[-USERS:] + memory.own[-OWN:-TOO_RECENT]
        rows = np.stack([samples.positives[0] for samples in frames])
        self._known = self._quadrants(torch.from_numpy(rows).float())

    def __call__(self, features: Tensor) -> np.ndarray:
        """For one box, each quadrant's greatest cosine with a known look."""
        return (self._known @ self._quadrants(features[None]).mT).amax(dim=(1, 2)).numpy()

    def _quadrants(self, rows: Tensor) -> Tensor:
        """4 x N x inputs, of length 1."""
        cells, side = rows.view(len(rows), self._grid, self._grid, -1), (self._grid + 1) // 2
        halves = slice(side), slice(-side, None)
        parts = [cells[:, down, right].flatten(1) for down in halves for right in halves]
        return functional.normalize(torch.stack(parts), dim=2)
