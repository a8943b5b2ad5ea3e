"""Collecting labelled samples (step 8 of Algorithm 1), and drawing batches of them from memory."""

from collections.abc import Iterator, Sequence
from functools import partial

import cv2
import numpy as np
import torch
from torch import Tensor

from boxtrail.geometry import Box, overlap
from boxtrail.results import Thumbnail
from boxtrail.trackers import sampling
from boxtrail.trackers.contract import Example
from boxtrail.trackers.memory import Memory, Samples, thumbnail
from boxtrail.trackers.mrcnn.features import Crops, Encoder, FeatureMap, Window
from boxtrail.trackers.mrcnn.pose import Pose
from boxtrail.trackers.mrcnn.ridge import misses
from boxtrail.trackers.mrcnn.settings import MrcnnSettings

STUDY_REACH, COPY_REACH = 4.0, 2.25
"""The sides of the windows round a user's box and its varied copies, in sizes of the target."""
NEGATIVE_OVERLAP = 0.4
TURNS = (15, -15, 35, -35)
RECENT_SHARE, RECENT_FRAMES = 0.35, 5
"""This much of a batch comes from the last few frames in memory."""
_SHOWN_SCORE = 0.15
"""A wrong candidate that scores this much gets a thumbnail."""

Misses = tuple[Tensor, np.ndarray]
"""Features of boxes that slightly miss the target, and the moves that mend them."""


def from_user(
    rng: np.random.Generator,
    settings: MrcnnSettings,
    encoder: Encoder,
    view: FeatureMap,
    example: Example,
    mistake: Box | None,
    first: bool,
) -> Samples:
    frame, picture, box = example
    positives = view.read(sampling.positives(rng, box, max(24, settings.positives)))
    wrong = sampling.negatives(rng, box, max(160, settings.negatives), NEGATIVE_OVERLAP)
    negatives, near = view.read(wrong), [_misses(rng, view, box, 64)]
    shown = [thumbnail(picture, box, frame, by_user=True)]
    if mistake:
        there = encoder.encode(encoder.window(picture, mistake, COPY_REACH))
        wrong = sampling.positives(rng, mistake, 16, 0.8)
        negatives = there.read(wrong[overlap(wrong, box) < 0.5]).joined(negatives)
        shown.append(thumbnail(picture, mistake, frame, positive=False, by_user=True))
    if settings.augment:
        window = encoder.window(picture, box, COPY_REACH)
        for copy, aligned in _copies(window):
            view = encoder.encode(copy)
            positives = positives.joined(view.read(sampling.positives(rng, box, 4)))
            if aligned:
                near.append(_misses(rng, view, box, 12))
        if first:
            swapped = partial(sampling.swapped, window.pixels, window.region, box)
            without, elsewhere = (
                encoder.encode(window._replace(pixels=swapped(inside))) for inside in (True, False)
            )
            negatives = negatives.joined(without.read(sampling.positives(rng, box, 32)))
            positives = positives.joined(elsewhere.read(sampling.positives(rng, box, 24)))
    return _packed(frame, positives, negatives, near, shown)


def from_tracker(
    rng: np.random.Generator,
    settings: MrcnnSettings,
    view: FeatureMap,
    example: Example,
    candidates: Crops,
    scores: np.ndarray,
) -> Samples:
    """A third of the negatives are hard: the wrong candidates that scored highest."""
    frame, picture, box = example
    apart = np.flatnonzero(overlap(candidates.boxes, box) < 0.3)
    hard = apart[np.argsort(-scores[apart])[: settings.negatives // 3]]
    missing, moves = misses(rng, box, 16)
    moves = view.window.pose.to_target(missing, moves)
    wrong = sampling.negatives(rng, box, settings.negatives - len(hard), NEGATIVE_OVERLAP, 1.0)
    fresh = view.read(np.vstack([sampling.positives(rng, box, settings.positives), wrong, missing]))
    negatives = candidates.only(hard).joined(fresh.only(slice(settings.positives, -len(moves))))
    shown = [thumbnail(picture, box, frame)]
    if len(hard) and scores[hard[0]] > _SHOWN_SCORE:
        shown.append(thumbnail(picture, Box.of(negatives.boxes[0]), frame, positive=False))
    near = [(fresh.features[-len(moves) :], moves)]
    found = _packed(frame, fresh.only(slice(settings.positives)), negatives, near, shown)
    return found.having(pose=np.array(view.window.pose))


class Batch:
    """Rows from `count` frames of memory.

    The share `newest` is the user's latest box, and `users` of the rest is any of theirs.
    """

    def __init__(
        self, rng: np.random.Generator, memory: Memory, count: int, users: float, newest: float
    ) -> None:
        self._rng, self._frames = rng, []
        marks = ((np.arange(count) + rng.random()) / count - newest) / (1 - newest)
        for mark, draw in zip(marks.tolist(), rng.random(count).tolist(), strict=True):
            if mark < 0:
                pool = memory.users[-1:]
            elif mark < users or not memory.own:
                pool = memory.users
            else:
                pool = memory.own[-RECENT_FRAMES:] if mark > 1 - RECENT_SHARE else memory.own
            self._frames.append(pool[int(draw * len(pool))])

    def positives(self, each: int) -> Tensor:
        return self._rows([samples.positives for samples in self._frames], each)

    def negatives(self, each: int) -> Tensor:
        return self._rows([samples.negatives for samples in self._frames], each)

    def misses(self, each: int) -> Misses:
        return _unpacked(self._rows([samples.extras["misses"] for samples in self._frames], each))

    def _rows(self, tables: Sequence[np.ndarray], each: int) -> Tensor:
        draws = self._rng.random((len(tables), each)) * [[len(table)] for table in tables]
        rows = [table[draw] for table, draw in zip(tables, draws.astype(int), strict=True)]
        return torch.from_numpy(np.concatenate(rows))


def all_misses(frames: Sequence[Samples]) -> Misses:
    return _unpacked(torch.from_numpy(np.concatenate([one.extras["misses"] for one in frames])))


def pose_near(memory: Memory, frame: int) -> Pose:
    """As on the nearest frame learnt from. Upright is however the user's box shows the target."""
    nearest = min(memory.everything, key=lambda samples: abs(samples.frame - frame))
    return Pose(*nearest.extras.get("pose", ()))


def graph_samples(memory: Memory, count: int) -> tuple[Tensor, np.ndarray]:
    """Colours and labels of about `count` samples, from the latest frames and the user's box."""
    frames = [memory.users[-1], *memory.own[-3:]]
    share = max(count // (4 * len(frames)), 1)
    positives = [samples.extras["positive colours"][:share] for samples in frames]
    negatives = [samples.extras["negative colours"][: 3 * share] for samples in frames]
    labels = np.repeat([1.0, 0.0], [sum(map(len, positives)), sum(map(len, negatives))])
    return torch.from_numpy(np.concatenate(positives + negatives)), labels


def _misses(rng: np.random.Generator, view: FeatureMap, box: Box, count: int) -> Misses:
    boxes, moves = misses(rng, box, count)
    return view.read(boxes).features, moves


def _packed(
    frame: int, positives: Crops, negatives: Crops, near: list[Misses], shown: list[Thumbnail]
) -> Samples:
    rows = [torch.cat([torch.from_numpy(moves), features], dim=1) for features, moves in near]
    extras = {
        "positive colours": positives.colours.numpy().copy(),
        "negative colours": negatives.colours.numpy(),
        "misses": torch.cat(rows).half().numpy(),
    }
    halves = [crops.features.half().numpy() for crops in (positives, negatives)]
    return Samples(frame, halves[0], halves[1], tuple(shown), extras)


def _unpacked(rows: Tensor) -> Misses:
    return rows[:, 4:], rows[:, :4].float().numpy()


def _copies(window: Window) -> Iterator[tuple[Window, bool]]:
    """Each with whether the box still fits it well enough to teach box regression."""
    pixels, side = window.pixels, len(window.pixels)
    yield window._replace(pixels=cv2.flip(pixels, 1)), True
    yield window._replace(pixels=cv2.GaussianBlur(pixels, (0, 0), 2.0)), True
    for angle in TURNS:
        turn = cv2.getRotationMatrix2D(((side - 1) / 2,) * 2, angle, 1)
        turned = cv2.warpAffine(pixels, turn, (side, side), borderMode=cv2.BORDER_REPLICATE)
        yield window._replace(pixels=turned), abs(angle) < 20
