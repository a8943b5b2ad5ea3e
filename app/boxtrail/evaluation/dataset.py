"""OTB-style folders: for each sequence, `video.mp4` or `img/`, and `groundtruth_rect.txt`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from boxtrail.errors import InputError
from boxtrail.media import Video, open_video

TRUTH_FILE = "groundtruth_rect.txt"


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    source: Path
    truth: np.ndarray
    """A box for each frame, in our convention; NaN where the target is absent."""
    length: int
    """How many frames the source should have; `truth` may be cut shorter."""
    attributes: tuple[str, ...]
    """Its difficulties, such as OCC for occlusion, from `attrs.txt`."""

    def first(self, frames: int | None) -> Clip:
        return replace(self, truth=self.truth[:frames])

    def open(self) -> Video:
        video = open_video(self.source)
        if (frames := video.footage.length) != self.length:
            video.close()
            raise InputError(f"{self.source} has {frames} frames but {self.length} true boxes.")
        return video


def present(truth: np.ndarray) -> np.ndarray:
    """The numbers of the frames that have a true box."""
    return np.flatnonzero(~np.isnan(truth[:, 0]))


def find_clips(folder: Path, patterns: Sequence[str] = ()) -> list[Clip]:
    """The sequences in `folder`, or the one that it is, whose names match any of `patterns`."""
    folders = [path.parent for at in ("", "*/") for path in sorted(folder.glob(at + TRUTH_FILE))]
    if not folders:
        raise InputError(f"{folder} holds no sequence: a folder with {TRUTH_FILE} and its video.")
    chosen = set() if patterns else set(folders)
    for pattern in patterns:
        matches = {one for one in folders if fnmatch(one.resolve().name.lower(), pattern.lower())}
        if not matches:
            raise InputError(f"{folder} has no sequence named {pattern!r}.")
        chosen |= matches
    return [_read_clip(one) for one in folders if one in chosen]


def _read_clip(folder: Path) -> Clip:
    sources = [folder / name for name in ("video.mp4", "img") if (folder / name).exists()]
    if not sources:
        raise InputError(f"{folder} has neither video.mp4 nor img/.")
    path, boxes = folder / TRUTH_FILE, []
    for number, line in enumerate(path.read_text("utf-8-sig", "replace").splitlines(), 1):
        if cells := line.replace(",", " ").replace(";", " ").split():
            try:
                x, y, w, h = map(float, cells)
            except ValueError:
                raise InputError(f"{path}, line {number}: a box is four numbers.") from None
            boxes.append((x - 1, y - 1, w, h) if w > 0 and h > 0 else (np.nan,) * 4)  # 1-based
    truth = np.array(boxes).reshape(-1, 4)
    if len(truth) < 2 or np.isnan(truth[0]).any() or np.isnan(truth[1:]).all():
        raise InputError(f"{path} needs a box on its first line and on a later one.")
    listed = folder / "attrs.txt"
    words = re.findall(r"\w+", listed.read_text("utf-8-sig", "replace")) if listed.exists() else []
    attributes = tuple(word.upper() for word in words)
    return Clip(folder.resolve().name, sources[0], truth, len(truth), attributes)
