"""The one owner of the annotations. Only one thread changes it; views and the file listen."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto

import numpy as np

from boxtrail.errors import BoxtrailError
from boxtrail.footage import Footage
from boxtrail.project.changes import Change, Contents, Edit, Run
from boxtrail.project.rows import (
    NO_ROWS,
    Rows,
    between,
    is_protected,
    overlaid,
    pick,
    with_columns,
)
from boxtrail.project.track import Annotations, Track, Vocabulary

HISTORY_BYTES = 256 << 20


class Cause(Enum):
    EDIT = auto()
    RUN = auto()
    HISTORY = auto()


@dataclass(frozen=True)
class Event:
    cause: Cause
    changes: tuple[Change, ...]


@dataclass(frozen=True)
class _Step:
    """How to reverse one thing that was done."""

    title: str
    changes: tuple[Change, ...]
    vocabulary: Vocabulary


class Project:
    def __init__(self, contents: Contents) -> None:
        self.footage = contents.annotations.footage
        self.vocabulary = contents.annotations.vocabulary
        self.next_id = contents.next_id
        self.runs = contents.runs
        self.revisions: Counter[int] = Counter()
        """Raised by each edit to an object's frames; results for an older one are dropped."""
        self.lineages: Counter[int] = Counter()
        """Raised when what an object's tracker taught itself may no longer hold."""
        self.listeners: list[Callable[[Event], None]] = []
        self._tracks = {track.id: track for track in contents.annotations.tracks}
        self._undo: list[_Step] = []
        self._redo: list[_Step] = []
        self._before_run: dict[int, Track] = {}

    @property
    def tracks(self) -> Mapping[int, Track]:
        """In order of id."""
        return self._tracks

    @property
    def annotations(self) -> Annotations:
        return Annotations(self.footage, tuple(self._tracks.values()), self.vocabulary)

    @property
    def contents(self) -> Contents:
        return Contents(self.annotations, self.next_id, self.runs)

    @property
    def undo_title(self) -> str:
        return "Tracking" if self._before_run else self._undo[-1].title if self._undo else ""

    @property
    def redo_title(self) -> str:
        return self._redo[-1].title if self._redo else ""

    def apply(self, title: str, edit: Edit | Track) -> None:
        """Make the user's edit, as one undo step."""
        if isinstance(edit, Track):
            edit = Edit((edit,))
        wanted = {track.id: track for track in edit.tracks} | dict.fromkeys(edit.deleted)
        changes = [Change.of(id, self._tracks.get(id), new) for id, new in wanted.items()]
        for change in changes:
            old = self._tracks.get(change.id)
            if old and old.locked and (change.span or not change.details):
                raise BoxtrailError(f"{old.name} is locked; unlock it to change it.")
        self.close_run()
        if edit.moves_identity:
            self.lineages.update(wanted.keys())
        step = _Step(title, tuple(changes), edit.vocabulary or self.vocabulary)
        self._redo.clear()
        self._perform(step, self._undo, Cause.EDIT)

    def undo(self) -> None:
        self.close_run()
        self._revisit(self._undo, self._redo)

    def redo(self) -> None:
        self._revisit(self._redo, self._undo)

    def relink(self, footage: Footage) -> None:
        self.footage = footage
        self._announce(Cause.EDIT, ())

    def record(self, id: int, revision: int, run: Run, rows: Rows) -> None:
        """Keep a run's rows, unless they are stale or would change what the user decided."""
        track = self._tracks.get(id)
        if track is None or track.locked or revision != self.revisions[id] or not len(rows):
            return
        first, last = rows["frame"][[0, -1]].tolist()
        old = between(track.rows, first, last)
        rows = pick(rows, ~np.isin(rows["frame"], old["frame"][is_protected(old)]))
        if not len(rows):
            return
        occluded = old["frame"][old["occluded"]]
        rows = with_columns(rows, occluded=np.isin(rows["frame"], occluded))
        if run.id not in self.runs:
            self.runs = {**self.runs, run.id: run}
        self._before_run.setdefault(id, track)
        self._redo.clear()
        change = Change(id, replace(track, rows=NO_ROWS), (first, last), overlaid(old, rows))
        self._store([change])
        self._announce(Cause.RUN, (change,))

    def close_run(self) -> None:
        """Everything recorded since the last call becomes one undo step."""
        if self._before_run:
            back = (Change.of(id, self._tracks[id], old) for id, old in self._before_run.items())
            self._push(self._undo, _Step("Tracking", tuple(back), self.vocabulary))
            self._before_run = {}

    def _revisit(self, source: list[_Step], target: list[_Step]) -> None:
        if source:
            step = source.pop()
            self.lineages.update(change.id for change in step.changes if change.span)
            self._perform(step, target, Cause.HISTORY)

    def _perform(self, step: _Step, history: list[_Step], cause: Cause) -> None:
        back = tuple(change.reversed(self._tracks.get(change.id)) for change in step.changes)
        self._store(step.changes)
        self._push(history, _Step(step.title, back, self.vocabulary))
        self.vocabulary = step.vocabulary
        self.revisions.update(c.id for c in step.changes if c.span or not c.details)
        self._announce(cause, step.changes)

    def _store(self, changes: Iterable[Change]) -> None:
        added = False
        for change in changes:
            track = change.applied_to(self._tracks.get(change.id))
            if track is None:
                del self._tracks[change.id]
            else:
                added |= track.id not in self._tracks
                self._tracks[track.id] = track
                self.next_id = max(self.next_id, track.id + 1)
        if added:
            self._tracks = dict(sorted(self._tracks.items()))

    @staticmethod
    def _push(history: list[_Step], step: _Step) -> None:
        history.append(step)
        size = sum(change.rows.nbytes for kept in history for change in kept.changes)
        while size > HISTORY_BYTES and len(history) > 1:
            size -= sum(change.rows.nbytes for change in history.pop(0).changes)

    def _announce(self, cause: Cause, changes: tuple[Change, ...]) -> None:
        event = Event(cause, changes)
        for listener in self.listeners:
            listener(event)
