"""One pass of the trunk over a window, from which any box's features are then read."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import cv2
import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.trackers.mrcnn.trunk import Trunk
from boxtrail.trackers.sampling import cut, from_centres

SQUARING = 0.5
WHITEN = 0.25
CELLNORM = 0.0
PCAFOCUS = 1.0
EDGE = 0.7
ROWNORM = 1
GAINS = (1, 1, 1)


class Window(NamedTuple):
    """A part of the picture, resampled so that the target has the size the trunk expects."""

    pixels: Picture
    region: Box

    @classmethod
    def round(cls, picture: Picture, box: Box, target_side: int, reach: float) -> Self:
        """`reach` times the target's size across. A long target is made squarer, to fit."""
        aspect = box.w / box.h
        stretch = math.sqrt(min(max(aspect ** (1 - SQUARING), 1 / 2.5), 2.5))
        side = 16 * round(target_side * reach / 16) + 1
        extent = np.multiply((box.w / stretch, box.h * stretch), side / target_side)
        region = Box.of(from_centres(box.centre, extent))
        return cls(cut(picture, region, (side, side)), region)


@dataclass(frozen=True, eq=False)
class FeatureMap:
    region: Box
    cells: Tensor
    """Side x side x channels."""
    lab: Tensor
    """Side x side x 3: CIE Lab colour."""
    trunk: Trunk
    pixels: Picture

    def read(self, boxes: np.ndarray) -> tuple[Tensor, Tensor]:
        """For each box, a row of features for the networks and a row of colours for the graph."""
        taps = self._taps(boxes, self.trunk.grid, self.trunk.context)
        if EDGE != 1:
            ramp = torch.ones(self.trunk.grid)
            ramp[0] = ramp[-1] = EDGE
            weighted = (taps[1].view(len(boxes), -1, 4) * torch.outer(ramp, ramp).view(-1, 1)).view(-1, 4)
        else:
            weighted = taps[1]
        rows = _gather(self.cells, taps[0], weighted, len(boxes))
        if ROWNORM:
            rows *= math.sqrt(rows.shape[1]) / (rows.norm(dim=1, keepdim=True) + 1e-6)
        return rows, _gather(self.lab, *taps, len(boxes))

    def read_grid(self, boxes: np.ndarray, grid: int, context: float) -> Tensor:
        return _gather(self.cells, *self._taps(boxes, grid, context), len(boxes))

    def _taps(self, boxes: np.ndarray, grid: int, context: float) -> tuple[Tensor, Tensor]:
        """The four cells round each point of each box's grid, and their bilinear weights."""
        side = len(self.cells)
        zoom = ((side - 1) * self.trunk.stride + 1) / np.array(self.region[2:])
        shares = 0.5 + context * ((np.arange(grid) + 0.5) / grid - 0.5)
        points = (boxes[:, :2] - self.region[:2])[..., None] + boxes[:, 2:, None] * shares
        at = ((points * zoom[:, None] - 0.5) / self.trunk.stride).clip(0, side - 1.001)
        low = at.astype(np.int32)
        part = (at - low).astype(np.float32)
        corner = (low[:, 1, :, None] * side + low[:, 0, None, :]).ravel()
        across, down = np.tile(part[:, 0], grid).ravel(), part[:, 1].repeat(grid)
        both = across * down
        indices = np.stack([corner, corner + 1, corner + side, corner + side + 1], axis=1)
        weights = np.stack([1 - across - down + both, across - both, down - both, both], axis=1)
        return torch.from_numpy(indices), torch.from_numpy(weights)


def _gather(cells: Tensor, indices: Tensor, weights: Tensor, count: int) -> Tensor:
    table = cells.flatten(0, 1)
    points = functional.embedding_bag(indices, table, per_sample_weights=weights, mode="sum")
    return points.view(count, -1)


class Encoder:
    """The trunk, and a projection on the principal components of the first window's features."""

    def __init__(self, trunk: Trunk, picture: Picture, box: Box) -> None:
        self.trunk = trunk
        maps = trunk(self.window(picture, box, 3).pixels)
        self._projections = [
            _principal(_n(one).float(), kept)
            for one, kept in zip(maps, trunk.kept_channels, strict=True)
        ]

    def __deepcopy__(self, memo: dict) -> Self:
        return self  # never changed, and the trunk is shared

    def window(self, picture: Picture, box: Box, reach: float) -> Window:
        return Window.round(picture, box, self.trunk.target_side, reach)

    def encode(self, window: Window) -> FeatureMap:
        maps, stride = self.trunk(window.pixels), self.trunk.stride
        size = maps[0].shape[:2]
        layers = []
        for one, projection, gain in zip(maps, self._projections, GAINS, strict=False):
            if projection:
                matrix, offset = projection
                one = functional.linear(_n(one), matrix.to(one.dtype), offset.to(one.dtype))
            one = one.float() * gain
            if one.shape[:2] != size:
                planes = one.permute(2, 0, 1)[None]
                planes = functional.interpolate(planes, size, mode="bilinear", align_corners=True)
                one = planes[0].permute(1, 2, 0)
            layers.append(one)
        coarse = cv2.blur(window.pixels, (stride + 1, stride + 1))[::stride, ::stride]
        lab = torch.from_numpy(cv2.cvtColor(coarse, cv2.COLOR_RGB2Lab)).float()
        lab = (lab - 128) * torch.tensor([100 / 255, 1, 1])
        return FeatureMap(window.region, torch.cat(layers, dim=2), lab, self.trunk, window.pixels)


def _n(x):
    if not CELLNORM:
        return x
    return x * (x.norm(dim=2, keepdim=True) + 1e-3).pow(-CELLNORM)


def _principal(cells: Tensor, kept: int) -> tuple[Tensor, Tensor] | None:
    """A matrix and an offset that give `kept` components, partly whitened, of mean variance 1."""
    side, _, channels = cells.shape
    if kept == channels:
        return None
    bell = torch.exp(-2 * PCAFOCUS * torch.linspace(-1, 1, side) ** 2)
    weights = torch.outer(bell, bell).view(-1, 1) / bell.sum() ** 2
    rows = cells.flatten(0, 1)
    mean = (rows * weights).sum(0)
    variances, axes = torch.linalg.eigh(
        ((rows - mean) * weights).T.double() @ (rows - mean).double()
    )
    variances, axes = variances[-kept:].float().clamp(min=1e-4), axes[:, -kept:].float()
    gains = variances**-WHITEN
    matrix = (axes * gains / (variances * gains**2).mean().sqrt()).T.contiguous()
    return matrix, -matrix @ mean
