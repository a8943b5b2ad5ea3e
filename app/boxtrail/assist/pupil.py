"""One object's tracker, kept in step with the boxes that the user has drawn."""

from collections.abc import Iterator

import numpy as np

from boxtrail.assist.plans import Pictures
from boxtrail.errors import BoxtrailError
from boxtrail.geometry import Box
from boxtrail.project.rows import is_keyframe, pick
from boxtrail.project.track import Track
from boxtrail.trackers import Example, Tracker

# Each example costs a seek and a pass of the trunk. Keyframes beyond these are learnt when reached.
NEAREST_EXAMPLES = 16
SPREAD_EXAMPLES = 32


class Pupil:
    def __init__(self, tracker: Tracker) -> None:
        self.tracker = tracker
        self._started = False
        self._known: dict[int, Box] = {}
        """The keyframes when the tracker last looked."""
        self._taught: set[int] = set()

    def begin(self, pictures: Pictures, track: Track, frame: int) -> None:
        """Put the tracker on the object's box at `frame`, having learnt its keyframes."""
        box = track.box_at(frame)
        if box is None:
            raise BoxtrailError(f"{track.name} has no box on frame {frame} to start from.")
        keys = pick(track.rows, is_keyframe(track.rows))
        keyframes = dict(
            zip(keys["frame"].tolist(), map(Box.of, keys["box"].tolist()), strict=True)
        )
        changed = {key for key in self._taught if keyframes.get(key) != self._known[key]}
        # A box that was withdrawn cannot be untrained, so the memory is rebuilt without it.
        afresh = not self._started or bool(changed - (keyframes.keys() & {frame}))
        known, self._known, self._started = self._known, keyframes, False
        self._taught = set() if afresh else self._taught - changed
        lessons = _chosen([key for key in keyframes if afresh or key not in known], frame)
        if afresh:
            self._start(pictures, lessons, frame, box)
        elif others := [key for key in lessons if key != frame]:
            self.tracker.teach(self._examples(pictures, others))
        self.go_to(pictures, frame, box)
        self._started = True  # only now: a lesson cut short must not be trusted later

    def go_to(self, pictures: Pictures, frame: int, box: Box) -> None:
        """Go on from `box`, learning it if it is a keyframe that is new to the tracker."""
        if frame in self._known and frame not in self._taught:
            self.tracker.correct(pictures[frame], box, frame=frame)
            self._taught.add(frame)
        else:
            self.tracker.move_to(pictures[frame], box, frame)

    def snapshot(self) -> tuple[object, frozenset[int]]:
        return self.tracker.snapshot(), frozenset(self._taught)

    def restore(self, snapshot: tuple[object, frozenset[int]]) -> None:
        self.tracker.restore(snapshot[0])
        self._taught = set(snapshot[1])

    def _start(self, pictures: Pictures, lessons: list[int], frame: int, box: Box) -> None:
        first = min(lessons, key=lambda key: abs(key - frame), default=frame)
        others = self._examples(pictures, [key for key in lessons if key != first])
        self.tracker.start(
            pictures[first], self._known.get(first, box), frame=first, examples=others
        )
        self._taught.update(lessons)

    def _examples(self, pictures: Pictures, frames: list[int]) -> Iterator[Example]:
        for frame in frames:
            yield Example(frame, pictures[frame], self._known[frame])
            self._taught.add(frame)


def _chosen(keyframes: list[int], frame: int) -> list[int]:
    if len(keyframes) <= NEAREST_EXAMPLES + SPREAD_EXAMPLES:
        return keyframes
    nearest = sorted(keyframes, key=lambda key: abs(key - frame))[:NEAREST_EXAMPLES]
    spread = np.linspace(0, len(keyframes) - 1, SPREAD_EXAMPLES).round().astype(int)
    return sorted({*nearest, *(keyframes[index] for index in spread)})
