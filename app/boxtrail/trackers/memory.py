"""What a tracker learns from: labelled samples, a frame at a time, within a budget of bytes."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np
import torch

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.results import Thumbnail
from boxtrail.trackers.sampling import cut

THUMBNAIL_SIZE = (32, 32)
LOOK_SIDE = 16


def thumbnail(
    picture: Picture, box: Box, frame: int, *, positive: bool = True, by_user: bool = False
) -> Thumbnail:
    return Thumbnail(cut(picture, box, THUMBNAIL_SIZE), frame, positive, by_user)


@dataclass(frozen=True, eq=False)
class Samples:
    """One frame's samples, a row each, in whatever form the tracker reads. Never changed."""

    frame: int
    positives: np.ndarray
    negatives: np.ndarray
    thumbnails: tuple[Thumbnail, ...]
    """The target first, then any hard negatives worth showing."""
    extras: Mapping[str, np.ndarray] = field(default_factory=dict)
    """Anything else that the tracker keeps of this frame."""

    @cached_property
    def nbytes(self) -> int:
        pictures = [item.picture for item in self.thumbnails]
        arrays = [self.positives, self.negatives, *self.extras.values(), *pictures]
        return sum(array.nbytes for array in arrays)

    def having(self, **extras: np.ndarray) -> Self:
        return replace(self, extras={**self.extras, **extras})

    @cached_property
    def look(self) -> np.ndarray:
        """A coarse picture of the target, for telling which frames are alike."""
        small = cv2.resize(
            self.thumbnails[0].picture, (LOOK_SIDE,) * 2, interpolation=cv2.INTER_AREA
        )
        return small.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Memory:
    """Immutable, so that a snapshot is just a reference. Each change returns a new memory.

    The user's samples may take up to half of the budget, and only more of the user's displace
    them. The tracker's own take the rest. Both are oldest first.
    """

    budget: int
    users: tuple[Samples, ...] = ()
    own: tuple[Samples, ...] = ()

    @property
    def everything(self) -> tuple[Samples, ...]:
        return self.users + self.own

    @property
    def nbytes(self) -> int:
        return _bytes(self.everything)

    @cached_property
    def thumbnails(self) -> tuple[Thumbnail, ...]:
        return tuple(item for samples in self.everything for item in samples.thumbnails)

    def with_own(self, samples: Samples) -> Self:
        return replace(self, own=(*self.own, samples))._trimmed()

    def with_users(self, samples: Samples) -> Self:
        """These replace all that was known of their frame."""
        users = [*(old for old in self.users if old.frame != samples.frame), samples]
        while len(users) > 1 and _bytes(users) > self.budget // 2:
            del users[_most_redundant(users)]
        return replace(self.forgetting({samples.frame}), users=tuple(users))._trimmed()

    def forgetting(self, frames: Collection[int]) -> Self:
        """Without what the tracker taught itself on `frames`."""
        return replace(self, own=tuple(old for old in self.own if old.frame not in frames))

    def _trimmed(self) -> Self:
        own, room = list(self.own), self.budget - _bytes(self.users)
        while len(own) > 1 and _bytes(own) > room:
            # The newer half always stays; the older half thins out to a varied long-term memory.
            del own[_most_redundant(own[: len(own) // 2 + 1])]
        return replace(self, own=tuple(own))


def _bytes(frames: Collection[Samples]) -> int:
    return sum(samples.nbytes for samples in frames)


def _most_redundant(frames: list[Samples]) -> int:
    """The older of the two frames that look most alike, so never the last."""
    looks = np.stack([samples.look.ravel() for samples in frames])
    looks -= looks.mean(axis=0)
    # NumPy's product would wake its own threads, which then spin for a tenth of a second.
    products = (torch.from_numpy(looks) @ torch.from_numpy(looks).T).numpy()
    distances = products.diagonal()[:, None] + products.diagonal() - 2 * products
    distances[np.tril_indices(len(frames))] = np.inf
    return int(distances.argmin()) // len(frames)
