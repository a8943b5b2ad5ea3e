"""The long job that the benchmarks share: 20 minutes of 1080p with six annotated objects.

python benchmarks/workload.py FOLDER
"""

import sys
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np

from boxtrail import open_video
from boxtrail.footage import Footage, Picture
from boxtrail.project import database
from boxtrail.project.changes import Contents, Run
from boxtrail.project.rows import FIGURES, Source, make_rows
from boxtrail.project.track import Annotations, Track, Vocabulary
from boxtrail.storage import staged

WIDTH, HEIGHT, RATE = 1920, 1080, 30
FRAMES = 36_000
LOOP_FRAMES = 240
"""Only these are encoded; every path closes on itself, and the long clip repeats their packets."""
GROUP_FRAMES = 2 * RATE
KEYFRAME_SPACING = 300
LABELS = ("person", "person", "car", "person", "car", "bicycle")
SIZES = ((110, 240), (90, 200), (260, 150), (120, 260), (220, 130), (170, 170))


class Workload(NamedTuple):
    video: Path
    project: Path
    """Has a box for every object on every frame. Edit a copy, not this."""
    loop: Path
    """The video's first `LOOP_FRAMES`, as a clip of their own."""


def build(folder: Path) -> Workload:
    """Make whatever `folder` still lacks."""
    made = Workload(folder / "long.mp4", folder / "long.mp4.boxtrail", folder / "loop.mp4")
    if not made.loop.exists():
        _encode_loop(made.loop)
    if not made.video.exists():
        _repeat(made.loop, made.video)
    if not made.project.exists():
        with open_video(made.video) as video:
            runs = {id: Run(id, "mrcnn", {}) for id in range(1, len(SIZES) + 1)}
            database.create(made.project, Contents(annotate(video.footage), len(SIZES) + 1, runs))
    return made


def true_boxes(number: int, frames: np.ndarray) -> np.ndarray:
    """N x 4, for the object `number`, counted from 0."""
    turn = 2 * np.pi * frames / LOOP_FRAMES + number
    x = 330 + 630 * (number % 3) + 190 * np.sin(turn)
    y = 290 + 500 * (number // 3) + 70 * np.sin(2 * turn + number)
    size = np.outer(1 + 0.1 * np.cos(turn), SIZES[number])
    return np.column_stack([np.column_stack([x, y]) - size / 2, size])


def annotate(footage: Footage) -> Annotations:
    """Rows as full as a tracker leaves them, between a keyframe every ten seconds."""
    rng, frames = np.random.default_rng(0), np.arange(footage.length)
    manual = (frames % KEYFRAME_SPACING == 0) | (frames == frames[-1])
    tracks = []
    for number, label in enumerate(LABELS):
        figures = np.zeros(len(frames), FIGURES)
        figures["patch_count"], figures["patch_active"][:, :4] = 4, True
        for name in ("global_confidence", "patch_confidence", "patch_weight"):
            figures[name] = rng.uniform(0.7, 1, figures[name].shape)
        figures[manual] = np.zeros((), FIGURES)
        rows = make_rows(
            frames,
            true_boxes(number, frames),
            source=np.where(manual, Source.MANUAL, Source.TRACKED),
            confidence=np.where(manual, np.nan, figures["global_confidence"]),
            run=np.where(manual, 0, number + 1),
            figures=figures,
        )
        tracks.append(Track(number + 1, label, rows))
    return Annotations(footage, tuple(tracks), Vocabulary(tuple(dict.fromkeys(LABELS))))


def _texture(seed: int, size: tuple[int, int], grains: dict[int, int]) -> Picture:
    """Coloured noise: `grains` maps a grain's size in pixels to its strength."""
    rng = np.random.default_rng(seed)
    picture = np.full((size[1], size[0], 3), 120, np.float32)
    for grain, strength in grains.items():
        noise = rng.normal(0, strength, (size[1] // grain + 1, size[0] // grain + 1, 3))
        picture += cv2.resize(noise.astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    return picture.clip(0, 255).astype(np.uint8)


def _encode_loop(path: Path) -> None:
    sway = 16  # the camera moves too, or the decoder would have nearly nothing to do
    ground = _texture(0, (WIDTH + 2 * sway, HEIGHT), {200: 22, 30: 10, 4: 6})
    things = [_texture(seed, size, {40: 70, 10: 30}) for seed, size in enumerate(SIZES, 1)]
    paths = [true_boxes(n, np.arange(LOOP_FRAMES)).round().astype(int) for n in range(len(SIZES))]
    groups = f"keyint={GROUP_FRAMES}:min-keyint={GROUP_FRAMES}:scenecut=0"
    with staged(path) as draft, av.open(draft, "w") as file:
        stream = file.add_stream("libx264", RATE, {"preset": "veryfast", "x264-params": groups})
        stream.codec_context.width, stream.codec_context.height = WIDTH, HEIGHT
        for frame in range(LOOP_FRAMES):
            left = round(sway * (1 + np.sin(2 * np.pi * frame / LOOP_FRAMES)))
            picture = ground[:, left : left + WIDTH].copy()
            for thing, boxes in zip(things, paths, strict=True):
                x, y, w, h = boxes[frame].tolist()
                picture[y : y + h, x : x + w] = cv2.resize(thing, (w, h))
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        file.mux(stream.encode(None))


def _repeat(loop: Path, path: Path) -> None:
    with staged(path) as draft, av.open(draft, "w") as file:
        for turn in range(FRAMES // LOOP_FRAMES):
            with av.open(loop) as source:
                original = source.streams.video[0]
                if not turn:
                    stream = file.add_stream_from_template(original)
                shift = int(Fraction(turn * LOOP_FRAMES, RATE) / original.time_base)
                for packet in source.demux(original):
                    if packet.size:
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = stream
                        file.mux(packet)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(*build(Path(sys.argv[1])), sep="\n")
