"""Joins a detector's boxes, which have no identity, into objects."""

from itertools import pairwise

import numpy as np

from boxtrail.formats import limits
from boxtrail.formats.reading import Reading
from boxtrail.geometry import overlap

LEAST_OVERLAP = 0.3
LONGEST_GAP = 5
"""Frames that a detector may miss before its next box starts a new object."""


def link(frames: np.ndarray, boxes: np.ndarray, reading: Reading) -> list[np.ndarray]:
    """The positions of each object's boxes, given boxes in order of frame."""
    owners = np.full(len(frames), -1)
    latest = np.zeros(0, int)  # the last box of each object that may still go on
    objects = 0
    edges = [0, *(np.flatnonzero(np.diff(frames)) + 1).tolist(), len(frames)]
    for start, stop in pairwise(edges):
        if stop - start > limits.MOST_LOOSE_BOXES_A_FRAME:
            most = limits.MOST_LOOSE_BOXES_A_FRAME
            raise reading.error(f"frame {frames[start]:.0f} has over {most:,} boxes without ids.")
        latest = latest[frames[start] - frames[latest] <= LONGEST_GAP + reading.frame_step]
        overlaps = overlap(boxes[latest, None], boxes[None, start:stop])
        old, new = np.nonzero(overlaps >= LEAST_OVERLAP)
        best_first = np.argsort(-overlaps[old, new], kind="stable")
        waiting = np.ones(len(latest), bool)
        for was, now in zip(old[best_first].tolist(), new[best_first].tolist(), strict=True):
            if waiting[was] and owners[start + now] < 0:
                waiting[was], owners[start + now] = False, owners[latest[was]]
        for at in range(start, stop):
            if owners[at] < 0:
                owners[at], objects = objects, objects + 1
        reading.check_objects(objects)
        reading.progress(stop, len(frames))
        latest = np.concatenate([latest[waiting], np.arange(start, stop)])
    order = np.argsort(owners, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(owners[order])) + 1)
