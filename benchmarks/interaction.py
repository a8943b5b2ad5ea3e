"""Times the window on the long workload. Each part starts the program afresh.

python benchmarks/interaction.py FOLDER [PART ...]

It needs a screen (Xvfb with a window manager will do), and reads memory from Linux's /proc.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from watched_window import WatchedWindow

KEY_REPEAT_SECONDS = 1 / 30
HELD_FRAMES = 600
JUMPS = 60
TIMED_FRAMES = 400
LONG_RUN_FRAMES = 10_000

Figures = Iterator[tuple[str, str]]


def spread(seconds: list[float], percentile: int = 95) -> str:
    ordered = sorted(seconds)
    typical = ordered[(len(ordered) - 1) * percentile // 100]
    return (
        f"{1000 * typical:.0f} ms at the {percentile}th percentile, {1000 * ordered[-1]:.0f} worst"
        + f" (median {1000 * ordered[len(ordered) // 2]:.0f})" * (percentile != 50)
    )


def memory() -> str:
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return f"{pages * os.sysconf('SC_PAGE_SIZE') >> 20} MB"


def hold_key(user: WatchedWindow, key: str, direction: int, count: int) -> str:
    delays = []
    for _ in range(count):
        frame, began = user.workspace.frame + direction, user.press(key)
        delays.append(user.painted(frame, began))
        user.rest(began + KEY_REPEAT_SECONDS - time.time())
    return spread(delays)


def step(user: WatchedWindow) -> Figures:
    for name, key, direction, start in (("forwards", "F", 1, 9000), ("back", "D", -1, 27_000)):
        user.go_to(start)
        user.rest(0.5)  # a key begins to repeat after this long
        yield f"Step {name}", hold_key(user, key, direction, HELD_FRAMES)


def jump(user: WatchedWindow) -> Figures:
    import cv2
    import numpy as np

    frames = np.random.default_rng(0).integers(user.workspace.length, size=JUMPS).tolist()
    yield "Jump", spread([user.go_to(frame) for frame in frames])
    user.rest(1)
    waits, peer, delays = list(user.waits), cv2.VideoCapture(user.workspace.video.path), []
    for frame in frames:
        began = time.time()
        peer.set(cv2.CAP_PROP_POS_FRAMES, frame)
        peer.read()
        delays.append(time.time() - began)
    user.rest(0.1)
    user.waits = waits
    yield "OpenCV's seek", spread(delays)


def edit(user: WatchedWindow) -> Figures:
    user.go_to(18_001)
    delays: dict[str, list[float]] = {"K": [], "Ctrl+Z": []}
    file, saves = user.workspace.file, []
    announce = file.on_save
    file.on_save = lambda: (saves.append(time.time()), announce())
    for key in [*delays] * 30:
        user.rest(0.15)
        began = user.press(key)
        user.wait(lambda began=began: file.saved and saves[-1:] > [began])
        delays[key].append(max(saves[-1] - began, user.painted(18_001, began)))
    yield "Edit, saved and shown", spread(delays["K"])
    yield "Undo, saved and shown", spread(delays["Ctrl+Z"])


def crowd(user: WatchedWindow) -> Figures:
    from dataclasses import replace

    from boxtrail.project.changes import Edit

    whole = list(user.workspace.tracks.values())
    parts = [
        replace(whole[n % 6], id=7 + n, rows=whole[n % 6].rows[n * 70 :][:432]) for n in range(500)
    ]
    user.workspace.project.apply("Crowd", Edit(tuple(parts), tuple(user.workspace.tracks)))
    user.go_to(9000)
    user.wait(lambda: user.workspace.file.saved)
    user.rest(1)
    user.waits.clear()
    yield "Step among 500 objects", hold_key(user, "F", 1, 150)


def draw_and_track(user: WatchedWindow) -> float:
    """Seconds from the first box to the first tracked frame on screen."""
    from boxtrail.geometry import Box

    corners = Box.of(json.loads(os.environ["FIRST_BOX"])).corners
    began = user.drag(corners[:2], corners[2:])
    user.rest(0.01)
    user.press("T")
    return user.wait(lambda: user.paintings[-1][1]) - began


def track(user: WatchedWindow) -> Figures:
    from boxtrail.project.rows import is_keyframe

    workspace = user.workspace
    yield "First box to first tracked frame", f"{draw_and_track(user):.2f} s"
    began = user.wait(lambda: workspace.frame >= 20)
    first = workspace.frame
    seconds = user.wait_quietly(lambda: workspace.frame >= first + TIMED_FRAMES) - began
    yield "Tracking in the window", f"{(workspace.frame - first) / seconds:.0f} frames/s"
    delays = []
    for _ in range(8):
        user.wait(lambda: workspace.track.box_at(workspace.frame))
        frame, box = workspace.frame, workspace.track.box_at(workspace.frame)
        began = user.drag(box.centre, box.moved(16, 0).centre)
        delays.append(user.wait(lambda frame=frame: user.paintings[-1][1] > frame) - began)
        if not is_keyframe(workspace.track.row_at(frame)).any():
            raise RuntimeError("The drag made no correction.")
        user.rest(0.5)
    yield "Correction to next tracked frame", spread(delays, 50)
    user.press("Esc")
    user.go_to(1)
    user.rest(0.5)
    began = user.press("Space")
    user.rest(5)
    shown = {frame for at, frame in user.paintings if at > began}
    yield "Playback with overlays", f"{len(shown) / 5:.1f} pictures/s"


def unattended(video: Path) -> str:
    """The command's own loop, timed between the same frames as the window."""
    from boxtrail import Box, open_video
    from boxtrail.assist import Plan, Task, run_to_end
    from boxtrail.project import edits
    from boxtrail.project.file import ProjectFile
    from boxtrail.trackers import settings_class

    times = []
    with (
        open_video(video) as pictures,
        ProjectFile(video.with_name("command.boxtrail"), pictures.footage) as file,
    ):
        box = Box.of(json.loads(os.environ["FIRST_BOX"]))
        file.project.apply("Draw", edits.new_track(file.project, 0, box, "object", "mrcnn"))
        plans, settings = (
            {1: [Plan(Task.FOLLOW, 0, 20 + TIMED_FRAMES)]},
            {"mrcnn": settings_class("mrcnn")()},
        )
        run_to_end(file.project, pictures, plans, settings, lambda *_: times.append(time.time()))
    return f"{TIMED_FRAMES / (times[19 + TIMED_FRAMES] - times[19]):.0f} frames/s"


def long_run(user: WatchedWindow) -> Figures:
    draw_and_track(user)
    for frame in (LONG_RUN_FRAMES // 10, LONG_RUN_FRAMES // 2, LONG_RUN_FRAMES):
        user.wait(lambda frame=frame: user.workspace.frame >= frame)
        yield f"Memory after {frame} frames", memory()


PARTS: dict[str, Callable[[WatchedWindow], Figures]] = {
    part.__name__: part for part in (step, jump, edit, crowd, track, long_run)
}
UNANNOTATED = ("track", "long_run")


def measure(part: str, video: Path, started: float) -> None:
    from watched_window import WatchedWindow

    from boxtrail.cli.window import show_window

    def figures(user: WatchedWindow) -> Figures:
        user.wait(user.window.isActiveWindow)
        yield "Start to window", f"{time.time() - started:.2f} s"
        began = time.time()
        user.window.files.open(video)
        yield "Open to first picture", f"{user.painted(0, began):.2f} s"
        yield "Open to ready", f"{user.wait(lambda: user.workspace.project) - began:.2f} s"
        user.wait(lambda: hasattr(sys.modules.get("boxtrail.trackers.mrcnn.tracker"), "create"))
        yield "Open to torch loaded", f"{time.time() - began:.2f} s"
        user.rest(2)  # the time that it takes to find the object and draw its box
        yield from PARTS[part](user)
        yield "Wait of the GUI thread", spread(user.waits, 99)
        yield "Memory", memory()

    def begin(window) -> None:
        try:
            for name, figure in figures(WatchedWindow(window)):
                print(f"  {name:36}{figure}", flush=True)
        except Exception as error:
            print(f"  Failed: {error!r}")
        window.workspace.background.post(window.close)

    show_window(begin)


def main(folder: Path, parts: list[str]) -> None:
    import numpy as np
    import workload

    made = workload.build(folder)
    os.environ.setdefault("GOMP_SPINCOUNT", "1000")  # as the program does
    os.environ["FIRST_BOX"] = json.dumps(workload.true_boxes(0, np.zeros(1))[0].tolist())
    for part in parts:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            video = Path(scratch, made.video.name)
            video.hardlink_to(made.video)
            if part not in UNANNOTATED:
                shutil.copy(made.project, scratch)
            print(part, flush=True)
            private = os.environ | {f"XDG_{kind}_HOME": scratch for kind in ("CONFIG", "STATE")}
            command = [sys.executable, __file__, "--measure", part, video, str(time.time())]
            subprocess.run(command, env=private, check=True)
            if part == "track":
                print(f"  {'Tracking without the window':36}{unattended(video)}")


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["--measure", part, video, started]:
            measure(part, Path(video), float(started))
        case [folder, *parts] if set(parts) <= PARTS.keys():
            main(Path(folder), parts or list(PARTS))
        case _:
            sys.exit(f"{__doc__}\nParts: {', '.join(PARTS)}")
