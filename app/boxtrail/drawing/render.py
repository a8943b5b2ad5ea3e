"""The video, or one frame, with its annotations painted on."""

import sys
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import cv2
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QPainter, QTransform
from PySide6.QtWidgets import QApplication

from boxtrail.assist.evidence import EvidenceCache
from boxtrail.drawing.marks import image_of
from boxtrail.drawing.scene import Scene, paint_scene
from boxtrail.errors import InputError
from boxtrail.footage import Picture
from boxtrail.formats.wording import counted
from boxtrail.media import Video, VideoWriter, write_image
from boxtrail.project.track import Annotations
from boxtrail.results import Overlay, Progress, no_progress
from boxtrail.storage import staged

SUFFIXES = (".mp4", ".gif", ".png")
TEXT_PIXELS = 12
PLAIN_HEIGHT = 720
"""Taller pictures get thicker lines and larger text."""
LONGEST_GIF_SIDE = 800


def start_painting_without_window() -> None:
    """Text needs an application, which then lives until the program ends."""
    if not QApplication.instance():
        QApplication(["boxtrail", *["-platform", "offscreen"] * (sys.platform == "linux")])


def render(
    annotations: Annotations,
    video: Video,
    target: Path,
    frames: range,
    overlays: Collection[Overlay] = (),
    *,
    overwrite: bool = False,
    progress: Progress = no_progress,
) -> list[str]:
    """A PNG is of the first of `frames`. Returns notes on what could not be drawn."""
    footage, suffix = annotations.footage, target.suffix.lower()
    if suffix not in SUFFIXES:
        raise InputError(f"{target.name}: the name must end in .mp4, .gif or .png.")
    source, place = video.path.resolve(), target.resolve()
    if place == source or (suffix == ".png" and place.parent == source):
        raise InputError(f"{target} would change the project's own video; choose another name.")
    shrink = min(LONGEST_GIF_SIDE / max(footage.size), 1) if suffix == ".gif" else 1
    width, height = (max(round(side * shrink), 1) for side in footage.size)
    with staged(target, overwrite) as draft, closing(EvidenceCache()) as evidence:
        artist = _Artist(annotations, video, (width, height), overlays, evidence)
        if suffix == ".png":
            write_image(draft, artist.painted(frames[0]))
        else:
            with VideoWriter(draft, width, height, footage.rate) as writer:
                for done, frame in enumerate(frames, 1):
                    writer.write(artist.painted(frame), footage.times[frame])
                    progress(done, len(frames))
    if not artist.bare_frames:
        return []
    return [
        f"Overlays are missing on {counted(artist.bare_frames, 'frame')}: what the tracker "
        "weighed there is not in this computer's cache. Track those frames again to have it."
    ]


@dataclass
class _Artist:
    annotations: Annotations
    video: Video
    size: tuple[int, int]
    overlays: Collection[Overlay]
    evidence: EvidenceCache
    bare_frames: int = 0

    def painted(self, frame: int) -> Picture:
        picture, (width, height) = self.video[frame], self.size
        view = QTransform.fromScale(width / self.video.width, height / self.video.height)
        if not view.isIdentity():  # before painting, so that lines and text stay sharp
            picture = cv2.resize(picture, self.size, interpolation=cv2.INTER_AREA)
        image, font = image_of(picture), QFont()
        font.setPixelSize(TEXT_PIXELS)
        with QPainter(image) as painter:
            painter.setFont(font)
            paint_scene(painter, self._scene(frame), view, QRectF(image.rect()))
        return picture

    def _scene(self, frame: int) -> Scene:
        tracks = self.annotations.tracks
        shown = [track for track in tracks if frame in track.extent and not track.hidden]
        runs = [run for track in shown if self.overlays and (run := track.run_at(frame))]
        steps = [step for run in runs if (step := self.evidence.get(run, frame))]
        self.bare_frames += len(steps) < len(runs)
        scale = max(min(self.size) / PLAIN_HEIGHT, 1)
        return Scene(frame, shown, steps, self.overlays, scale=scale)
