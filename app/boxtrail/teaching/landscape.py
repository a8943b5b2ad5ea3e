"""What stays still behind a scene's things: sky, mountains, ground and far trees."""

from typing import NamedTuple

import cv2
import numpy as np

from boxtrail.footage import Picture
from boxtrail.teaching.camera import EYE_HEIGHT, FOCAL_LENGTH, HORIZON, ground_point, place
from boxtrail.teaching.figures import FIGURES, Style
from boxtrail.teaching.scene import HEIGHT, WIDTH
from boxtrail.teaching.shading import rgb, shade


class _Look(NamedTuple):
    sky: str
    haze: str
    mountains: tuple[str, str, str]
    ground: tuple[str, str]
    growth: tuple[tuple[str, str], ...]
    """The kind and colour of what stands in the distance."""
    tufts: int
    tuft_colour: str


_LOOKS = {
    "meadow": _Look(
        *("#4f97dc", "#dcecf2", ("#9db8d2", "#7da3ad", "#74a274"), ("#5f9c3f", "#a2c65e")),
        *((("tree", "#4f9440"), ("fir", "#37785a"), ("tree", "#7aa83e")), 2600, "#5c9a3a"),
    ),
    "snow": _Look(
        *("#5b8fd6", "#f6e6df", ("#c3cbe6", "#a9b9dc", "#d5dff0"), ("#c2d3ec", "#fbfaf8")),
        *((("fir", "#2f6f52"), ("fir", "#41806c")), 70, "#9a8a6c"),
    ),
    "desert": _Look(
        *("#4d8fcc", "#fbe3c4", ("#d9b3a6", "#c9917a", "#cf9663"), ("#d3a266", "#efd09a")),
        *((("rock", "#b0714c"), ("bush", "#7f8f4a"), ("rock", "#c08a60")), 240, "#8f8a48"),
    ),
}
_FAR_THINGS = 46


def paint_landscape(name: str, rng: np.random.Generator) -> Picture:
    look = _LOOKS[name]
    colours = np.vstack([_sky(look, rng), _ground(look, rng)])
    picture = (np.clip(colours, 0, 1) * 255).astype(np.uint8)
    _plant_tufts(picture, look, rng)
    _plant_far_things(picture, look, rng)
    return picture


def _noise(rng: np.random.Generator, size: tuple[int, int], cells: tuple[int, int]) -> np.ndarray:
    """Five octaves, from `cells` across and down, with a spread of about 1."""
    octaves = (
        rng.standard_normal((cells[1] << n, cells[0] << n), np.float32) * 0.55**n for n in range(5)
    )
    return np.sum([cv2.resize(one, size, interpolation=cv2.INTER_CUBIC) for one in octaves], 0)


def _mixed(first: np.ndarray, second: np.ndarray, share: np.ndarray) -> np.ndarray:
    return first + (second - first) * np.clip(share, 0, 1)[..., None]


def _sky(look: _Look, rng: np.random.Generator) -> np.ndarray:
    size, rows = (WIDTH, HORIZON), np.arange(HORIZON, dtype=np.float32)[:, None]
    sky = _mixed(rgb(look.sky), rgb(look.haze), (rows / HORIZON * 1.15) ** 1.4)
    sky = _mixed(sky, rgb("#ffffff"), np.tanh(np.maximum(_noise(rng, size, (6, 5)) - 0.4, 0)) * 0.8)
    for colour, height, rough in zip(look.mountains, (78, 44, 17), (22, 14, 6), strict=True):
        ridge = HORIZON - height + rough * _noise(rng, (WIDTH, 1), (height // 14 + 3, 1))
        relief = cv2.Sobel(_noise(rng, size, (16, 4)), -1, 1, 0)
        rock = rgb(colour) * (1 + rough / 300 * np.tanh(relief * 1.5))[..., None]
        sky = _mixed(sky, _mixed(rock, rgb(look.haze), (rows - ridge) / 170), rows - ridge)
    return sky


def _ground(look: _Look, rng: np.random.Generator) -> np.ndarray:
    rows, columns = np.indices((HEIGHT - HORIZON, WIDTH), np.float32)
    z = FOCAL_LENGTH * EYE_HEIGHT / (rows + 8)
    x = (columns - WIDTH / 2) * z / FOCAL_LENGTH

    def texture(cells: int, pixels_a_metre: float) -> np.ndarray:
        tile = _noise(rng, (512, 512), (cells, cells))
        u, v = x * pixels_a_metre + 256, z * pixels_a_metre
        return cv2.remap(tile, u, v, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)

    nearness = np.minimum(6 / z, 1)  # detail fades before it could alias
    mottle = 0.22 * texture(10, 20) * nearness**0.5 + 0.1 * texture(32, 110) * nearness**2
    ground = _mixed(rgb(look.ground[0]), rgb(look.ground[1]), 0.72 - 0.3 * nearness + mottle)
    return _mixed(ground, rgb(look.haze), 0.4 * (1 - np.exp(-z / 70)))


def _plant_tufts(picture: Picture, look: _Look, rng: np.random.Generator) -> None:
    for nearness in np.sort(rng.uniform(0.05, 0.25, look.tufts)):
        z = 1 / nearness
        root = ground_point(rng.uniform(-0.55, 0.55) * z, z)
        tips = root + rng.normal((0, -0.045), (0.022, 0.012), (4, 2)) * FOCAL_LENGTH / z
        colour = (rgb(look.tuft_colour) * rng.uniform(215, 330)).tolist()
        blades = (np.stack([np.broadcast_to(root, tips.shape), tips], 1) * 16).astype(np.int32)
        cv2.polylines(picture, list(blades), False, colour, 1, cv2.LINE_AA, shift=4)


def _plant_far_things(picture: Picture, look: _Look, rng: np.random.Generator) -> None:
    sprites = [shade(FIGURES[kind](Style(rgb(tint), rng)), 0, 30) for kind, tint in look.growth]
    for z in np.sort(rng.uniform(26, 75, _FAR_THINGS))[::-1]:
        sprite = sprites[rng.integers(len(sprites))]
        placed = place(sprite, rng.uniform(-0.56, 0.56) * z, z, rng.uniform(0.9, 1.4))
        body = placed.body
        if body.colour is not None:
            haze = (255 - body.clear) * rgb(look.haze)
            body = body._replace(colour=(body.colour + (haze - body.colour) * z / 150).astype("u1"))
        placed.shadow.paint(picture)
        body.paint(picture)
    picture[: HORIZON + 45] = cv2.GaussianBlur(picture[: HORIZON + 45], (0, 0), 0.7)
