"""Time tracking beyond the steady loop: start-up, a correction, 4K frames, six objects at once.

python benchmarks/tracking.py FOLDER [mrcnn | mdt] [NAME=VALUE...]

FOLDER keeps the generated footage. NAME=VALUE changes a setting, as in precision=float32.
"""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from workload import SIZES, build, true_boxes

from boxtrail import open_video
from boxtrail.assist import Plan, Task, run_to_end
from boxtrail.cli.options import setting_values
from boxtrail.evaluation import protocols
from boxtrail.evaluation.entrants import Entrant
from boxtrail.footage import Picture
from boxtrail.media import Video, write_image
from boxtrail.project.changes import Contents
from boxtrail.project.document import Project
from boxtrail.project.rows import make_rows
from boxtrail.project.track import Annotations, Track
from boxtrail.trackers import settings_class

FRAMES = 40
TRUTH = true_boxes(0, np.arange(FRAMES))


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def whole_command(name: str, changes: Sequence[str], pictures: list[Picture]) -> float:
    """`boxtrail track` on two frames, from a new process to the saved file."""
    with TemporaryDirectory() as folder:
        for frame in (0, 1):
            write_image(Path(folder, f"{frame}.jpg"), pictures[frame])
        command = [sys.executable, "-m", "boxtrail", "track", folder, "--tracker", name]
        command += ["--box", ",".join(map(str, TRUTH[0])), "-o", f"{folder}/out.csv"]
        command += [f"--set={change}" for change in changes]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def answers(entrant: Entrant, pictures: list[Picture]) -> tuple[float, float]:
    """Median seconds to the next tracked frame: from a first box, and from a correction."""
    starts, corrections = [], []
    for seed in range(3):
        began = time.perf_counter()
        tracker = entrant.create(seed)
        tracker.start(pictures[0], TRUTH[0])
        tracker.step(pictures[1])
        starts.append(time.perf_counter() - began)
    for frame in range(2, FRAMES):
        began = time.perf_counter()
        if due := frame % 8 == 0:
            tracker.correct(pictures[frame - 1], TRUTH[frame - 1])
        tracker.step(pictures[frame])
        if due:
            corrections.append(time.perf_counter() - began)
    return median(starts), median(corrections)


def boxes_a_second(entrant: Entrant, video: Video, objects: int) -> float:
    """Through the scheduler, with decoding and recording, once every object has started."""
    tracks = tuple(
        Track(n + 1, rows=make_rows(0, true_boxes(n, np.zeros(1))), tracker=entrant.name)
        for n in range(objects)
    )
    project = Project(Contents(Annotations(video.footage, tracks), objects + 1))
    plans = {track.id: [Plan(Task.FOLLOW, 0, 2 * FRAMES)] for track in tracks}
    settings = {entrant.name: settings_class(entrant.name).build(**entrant.values)}
    times: list[float] = []
    with video.fork() as unread:
        run_to_end(project, unread, plans, settings, lambda *_: times.append(time.perf_counter()))
    steady = times[3 * objects : -objects]
    return (len(steady) - 1) / (steady[-1] - steady[0])


def measure(folder: Path, name: str, changes: Sequence[str]) -> Iterator[str]:
    entrant = Entrant(name, values=setting_values(changes))
    with open_video(build(folder).loop) as video:
        pictures = [video[frame] for frame in range(FRAMES)]
        start, correction = answers(entrant, pictures)
        yield f"Command on two frames: {whole_command(name, changes, pictures):.2f} s"
        yield f"First box to first tracked frame: {start:.2f} s"
        yield f"Correction to next tracked frame: {correction:.2f} s"
        for title, zoom in (("1080p", 1), ("4K", 2)):
            zoomed = [cv2.resize(picture, None, fx=zoom, fy=zoom) for picture in pictures]
            for one in (entrant, Entrant("csrt")):
                steps, spent = protocols.speed(one.create(0), zoomed, TRUTH * zoom)
                yield f"{title}, {one.title}: {steps / spent:.0f} frames/s"
        for objects in (1, len(SIZES)):
            yield f"{objects} at once: {boxes_a_second(entrant, video, objects):.0f} boxes/s"


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    folder, *rest = sys.argv[1:]
    for line in measure(Path(folder), rest[0] if rest else "mrcnn", rest[1:]):
        print(line, flush=True)
