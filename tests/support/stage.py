"""Generated scenes with known boxes: patterned things on a cluttered ground."""

import cv2
import numpy as np

from boxtrail.geometry import Box

SIZE = (320, 240)


def clutter(seed, size=SIZE, shapes=90, colours=(40, 180)):
    rng = np.random.default_rng(seed)
    picture = np.full((size[1], size[0], 3), sum(colours) // 2, np.uint8)
    for _ in range(shapes):
        middle = (rng.random(2) * size).astype(int).tolist()
        axes = (rng.uniform(0.3, 1.2, 2) * np.sqrt(size[0] * size[1] / shapes) / 2).astype(int)
        colour = rng.integers(*colours, 3).tolist()
        cv2.ellipse(picture, middle, axes.tolist(), rng.uniform(0, 180), 0, 360, colour, -1)
    return cv2.GaussianBlur(picture, (0, 0), 0.8)


def thing(seed):
    picture = clutter(seed, (64, 64), 22, (0, 255))
    cv2.rectangle(picture, (1, 1), (62, 62), (250, 240, 60), 3)
    return picture


GROUND = clutter(1)
TARGET = thing(2)


def pasted(ground, box, look=TARGET):
    """`look` stretched over `box`, to a fraction of a pixel."""
    x, y, w, h = box
    dx, dy = w / look.shape[1], h / look.shape[0]
    move = np.array([[dx, 0, x + dx / 2 - 0.5], [0, dy, y + dy / 2 - 0.5]])
    size = ground.shape[1::-1]
    cover = cv2.warpAffine(np.ones(look.shape[:2], np.float32), move, size)
    front = cv2.warpAffine(look, move, size, borderMode=cv2.BORDER_REPLICATE)
    return cv2.blendLinear(front, ground, cover, 1 - cover)


def noisy(picture, seed, deviation=6):
    noise = np.random.default_rng(seed).standard_normal(picture.shape, np.float32) * deviation
    return (picture + noise).clip(0, 255).astype(np.uint8)


def walk(frame):
    """A box that moves on a curve and slowly grows."""
    side = 44 * 1.006**frame
    return Box(60 + 2.5 * frame, 90 + 25 * np.sin(frame / 9), side, 1.2 * side)


def walking(frame):
    return pasted(GROUND, walk(frame))
