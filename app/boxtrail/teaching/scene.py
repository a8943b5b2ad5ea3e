"""A scene as data: a landscape, and things that move through it. The first is the target."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from boxtrail.teaching.tables import Table

WIDTH, HEIGHT, RATE = 960, 540, 25
MOST_FRAMES = 750
MOST_THINGS = 30
MOST_WAYPOINTS = 200
LANDSCAPES = ("meadow", "snow", "desert")
COLOURS = {
    "penguin": "#e5484d",
    "robot": "#f08c2e",
    "ball": "#e5484d",
    "balloon": "#d8439c",
    "tree": "#4f9440",
    "fir": "#2f6f52",
    "bush": "#45863c",
    "rock": "#8d8a86",
}
"""Each kind of thing, and its usual colour."""


class Waypoint(NamedTuple):
    frame: int
    x: float
    """Metres to the right of the camera."""
    z: float
    """Metres in front of the camera."""
    lift: float
    """Metres above the ground."""
    turn: float
    """Degrees from facing the camera, towards the right."""


_START = Waypoint(0, 0, 7, 0, 0)
_LIMITS = {"x": (-100, 100), "z": (4, 100), "lift": (0, 20), "turn": (-3600, 3600)}


@dataclass(frozen=True)
class Thing:
    kind: str
    colour: str
    size: float
    path: tuple[Waypoint, ...]


@dataclass(frozen=True)
class Scene:
    landscape: str
    frames: int
    seed: int
    things: tuple[Thing, ...]


def read_scene(lesson: Table) -> Scene:
    table = lesson.table("scene", ("landscape", "frames", "seed", "thing"))
    things = table.tables("thing", ("kind", "colour", "size", "path"), MOST_THINGS)
    return Scene(
        table.choice("landscape", LANDSCAPES, "meadow"),
        table.integer("frames", 2, MOST_FRAMES, 100),
        table.integer("seed", 0, 2**31 - 1, 0),
        tuple(map(_thing, things)),
    )


def _thing(table: Table) -> Thing:
    kind = table.choice("kind", COLOURS)
    colour = table.text("colour", COLOURS[kind]).lower()
    if not re.fullmatch("#[0-9a-f]{6}", colour):
        table.refuse(f'colour must be written like "#e5484d", not {colour!r}.')
    path: list[Waypoint] = []
    for point in table.tables("path", Waypoint._fields, MOST_WAYPOINTS):
        last = path[-1] if path else _START
        if path:
            frame = point.integer("frame", last.frame + 1, MOST_FRAMES)
        else:
            frame = point.integer("frame", 0, MOST_FRAMES, 0)
        pose = (point.number(name, *span, getattr(last, name)) for name, span in _LIMITS.items())
        path.append(Waypoint(frame, *pose))
    return Thing(kind, colour, table.number("size", 0.2, 2.5, 1), tuple(path))
