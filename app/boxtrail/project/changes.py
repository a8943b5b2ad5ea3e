"""Differences between two states of a project: what undo keeps and the file writes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from boxtrail.project.rows import NO_ROWS, Rows, between, differing_range, joined, replaced
from boxtrail.project.track import Annotations, Track, Vocabulary


class Run(NamedTuple):
    """What is needed to repeat a tracking run; the settings include the seed and the weights."""

    id: int
    tracker: str
    settings: Mapping[str, Any]


@dataclass(frozen=True)
class Contents:
    """All that a project file holds."""

    annotations: Annotations
    next_id: int = 1
    runs: Mapping[int, Run] = field(default_factory=dict)


@dataclass(frozen=True)
class Edit:
    """What the user asked for, as the objects should be afterwards."""

    tracks: tuple[Track, ...] = ()
    deleted: tuple[int, ...] = ()
    vocabulary: Vocabulary | None = None
    moves_identity: bool = False
    """Frames pass between objects, so what their trackers learnt no longer holds."""


@dataclass(frozen=True)
class Change:
    """One object's new details (None deletes it), and its new rows within `span`."""

    id: int
    details: Track | None
    span: tuple[int, int] | None = None
    rows: Rows = field(default_factory=lambda: NO_ROWS)

    @classmethod
    def of(cls, id: int, old: Track | None, new: Track | None) -> Change:
        if new is None:
            return cls(id, None)
        return cls._within(differing_range(old.rows if old else NO_ROWS, new.rows), id, new)

    def reversed(self, old: Track | None) -> Change:
        """What restores `old`, to which this change is applied."""
        if old is None or self.details is None:
            return Change.of(self.id, None, old)
        return self._within(self.span, self.id, old)

    @classmethod
    def _within(cls, span: tuple[int, int] | None, id: int, new: Track) -> Change:
        # A copy, or the history would keep every version of the whole table alive.
        rows = joined([between(new.rows, *span)]) if span else NO_ROWS
        return cls(id, replace(new, rows=NO_ROWS), span, rows)

    def applied_to(self, track: Track | None) -> Track | None:
        if self.details is None:
            return None
        rows = track.rows if track else NO_ROWS
        return replace(
            self.details, rows=replaced(rows, *self.span, self.rows) if self.span else rows
        )
