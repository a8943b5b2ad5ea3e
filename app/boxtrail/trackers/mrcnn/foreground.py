"""Which points belong to the target, wherever they lie in its box.

The other models learn where each part is, so they follow a bending target's parts off centre.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import torch
from torch import Tensor

from boxtrail.geometry import Box
from boxtrail.trackers.mrcnn.features import FeatureMap
from boxtrail.trackers.sampling import cut, grown

COLOUR_SHARE = 0.4
"""Of the verdict on a point. The rest is a linear model of the trunk's features."""
_SIDE, _REACH, _BINS, _PENALTY = 20, 2.0, 16, 0.1
_AXIS = ((np.arange(_SIDE, dtype=np.float32) + 0.5) / _SIDE - 0.5) * _REACH
_PLACES = np.stack(np.meshgrid(_AXIS, _AXIS), axis=-1).reshape(-1, 2)
"""From the box's centre, in shares of its sides."""
_DISTANCES = np.abs(_PLACES).max(axis=1)
_KNOWN = np.stack([(1 - np.square(_PLACES).sum(axis=1) / 0.3).clip(0), _DISTANCES > 0.55])
_KNOWN /= _KNOWN.sum(axis=1, keepdims=True)
"""How much each point counts as a sample of the target, and of its surroundings."""


@dataclass(frozen=True, eq=False)
class Foreground:
    histograms: np.ndarray
    """Of the target's colours, and of the surroundings'."""
    products: Tensor
    """The linear model's normal equations, with their right side as the last column."""
    weights: Tensor

    @classmethod
    def learnt(cls, view: FeatureMap, box: Box, earlier: Self | None, rate: float) -> Self:
        bins, rows = _points(view, box)
        histograms = np.stack([np.bincount(bins, known, _BINS**3) for known in _KNOWN])
        inside, outside = torch.from_numpy(_KNOWN[..., None])
        products = rows.T @ torch.cat([rows * (inside + outside), inside], dim=1)
        if earlier:
            histograms = earlier.histograms + rate * (histograms - earlier.histograms)
            products = earlier.products.lerp(products, rate)
        penalised = products[:, :-1] + _PENALTY * torch.eye(len(products))
        return cls(histograms, products, torch.linalg.solve(penalised, products[:, -1]))

    def offset(self, view: FeatureMap, box: Box) -> np.ndarray:
        """From the box's centre to that of the target's points in and near it, in pixels."""
        bins, rows = _points(view, box)
        inside, outside = self.histograms[:, bins]
        by_colour, by_features = inside / (inside + outside + 1e-4), (rows @ self.weights).numpy()
        belief = COLOUR_SHARE * by_colour + (1 - COLOUR_SHARE) * by_features.clip(0, 1)
        mass = belief**2 * (_DISTANCES < 0.75)
        return mass @ _PLACES / (mass.sum() + 1) * box[2:]


def _points(view: FeatureMap, box: Box) -> tuple[np.ndarray, Tensor]:
    """At each of `_PLACES`, the colour's bin, and the features with a constant added."""
    (pixels, region), seen = view.window, grown(box, _REACH)
    within = np.array(seen.moved(-region.x, -region.y)) * len(pixels) / np.tile(region[2:], 2)
    colours = cut(pixels, Box.of(within), (_SIDE, _SIDE)).reshape(-1, 3) // (256 // _BINS)
    rows = torch.nn.functional.pad(view.points(seen, _SIDE), (0, 1), value=3)
    return colours @ np.array([_BINS**2, _BINS, 1]), rows
