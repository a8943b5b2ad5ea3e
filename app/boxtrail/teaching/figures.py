"""The things that stand in a scene, modelled from ellipsoids."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from boxtrail.teaching.shading import Part, Pattern, rgb, rotation

BALL_RADIUS = 0.36
_WHITE, _BLACK, _STEEL = rgb("#f7f5f0"), rgb("#0d0f14"), rgb("#aeb6c2")
_SIDES = (-1, 1)


class Style(NamedTuple):
    colour: np.ndarray
    rng: np.random.Generator
    roll: float = 0.0
    """Degrees that a ball has rolled to the right."""


def _marked(
    ground: np.ndarray, mark: np.ndarray, where: Callable[[np.ndarray], np.ndarray]
) -> Pattern:
    return lambda points: np.where(where(points.T)[:, None], mark, ground)


def _penguin(style: Style) -> list[Part]:
    """White in front and dark behind, in a hat and a scarf."""
    coat, beak, wool = rgb("#2b3547"), rgb("#f6a01f"), style.colour
    belly = _marked(coat, _WHITE, lambda p: p[2] - 0.2 * p[1] > 0.62)
    face = _marked(coat, _WHITE, lambda p: p[2] + 0.45 * abs(p[0]) - 0.25 * p[1] > 0.93)
    stripes = _marked(wool, _WHITE, lambda p: np.sin(p[1] * 11) > 0.55)
    parts = [
        Part((0, 0.37, 0), (0.3, 0.36, 0.27), belly, 0.2),
        Part((0, 0.76, 0.01), (0.215, 0.195, 0.2), face, 0.2),
        Part((0, 0.735, 0.22), (0.06, 0.032, 0.09), beak, 0.4),
        Part((0, 0.615, 0), (0.255, 0.06, 0.24), wool),
        Part((0.12, 0.47, 0.25), (0.055, 0.15, 0.035), stripes, tilt=10),
        Part((0, 0.1, -0.26), (0.1, 0.05, 0.13), coat),
        Part((0, 0.915, 0), (0.155, 0.11, 0.15), wool),
        Part((0, 0.885, 0), (0.185, 0.04, 0.178), _WHITE),
        Part((0, 1.04, 0), (0.045, 0.045, 0.045), _WHITE),
    ]
    for side in _SIDES:
        parts += [
            Part((side * 0.08, 0.795, 0.182), (0.026, 0.033, 0.022), _BLACK, 1),
            Part((side * 0.315, 0.39, 0), (0.05, 0.21, 0.11), coat, 0.2, side * 20),
            Part((side * 0.13, 0.03, 0.13), (0.095, 0.036, 0.15), beak, 0.3),
        ]
    return parts


def _robot(style: Style) -> list[Part]:
    paint, glow = style.colour, rgb("#6ff0ff") * 1.6
    visor = _marked(_WHITE, _BLACK, lambda p: (p[2] > 0.6) & (abs(p[1]) < 0.55))
    belt = _marked(paint, _WHITE, lambda p: abs(p[1] + 0.42) < 0.1)
    dial = _marked(_WHITE, rgb("#2b3547"), lambda p: np.sin(p[2] * 9) > 0.2)
    parts = [
        Part((0, 0.42, 0), (0.27, 0.28, 0.23), belt, 0.6),
        Part((0, 0.49, 0.2), (0.1, 0.1, 0.04), dial, 0.5),
        Part((0, 0.47, -0.22), (0.17, 0.19, 0.11), _STEEL, 0.6),
        Part((0, 0.84, 0), (0.26, 0.18, 0.2), visor, 0.7),
        Part((0, 1.04, 0), (0.012, 0.07, 0.012), _STEEL),
        Part((0, 1.1, 0), (0.035, 0.035, 0.035), paint, 0.8),
    ]
    for side in _SIDES:
        parts += [
            Part((side * 0.09, 0.85, 0.178), (0.038, 0.048, 0.02), glow),
            Part((side * 0.26, 0.84, 0), (0.04, 0.08, 0.08), paint, 0.6),
            Part((side * 0.3, 0.46, 0), (0.05, 0.16, 0.055), _STEEL, 0.6, side * 18),
            Part((side * 0.345, 0.3, 0), (0.06, 0.06, 0.06), rgb("#2b3547"), 0.6),
            Part((side * 0.11, 0.14, 0), (0.05, 0.12, 0.05), _STEEL, 0.6),
            Part((side * 0.125, 0.02, 0.04), (0.1, 0.08, 0.14), rgb("#2b3547"), 0.5),
        ]
    return parts


def _ball(style: Style) -> list[Part]:
    panels = np.array([style.colour, _WHITE, rgb("#2f7fe0"), _WHITE, rgb("#f8c630"), _WHITE])
    pose = rotation(2, -style.roll) @ rotation(0, -20)

    def pattern(points: np.ndarray) -> np.ndarray:
        x, y, z = (points @ pose).T
        colours = panels[((np.arctan2(y, x) / np.pi + 1) * 3).astype(int) % 6]
        return np.where((abs(z) > 0.96)[:, None], style.colour, colours)

    return [Part((0, BALL_RADIUS, 0), (BALL_RADIUS,) * 3, pattern, 0.7)]


def _balloon(style: Style) -> list[Part]:
    return [
        Part((0, 0.66, 0), (0.27, 0.32, 0.27), style.colour, 0.9),
        Part((0, 0.33, 0), (0.035, 0.03, 0.035), style.colour, 0.4),
        Part((0, 0.17, 0), (0.006, 0.17, 0.006), _WHITE),
    ]


def _leaves(style: Style, places: np.ndarray, size: float) -> list[Part]:
    rng, count = style.rng, len(places)
    tints = rng.uniform(0.8, 1.25, (count, 1)) * rng.uniform(0.93, 1.07, (count, 3))
    radii = rng.uniform(0.7, 1.3, (count, 1)) * (size, size * 0.7, size)
    return [
        Part(place, radius, style.colour * tint, 0.05, tilt)
        for place, radius, tint, tilt in zip(
            places, radii, tints, rng.uniform(-40, 40, count), strict=True
        )
    ]


def _crown(style: Style, height: float, radii: np.ndarray, count: int, leaf: float) -> list[Part]:
    directions = style.rng.normal(size=(count, 3))
    directions[:, 2] = abs(directions[:, 2])  # the far side never shows
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    places = directions * radii * style.rng.uniform(0.9, 1.08, (count, 1)) + (0, height, 0)
    places[:, 1] = np.maximum(places[:, 1], leaf / 2)
    return [Part((0, height, 0), radii * 0.95, style.colour * 0.7), *_leaves(style, places, leaf)]


def _trunk(radius: float, height: float) -> Part:
    def bark(points: np.ndarray) -> np.ndarray:
        angle, rise = np.arctan2(points[:, 0], points[:, 2]), points[:, 1]
        furrows = np.sin(angle * 21 + 2 * np.sin(rise * 19 + angle * 5) + np.sin(rise * 47))
        return rgb("#7a5a40") * (0.92 + 0.16 * furrows)[:, None]

    return Part((0, 0, 0), (radius, height, radius), bark)


def _tree(style: Style) -> list[Part]:
    return [_trunk(0.2, 2.7), *_crown(style, 2.5, np.array([1.05, 0.8, 0.8]), 230, 0.17)]


def _fir(style: Style) -> list[Part]:
    count = 260
    depths = np.sqrt(style.rng.uniform(0, 1, count))
    angles = style.rng.uniform(-0.15, np.pi + 0.15, count)
    parts = [_trunk(0.11, 2.0), Part((0, 2.72, 0), (0.05, 0.2, 0.05), style.colour)]
    for depth, angle, tint in zip(depths, angles, style.rng.uniform(0.8, 1.3, count), strict=True):
        across, out = np.cos(angle), np.sin(angle)
        place = 0.68 * depth * across, 2.65 - 2.3 * depth, 0.68 * depth * out
        size = np.array([0.085, 0.22, 0.085]) * (0.6 + 0.55 * depth)
        parts.append(Part(place, size, style.colour * tint, 0.08, 52 * across))
    return [*parts, Part((0, 0.9, -0.1), (0.42, 0.68, 0.3), style.colour * 0.55)]


def _bush(style: Style) -> list[Part]:
    return _crown(style, 0.24, np.array([0.58, 0.36, 0.35]), 170, 0.075)


def _rock(style: Style) -> list[Part]:
    waves = style.rng.normal(size=(3, 12)).astype(np.float32) * 9

    def grain(points: np.ndarray) -> np.ndarray:
        return style.colour * (1 + 0.022 * np.sin(points @ waves).sum(1))[:, None]

    return [
        Part((0, 0.12, 0), (0.5, 0.46, 0.36), grain, 0.05, style.rng.uniform(-30, 30)),
        Part((0.36, 0.03, 0.16), (0.3, 0.24, 0.25), grain, 0.05, -20),
        Part((-0.42, 0.0, 0.2), (0.2, 0.15, 0.18), grain, 0.05, 15),
    ]


FIGURES: dict[str, Callable[[Style], list[Part]]] = {
    "penguin": _penguin,
    "robot": _robot,
    "ball": _ball,
    "balloon": _balloon,
    "tree": _tree,
    "fir": _fir,
    "bush": _bush,
    "rock": _rock,
}
WALKERS = ("penguin", "robot")
ROOTED = ("tree", "fir", "bush", "rock")
"""Modelled from the front only, so they do not turn."""
