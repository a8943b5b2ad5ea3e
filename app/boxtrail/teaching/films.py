"""A scene's video and truth, made once and then kept in the user's cache."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors import numpy as tensors

from boxtrail.errors import InputError
from boxtrail.geometry import Box
from boxtrail.media import VideoWriter, write_image
from boxtrail.results import Progress, no_progress
from boxtrail.storage import FOLDERS, staged
from boxtrail.teaching.scene import HEIGHT, RATE, WIDTH, Scene
lazy from boxtrail.teaching.studio import Studio

_EDITION = 1
"""Raise it when scenes come out differently, so that cached ones are made again."""


@dataclass(frozen=True, eq=False)
class Film:
    video: Path
    boxes: np.ndarray
    """Frames x things x 4, hidden parts included. The first thing is the target."""
    visible: np.ndarray
    """For each frame, the share of the target that nothing covers."""

    @property
    def truth(self) -> np.ndarray:
        """Frames x 4: the target's boxes."""
        return self.boxes[:, 0]


def film_of(scene: Scene, progress: Progress = no_progress) -> Film:
    folder = _folder(scene)
    video, truth = folder / f"{scene.things[0].kind}.mp4", folder / "truth.safetensors"
    try:
        if video.is_file():
            return Film(video, **tensors.load(truth.read_bytes()))
    except FileNotFoundError, SafetensorError:
        pass
    with staged(truth, overwrite=True) as truth_draft, staged(video, overwrite=True) as draft:
        known = _shoot(scene, draft, progress)
        truth_draft.write_bytes(tensors.save(known))
    return Film(video, **known)


def poster_of(scene: Scene) -> Path:
    """A picture from the scene, without making all of it."""
    path = _folder(scene) / "poster.jpg"
    if not path.is_file():
        with staged(path, overwrite=True) as draft:
            write_image(draft, Studio(scene).shoot(scene.frames // 3).picture)
    return path


def _shoot(scene: Scene, video: Path, progress: Progress) -> dict[str, np.ndarray]:
    studio, boxes, visible = Studio(scene), [], []
    with VideoWriter(video, WIDTH, HEIGHT, RATE) as writer:
        for frame in range(scene.frames):
            progress(frame, scene.frames)
            shot = studio.shoot(frame)
            if not frame and not Box.of(shot.boxes[0]).clipped(WIDTH, HEIGHT).area:
                raise InputError("The scene's first thing is the target: it must start in view.")
            writer.write(shot.picture, frame / RATE)
            boxes.append(shot.boxes)
            visible.append(shot.visible)
    return {"boxes": np.array(boxes), "visible": np.array(visible)}


def _folder(scene: Scene) -> Path:
    key = hashlib.sha256(repr((_EDITION, scene)).encode()).hexdigest()[:12]
    return FOLDERS.user_cache_path / "scenes" / key
