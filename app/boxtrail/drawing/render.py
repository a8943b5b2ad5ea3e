"""The video, or one frame, with its annotations painted on."""

import sys
from collections.abc import Collection
from pathlib import Path

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QGuiApplication, QPainter, QTransform

from boxtrail.assist.evidence import EvidenceCache
from boxtrail.drawing.marks import image_of
from boxtrail.drawing.scene import Scene, paint_scene
from boxtrail.errors import InputError
from boxtrail.footage import Picture
from boxtrail.media import Video, VideoWriter, write_image
from boxtrail.project.track import Annotations
from boxtrail.results import Overlay, Progress, no_progress
from boxtrail.storage import staged

SUFFIXES = (".mp4", ".gif", ".png")
TEXT_PIXELS = 12
PLAIN_HEIGHT = 720
"""Taller pictures get thicker lines and larger text."""


def start_painting_without_window() -> QGuiApplication:
    """Text needs an application. Keep the result for as long as you paint."""
    platform = ["-platform", "offscreen"] if sys.platform == "linux" else []
    running = QGuiApplication.instance()
    return (
        running
        if isinstance(running, QGuiApplication)
        else QGuiApplication(["boxtrail", *platform])
    )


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
        raise InputError(f"{target.name}: the name must end in {', '.join(SUFFIXES)}.")
    if not frames or frames[0] < 0 or frames[-1] >= footage.length:
        raise InputError(
            f"Choose frames from 0 to {footage.length - 1}, the first before the last."
        )
    if target.exists() and target.samefile(video.path):
        raise InputError(f"{target} is the project's own video; choose another name.")
    evidence, dropped = EvidenceCache(), set()

    def painted(frame: int) -> Picture:
        shown = [
            track for track in annotations.tracks if frame in track.extent and not track.hidden
        ]
        runs = (
            [run for track in shown for run in track.row_at(frame)["run"].tolist() if run]
            if overlays
            else []
        )
        steps = [step for run in runs if (step := evidence.get(run, frame))]
        if len(steps) < len(runs):
            dropped.add(frame)
        scale = max(min(footage.size) / PLAIN_HEIGHT, 1)
        return _painted(video[frame], Scene(frame, shown, steps, overlays, scale=scale))

    try:
        with staged(target, overwrite) as draft:
            if suffix == ".png":
                write_image(draft, painted(frames[0]))
            else:
                with VideoWriter(draft, *footage.size, footage.rate) as writer:
                    for done, frame in enumerate(frames, 1):
                        writer.write(painted(frame), footage.times[frame])
                        progress(done, len(frames))
    finally:
        evidence.close()
    if not dropped:
        return []
    return [
        f"{len(dropped):,} frames lack overlays: the window's cache holds no evidence for them."
    ]


def _painted(picture: Picture, scene: Scene) -> Picture:
    image = image_of(picture)
    font = QFont()
    font.setPixelSize(TEXT_PIXELS)
    with QPainter(image) as painter:
        painter.setFont(font)
        paint_scene(painter, scene, QTransform(), QRectF(image.rect()))
    return picture
