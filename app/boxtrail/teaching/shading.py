"""Casts rays at a figure made of ellipsoids, and lights it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import ArrayLike

Pattern = Callable[[np.ndarray], np.ndarray]
"""From N x 3 points of the unit sphere to their colours."""

_SUPERSAMPLING = 2
_SUN = np.array([-0.5, 0.68, 0.54], np.float32)
_HALFWAY = np.array([-0.285, 0.387, 0.877], np.float32)
"""Between the sun and the camera: a surface that faces this way glints."""
_SUNLIGHT, _SKYLIGHT = np.array([[0.72, 0.66, 0.54], [0.50, 0.54, 0.62]], np.float32)
_LOOKING_DOWN = 9


class Part(NamedTuple):
    """In metres from the figure's foot: x to the right, y up, z towards its front."""

    centre: ArrayLike
    radii: ArrayLike
    colour: np.ndarray | Pattern
    gloss: float = 0.0
    tilt: float = 0.0
    """Degrees anticlockwise, seen from the front."""


class Sprite(NamedTuple):
    pixels: np.ndarray
    """RGBA `uint8`, the colours multiplied by alpha."""
    foot: np.ndarray
    """Where it meets the ground, in pixels."""
    density: float
    """Pixels a metre."""
    outline: np.ndarray
    """N x 2: its convex hull."""


def rgb(colour: str) -> np.ndarray:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / np.float32(255)


def rotation(axis: int, degrees: float) -> np.ndarray:
    return cv2.Rodrigues(np.eye(3)[axis] * np.radians(degrees))[0]


def shade(parts: Sequence[Part], turn: float, density: float) -> Sprite:
    """What lies below the ground is left out."""
    view, fine = rotation(0, _LOOKING_DOWN) @ rotation(1, turn), density * _SUPERSAMPLING
    shapes = np.array([view @ rotation(2, part.tilt) * part.radii for part in parts]) * fine
    centres = np.array([view @ part.centre for part in parts]) * fine
    reaches = np.linalg.norm(shapes[:, :2], axis=2)
    low = np.maximum((centres[:, :2] - reaches).min(0), (-np.inf, -0.25 * fine))
    low = np.floor(low).astype(int) - 4
    sides = (((centres[:, :2] + reaches).max(0) - low) // _SUPERSAMPLING + 3).astype(int)
    width, height = sides * _SUPERSAMPLING
    depth = np.full((height, width), -np.inf, np.float32)
    normals = np.zeros((height, width, 3), np.float32)
    surface = np.zeros((height, width, 4), np.float32)
    for part, shape, centre, reach in zip(parts, shapes, centres, reaches, strict=True):
        left, bottom = np.maximum(centre[:2] - reach - low, 0).astype(int)
        right, top = np.maximum(centre[:2] + reach - low + 1, 0).astype(int)
        area = np.s_[bottom:top, left:right]
        y, x = (grid.astype(np.float32) + 0.5 for grid in np.ogrid[area])
        x, y = x + np.float32(low[0] - centre[0]), y + np.float32(low[1] - centre[1])
        inverse = np.linalg.inv(shape).astype(np.float32)
        form = inverse.T @ inverse
        half = (form[0, 2] * x + form[1, 2] * y) / form[2, 2]
        rest = (form[0, 0] * x * x + 2 * form[0, 1] * x * y + form[1, 1] * y * y - 1) / form[2, 2]
        root = half * half - rest
        z = np.sqrt(np.maximum(root, 0)) - half
        above = view[1, 1] * (y + centre[1]) + view[2, 1] * (z + centre[2]) >= 0
        hit = (root > 0) & above & (z + centre[2] > depth[area])
        rows, columns = np.nonzero(hit)
        points = np.column_stack([x[0, columns], y[rows, 0], z[hit]])
        depth[area][hit] = points[:, 2] + centre[2]
        normals[area][hit] = points @ form
        colour = part.colour(points @ inverse.T) if callable(part.colour) else part.colour
        surface[area][hit, :3], surface[area][hit, 3] = colour, part.gloss
    lit = _light(depth / fine, normals, surface, fine)
    pixels = cv2.resize(cv2.flip(lit, 0), tuple(sides), interpolation=cv2.INTER_AREA)
    hull = cv2.convexHull(cv2.findNonZero((pixels[..., 3] > 60).astype(np.uint8)))
    foot = np.array([-low[0], height + low[1]]) / _SUPERSAMPLING - 0.5
    return Sprite(pixels, foot, density, hull.reshape(-1, 2))


def _light(depth: np.ndarray, normals: np.ndarray, surface: np.ndarray, fine: float) -> np.ndarray:
    seen = np.isfinite(depth)
    # Where its surroundings stand out in front of a point, less light gets to it.
    window = (int(fine * 0.14) | 1,) * 2
    around = cv2.blur(np.where(seen, depth, 0), window)[seen]
    around = around / cv2.blur(seen.astype(np.float32), window)[seen]
    openness = np.clip(1 - 5 * (around - depth[seen]), 0.5, 1)[:, None]
    normal, paint = normals[seen], surface[seen]
    normal /= np.sqrt(np.einsum("ij,ij->i", normal, normal))[:, None]
    sun = np.clip(normal @ _SUN * 0.85 + 0.15, 0, 1)[:, None]
    light = _SUNLIGHT * sun + _SKYLIGHT * (0.88 + 0.22 * normal[:, 1:2])
    shine = np.maximum(normal @ _HALFWAY, 0.5) ** 40 + 0.3 * (1 - normal[:, 2]) ** 3
    colour = paint[:, :3] * light * openness + (shine * paint[:, 3])[:, None]
    lit = np.zeros((*depth.shape, 4), np.uint8)
    lit[seen, :3], lit[seen, 3] = np.clip(colour * 255, 0, 255), 255
    return lit
