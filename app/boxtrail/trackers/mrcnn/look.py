"""One look for the target: sample candidates, score them, and choose (steps 3, 6 and 7)."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from boxtrail.footage import Picture
from boxtrail.geometry import Box, centres, overlap
from boxtrail.trackers import sampling
from boxtrail.trackers.mrcnn.features import Crops, FeatureMap
from boxtrail.trackers.mrcnn.model import Model
from boxtrail.trackers.mrcnn.pose import UPRIGHT, Pose
from boxtrail.trackers.mrcnn.ridge import mended

REFINED = 16
"""The best candidates are moved by box regression, and scored again as further ones."""
AVERAGED = 6
EVEN_SHARE, NEAR_SPREAD = 0.65, 0.15
"""This share of the candidates covers the window evenly. The rest lie near the expected box."""
_PAPER_SPREAD, _PAPER_SCALE = 0.6, math.log(1.05)


class Area(NamedTuple):
    """Where to look."""

    expected: Box
    reach: float
    """The window's side, in sizes of the target."""
    candidates: int
    prior: float
    """A candidate d sizes from the expected box has its score divided by 1 + prior d²."""
    pose: Pose = UPRIGHT


@dataclass(frozen=True, eq=False)
class Look:
    view: FeatureMap
    candidates: Crops
    model_scores: np.ndarray
    """N x 5."""
    scores: np.ndarray
    box: Box
    terms: np.ndarray
    """The five models' scores for `box`."""
    score: float


def sample(
    rng: np.random.Generator, model: Model, picture: Picture, area: Area
) -> tuple[FeatureMap, Crops]:
    expected, size = area.expected, math.sqrt(area.expected.area)
    view = model.encoder.encode(model.encoder.window(picture, expected, area.reach, area.pose))
    count = area.candidates - REFINED * _refines(model)
    if model.settings.motion_model:
        side, sides = int(math.sqrt(area.candidates * EVEN_SHARE)), np.array(expected[2:])
        side = min(side, math.isqrt(count))
        cells = np.indices((side, side)).reshape(2, -1).T + rng.random((side * side, 2))
        room = view.window.region[2:] - 0.7 * area.pose.own_sides(sides)
        offsets = ((cells / side - 0.5) * room) @ sampling.rotation(area.pose.turn).T
        even = sampling.from_centres(expected.centre + offsets, sides)
        spread = NEAR_SPREAD * np.sqrt(size * sides)
        boxes = np.vstack([even, sampling.scatter(rng, expected, count - len(even), spread, 0.06)])
    else:
        boxes = sampling.scatter(rng, expected, count, _PAPER_SPREAD * size, _PAPER_SCALE)
    return view, view.read(sampling.kept_inside(boxes, picture.shape[1::-1]))


def choose(
    model: Model, view: FeatureMap, candidates: Crops, area: Area, weights: np.ndarray
) -> Look:
    """Eq. 11 on eq. 13, whose five `weights` sum to 1. The few best boxes are averaged."""
    expected = area.expected

    def best(count: int) -> np.ndarray:
        offsets = centres(candidates.boxes) - expected.centre
        distances = np.square(offsets).sum(axis=1) / expected.area
        return np.argsort(-(model_scores @ weights) / (1 + area.prior * distances))[:count]

    def fitted(top: Crops) -> np.ndarray:
        return mended(top.boxes, area.pose.to_picture(top.boxes, model.regressor(top.features)))

    model_scores = model.scores(candidates.features)
    if _refines(model):
        middles = centres(fitted(candidates.only(best(REFINED))))
        more = view.read(sampling.from_centres(middles, expected[2:]))
        candidates = candidates.joined(more)
        model_scores = np.vstack([model_scores, model.scores(more.features)])
    order = best(AVERAGED)
    order = order[overlap(candidates.boxes[order], candidates.boxes[order[0]]) > 0.5]
    box = Box.of(fitted(candidates.only(order)).mean(axis=0))
    terms = model_scores[order].mean(axis=0)
    scores = (model_scores @ weights).clip(0, 1)
    return Look(view, candidates, model_scores, scores, box, terms, float(terms @ weights))


def _refines(model: Model) -> bool:
    return model.settings.box_regression == "continual"
