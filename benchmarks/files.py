"""Times the project file, every format and rendering, on the long job of `workload.py`.

python benchmarks/files.py FOLDER [project] [formats] [render]
"""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from workload import Workload, annotate, build

from boxtrail import open_project, open_video
from boxtrail.formats import FORMATS
from boxtrail.geometry import Box
from boxtrail.project import database, frame_edits
from boxtrail.project.changes import Contents
from boxtrail.project.file import ProjectFile

EDITS = 200


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def command_seconds(*command: object) -> float:
    """As a user meets it: start-up, opening the project and indexing the video all count."""
    words = [str(word) for word in command]
    return seconds(partial(subprocess.run, words, check=True, capture_output=True))


boxtrail_seconds = partial(command_seconds, sys.executable, "-m", "boxtrail")


def time_project(job: Workload, scratch: Path) -> None:
    path = Path(shutil.copy(job.project, scratch))
    opening = [seconds(lambda: ProjectFile(path).close()) for _ in range(3)]
    print(f"open: {np.median(opening):.2f} s ({path.stat().st_size / 1e6:.0f} MB)")
    with ProjectFile(path) as file:
        project, rng = file.project, random.Random(0)

        def edit() -> None:
            track = rng.choice(list(project.tracks.values()))
            frame = rng.randrange(project.footage.length)
            project.apply("Move", frame_edits.set_box(track, frame, Box(10, 20, 30, 40)))

        def saved(change: Callable[[], None]) -> float:
            return seconds(lambda: (change(), file.flush()))

        times = np.array([(saved(edit), saved(project.undo)) for _ in range(EDITS)]) * 1000
    for name, each in zip(("edit", "undo"), times.T, strict=True):
        median, high = np.percentile(each, [50, 95])
        print(f"{name}, saved: median {median:.1f} ms, 95th percentile {high:.1f} ms")


def time_formats(job: Workload, scratch: Path) -> None:
    boxes = sum(len(track.visible) for track in open_project(job.project).tracks)
    for name in FORMATS:
        out, back = scratch / f"{name}{FORMATS[name].suffix}", scratch / f"{name}.boxtrail"
        taken = boxtrail_seconds("export", job.project, "--format", name, "-o", out)
        line = f"{name}: export {taken:.1f} s"
        if FORMATS[name].read:
            taken = boxtrail_seconds("import", out, "--video", job.video, "-o", back)
            line += f", import {taken:.1f} s"
            assert sum(len(track.visible) for track in open_project(back).tracks) == boxes
        print(line, flush=True)


def time_render(job: Workload, scratch: Path) -> None:
    project = scratch / "loop.boxtrail"
    with open_video(job.loop) as video:
        annotations = annotate(video.footage)
    database.create(project, Contents(annotations, len(annotations.tracks) + 1))
    ours = boxtrail_seconds("render", project, "-o", scratch / "ours.mp4")
    print(f"render: {ours:.1f} s for {annotations.footage.length} frames")
    for title, options in (("our settings", "-preset veryfast -crf 18"), ("its defaults", "")):
        encode = ["ffmpeg", "-y", "-i", job.loop, "-c:v", "libx264", *options.split()]
        theirs = command_seconds(*encode, scratch / "theirs.mp4")
        print(
            f"FFmpeg with {title}: {theirs:.1f} s, so render takes {ours / theirs:.2f} times that"
        )


PARTS = {"project": time_project, "formats": time_formats, "render": time_render}

if __name__ == "__main__":
    if len(sys.argv) < 2 or not PARTS.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    workload = build(Path(sys.argv[1]))
    for part in sys.argv[2:] or PARTS:
        with tempfile.TemporaryDirectory(dir=sys.argv[1]) as folder:
            PARTS[part](workload, Path(folder))
