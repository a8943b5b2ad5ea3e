"""What a tracker says about one frame. Plain data, never changed once returned."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, StrEnum

import numpy as np

from boxtrail.geometry import Box

Progress = Callable[[int, int], None]
"""Told (done, total) during long work; it may raise `Cancelled` to stop that work."""


def no_progress(done: int, total: int) -> None:
    """For callers that show none."""


class Status(StrEnum):
    TRACKED = "tracked"
    UNCERTAIN = "uncertain"
    LOST = "lost"


class Overlay(StrEnum):
    """The parts of a step that can be painted over the picture."""

    CANDIDATES = "candidates"
    LABELS = "labels"
    PATCHES = "patches"


class Update(IntEnum):
    """How the networks trained on this frame."""

    NONE = 0
    ROUTINE = 1
    GLOBAL = 2


@dataclass(frozen=True, eq=False)
class Candidates:
    boxes: np.ndarray
    """N x 4."""
    scores: np.ndarray
    """N, from 0 to 1."""
    deduced_labels: np.ndarray | None = None
    """N, from 0 to 1, NaN where no labelled sample was reached; None for MDT."""


@dataclass(frozen=True)
class Patch:
    box: Box
    confidence: float
    weight: float
    """The weight really used on this frame."""
    active: bool


@dataclass(frozen=True, eq=False)
class GraphTrace:
    """MR-CNN's stages. The graph's nodes are its L labelled samples, then the N candidates."""

    labels: np.ndarray
    """L: 1 for the target, 0 for background."""
    edges: np.ndarray
    """E x 2 node numbers."""
    edge_weights: np.ndarray
    """E: eq. 2."""
    layout: np.ndarray
    """(L + N) x 2: the nodes' Lab features, projected on a plane."""
    model_scores: np.ndarray
    """N x 5: the global model's score, then the four local ones (eq. 13)."""


@dataclass(frozen=True, eq=False)
class FilterTrace:
    """MDT's stages, for its N particles."""

    confidences: np.ndarray
    """N x 5: the matrix T of eq. 9."""
    particle_weights: np.ndarray
    """N, summing to 1 (eq. 5-6)."""
    patches: np.ndarray
    """5 x 16 x 16 `uint8`: the chosen box as the networks see it."""
    reconstructions: np.ndarray
    """5 x 16 x 16 `uint8`: the same through each autoencoder."""


@dataclass(frozen=True, eq=False)
class Thumbnail:
    """A sample in the tracker's memory. Successive steps share the same instance."""

    picture: np.ndarray
    """32 x 32 RGB."""
    frame: int
    positive: bool
    by_user: bool


@dataclass(frozen=True, eq=False)
class Step:
    box: Box
    """The best guess, even when lost."""
    confidence: float
    status: Status
    candidates: Candidates
    patches: tuple[Patch, ...]
    global_confidence: float | None = None
    """MR-CNN's global term of eq. 13 for the chosen box."""
    update: Update = Update.NONE
    trace: GraphTrace | FilterTrace | None = None
    """Filled, like `memory`, only while the tracker's `explain` is on."""
    memory: tuple[Thumbnail, ...] = ()
