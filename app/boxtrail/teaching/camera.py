"""Puts sprites on the picture in perspective, with their shadows."""

from typing import NamedTuple

import cv2
import numpy as np

from boxtrail.geometry import Box
from boxtrail.teaching.scene import HEIGHT, WIDTH
from boxtrail.teaching.shading import Sprite

FOCAL_LENGTH = 900
HORIZON = 205
EYE_HEIGHT = 1.6
_SHADOW = np.array([[1, -0.5], [0, 0.13]])
"""Lays a figure on the ground, away from the sun."""
_SHADOW_DEPTH = np.array([0.42, 0.38, 0.28])


class Layer(NamedTuple):
    """Part of the picture, and what to do to it: multiply by `clear`, then add `colour`."""

    area: tuple[slice, slice]
    clear: np.ndarray
    colour: np.ndarray | None = None

    def paint(self, picture: np.ndarray) -> None:
        if self.clear.size:
            under = cv2.multiply(picture[self.area], self.clear, scale=1 / 255)
            picture[self.area] = under if self.colour is None else cv2.add(under, self.colour)


class Placed(NamedTuple):
    distance: float
    box: Box
    body: Layer
    shadow: Layer


def ground_point(x: float, z: float) -> np.ndarray:
    return np.array([WIDTH / 2 + FOCAL_LENGTH * x / z, HORIZON + FOCAL_LENGTH * EYE_HEIGHT / z])


def place(
    sprite: Sprite, x: float, z: float, size: float, lift: float = 0, lean: float = 0
) -> Placed:
    """`lean` is in degrees, about the foot."""
    zoom = FOCAL_LENGTH / z * size / sprite.density
    upright = cv2.getRotationMatrix2D((0, 0), lean, zoom)[:, :2]
    ground, rise = ground_point(x, z), np.array([0, -lift * FOCAL_LENGTH / z])
    area, pixels, outline = _warp(sprite, upright, ground + rise, margin=2)
    alpha = np.repeat(pixels[..., 3:], 3, axis=2)
    body = Layer(area, 255 - alpha, np.ascontiguousarray(pixels[..., :3]))
    blur = int(FOCAL_LENGTH / z * (0.04 + 0.04 * lift)) + 1
    area, pixels, _ = _warp(sprite, _SHADOW @ upright, ground + _SHADOW @ rise, margin=2 * blur)
    cover = pixels[..., 3]
    if cover.size:
        cover = cv2.GaussianBlur(cover, (0, 0), blur * 0.7, sigmaY=blur * 0.35)
    shadow = Layer(area, (255 - cover[..., None] * _SHADOW_DEPTH / (1 + lift)).astype(np.uint8))
    # Pixel N spans N to N + 1.
    return Placed(z, Box.from_corners(*outline.min(0), *outline.max(0) + 1), body, shadow)


def _warp(
    sprite: Sprite, linear: np.ndarray, foot: np.ndarray, margin: int
) -> tuple[tuple[slice, slice], np.ndarray, np.ndarray]:
    """The part of the picture that the sprite falls on, its pixels there, and its outline."""
    shift = foot - linear @ sprite.foot
    outline = sprite.outline @ linear.T + shift
    corners = [outline.min(0) - margin, outline.max(0) + margin + 1]
    low, high = np.clip(corners, 0, (WIDTH, HEIGHT)).astype(int)
    pixels: np.ndarray = np.zeros((0, 0, 4), np.uint8)
    if (high > low).all():
        matrix = np.column_stack([linear, shift - low])
        pixels = cv2.warpAffine(sprite.pixels, matrix, tuple(high - low))
    return (slice(low[1], high[1]), slice(low[0], high[0])), pixels, outline
