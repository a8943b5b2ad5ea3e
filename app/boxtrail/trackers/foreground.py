"""Which points belong to the target, wherever they lie in its box.

The networks learn where each part is, so they follow a turning target's parts off centre.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.trackers.sampling import cut, grown

COLOUR_SHARE = 0.4
"""Of the verdict on a point that also has features. The rest is a linear model of those."""
USERS_RATE, OWN_RATE = 0.5, 0.05
_SIDE, _REACH, _BINS, _PENALTY = 20, 2.0, 16, 0.1
_AXIS = ((np.arange(_SIDE, dtype=np.float32) + 0.5) / _SIDE - 0.5) * _REACH
_PLACES = np.stack(np.meshgrid(_AXIS, _AXIS), axis=-1).reshape(-1, 2)
"""From the box's centre, in shares of its sides."""
_DISTANCES = np.abs(_PLACES).max(axis=1)
_KNOWN = np.stack([(1 - np.square(_PLACES).sum(axis=1) / 0.3).clip(0), _DISTANCES > 0.55])
"""How much each point counts as a sample of the target, and of its surroundings."""
_KNOWN /= _KNOWN.sum(axis=1, keepdims=True)
_GREYS = np.ptp(np.indices((_BINS,) * 3), axis=0).ravel() <= 1
"""A faint tint can put one channel in the next bin."""

Reader = Callable[[Box, int], Tensor]
"""Gives a row of features for each point of a square grid over a box."""


class Foreground:
    def __init__(self) -> None:
        self._seen = False
        self._histograms = np.zeros((2, _BINS**3))
        self._products = self._weights = torch.zeros(1)
        """The linear model's normal equations, with their right side last; and their solution."""

    def learn(self, picture: Picture, box: Box, rate: float, read: Reader | None = None) -> None:
        rate, self._seen = rate if self._seen else 1, True
        bins = _bins(_colours(picture, box))
        for histogram, known in zip(self._histograms, _KNOWN, strict=True):
            histogram += rate * (np.bincount(bins, known, _BINS**3) - histogram)
        if read:
            rows, (inside, outside) = _rows(read, box), torch.from_numpy(_KNOWN[..., None])
            products = rows.T @ torch.cat([rows * (inside + outside), inside], dim=1)
            self._products = products = self._products.lerp(products, rate)
            penalised = products[:, :-1] + _PENALTY * torch.eye(len(products))
            self._weights = torch.linalg.solve(penalised, products[:, -1])

    @property
    def colourful(self) -> float:
        """From 0 for a grey target, whose levels say little about where it is, to 1."""
        greys = self._histograms[0, _GREYS].sum()
        return float(np.clip(2 * (1 - greys), 0, 1))

    def by_colour(self, colours: np.ndarray) -> np.ndarray:
        """How likely each RGB colour is to be the target's."""
        inside, outside = self._histograms
        return (inside / (inside + outside + 1e-4)).astype(np.float32)[_bins(colours)]

    def offset(self, picture: Picture, box: Box, read: Reader | None = None) -> np.ndarray:
        """From the box's centre to that of the target's points in and near it, in pixels."""
        mass = self._mass(picture, box, read)
        return mass @ _PLACES / (mass.sum() + 1) * box[2:]

    def moments(self, picture: Picture, box: Box, read: Reader) -> np.ndarray:
        """Those points' centre, then the logarithms of their deviations, in shares of the box."""
        mass = self._mass(picture, box, read) + 1e-4
        centre = mass @ _PLACES / mass.sum()
        return np.r_[centre, np.log(mass @ np.square(_PLACES - centre) / mass.sum()) / 2]

    def _mass(self, picture: Picture, box: Box, read: Reader | None) -> np.ndarray:
        belief = self.by_colour(_colours(picture, box))
        if read:
            by_features = (_rows(read, box) @ self._weights).numpy().clip(0, 1)
            belief = COLOUR_SHARE * belief + (1 - COLOUR_SHARE) * by_features
        return belief**2 * (_DISTANCES < 0.75)


def _colours(picture: Picture, box: Box) -> np.ndarray:
    return cut(picture, grown(box, _REACH), (_SIDE, _SIDE)).reshape(-1, 3)


def _bins(colours: np.ndarray) -> np.ndarray:
    levels = (colours // (256 // _BINS)).astype(np.int32)
    return (levels[..., 0] * _BINS + levels[..., 1]) * _BINS + levels[..., 2]


def _rows(read: Reader, box: Box) -> Tensor:
    return torch.nn.functional.pad(read(grown(box, _REACH), _SIDE), (0, 1), value=3)  # a constant
