"""Everything that MR-CNN learns, how it collects samples, and how it trains on them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np
import torch
from torch import Tensor

from boxtrail.geometry import Box, overlap
from boxtrail.trackers import sampling
from boxtrail.trackers.contract import Example
from boxtrail.trackers.memory import Memory, Samples, thumbnail
from boxtrail.trackers.mrcnn.features import Encoder, FeatureMap, Window
from boxtrail.trackers.mrcnn.foreground import Foreground
from boxtrail.trackers.mrcnn.heads import MODELS, Heads
from boxtrail.trackers.mrcnn.regression import Regressor, practice
from boxtrail.trackers.mrcnn.settings import MrcnnSettings
from boxtrail.trackers.mrcnn.trunk import Trunk

NEG = 0.4
POS = 0.7
BP = 32
BN = 64
USER = 0.3
RECENT = 0.35
RUSER = 0.35
RB = 96
TURNS = (15, -15, 35, -35)
MINE = 1
FLIP = 1
KRIDGE = 0.5
KSIG = 0.15
KN = 5
KUSER = 0.25
NREACH = 1.0
NFIRST = 160
FREACH = 4
HARD = 0.3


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
        self.heads = Heads(settings, trunk.grid, sum(trunk.kept_channels), dtype, rng)
        self.regressor = Regressor(trunk.grid**2 * sum(trunk.kept_channels))
        self.ranker = Regressor(trunk.grid**2 * sum(trunk.kept_channels), 1, KRIDGE)
        self.foreground = Foreground()

    def study(self, rng, example: Example, mistake: Box | None) -> Samples:
        frame, picture, box = example
        view = self.encoder.encode(self.encoder.window(picture, box, FREACH))
        self.foreground.learn(view, box, True)
        wrong = sampling.negatives(rng, box, NFIRST, NEG)
        negatives, negative_lab = view.read(wrong)
        shown = [thumbnail(picture, box, frame, by_user=True)]
        if mistake:
            there = self.encoder.encode(self.encoder.window(picture, mistake, 2.25))
            near = sampling.positives(rng, mistake, 16, 0.8)
            more, more_lab = there.read(near[overlap(near, box) < 0.5])
            negatives, negative_lab = (
                torch.cat([more, negatives]),
                torch.cat([more_lab, negative_lab]),
            )
            shown.append(thumbnail(picture, mistake, frame, positive=False, by_user=True))
        positives, positive_lab = view.read(sampling.positives(rng, box, 24, POS))
        fits = [_practice(rng, view, box, 64)]
        if self.settings.augment:
            for copy, aligned in _copies(self.encoder.window(picture, box, 2.25)):
                view = self.encoder.encode(copy)
                positives = torch.cat(
                    [positives, view.read(sampling.positives(rng, box, 4, POS))[0]]
                )
                if aligned:
                    fits.append(_practice(rng, view, box, 12))
        return _samples(frame, positives, negatives, positive_lab, negative_lab, fits, shown)

    def collect(self, rng, example, view, boxes, scores, features, lab) -> Samples:
        frame, picture, box = example
        s = self.settings
        self.foreground.learn(view, box)
        apart = np.flatnonzero(overlap(boxes, box) < HARD)
        hard = apart[np.argsort(-scores[apart])[: s.negatives // 3]]
        misses, moves = practice(rng, box, 16)
        fresh, fresh_lab = view.read(
            np.vstack(
                [
                    sampling.positives(rng, box, s.positives, POS),
                    sampling.negatives(rng, box, s.negatives - len(hard), NEG, NREACH),
 misses,
                ]
            )
        )
        shown = [thumbnail(picture, box, frame)]
        if len(hard) and scores[hard[0]] > 0.3:
            shown.append(thumbnail(picture, Box.of(boxes[hard[0]]), frame, positive=False))
        return _samples(
            frame,
            fresh[: s.positives],
            torch.cat([features[hard], fresh[s.positives : -16]]),
            fresh_lab[: s.positives],
            torch.cat([lab[hard], fresh_lab[s.positives : -16]]),
            [(fresh[-16:].half().numpy(), moves)],
            shown,
        )

    def train(
        self,
        rng,
        memory: Memory,
        steps: int,
        unlabelled: Unlabelled | None = None,
        active=(1,) * MODELS,
        newest=0.0,
    ) -> None:
        weight = self.settings.manifold_weight
        active = torch.tensor(active, dtype=torch.float32)
        for _ in range(steps):
            frames = _pick(rng, memory, 16, USER, newest)
            positives = _rows(rng, [f.positives for f in frames], BP // 16)
            negatives = _rows(rng, [f.negatives for f in frames], MINE * BN // 16).to(
                self.heads.dtype
            )
            if MINE > 1:
                negatives = negatives[np.argsort(-self.heads.logits(negatives).mean(1))[:BN]]
            rows = [positives.to(self.heads.dtype), negatives]
            labels = np.repeat([1.0, 0.0], [BP, BN])
            shares = np.full(BP + BN, 1 / (BP + BN))
            if (
                unlabelled
                and weight
                and len(reached := np.flatnonzero(~np.isnan(unlabelled.labels)))
            ):
                chosen = rng.choice(reached, 32)
                deduced = unlabelled.labels[chosen]
                rows.append(unlabelled.features[chosen].to(self.heads.dtype))
                labels = np.r_[labels, deduced if self.settings.soft_labels else deduced.round()]
                shares = np.r_[(1 - weight) * shares, np.full(32, weight / 32)]
            gradients = self.heads.gradients(
                torch.cat(rows),
                torch.from_numpy(labels).float(),
                torch.from_numpy(shares).float(),
                rng,
            )
            self.heads.descend(gradients, active)

    def fit_ranker(self, rng, memory, steps, newest=0.0):
        for _ in range(steps):
            frames = _pick(rng, memory, 16, KUSER, newest)
            rows = [(f.extras, rng.integers(len(f.extras["moves"]), size=1)) for f in frames]
            near, moves = (torch.from_numpy(np.concatenate([e[name][i] for e, i in rows])) for name in ("misses", "moves"))
            x = torch.cat([_rows(rng, [f.positives for f in frames], 1), near, _rows(rng, [f.negatives for f in frames], KN)])
            y = torch.cat([torch.ones(16), torch.exp(-(moves * torch.tensor([1, 1, .5, .5])).square().sum(1) / (2 * KSIG**2)), torch.zeros(16 * KN)])
            self.ranker.fit(x, y[:, None])

    def fit_boxes(self, rng, memory, steps, newest=0.0):
        for _ in range(steps):
            frames = _pick(rng, memory, RB // 4, RUSER, newest)
            rows = [(f.extras, rng.integers(len(f.extras["moves"]), size=4)) for f in frames]
            self.regressor.fit(
                *(
                    torch.from_numpy(np.concatenate([e[name][i] for e, i in rows]))
                    for name in ("misses", "moves")
                )
            )


def _practice(rng, view, box, count):
    boxes, moves = practice(rng, box, count)
    return view.read(boxes)[0].half().numpy(), moves


def labelled_colours(rng, memory: Memory) -> tuple[Tensor, np.ndarray]:
    frames = [memory.users[-1], *memory.own[-3:]]
    positives = np.concatenate([f.extras["positive_lab"][: 24 // len(frames)] for f in frames])
    negatives = np.concatenate([f.extras["negative_lab"][: 72 // len(frames)] for f in frames])
    return torch.from_numpy(np.concatenate([positives, negatives])), np.repeat(
        [1.0, 0.0], [len(positives), len(negatives)]
    )


def _pick(rng, memory: Memory, count: int, user: float, newest: float) -> list[Samples]:
    """Frames for one batch."""
    picked = []
    for share, draw in zip((np.arange(count) + rng.random()) / count, rng.random(count)):
        rest = (share - newest) / (1 - newest)
        if rest < 0:
            pool = memory.users[-1:]
        elif rest < user or not memory.own:
            pool = memory.users
        else:
            pool = memory.own[-5:] if rest > 1 - RECENT else memory.own
        picked.append(pool[int(draw * len(pool))])
    return picked


def _rows(rng, tables: Sequence[np.ndarray], each: int) -> Tensor:
    draws = rng.random((len(tables), each)) * np.array([len(t) for t in tables])[:, None]
    return torch.from_numpy(np.concatenate([t[d] for t, d in zip(tables, draws.astype(int))]))


def _samples(frame, positives, negatives, positive_lab, negative_lab, fits, shown) -> Samples:
    misses, moves = map(np.concatenate, zip(*fits))
    extras = {
        "positive_lab": positive_lab.numpy().copy(),
        "negative_lab": negative_lab.numpy(),
        "misses": misses,
        "moves": moves,
    }
    return Samples(frame, positives.half().numpy(), negatives.half().numpy(), tuple(shown), extras)


def _copies(window: Window) -> Iterator[tuple[Window, bool]]:
    pixels, region = window
    side = len(pixels)
    if FLIP:
        yield Window(cv2.flip(pixels, 1), region), True
    yield Window(cv2.GaussianBlur(pixels, (0, 0), 2.0), region), True
    for angle in TURNS:
        turn = cv2.getRotationMatrix2D(((side - 1) / 2,) * 2, angle, 1)
        yield (
            Window(
                cv2.warpAffine(pixels, turn, (side, side), borderMode=cv2.BORDER_REPLICATE), region
            ),
            abs(angle) < 20,
        )
