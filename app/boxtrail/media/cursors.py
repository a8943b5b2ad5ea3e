"""Guesses from the reads so far which frames will be wanted next."""

from collections import Counter
from collections.abc import Callable, Container
from dataclasses import dataclass
from typing import NamedTuple

_STRIDE = 12  # a read this far on still continues a run: playback skips, and keys jump ten
_PATIENCE = 32  # reads after which a cursor that took no part in them is forgotten
_NEAR = 16  # frames kept ready ahead of a run, and on each side of a jump
_FURTHEST_BACK = 600


@dataclass(eq=False)
class Cursor:
    position: int
    direction: int = 0
    """1, -1, or 0 after a jump."""
    last_read: int = 0

    def leads_to(self, number: int) -> bool:
        step = number - self.position
        return abs(step) <= 1 or (abs(step) <= _STRIDE and step * self.direction >= 0)


class Need(NamedTuple):
    """A frame to decode, and the first worth keeping of those passed on the way."""

    number: int
    keep_from: int
    cursor: Cursor


class Cursors:
    """The runs of reads now going on. Together their windows fit in `capacity` frames."""

    def __init__(self, capacity: int, length: int, group_start: Callable[[int], int]) -> None:
        self._capacity = capacity
        self._length = length
        self._group_start = group_start
        self._cursors: list[Cursor] = []  # the one read last comes last
        self._reads = 0
        self.windows: dict[Cursor, range] = {}

    def note(self, number: int) -> Need:
        """Record a read, and say how to decode its frame should that be missing."""
        near = [cursor for cursor in reversed(self._cursors) if cursor.leads_to(number)]
        cursor = min(near, key=lambda c: abs(number - c.position), default=Cursor(number))
        if number != cursor.position:
            cursor.direction = 1 if number > cursor.position else -1
        self._reads += 1
        cursor.position, cursor.last_read = number, self._reads
        self._cursors = [
            other
            for other in self._cursors
            if other is not cursor and self._reads - other.last_read < _PATIENCE
        ] + [cursor]
        self._share_out()
        # A jump is quicker without the frames behind it. They are fetched once it has settled.
        first = self.windows[cursor].start
        return Need(number, first if cursor.direction else max(first, number - 1), cursor)

    def wanted(self, number: int) -> bool:
        return any(number in window for window in self.windows.values())

    def most_urgent(self, cached: Container[int], settled: bool) -> Need | None:
        """The missing frame nearest to its cursor. Jumps count once the reader has `settled`."""
        needs = [
            need
            for cursor, window in self.windows.items()
            if cursor.direction or settled
            for need in (self._ahead(cursor, window, cached), self._behind(cursor, window, cached))
            if need is not None
        ]
        return min(needs, key=lambda need: abs(need.number - need.cursor.position), default=None)

    def _share_out(self) -> None:
        active = [c for c in self._cursors if c.direction or c is self._cursors[-1]]
        counts = Counter(cursor.direction for cursor in active)
        room = max(self._capacity - len(active), 0)
        near = min(_NEAR, room // (2 * len(active)))
        room -= near * (counts[1] + 2 * counts[0])
        far = min(room // (counts[-1] or 1), _FURTHEST_BACK)
        reaches = {1: (0, near), 0: (near, near), -1: (far, 0)}
        self.windows = {}
        for cursor in active:
            before, after = reaches[cursor.direction]
            self.windows[cursor] = range(
                max(cursor.position - before, 0), min(cursor.position + after + 1, self._length)
            )

    @staticmethod
    def _ahead(cursor: Cursor, window: range, cached: Container[int]) -> Need | None:
        missing = (n for n in range(cursor.position + 1, window.stop) if n not in cached)
        number = next(missing, None)
        return None if number is None else Need(number, window.start, cursor)

    def _behind(self, cursor: Cursor, window: range, cached: Container[int]) -> Need | None:
        missing = (n for n in reversed(range(window.start, cursor.position)) if n not in cached)
        number = next(missing, None)
        if number is None:
            return None
        lead, start = cursor.position - number, self._group_start(number)
        # Each pass starts at the keyframe, so it waits until there is room to make it count.
        worthwhile = start >= window.start or lead <= len(window) // 2
        due = lead <= _NEAR + number - start
        return Need(number, window.start, cursor) if worthwhile and due else None
