"""Labelled samples round a box, and mini-batches of them from memory."""

from collections.abc import Sequence

import numpy as np

from boxtrail.geometry import Box
from boxtrail.results import Thumbnail
from boxtrail.trackers.mdt.patches import PATCHES, PLACES, View, unfamiliar
from boxtrail.trackers.memory import Memory, Samples
from boxtrail.trackers.states import to_boxes, to_states, units

LABEL_SHIFT, LABEL_SIZE = 0.105, 0.14
"""A patch's label is a Gaussian of how far it is from its place, with these deviations."""
GOOD_SHIFT, GOOD_SIZE = 0.035, 0.02
NEAR_SHIFT, NEAR_SIZE = 0.14, 0.12
TURN = 0.1
GROUPS, GOOD_A_GROUP, OTHERS_A_GROUP = 8, 2, 6
"""A batch has this many frames' samples."""
USERS_SHARE, RECENT_SHARE = 0.45, 0.35


def labels_for(changes: np.ndarray) -> np.ndarray:
    """5 x N, for boxes that differ from the true one by these changes of state."""
    moves = changes[:, :2] + PLACES[:, None] * np.expm1(changes[:, 2:])
    errors = np.square(moves / LABEL_SHIFT).sum(axis=2)
    errors += np.square(changes[:, 2:] / LABEL_SIZE).mean(axis=1)
    return np.exp(-errors / 2).astype(np.float32)


def collect(
    rng: np.random.Generator,
    views: Sequence[View],
    box: Box,
    frame: int,
    count: int,
    thumbnails: tuple[Thumbnail, ...],
    trusted: np.ndarray,
    hard: np.ndarray,
) -> Samples:
    """`count` from each view. `trusted` says which networks may learn; `hard` boxes are added."""
    state, count = to_states(box), count * len(views)
    good, near, far = count // 4, count // 2, count // 4
    changes = np.vstack(
        [
            rng.standard_normal((good, 4)) * (GOOD_SHIFT, GOOD_SHIFT, GOOD_SIZE, GOOD_SIZE),
            rng.standard_normal((near, 4)) * np.repeat([NEAR_SHIFT, NEAR_SIZE / 2], 2)
            + rng.standard_normal((near, 1)) * (0, 0, NEAR_SIZE, NEAR_SIZE),
            rng.uniform(-1, 1, (far, 4)) * (1, 1, 0.1, 0.1),
            (to_states(hard) - state) / units(state),
        ]
    )
    turns = rng.standard_normal(len(changes)) * TURN
    boxes = to_boxes(state + changes * units(state))
    patches = views[0].read(boxes, turns).swapaxes(0, 1)
    for number, view in enumerate(views[1:], 1):
        rows = slice(number, None, len(views))
        patches[rows] = view.read(boxes[rows], turns[rows]).swapaxes(0, 1)
    labels = labels_for(changes).T
    if views[0].rich:
        odd = slice(good + near, good + near + far // 2)
        patches[odd], labels[odd] = unfamiliar(rng, patches[odd]), 0
    extras = {"positives": labels[:good], "negatives": labels[good:], "trusted": trusted}
    return Samples(frame, patches[:good].copy(), patches[good:].copy(), thumbnails, extras)


def batch(
    rng: np.random.Generator, memory: Memory, newest_user: float = 0.0
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Patches, their labels, and 1 where a network may learn from them."""
    patches, labels, shares = [], [], []
    for draw in (np.arange(GROUPS) + rng.random()) / GROUPS:
        if draw < newest_user:
            samples = memory.users[-1]
        elif draw < newest_user + USERS_SHARE or not memory.own:
            samples = memory.users[rng.integers(len(memory.users))]
        elif draw > 1 - RECENT_SHARE:
            samples = memory.own[-1 - rng.integers(min(3, len(memory.own)))]
        else:
            samples = memory.own[rng.integers(len(memory.own))]
        for kind, count in (("positives", GOOD_A_GROUP), ("negatives", OTHERS_A_GROUP)):
            rows = rng.integers(len(getattr(samples, kind)), size=count)
            patches.append(getattr(samples, kind)[rows])
            labels.append(samples.extras[kind][rows])
            shares.append(np.broadcast_to(samples.extras["trusted"], (count, PATCHES)))
    inputs = np.ascontiguousarray(np.concatenate(patches).swapaxes(0, 1))
    return inputs, np.concatenate(labels).T, np.concatenate(shares, dtype=np.float32).T
