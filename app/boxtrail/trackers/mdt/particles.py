"""The particle filter's work on one picture: spread the particles, weigh them, and estimate."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, softmax

from boxtrail.geometry import Box
from boxtrail.trackers.mdt import weights
from boxtrail.trackers.mdt.networks import Networks
from boxtrail.trackers.mdt.patches import PATCHES, View
from boxtrail.trackers.mdt.settings import MdtSettings
from boxtrail.trackers.states import to_boxes, units

SECOND_SHARE = 0.3
SECOND_SPREAD = 0.03
SIZE_SPREAD, SHAPE_SPREAD = 0.03, 0.012
COARSE_CELL, FINE_CELL, SIZE_CELL = 0.1, 0.04, 0.05
"""Particles of the first or second round that fall in one such cell share a score."""
SHARPNESS = 16.0
"""Eq. 5's likelihood is this power of a particle's weighted confidence."""
PRIOR = 0.6
"""How strongly the first round prefers particles near the prediction."""
LENIENCE = 1.5
"""Added to the logits: the networks learn graded labels, so even a good box falls short of 1."""


class Prediction(NamedTuple):
    state: np.ndarray
    offsets: np.ndarray
    """Of the resampled particles from the last estimate."""
    spread: float
    weights: np.ndarray
    """The patches', so far."""


@dataclass(frozen=True, eq=False)
class Look:
    view: View
    states: np.ndarray
    matrix: np.ndarray
    """T of eq. 9."""
    shares: np.ndarray
    """The particles' weights."""
    estimate: np.ndarray
    confidences: np.ndarray
    active: np.ndarray
    weights: np.ndarray
    confidence: float


def resampled(rng: np.random.Generator, shares: np.ndarray, count: int) -> np.ndarray:
    """Systematic resampling: the numbers of the particles that live on."""
    marks = (np.arange(count) + rng.random()) / count
    return np.searchsorted(np.cumsum(shares), marks).clip(max=len(shares) - 1)


def look(
    rng: np.random.Generator,
    settings: MdtSettings,
    networks: Networks,
    view: View,
    prediction: Prediction,
    seen: Callable[[Box], np.ndarray],
) -> Look:
    """`seen` gives the share of its confidence that each patch of a box keeps, given any cover."""
    expected, unit = prediction.state, units(prediction.state)

    def score(states: np.ndarray, origin: np.ndarray, cell: float) -> np.ndarray:
        if not settings.shared_scores:
            return networks.logits(view.read(to_boxes(states)))
        sides = unit * (cell, cell, SIZE_CELL, SIZE_CELL)
        cells = np.rint((states - origin) / sides).astype(int)
        _, first, inverse = np.unique(cells @ (1, 2**12, 2**24, 2**36), True, True)
        return networks.logits(view.read(to_boxes(origin + cells[first] * sides)))[inverse]

    first = settings.particles - round(SECOND_SHARE * settings.particles) * settings.two_rounds
    spread = prediction.spread * np.sqrt(unit[:2] * np.sqrt(unit[0] * unit[1]))
    states = expected + prediction.offsets[:first] * (1, 1, 0, 0)
    strays = rng.standard_normal((first, 2))
    states[:, :2] += (strays * spread).clip(-unit[:2], unit[:2])  # eq. 8
    if not settings.two_rounds:
        states[:, 2:] += _size_noise(rng, first)
    logits, counted = score(states, expected, COARSE_CELL), slice(None)
    if settings.two_rounds:
        distances = np.square(strays).sum(axis=1)
        evened = (prediction.weights + 1 / PATCHES) / 2
        rank = SHARPNESS * np.log(expit(logits) @ evened) - PRIOR * np.log1p(distances)
        close = (np.abs(states - states[rank.argmax()])[:, :2] < 0.2 * unit[:2]).all(axis=1)
        middle, count = softmax(np.where(close, rank, -np.inf)) @ states, settings.particles - first
        shifts = rng.standard_normal((count, 2)).clip(-1.7, 1.7) * SECOND_SPREAD * unit[:2]
        second = middle + np.hstack([shifts, _size_noise(rng, count)])
        states = np.vstack([states, second])
        logits, counted = np.vstack([logits, score(second, middle, FINE_CELL)]), slice(first, None)
    return _weighed(settings, view, states, logits, counted, prediction.weights, seen)


def _size_noise(rng: np.random.Generator, count: int) -> np.ndarray:
    noise = rng.standard_normal((count, 2)).clip(-1.7, 1.7)
    return noise @ [(SIZE_SPREAD, SIZE_SPREAD), (SHAPE_SPREAD, -SHAPE_SPREAD)]


def _weighed(
    settings: MdtSettings,
    view: View,
    states: np.ndarray,
    logits: np.ndarray,
    counted: slice,
    old_weights: np.ndarray,
    seen: Callable[[Box], np.ndarray],
) -> Look:
    """Eq. 5-7 and 9-12. Only the `counted` particles, those of the last round, have weight."""

    def shares_for(patch_weights: np.ndarray) -> np.ndarray:
        shares = np.zeros(len(states))
        shares[counted] = softmax(SHARPNESS * np.log(expit(logits[counted]) @ patch_weights))
        return shares

    matrix = expit(logits + LENIENCE)
    rough = Box.of(to_boxes(shares_for(old_weights) @ states))
    plain, matrix = matrix, matrix * seen(rough)
    confidences = matrix[counted].max(axis=0)
    active = confidences >= settings.freeze_below
    voting = active | (not active.any())
    raw = weights.confidence_weights(confidences, voting)
    distances = np.linalg.norm((states - shares_for(raw) @ states)[:, :2], axis=1)
    fitness = weights.fitness(matrix, distances, raw)
    smooth = weights.smoothed(old_weights, fitness, voting, settings.weight_rate)
    shares = shares_for(smooth)
    confidence = float(np.sort(plain[shares.argmax()])[-3:].mean())
    return Look(
        view, states, matrix, shares, shares @ states, confidences, active, smooth, confidence
    )
