"""Draws any frame of a scene, and knows where each thing truly is."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.interpolate import PchipInterpolator

from boxtrail.footage import Picture
from boxtrail.teaching.camera import FOCAL_LENGTH, Placed, place
from boxtrail.teaching.figures import BALL_RADIUS, FIGURES, ROOTED, WALKERS, Style
from boxtrail.teaching.landscape import paint_landscape
from boxtrail.teaching.scene import HEIGHT, WIDTH, Scene, Thing
from boxtrail.teaching.shading import Sprite, rgb, shade

_TURN_STEP = 4
_DENSITY_STEP = 1.3
_STRIDE = 0.62
_SWAY = 4.0


class Shot(NamedTuple):
    picture: Picture
    boxes: np.ndarray
    """Things x 4: the whole of each, hidden parts included."""
    visible: float
    """The share of the target, of what lies within the picture, that nothing covers."""


class _Actor:
    def __init__(self, thing: Thing, frames: int, seed: tuple[int, int]) -> None:
        self._thing, self._seed = thing, seed
        path = np.array(thing.path, float)
        self._poses = np.tile(path[0, 1:], (frames, 1))
        if len(path) > 1:
            within = np.clip(np.arange(frames), path[0, 0], path[-1, 0])
            self._poses = PchipInterpolator(path[:, 0], path[:, 1:])(within)
        paces = np.hypot(*np.diff(self._poses[:, :2], axis=0, prepend=self._poses[:1, :2]).T)
        swing = np.sin(np.cumsum(paces) / _STRIDE * 2 * np.pi) * np.minimum(paces / 0.02, 1)
        self._leans = _SWAY * swing * (thing.kind in WALKERS)
        self._sprite = lru_cache(32)(self._shade)
        self._placed = lru_cache(1)(self._place)

    def at(self, frame: int) -> Placed:
        return self._placed(*self._poses[frame].round(5), self._leans[frame])

    def _place(self, x: float, z: float, lift: float, turn: float, lean: float) -> Placed:
        kind, size = self._thing.kind, self._thing.size
        # Poses and sizes come in steps, so that most frames reuse a sprite.
        density = _DENSITY_STEP ** np.ceil(np.log(FOCAL_LENGTH * size / z) / np.log(_DENSITY_STEP))
        turn = 0 if kind in ROOTED else round(turn / _TURN_STEP) * _TURN_STEP
        roll = round(np.degrees(x / (BALL_RADIUS * size))) if kind == "ball" else 0
        return place(self._sprite(turn, roll, density), x, z, size, lift, lean)

    def _shade(self, turn: float, roll: float, density: float) -> Sprite:
        style = Style(rgb(self._thing.colour), np.random.default_rng(self._seed), roll)
        return shade(FIGURES[self._thing.kind](style), turn, density)


class Studio:
    def __init__(self, scene: Scene) -> None:
        self._landscape = paint_landscape(scene.landscape, np.random.default_rng(scene.seed))
        self._actors = [
            _Actor(thing, scene.frames, (scene.seed, at)) for at, thing in enumerate(scene.things)
        ]

    def shoot(self, frame: int) -> Shot:
        picture = self._landscape.copy()
        things = [actor.at(frame) for actor in self._actors]
        for thing in things:
            thing.shadow.paint(picture)
        target, showing, whole = things[0], np.zeros((HEIGHT, WIDTH), np.float32), 0.0
        for thing in sorted(things, key=lambda thing: -thing.distance):
            thing.body.paint(picture)
            area, clear = thing.body.area, thing.body.clear[..., 0]
            if clear.size and thing is target:
                showing[area] = 255 - clear
                whole = showing[area].sum()
            elif clear.size and whole:
                showing[area] *= clear / np.float32(255)
        visible = float(showing[target.body.area].sum() / whole) if whole else 0.0
        return Shot(picture, np.array([thing.box for thing in things]), visible)
