"""Everything that MR-CNN learns, and how it trains."""

from typing import NamedTuple

import numpy as np
import torch
from scipy.special import expit
from torch import Tensor

from boxtrail.geometry import Box
from boxtrail.trackers.contract import Example
from boxtrail.trackers.foreground import Foreground
from boxtrail.trackers.memory import Memory
from boxtrail.trackers.mrcnn.features import Encoder, FeatureMap
from boxtrail.trackers.mrcnn.heads import MODELS, Heads
from boxtrail.trackers.mrcnn.ridge import Ridge
from boxtrail.trackers.mrcnn.samples import Batch
from boxtrail.trackers.mrcnn.settings import MrcnnSettings
from boxtrail.trackers.mrcnn.trunk import Trunk

FRAMES_A_BATCH, UNLABELLED_A_BATCH = 16, 32
USERS_SHARE = 0.45
USERS_SHARE_OF_FITS = 0.9
"""Higher for box regression: learning from its own boxes, it would lock their errors in."""
FIT_PENALTY, RANK_PENALTY = 1.8, 0.5
RANK_WIDTH = 0.15
"""The ranker wants a Gaussian of a box's miss, with this deviation."""
RANKER_SHARE = 0.8
"""Of the global model's score."""
SOFTENING = 2.0
"""Divides the logits, so that good candidates do not all score 1."""
ALL_MODELS = np.ones(MODELS, bool)


class Unlabelled(NamedTuple):
    """A frame's candidates and their deduced labels."""

    features: Tensor
    labels: np.ndarray


class Model:
    def __init__(
        self,
        settings: MrcnnSettings,
        trunk: Trunk,
        dtype: torch.dtype,
        first: Example,
        rng: np.random.Generator,
    ) -> None:
        self.settings = settings
        self.encoder = Encoder(trunk, first.picture, first.box)
        channels = sum(trunk.kept_channels)
        self.heads = Heads(settings, trunk.grid, channels, dtype, rng, trunk.head)
        self.regressor = Ridge(trunk.grid**2 * channels, 4, FIT_PENALTY, dtype)
        self.ranker = Ridge(trunk.grid**2 * channels, 1, RANK_PENALTY, dtype)
        self.foreground = Foreground()

    def scores(self, features: Tensor) -> np.ndarray:
        """N x 5: the terms of eq. 13, the global one first."""
        scores = expit(self.heads.logits(features) / SOFTENING)
        if self.settings.ranker:
            ranks = self.ranker(features)[:, 0].clip(0, 1)
            scores[:, 0] += RANKER_SHARE * (ranks - scores[:, 0])
        return scores

    def score_of(self, view: FeatureMap, box: Box) -> float:
        """The five models' mean for one box."""
        return self.scores(view.read(np.array([box])).features).mean()

    def train_heads(
        self,
        rng: np.random.Generator,
        memory: Memory,
        newest: float = 0.0,
        unlabelled: Unlabelled | None = None,
        active: np.ndarray = ALL_MODELS,
    ) -> None:
        """One step on eq. 8: (1 - λ) times the labelled loss, plus λ times the unlabelled."""
        batch = Batch(rng, memory, FRAMES_A_BATCH, USERS_SHARE, newest)
        rows = [batch.positives(2), batch.negatives(4)]
        labels = np.repeat([1.0, 0.0], [len(part) for part in rows])
        shares, weight = np.full(len(labels), 1 / len(labels)), self.settings.manifold_weight
        if unlabelled and len(reached := np.flatnonzero(~np.isnan(unlabelled.labels))):
            chosen = rng.choice(reached, UNLABELLED_A_BATCH)
            deduced = unlabelled.labels[chosen]
            rows.append(unlabelled.features[chosen.tolist()].half())
            labels = np.r_[labels, deduced if self.settings.soft_labels else deduced.round()]
            shares = np.r_[(1 - weight) * shares, np.full(len(chosen), weight / len(chosen))]
        self.heads.descend(self.heads.gradients(torch.cat(rows), labels, shares, rng), active)

    def train_ranker(self, rng: np.random.Generator, memory: Memory, newest: float = 0.0) -> None:
        if self.settings.ranker:
            batch = Batch(rng, memory, FRAMES_A_BATCH, USERS_SHARE, newest)
            right, (near, moves), wrong = batch.positives(1), batch.misses(1), batch.negatives(5)
            fits = np.exp(-np.square(moves * (1, 1, 0.5, 0.5) / RANK_WIDTH).sum(axis=1) / 2)
            wanted = np.r_[np.ones(len(right)), fits, np.zeros(len(wrong))]
            self.ranker.fit(torch.cat([right, near, wrong]), wanted[:, None])

    def train_boxes(self, rng: np.random.Generator, memory: Memory, newest: float = 0.0) -> None:
        if self.settings.box_regression != "off":
            own = self.settings.box_regression == "continual"
            batch = Batch(rng, memory, FRAMES_A_BATCH, USERS_SHARE_OF_FITS if own else 1, newest)
            self.regressor.fit(*batch.misses(6))
