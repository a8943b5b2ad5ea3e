"""Random boxes round a box, and small pictures cut from a large one. Boxes are N x 4 arrays."""

import math

import numpy as np
from numpy.typing import ArrayLike
lazy import cv2

from boxtrail.footage import Picture
from boxtrail.geometry import Box, centres, overlap

SMALLEST_SIDE = 2.0
"""Pixels. A tracker does not shrink a box below this."""


def from_centres(middles: ArrayLike, sides: ArrayLike) -> np.ndarray:
    corners = np.asarray(middles) - np.asarray(sides) / 2
    boxes = np.empty((*corners.shape[:-1], 4))
    boxes[..., :2], boxes[..., 2:] = corners, sides
    return boxes


def grown(box: Box, factor: float) -> Box:
    """The box with each side multiplied, about its centre."""
    (x, y), w, h = box.centre, box.w * factor, box.h * factor
    return Box(x - w / 2, y - h / 2, w, h)


def rotation(turn: float) -> np.ndarray:
    """The matrix that turns a column (x, y) clockwise on screen by so many radians."""
    cosine, sine = math.cos(turn), math.sin(turn)
    return np.array([[cosine, -sine], [sine, cosine]])


def scatter(
    rng: np.random.Generator,
    box: Box,
    count: int,
    shift: ArrayLike,
    scale: float = 0.0,
    aspect: float = 0.0,
) -> np.ndarray:
    """Gaussian boxes. Deviations: `shift` in pixels (one, or x and y), the others in log size."""
    noise = rng.standard_normal((count, 4)).clip(-2.5, 2.5)
    sides = np.exp(scale * noise[:, 2:3] + aspect * noise[:, 3:] * (1, -1)) * box[2:]
    return from_centres(box.centre + noise[:, :2] * shift, sides)


def positives(rng: np.random.Generator, box: Box, count: int, least: float = 0.7) -> np.ndarray:
    """The box itself, then boxes that overlap it by at least `least`."""
    slack = (1 - least) / 5
    boxes = scatter(rng, box, 2 * count, np.multiply(box[2:], slack), slack, slack / 2)
    return np.resize(np.vstack([box, boxes[overlap(boxes, box) >= least]]), (count, 4))


def negatives(
    rng: np.random.Generator, box: Box, count: int, most: float = 0.4, reach: float = 1.5
) -> np.ndarray:
    """Boxes that overlap the box by at most `most`, up to `reach` times its size away.

    Some lie on the target but are far too small or large, which is what teaches scale.
    """
    draws = 2 * count + 16
    size = (np.array(box[2:]) + math.sqrt(box.area)) / 2
    spread = reach * rng.choice([0.15, 0.6, 1.0], (draws, 1), p=[0.25, 0.3, 0.45])
    middles = box.centre + rng.uniform(-1, 1, (draws, 2)) * spread * size
    stretch = np.where(spread < 0.2 * reach, 0.8, 0.25) * rng.uniform(-1, 1, (draws, 1))
    sides = np.exp(stretch + rng.uniform(-0.1, 0.1, (draws, 2))) * box[2:]
    boxes = from_centres(middles, sides)
    return np.resize(boxes[overlap(boxes, box) <= most], (count, 4))


def kept_inside(boxes: ArrayLike, size: tuple[int, int]) -> np.ndarray:
    """The boxes with their centres in a picture of `size`, and their sides within reason."""
    boxes = np.asarray(boxes, float)
    sides = boxes[..., 2:].clip(SMALLEST_SIDE, 2 * max(size))
    return from_centres(centres(boxes).clip(0, size), sides)


def swapped(pixels: Picture, region: Box, box: Box, inside: bool) -> Picture:
    """A square cut round `box`, with other background in place of the target or of all round it.

    One picture cannot tell the target from the background that it is about to leave.
    """
    side = len(pixels)
    axis = (np.arange(side, dtype=np.float32) + 0.5) / side - 0.5
    across, down = (2 * axis * region[n] / box[n] for n in (2, 3))
    middle = ((1 - np.hypot(across, down[:, None])) / 0.2).clip(0, 1).astype(np.float32)
    share = middle if inside else 1 - middle
    beside = np.roll(pixels, side // 2, axis=int(box.w < box.h))
    return cv2.blendLinear(beside, pixels, share, 1 - share)


def cut(picture: Picture, box: Box, size: tuple[int, int], turn: float = 0) -> Picture:
    """The box, turned about its centre and resampled to `size` (width, height).

    The picture's border is repeated. The cost depends on `size` alone: a large box is read at no
    more than four times that resolution, then averaged down.
    """
    shrink = max(box.w / size[0], box.h / size[1])
    factor = 1 if shrink < 1.4 else 2 if shrink < 4 or size[0] * size[1] > 128**2 else 4
    width, height = size[0] * factor, size[1] * factor
    dx, dy = box.w / width, box.h / height
    to_picture = np.array([[dx, 0, box.x + dx / 2 - 0.5], [0, dy, box.y + dy / 2 - 0.5]])
    if turn:
        middle = np.subtract(box.centre, 0.5)
        to_picture[:, 2] -= middle
        to_picture = rotation(turn) @ to_picture
        to_picture[:, 2] += middle
    piece = cv2.warpAffine(
        picture,
        to_picture,
        (width, height),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return piece if factor == 1 else cv2.resize(piece, size, interpolation=cv2.INTER_AREA)
