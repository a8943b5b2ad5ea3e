"""Lessons: a scene, runs of the trackers on it, and pages that talk about them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from boxtrail.errors import InputError
from boxtrail.geometry import Box
from boxtrail.results import Overlay
from boxtrail.teaching.scene import Scene, read_scene
from boxtrail.teaching.stages import STAGES
from boxtrail.teaching.tables import Table
from boxtrail.trackers import TITLES, Settings, settings_class

MOST_RUNS = 6
MOST_PAGES = 50
LONGEST_TEXT = 2000
OVERLAYS = ("box", "truth", "samples", "best", *(overlay.value for overlay in Overlay))
VIEWS = ("none", "samples", "best", "patches", "search", "memory")
CHARTS = ("overlap", "confidence", "patches")
_KEYS = ("title", "summary", "scene", "run", "page")
_RUN_KEYS = ("name", "tracker", "settings", "corrections", "moves")
_PAGE_KEYS = (
    "title",
    "text",
    "runs",
    "frames",
    "overlays",
    "view",
    "chart",
    "zoom",
    "stage",
    "try",
)


@dataclass(frozen=True)
class Take:
    """One run of a tracker, from the target's first box."""

    name: str
    tracker: str
    settings: Settings
    corrections: tuple[int, ...] = ()
    """Frames on which it is given the true box, and learns from it."""
    moves: tuple[int, ...] = ()
    """Frames on which it is put on the true box, and learns nothing."""
    drawn: tuple[tuple[int, Box], ...] = ()
    """Corrections that the user has made in the lesson, by frame."""

    def with_setting(self, name: str, value: Any) -> Take:
        return replace(self, settings=replace(self.settings, **{name: value}))


@dataclass(frozen=True)
class Page:
    title: str
    text: str
    takes: tuple[str, ...]
    """One name, or two to show side by side."""
    frames: tuple[int, int] | None
    """It plays from the first to the second; None stays on the frame on screen."""
    overlays: tuple[str, ...] = ()
    view: str = "none"
    chart: str = "overlap"
    zoom: float = 1.0
    stage: str = ""
    """A stage of the walk-through, which then decides the overlays and the view."""
    settings: tuple[str, ...] = ()
    """Of the first take, to offer under the text."""


@dataclass(frozen=True)
class Lesson:
    title: str
    summary: str
    scene: Scene
    takes: tuple[Take, ...]
    pages: tuple[Page, ...]


def built_in_lessons() -> dict[str, Traversable]:
    """By name, in teaching order: `1-particles.toml` is `particles`."""
    found = sorted((files("boxtrail.resources") / "lessons").iterdir(), key=lambda file: file.name)
    return {
        file.name.removesuffix(".toml").partition("-")[2]: file
        for file in found
        if file.name.endswith(".toml")
    }


def find_lesson(name: str) -> Lesson:
    """A built-in lesson by its name, or a lesson file by its path."""
    known = built_in_lessons()
    if file := known.get(name.strip().lower()):
        return read_lesson(file)
    if Path(name).is_file():
        return read_lesson(Path(name))
    raise InputError(
        f"There is no lesson or file {name!r}; choose {', '.join(known)}, or name a lesson file."
    )


def demo_scene() -> Scene:
    return read_scene(Table.read(files("boxtrail.resources") / "demo.toml", ["scene"]))


def read_lesson(file: Traversable) -> Lesson:
    table = Table.read(file, _KEYS)
    title, summary, scene = table.text("title"), table.text("summary", "", 200), read_scene(table)
    runs = table.tables("run", _RUN_KEYS, MOST_RUNS, fewest=0) or [Table({}, "")]
    takes = [_take(run, scene) for run in runs]
    if len({take.name.lower() for take in takes}) < len(takes):
        table.refuse("each run needs a name of its own.")
    pages = [_page(page, scene, takes) for page in table.tables("page", _PAGE_KEYS, MOST_PAGES)]
    return Lesson(title, summary, scene, tuple(takes), tuple(pages))


def _take(table: Table, scene: Scene) -> Take:
    tracker, values = table.choice("tracker", TITLES, "mrcnn"), table.table("settings").values
    try:
        preset = values.pop("preset", "default")
        settings = settings_class(tracker).build(preset, **values)
    except InputError as error:
        table.refuse(str(error))
    corrections, moves = (
        tuple(table.integers(key, 1, scene.frames - 1)) for key in ("corrections", "moves")
    )
    name = table.text("name", "", 40) or TITLES[tracker]
    return Take(name, tracker, settings, corrections, moves)


def _page(table: Table, scene: Scene, takes: Sequence[Take]) -> Page:
    trackers = {take.name: take.tracker for take in takes}
    names = table.choices("runs", trackers, [takes[0].name])
    if len(names) not in (1, 2):
        table.refuse("runs must name one run, or two to show side by side.")
    frames = table.integers("frames", 0, scene.frames - 1) or [0, scene.frames - 1]
    if len(frames) > 2 or frames[0] > frames[-1]:
        table.refuse("frames must be one frame, or [first, last] in that order.")
    tracker = trackers[names[0]]
    stage = table.choice("stage", STAGES[tracker], "")
    if stage and len(names) > 1:
        table.refuse("a page with a stage shows one run.")
    return Page(
        table.text("title"),
        table.text("text", "", LONGEST_TEXT),
        names,
        (frames[0], frames[-1]),
        table.choices("overlays", OVERLAYS, ["box", "truth"]),
        table.choice("view", VIEWS, "none"),
        table.choice("chart", CHARTS, "overlap"),
        table.number("zoom", 1, 4, 1),
        stage,
        table.choices("try", settings_class(tracker).about(), []),
    )
