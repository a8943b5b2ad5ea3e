"""Made-up steps, with all that an explaining tracker would put in them."""

import numpy as np

from boxtrail.geometry import Box
from boxtrail.results import (
    Candidates,
    FilterTrace,
    GraphTrace,
    Patch,
    Status,
    Step,
    Thumbnail,
    Update,
)

BOX = Box(40, 30, 40, 40)


def made_up_memory(count, seed=0):
    """The first is the user's, and every third a hard negative."""
    pictures = np.random.default_rng(seed).integers(0, 256, (count, 32, 32, 3), np.uint8)
    return tuple(Thumbnail(picture, n, n % 3 != 2, n == 0) for n, picture in enumerate(pictures))


def made_up_step(tracker="mrcnn", seed=0, memory=(), count=60):
    """Its second patch is frozen, and for MR-CNN its last candidate reaches no label."""
    rng = np.random.default_rng(seed)
    boxes, scores = BOX + rng.normal(0, 6, (count, 4)), rng.random(count)
    weights = (0.2, 0, 0.1, 0.2) if tracker == "mrcnn" else (0.3, 0, 0.2, 0.25, 0.25)
    corners = ((0, 0), (20, 0), (0, 20), (20, 20), (10, 10))
    patches = tuple(
        Patch(Box(BOX.x + dx, BOX.y + dy, 20, 20), 0.875 if weight else 0.125, weight, weight > 0)
        for (dx, dy), weight in zip(corners, weights, strict=False)
    )
    if tracker == "mrcnn":
        labels, whole = np.r_[rng.random(count - 1), np.nan], 0.75
        edges, layout = rng.integers(0, count + 10, (200, 2)), rng.normal(size=(count + 10, 2))
        trace = GraphTrace(
            np.arange(10) % 2, edges, rng.random(200), layout, rng.random((count, 5))
        )
    else:
        labels = whole = None
        seen, rebuilt = rng.integers(0, 256, (2, 5, 16, 16), np.uint8)
        trace = FilterTrace(rng.random((count, 5)), scores / scores.sum(), seen, rebuilt)
    candidates = Candidates(boxes, scores, labels)
    return Step(
        BOX, 0.8125, Status.TRACKED, candidates, patches, whole, Update.ROUTINE, trace, memory
    )
