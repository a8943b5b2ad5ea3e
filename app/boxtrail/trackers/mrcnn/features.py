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
from boxtrail.geometry import Box, centres
from boxtrail.trackers.mrcnn.pose import UPRIGHT, Pose
from boxtrail.trackers.mrcnn.trunk import Layer, Trunk
from boxtrail.trackers.sampling import cut, from_centres, rotation

LONGEST_SHAPE = 2.5
"""A target in its window is at most this many times longer than wide."""
WHITENING = 0.15
"""Components are divided by this power of their variance; 0.5 would whiten them fully."""
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_LAB_UNITS = np.array([100 / 255, 1, 1], np.float32)


class Window(NamedTuple):
    """A part of the picture, resampled so that the target has the size the trunk expects."""

    pixels: Picture
    region: Box
    """Before it is turned about its centre."""
    pose: Pose = UPRIGHT

    def locate(self, points: np.ndarray) -> np.ndarray:
        """From the picture's coordinates to those of `pixels`."""
        offsets = (points - self.region.centre) @ rotation(self.pose.turn)
        return (offsets / self.region[2:] + 0.5) * len(self.pixels)


class Crops(NamedTuple):
    """Boxes, each with a row of features for the networks and of colours for the graph."""

    boxes: np.ndarray
    features: Tensor
    colours: Tensor

    def joined(self, other: Crops) -> Crops:
        return Crops(
            np.vstack([self.boxes, other.boxes]),
            torch.cat([self.features, other.features]),
            torch.cat([self.colours, other.colours]),
        )

    def only(self, which: np.ndarray | slice) -> Crops:
        features, colours = (torch.from_numpy(rows.numpy()[which]) for rows in self[1:])
        return Crops(self.boxes[which], features, colours)


@dataclass(frozen=True, eq=False)
class FeatureMap:
    window: Window
    cells: Tensor
    """Side x side x channels."""
    lab: Tensor
    """Side x side x 3: CIE Lab colour."""
    trunk: Trunk

    def read(self, boxes: np.ndarray) -> Crops:
        sides = self.trunk.context * self.window.pose.own_sides(boxes[:, 2:])
        taps = self._taps(centres(boxes), sides, self.trunk.grid)
        rows = _gather(self.cells, *taps).view(len(boxes), -1)
        if self.trunk.head is None:  # pre-trained layers expect the features as they are
            # With equal lengths, strong clutter does not outscore a faint target.
            rows *= math.sqrt(rows.shape[1]) / (rows.norm(dim=1, keepdim=True) + 1e-6)
        return Crops(boxes, rows, _gather(self.lab, *taps).view(len(boxes), -1))

    def points(self, box: Box, grid: int) -> Tensor:
        """The features at grid x grid points of one box, a row for each."""
        shares = (np.indices((grid, grid))[::-1].reshape(2, -1).T + 0.5) / grid
        places = box[:2] + shares * box[2:]
        return _gather(self.cells, *self._taps(places, np.zeros_like(places), 1))

    def _taps(self, middles: np.ndarray, sides: np.ndarray, grid: int) -> tuple[Tensor, Tensor]:
        """The four cells round each point of each box's grid, and their bilinear weights."""
        side, window = len(self.cells), self.window
        spans = sides * len(window.pixels) / window.region[2:]
        shares = (np.arange(grid) + 0.5) / grid - 0.5
        points = window.locate(middles)[..., None] + spans[..., None] * shares
        at = ((points - 0.5) / self.trunk.stride).clip(0, side - 1.001)
        low = at.astype(np.int32)
        part = (at - low).astype(np.float32)
        corner = (low[:, 1, :, None] * side + low[:, 0, None, :]).ravel()
        across, down = np.tile(part[:, 0], grid).ravel(), part[:, 1].repeat(grid)
        both = across * down
        indices = np.stack([corner, corner + 1, corner + side, corner + side + 1], axis=1)
        weights = np.stack([1 - across - down + both, across - both, down - both, both], axis=1)
        return torch.from_numpy(indices), torch.from_numpy(weights)


def _gather(cells: Tensor, indices: Tensor, weights: Tensor) -> Tensor:
    table = cells.flatten(0, 1)
    return functional.embedding_bag(indices, table, per_sample_weights=weights, mode="sum")


class Encoder:
    """The trunk, and a projection on the principal components of the first window's features."""

    def __init__(self, trunk: Trunk, picture: Picture, box: Box) -> None:
        self.trunk = trunk
        maps = trunk(self.window(picture, box, 3).pixels)
        self._projections = [
            _principal(one, kept) for one, kept in zip(maps, trunk.kept_channels, strict=True)
        ]

    def __deepcopy__(self, memo: dict) -> Self:
        return self  # never changed, and the trunk is shared

    def window(self, picture: Picture, box: Box, reach: float, pose: Pose = UPRIGHT) -> Window:
        """`reach` times the target's size across. A long target is made squarer, to fit."""
        w, h = pose.own_sides(box[2:])
        stretch = math.sqrt(min(max(math.sqrt(w / h), 1 / LONGEST_SHAPE), LONGEST_SHAPE))
        side = 16 * round(self.trunk.target_side * reach / 16) + 1
        extent = np.multiply((w / stretch, h * stretch), side / self.trunk.target_side)
        region = Box.of(from_centres(box.centre, extent))
        window = Window(cut(picture, region, (side, side), pose.turn), region, pose)
        # Beyond the picture it is blank: a repeated border would look like a longer target.
        corners = window.locate(_SQUARE * picture.shape[1::-1]).astype(np.int32)
        outside = cv2.fillConvexPoly(np.ones((side, side), np.uint8), corners, 0)
        if outside.any():
            window.pixels[outside.view(bool)] = cv2.mean(window.pixels)[:3]
        return window

    def encode(self, window: Window) -> FeatureMap:
        maps, stride = self.trunk(window.pixels), self.trunk.stride
        size = maps[0].shape[:2]
        layers = []
        for one, projection in zip(maps, self._projections, strict=True):
            one = (functional.linear(one, *projection) if projection else one).float()
            if one.shape[:2] != size:
                planes = one[None].permute(0, 3, 1, 2)
                planes = functional.interpolate(planes, size, mode="bilinear", align_corners=True)
                one = planes[0].permute(1, 2, 0)
            layers.append(one)
        coarse = cv2.blur(window.pixels, (stride + 1, stride + 1))[::stride, ::stride]
        lab = torch.from_numpy(cv2.cvtColor(coarse, cv2.COLOR_RGB2Lab) * _LAB_UNITS)
        return FeatureMap(window, torch.cat(layers, dim=2), lab, self.trunk)


def _principal(cells: Tensor, kept: int) -> Layer | None:
    """Gives `kept` components, of mean variance 1. Cells near the target count most."""
    side, _, channels = cells.shape
    if kept == channels:
        return None
    bell = torch.exp(-2 * torch.linspace(-1, 1, side) ** 2)
    weights = torch.outer(bell, bell).view(-1, 1) / bell.sum() ** 2
    rows = cells.flatten(0, 1).float()
    mean = (rows * weights).sum(0)
    variances, axes = torch.linalg.eigh((((rows - mean) * weights).T @ (rows - mean)).double())
    variances, axes = variances[-kept:].float().clamp(min=1e-4), axes[:, -kept:].float()
    gains = variances**-WHITENING
    matrix = (axes * gains / (variances * gains**2).mean().sqrt()).T.contiguous()
    return matrix.to(cells.dtype), (-matrix @ mean).to(cells.dtype)
