"""Boxes to pre-train on, from OTB-style folders and from finished projects."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from boxtrail.errors import InputError
from boxtrail.evaluation.dataset import find_clips, present
from boxtrail.footage import Footage
from boxtrail.geometry import Box
from boxtrail.media import Video, open_video
from boxtrail.project import open_project
from boxtrail.project.file import check_footage
from boxtrail.results import Progress
from boxtrail.trackers import Example

MOST_EXAMPLES = 2400
"""Each is kept in memory as a small picture of its surroundings: 0.2 to 0.3 MB."""


class Labelled(NamedTuple):
    open: Callable[[], Video]
    objects: list[np.ndarray]
    """For each, rows of frame, x, y, w, h."""


def find_labelled(source: Path) -> list[Labelled]:
    if source.is_dir():
        return [
            Labelled(clip.open, [np.c_[present(clip.truth), clip.truth[present(clip.truth)]]])
            for clip in find_clips(source)
        ]
    annotations = open_project(source)
    clear = [track.visible[~track.visible["occluded"]] for track in annotations.tracks]
    objects = [np.c_[rows["frame"], rows["box"]] for rows in clear if len(rows)]
    if not objects:
        raise InputError(f"{source} has no boxes to learn from.")
    return [Labelled(partial(_open_footage, annotations.footage), objects)]


def read_examples(videos: Sequence[Labelled], progress: Progress) -> Iterator[Example]:
    """Evenly spaced boxes, as many from one object as from another where it has enough."""
    lengths = [len(rows) for video in videos for rows in video.objects]
    shares = iter(_shares(lengths, MOST_EXAMPLES))
    done, total = 0, min(sum(lengths), MOST_EXAMPLES)
    for labelled in videos:
        chosen = np.vstack([_spaced(rows, next(shares)) for rows in labelled.objects])
        with labelled.open() as video:
            for frame, *box in chosen[chosen[:, 0].argsort(kind="stable")]:
                yield Example(int(frame), video[int(frame)], Box.of(box))
                progress(done := done + 1, total)


def _shares(lengths: list[int], budget: int) -> list[int]:
    shares = [0] * len(lengths)
    for served, index in enumerate(np.argsort(lengths, kind="stable")):
        shares[index] = min(lengths[index], budget // (len(lengths) - served))
        budget -= shares[index]
    return shares


def _spaced(rows: np.ndarray, count: int) -> np.ndarray:
    return rows[np.linspace(0, len(rows) - 1, count).round().astype(int)]


def _open_footage(footage: Footage) -> Video:
    video = open_video(footage.path)
    check_footage(footage, video.footage)
    return video
