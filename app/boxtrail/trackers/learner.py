"""The tracker contract, written once for any tracker that trains on a memory of samples."""

from abc import abstractmethod
from collections import deque
from collections.abc import Iterable, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any, NamedTuple, cast

import numpy as np

from boxtrail.errors import BoxtrailError, InputError
from boxtrail.footage import Picture
from boxtrail.geometry import Box, checked_box, overlap
from boxtrail.results import Status, Step, Update
from boxtrail.trackers.contract import Example, Tracker
from boxtrail.trackers.memory import Memory, Samples
from boxtrail.trackers.settings import Settings
from boxtrail.trackers.stillness import Anchor

_LONGEST_HISTORY = 10_000
_CHECKPOINT_INTERVAL = 10
_MOST_CHECKPOINTS = 4
_TRUST_SHARE, _TRUST_REGAINED = 0.35, 0.001
"""After a scare a tracker may be sure of the wrong thing, so confidence recovers only slowly."""
_MISTAKE_OVERLAP = 0.45
"""A corrected box that overlaps the user's by less than this is a hard negative."""


class _Visit(NamedTuple):
    number: int
    """Steps since the last move, this one included."""
    frame: int
    box: Box
    status: Status


class Learner[Model, Motion](Tracker):
    """A subclass keeps all that it learns in `model` and `memory`, and where it is in `motion`.

    `model` and `motion` are saved with `copy.deepcopy`, so they hold nothing shared or bulky.
    All chance comes from `rng`. The hooks get checked pictures and boxes.
    """

    model: Model
    motion: Motion
    memory: Memory
    rng: np.random.Generator
    frame: int
    """The frame being stepped, or last seen."""
    box: Box
    """The last step's box or the user's; in `_locate`, the previous frame's."""
    size: tuple[int, int]
    """The pictures' width and height."""
    _anchor: Anchor
    _trust: float

    def __init__(self, settings: Settings, memory_bytes: int, hold_still: bool = True) -> None:
        self.settings = settings
        self.memory = Memory(memory_bytes)
        self._hold_still = hold_still
        self._started = False

    @abstractmethod
    def _new_model(self, example: Example) -> Model:
        """Untrained networks for the first box."""

    @abstractmethod
    def _new_motion(self, picture: Picture, box: Box) -> Motion:
        """At rest on `box`, and not lost."""

    @abstractmethod
    def _study(self, example: Example, mistake: Box | None) -> Samples:
        """Samples from a user's box. `mistake` is a wrong box to keep as a hard negative."""

    @abstractmethod
    def _train(self, first: bool) -> None:
        """Train on `memory`, whose `users` have just grown: from scratch if `first`."""

    @abstractmethod
    def _locate(self, picture: Picture, neighbours: Sequence[Box]) -> Step:
        """Find the target and update `motion`. Fill the step's `trace` if `explain` is on."""

    @abstractmethod
    def _adapt(self, picture: Picture, step: Step) -> Update:
        """Learn from the final step if it deserves it: `memory.with_own`, routine training."""

    def start(
        self,
        picture: Picture,
        box: Iterable[float],
        *,
        frame: int = 0,
        examples: Iterable[Example] = (),
    ) -> None:
        picture = _checked_picture(picture)
        size = picture.shape[1], picture.shape[0]
        first = Example(frame, picture, checked_box(box, size))
        self._started = False
        self.size, self.frame, self.box = size, frame, first.box
        self.rng = np.random.default_rng(self.settings.seed)
        self.memory = Memory(self.memory.budget)
        self.model = self._new_model(first)
        self._remember(example for example in examples if example.frame != frame)
        self._remember([first])
        self._train(first=True)
        self._move(first)
        self._started = True

    def step(
        self, picture: Picture, *, frame: int | None = None, neighbours: Sequence[Box] = ()
    ) -> Step:
        picture = self._next_picture(picture)
        self.frame = self.frame + 1 if frame is None else frame
        step = self._locate(picture, neighbours)
        if self._hold_still and step.status != Status.LOST and not self._out_of_sight:
            if overlap(step.box, self._anchor.box) > 0.5 and self._anchor.holds(picture):
                step = _with_box(step, self._anchor.box)
            else:
                self._anchor = Anchor.at(picture, step.box)
        self.box = step.box
        update = max(step.update, self._adapt(picture, step))
        self._record(step)
        self._trust = min(self._trust + _TRUST_REGAINED, step.confidence)
        return replace(
            step,
            confidence=step.confidence + _TRUST_SHARE * (self._trust - step.confidence),
            update=update,
            memory=self.memory.thumbnails if self.explain else (),
        )

    def correct(self, picture: Picture, box: Iterable[float], *, frame: int | None = None) -> None:
        picture = self._next_picture(picture)
        frame = self.frame if frame is None else frame
        example = Example(frame, picture, checked_box(box, self.size))
        chosen = self._forget_drift(frame)
        if self._last_correction and self._last_correction[0] == frame:
            _, chosen, untaught = self._last_correction
            self.model = deepcopy(untaught)
        else:
            untaught = deepcopy(self.model)
        wrong = chosen is not None and overlap(chosen, example.box) < _MISTAKE_OVERLAP
        self.memory = self.memory.with_users(self._study(example, chosen if wrong else None))
        self._train(first=False)
        self._move(example)
        self._last_correction: tuple[int, Box | None, Model] | None = frame, chosen, untaught

    def teach(self, examples: Iterable[Example]) -> None:
        self._require_start()
        before = self.memory
        self._remember(examples)
        if self.memory is not before:
            self._train(first=False)

    def move_to(self, picture: Picture, box: Box, frame: int) -> None:
        there = Example(frame, self._next_picture(picture), checked_box(box, self.size))
        # Just corrected to this very box, it keeps what that showed about the target's motion.
        corrected = self._last_correction and not self._history
        if not corrected or (frame, there.box) != (self.frame, self.box):
            self._move(there)

    def snapshot(self) -> object:
        self._require_start()
        return _copied({name: getattr(self, name) for name in (*_CHANGING, *_REPLACED)})

    def restore(self, snapshot: object) -> None:
        vars(self).update(_copied(cast(dict[str, Any], snapshot)))
        self._started = True

    @property
    def _out_of_sight(self) -> bool:
        """Whether the box is being carried along, so that a still picture in it means nothing."""
        return False

    @property
    def _taught_model(self) -> Model:
        """As it was on the user's last box. Not to be changed."""
        return self._checkpoints[0][1]

    def _remember(self, examples: Iterable[Example]) -> None:
        for frame, picture, box in examples:
            example = Example(frame, self._same_size(picture), checked_box(box, self.size))
            self.memory = self.memory.with_users(self._study(example, None))

    def _move(self, example: Example) -> None:
        self.frame, picture, self.box = example
        self.motion = self._new_motion(picture, self.box)
        self._anchor = Anchor.at(picture, self.box)
        self._history: deque[_Visit] = deque(maxlen=_LONGEST_HISTORY)
        self._checkpoints: tuple[tuple[int, Model], ...] = ((0, deepcopy(self.model)),)
        self._last_correction = None
        self._trust = 1.0

    def _record(self, step: Step) -> None:
        number = self._history[-1].number + 1 if self._history else 1
        self._history.append(_Visit(number, self.frame, step.box, step.status))
        kept = list(self._checkpoints)
        if step.status == Status.TRACKED and number - kept[-1][0] >= _CHECKPOINT_INTERVAL:
            if len(kept) == _MOST_CHECKPOINTS:
                # Drop the one that leaves the smallest gap for its age: dense now, sparse long ago.
                at = [*(taken for taken, _ in kept), number]
                gaps = [(at[i + 1] - at[i - 1]) / (number - at[i]) for i in range(1, len(kept))]
                del kept[1 + gaps.index(min(gaps))]
            self._checkpoints = (*kept, (number, deepcopy(self.model)))

    def _forget_drift(self, frame: int) -> Box | None:
        """Unlearn from the last confident step before `frame` on. Returns that frame's box."""
        visits = list(self._history)
        first = max((i for i, visit in enumerate(visits) if visit.frame == frame), default=None)
        if first is None:
            return None
        chosen = visits[first].box
        while first and visits[first - 1].status != Status.TRACKED:
            first -= 1
        self.memory = self.memory.forgetting({visit.frame for visit in visits[first:]})
        earlier = [model for taken, model in self._checkpoints if taken < visits[first].number]
        self.model = deepcopy(earlier[-1])
        return chosen

    def _require_start(self) -> None:
        if not self._started:
            raise BoxtrailError("The tracker has no target yet: call start() with a box first.")

    def _next_picture(self, picture: Picture) -> Picture:
        self._require_start()
        return self._same_size(picture)

    def _same_size(self, picture: Picture) -> Picture:
        picture = _checked_picture(picture)
        if picture.shape[1::-1] != self.size:
            raise InputError(
                f"This picture is {picture.shape[1]} x {picture.shape[0]}, but tracking began on "
                f"one of {self.size[0]} x {self.size[1]}."
            )
        return picture


_CHANGING = ("model", "motion", "rng")
"""State that is changed in place, so a snapshot copies it."""
_REPLACED = (
    *("memory", "frame", "box", "size", "_trust"),
    *("_anchor", "_history", "_checkpoints", "_last_correction"),
)


def _copied(state: dict[str, Any]) -> dict[str, Any]:
    changing = deepcopy({name: state[name] for name in _CHANGING})
    return state | changing | {"_history": state["_history"].copy()}


def _checked_picture(picture: Picture) -> Picture:
    if not isinstance(picture, np.ndarray):
        found = type(picture).__name__
    elif picture.dtype != np.uint8 or picture.shape[2:] != (3,) or not picture.size:
        found = f"{picture.dtype} of shape {picture.shape}"
    else:
        return np.ascontiguousarray(picture)
    raise InputError(f"A picture is a NumPy uint8 array of height x width x 3 (RGB), not {found}.")


def _with_box(step: Step, box: Box) -> Step:
    """The step with its box, and the patches on it, moved to `box`."""
    stretch = np.tile(np.divide(box[2:], step.box[2:]), 2)
    old, new = np.array([*step.box[:2], 0, 0]), np.array([*box[:2], 0, 0])
    patches = [replace(one, box=Box.of((one.box - old) * stretch + new)) for one in step.patches]
    return replace(step, box=box, patches=tuple(patches))
