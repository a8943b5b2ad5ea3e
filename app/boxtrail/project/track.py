"""Annotated objects and their vocabulary. All immutable, so any thread may hold them."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from boxtrail.footage import Footage
from boxtrail.geometry import Box
from boxtrail.project.rows import (
    NO_ROWS,
    Rows,
    Source,
    between,
    has_box,
    is_keyframe,
    is_protected,
    pick,
    position,
)

DEFAULT_LABEL = "object"
# Okabe and Ito's colours for colour-blind eyes, then three of Paul Tol's.
PALETTE = (
    *("#e69f00", "#56b4e9", "#009e73", "#f0e442", "#cc79a7", "#d55e00", "#0072b2"),
    *("#99ddff", "#ffaabb", "#bbcc33"),
)


class Attribute(NamedTuple):
    """Something that the project records about objects, as text."""

    name: str
    choices: tuple[str, ...] = ()
    """Empty for free text."""
    per_frame: bool = False


class AttributeSpan(NamedTuple):
    """A per-frame attribute's value from `first` to `last`, both included."""

    name: str
    first: int
    last: int
    value: str


@dataclass(frozen=True)
class Vocabulary:
    labels: tuple[str, ...] = ()
    attributes: tuple[Attribute, ...] = ()


class FrameBox(NamedTuple):
    frame: int
    box: Box
    source: str
    confidence: float | None
    occluded: bool


@dataclass(frozen=True, eq=False)
class Track:
    """One object through the video."""

    id: int
    """From 1, and never given to another object of the project."""
    label: str = DEFAULT_LABEL
    rows: Rows = field(default_factory=lambda: NO_ROWS, repr=False)
    colour: str = ""
    """As #rrggbb; if empty, the palette's for this id."""
    tracker: str = "mrcnn"
    hidden: bool = False
    locked: bool = False
    attributes: Mapping[str, str] = field(default_factory=dict)
    attribute_spans: tuple[AttributeSpan, ...] = ()

    def __post_init__(self) -> None:
        self.rows.flags.writeable = False

    @property
    def name(self) -> str:
        return f"{self.label} {self.id}"

    @property
    def shown_colour(self) -> str:
        return self.colour or PALETTE[(self.id - 1) % len(PALETTE)]

    @property
    def visible(self) -> Rows:
        """The rows that have a box."""
        return pick(self.rows, has_box(self.rows))

    @cached_property
    def keyframes(self) -> np.ndarray:
        """The frames with a manual box."""
        return self.rows["frame"][is_keyframe(self.rows)]

    @cached_property
    def reviewed(self) -> int:
        """How many frames the user drew, marked absent or accepted."""
        return int(np.count_nonzero(is_protected(self.rows)))

    @cached_property
    def extent(self) -> range:
        """From the first row's frame to the last's."""
        frames = self.rows["frame"]
        return range(frames[0], frames[-1] + 1) if len(frames) else range(0)

    def row_at(self, frame: int) -> Rows:
        """One row, or none."""
        return between(self.rows, frame, frame) if int(frame) in self.extent else NO_ROWS

    def box_at(self, frame: int) -> Box | None:
        boxes = self.row_at(frame)["box"].tolist()
        return Box(*boxes[0]) if boxes and not math.isnan(boxes[0][0]) else None

    def run_at(self, frame: int) -> int:
        """The pass that tracked `frame`, as in the rows' `run` column; 0 if none did."""
        return int(self.row_at(frame)["run"].sum())

    def row_near(self, frame: int) -> Rows:
        """The row on `frame` or the last before it; before the first row, that one."""
        return self.rows[max(position(self.rows, frame + 1) - 1, 0) :][:1]

    def box_near(self, frame: int) -> Box | None:
        """The box on `frame` or the last before it; before the first box, that one."""
        if box := self.box_at(frame):
            return box
        if not len(self._boxed):
            return None
        earlier = int(self._boxed.searchsorted(frame, "right"))
        return self.box_at(self._boxed[max(earlier - 1, 0)])

    @cached_property
    def _boxed(self) -> np.ndarray:
        return self.rows["frame"][has_box(self.rows)]

    def attributes_at(self, frame: int) -> dict[str, str]:
        covering = (span for span in self.attribute_spans if span.first <= frame <= span.last)
        return {**self.attributes, **{span.name: span.value for span in covering}}

    def boxes(self) -> Iterator[FrameBox]:
        rows = self.visible
        words = [source.word for source in Source]
        columns = (rows[name].tolist() for name in FrameBox._fields)
        for frame, box, source, confidence, occluded in zip(*columns, strict=True):
            known = None if math.isnan(confidence) else confidence
            yield FrameBox(frame, Box(*box), words[source], known, occluded)


@dataclass(frozen=True, eq=False)
class Annotations:
    """A project's whole content at one moment: what formats read and write."""

    footage: Footage
    tracks: tuple[Track, ...] = ()
    vocabulary: Vocabulary = Vocabulary()
