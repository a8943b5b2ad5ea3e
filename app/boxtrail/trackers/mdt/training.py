"""Labelled samples round a box, and mini-batches of them from memory."""

import numpy as np

from boxtrail.geometry import Box
from boxtrail.results import Thumbnail
from boxtrail.trackers.mdt.patches import PATCHES, PLACES, View
from boxtrail.trackers.states import to_boxes, to_states, units
from boxtrail.trackers.memory import Memory, Samples

SIGMA = 0.08
SSIGMA = 0.2
POWER = 1.0
TURN = 0.08
NEAR = 0.14
POS = 0.035
PSCALE = 0.04
NSCALE = 0.12
FAR = 1.0
BATCH = 64
USERS = 0.3
RECENT = 0.35
POSW = 1.0
PSHARE = 0.3
JITTER = 0.0
MIX = 0.0


def labels_for(changes: np.ndarray) -> np.ndarray:
    moves = changes[:, :2] + PLACES[:, None] * np.expm1(changes[:, 2:])
    errors = np.square(moves / SIGMA).sum(axis=2) + np.square(changes[:, 2:] / SSIGMA).mean(axis=1)
    return np.exp(-((errors / 2) ** POWER)).astype(np.float32)


def collect(
    rng: np.random.Generator,
    view: View,
    box: Box,
    frame: int,
    count: int,
    thumbnails: tuple[Thumbnail, ...],
    trusted: np.ndarray,
    hard: np.ndarray,
) -> Samples:
    state = to_states(box)
    good, near, far = count // 4, count // 2, count // 4
    changes = np.vstack(
        [
            rng.standard_normal((good, 4)) * (POS, POS, PSCALE, PSCALE),
            rng.standard_normal((near, 4)) * (NEAR, NEAR, NSCALE / 2, NSCALE / 2)
            + rng.standard_normal((near, 1)) * (0, 0, NSCALE, NSCALE),
            rng.uniform(-1, 1, (far, 4)) * (FAR, FAR, 0.1, 0.1),
            (to_states(hard) - state) / units(state),
        ]
    )
    turns = rng.standard_normal(len(changes)) * TURN
    patches = view.read(to_boxes(state + changes * units(state)), turns).swapaxes(0, 1)
    labels = labels_for(changes).T
    extras = {"positives": labels[:good], "negatives": labels[good:], "trusted": trusted}
    return Samples(frame, patches[:good].copy(), patches[good:].copy(), thumbnails, extras)


def batch(
    rng: np.random.Generator, memory: Memory, newest_user: float = 0.0
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    groups = 8
    size = BATCH // groups
    patches, labels, shares = [], [], []
    for draw in (np.arange(groups) + rng.random()) / groups:
        if draw < newest_user:
            samples = memory.users[-1]
        elif draw < newest_user + USERS or not memory.own:
            samples = memory.users[rng.integers(len(memory.users))]
        elif draw > 1 - RECENT:
            samples = memory.own[-1 - rng.integers(min(3, len(memory.own)))]
        else:
            samples = memory.own[rng.integers(len(memory.own))]
        good = round(size * PSHARE)
        for kind, count in (("positives", good), ("negatives", size - good)):
            rows = rng.integers(len(getattr(samples, kind)), size=count)
            patches.append(getattr(samples, kind)[rows])
            labels.append(samples.extras[kind][rows])
        shares.append(np.broadcast_to(samples.extras["trusted"], (size, PATCHES)))
    inputs = np.ascontiguousarray(np.concatenate(patches).swapaxes(0, 1))
    if JITTER:
        gains = np.exp(rng.standard_normal((PATCHES, BATCH, 1), np.float32) * JITTER)
        inputs = ((inputs - np.float32(128)) * gains + 128).clip(0, 255)
    if MIX:
        other = np.roll(inputs[:, :, :256], 11, axis=1)[[1, 2, 3, 4, 0], :, ::-1] - np.float32(128)
        inputs = inputs.astype(np.float32)
        inputs[:, :, :256] += other * rng.random((PATCHES, BATCH, 1), np.float32) * MIX
    wanted = np.concatenate(labels).T
    return inputs, wanted, np.concatenate(shares).T * (1 + np.float32(POSW - 1) * wanted)
