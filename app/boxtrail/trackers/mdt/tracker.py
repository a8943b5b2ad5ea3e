"""MDT's loop: predict, let the particles look, decide whether it is the target, and train."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from boxtrail.footage import Picture
from boxtrail.geometry import Box, overlap
from boxtrail.results import Candidates, FilterTrace, Patch, Progress, Status, Step, Update
from boxtrail.trackers.alignment import aligned
from boxtrail.trackers.company import LONGEST_CROSSING, Company
from boxtrail.trackers.contract import Example
from boxtrail.trackers.flow import Surroundings
from boxtrail.trackers.foreground import OWN_RATE, USERS_RATE, Foreground
from boxtrail.trackers.hardware import choose_dtype
from boxtrail.trackers.learner import Learner
from boxtrail.trackers.mdt import particles, training
from boxtrail.trackers.mdt.lasting import LastingDetail
from boxtrail.trackers.mdt.networks import Networks
from boxtrail.trackers.mdt.particles import Look, Prediction
from boxtrail.trackers.mdt.patches import PATCHES, SIDE, View, patch_boxes, with_centre
from boxtrail.trackers.mdt.settings import MdtSettings
from boxtrail.trackers.mdt.size import SizeFilter
from boxtrail.trackers.memory import Samples, thumbnail
from boxtrail.trackers.sampling import grown, kept_inside, scatter
from boxtrail.trackers.search import likely_place
from boxtrail.trackers.states import damp_sizes, to_boxes, to_states
from boxtrail.trackers.visibility import Visibility

MEMORY_BYTES = 8 << 20
USERS_SAMPLES, OWN_SAMPLES = 400, 48
FIRST_STEPS, CORRECTION_STEPS, UPDATE_STEPS = 80, 25, 2
YOUNG, FAMILIAR = 10, 0.92
"""Until it holds this many frames of its own, it trains on each one below this confidence."""
GLOBAL_INTERVAL = 3
"""A guarded global update waits this many frames, as a cover would call for one on each."""
LATER_RATE = 0.4
"""Of the first training's learning rate."""
LOST, SURE, RESUME = 0.55, 0.7, 0.82
"""The least confidence: to be found, to be trusted, and to be found after a longer loss."""
COVER_COST = 0.4
"""The share of its confidence that a patch loses when it looks wholly covered."""
BRIEF_LOSS = 3
PLAUSIBLE = 0.75
"""A place this confident is the best guess at a lost target, though too doubtful to resume on."""
SEARCH_SIZES = (1, 0.8, 1.25)
"""A lost target is looked for at these multiples of its last size, in turn."""
CLEAR = 0.75
"""A guarded update leaves out patches that keep less of their confidence, as covered."""
COVERED = 0.3
"""A guarded global update also leaves out those less confident than this."""
FLOW_GROWTH, SIZE_RATE, SHAPE_RATE = 0.5, 0.1, 0.1
"""How much of a change of size is believed: from optical flow, and from the particles."""
CROSSING_SPREAD, LEAST_IN_FRONT = 0.25, 2
"""While passing another object: multiplies the spread; and fewer active patches mean hidden."""
BLIND_SPREAD = 1.7
"""Multiplies the spread where optical flow measures nothing."""
CENTRING, GREY_CENTRING, ALIGNING = 0.15, 0.8, 0.7
FLOW_INNER = 0.7
"""Flow is measured on this share of the box: nearer the edge, it is the background's."""
SPEED_RATE, COASTING = 0.25, 0.9
ALL = np.ones(PATCHES, bool)


def _new_visibility() -> Visibility:
    """MDT's samples are few and far apart, so it spares fewer, and leans more on colour."""
    return Visibility(too_recent=1, colour_power=2)


class Model(NamedTuple):
    networks: Networks
    foreground: Foreground
    size: SizeFilter


@dataclass
class Motion:
    surroundings: Surroundings
    offsets: np.ndarray
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(4))
    weights: np.ndarray = field(default_factory=lambda: np.full(PATCHES, 1 / PATCHES))
    active: np.ndarray = field(default_factory=ALL.copy)
    visibility: Visibility = field(default_factory=_new_visibility)
    detail: LastingDetail = field(default_factory=LastingDetail)
    missing: int = 0
    """Frames since the target was last found."""
    guess: Box | None = None
    """A better one than the last box carried on, if this frame's search gave it."""
    untrained: int = 0
    tried: tuple[Box, ...] = ()
    """The latest places searched in vain."""
    contact: int = 0
    """Frames for which it has been passing another object, or the picture's edge."""

    @property
    def crossing(self) -> bool:
        return 0 < self.contact <= LONGEST_CROSSING


class Mdt(Learner[Model, Motion]):
    settings: MdtSettings

    def __init__(self, settings: MdtSettings) -> None:
        super().__init__(settings, MEMORY_BYTES, settings.hold_still)

    def _new_model(self, example: Example) -> Model:
        _, picture, box = example
        foreground = Foreground()
        foreground.learn(picture, box, USERS_RATE)
        around = scatter(self.rng, box, USERS_SAMPLES, np.multiply(box[2:], 0.3), 0.1)
        patches = self._view(picture, box, foreground).read(around)
        networks = Networks(patches.shape[2], choose_dtype(self.settings.precision), self.rng)
        networks.pretrain(patches, self.settings.pretraining_steps, self.rng)
        return Model(networks, foreground, SizeFilter())

    def _view(self, picture: Picture, box: Box, foreground: Foreground) -> View:
        return View(picture, box, foreground if self.settings.rich_input else None)

    def _new_motion(self, picture: Picture, box: Box) -> Motion:
        return Motion(Surroundings.of(picture, box), np.zeros((self.settings.particles, 4)))

    def _study(self, example: Example, mistake: Box | None) -> Samples:
        frame, picture, box = example
        self.model.foreground.learn(picture, box, USERS_RATE)
        if self.settings.size_filter:
            self.model.size.learn(picture, box, USERS_RATE)
        shown = [thumbnail(picture, box, frame, by_user=True)]
        if mistake:
            shown.append(thumbnail(picture, mistake, frame, positive=False, by_user=True))
        hard = np.array([mistake] * 20 if mistake else []).reshape(-1, 4)
        views = [self._view(picture, box, self.model.foreground)]
        if self.settings.rich_input and not self.memory.users:
            views.append(View(picture, box, self.model.foreground, elsewhere=True))
        return training.collect(self.rng, views, box, frame, USERS_SAMPLES, tuple(shown), ALL, hard)

    def _train(self, first: bool) -> None:
        falling = np.linspace(2.3, 0.3, FIRST_STEPS).clip(max=1)
        for rate in falling if first else np.full(CORRECTION_STEPS, LATER_RATE):
            self.model.networks.train(*training.batch(self.rng, self.memory, 0.3), ALL * rate)

    def _locate(self, picture: Picture, neighbours: Sequence[Box]) -> Step:
        settings, motion, last = self.settings, self.motion, to_states(self.box)
        change, spread = motion.velocity, settings.spread
        company = Company(neighbours, self.size)
        met = company.is_met(self.box, self._kept(last + change))
        # Objects that set out together have no course to hold, so they count as companions.
        together = LONGEST_CROSSING * (not motion.velocity.any())
        motion.contact = motion.contact + 1 + together if met else 0
        if motion.crossing:  # the flow and the best match may be the other object's
            spread *= CROSSING_SPREAD
        elif settings.optical_flow:
            flow = None
            if not motion.missing:
                flow = motion.surroundings.flow(picture, motion.active, FLOW_INNER).change
            if flow is None:
                spread *= BLIND_SPREAD
            else:
                growth = FLOW_GROWTH * (1 + self.model.size.clarity) / 2
                change = flow * (1, 1, growth, growth)
        offsets = motion.offsets.copy()
        offsets[::2] += motion.velocity - change  # in case the flow is that of something in front
        look, box = self._look(self.model, picture, self._kept(last + change), offsets, spread)
        lost = motion.missing >= BRIEF_LOSS
        motion.guess = None
        if lost and settings.search_when_lost and look.confidence < RESUME:
            look, box = self._search(picture, neighbours) or (look, box)

        taken = motion.missing and company.touches(box)
        stranger = motion.missing and company.is_look_alike(motion.surroundings.box, box)
        behind = motion.crossing and look.active.sum() < LEAST_IN_FRONT
        if look.confidence >= (RESUME if lost else LOST) and not (taken or stranger or behind):
            status = Status.TRACKED if look.confidence >= SURE else Status.UNCERTAIN
            box = self._fitted(picture, box, look)
            moved = (to_states(box) - last) * (1, 1, 0, 0) * (not motion.missing)
            motion.velocity += SPEED_RATE * (not motion.crossing) * (moved - motion.velocity)
            motion.surroundings, motion.missing, motion.tried = Surroundings.of(picture, box), 0, ()
            motion.weights, motion.active = look.weights, look.active
            survivors = particles.resampled(self.rng, look.shares, settings.particles)
            motion.offsets = look.states[survivors] - look.estimate
        else:
            motion.missing += 1
            motion.velocity *= COASTING
            status, box = Status.LOST, motion.guess or self._kept(last + motion.velocity)
        self._seen = look
        return self._step(look, box, status)

    def _fitted(self, picture: Picture, box: Box, look: Look) -> Box:
        """Our additions to the particles' estimate, which keep it from drifting."""
        settings, (_, foreground, size) = self.settings, self.model
        if settings.centring and foreground.colourful:
            offset = foreground.colourful * foreground.offset(picture, box)
            box = box.moved(*CENTRING * look.active.mean() * offset)
        if settings.centring and foreground.colourful < 1:
            offset = (1 - foreground.colourful) * self.motion.detail.offset(picture, box)
            box = box.moved(*GREY_CENTRING * offset)
        if settings.size_filter:
            box = size.followed(picture, box)
        if settings.aligning:
            box = aligned(self.memory, picture, box, ALIGNING, shape_rate=0)
        return self._kept(to_states(box))

    def _search(self, picture: Picture, neighbours: Sequence[Box]) -> tuple[Look, Box] | None:
        """Try one likely place. Drift may have spoilt the model, so the user's has turns too."""
        motion, afresh = self.motion, self.motion.missing % 2
        model, memory, visibility = self.model, self.memory, motion.visibility
        if afresh:
            model, memory = self._taught_model, replace(memory, own=())
            motion.visibility = _new_visibility()
        growth = SEARCH_SIZES[motion.missing % len(SEARCH_SIZES)]
        like = grown(motion.surroundings.box, growth)
        place = likely_place(self.rng, memory, picture, like, [*neighbours, *motion.tried])
        look, box = self._look(model, picture, place, motion.offsets, self.settings.spread)
        if look.confidence >= RESUME and look.active.sum() > PATCHES / 2:
            if afresh:
                self.model, self.memory = deepcopy(model), memory
            return look, box
        motion.visibility = visibility
        if afresh or look.confidence < PLAUSIBLE:  # else the user's model may look there next
            motion.tried = (*motion.tried[-2:], place)
        if afresh and look.confidence >= PLAUSIBLE and not neighbours:
            motion.guess = box
        return None

    def _look(
        self, model: Model, picture: Picture, expected: Box, offsets: np.ndarray, spread: float
    ) -> tuple[Look, Box]:
        state, view = to_states(expected), self._view(picture, expected, model.foreground)
        prediction = Prediction(state, offsets, spread, self.motion.weights)
        seen = partial(self._in_view, model, picture)
        look = particles.look(self.rng, self.settings, model.networks, view, prediction, seen)
        change = look.estimate - state
        if self.settings.size_filter:
            damp_sizes(change, SIZE_RATE, SHAPE_RATE)
        return look, self._kept(state + change)

    def _in_view(self, model: Model, picture: Picture, box: Box) -> np.ndarray:
        """The share of its confidence that each patch of `box` keeps, given any cover."""
        if not self.settings.notice_cover:
            return np.ones(PATCHES)
        visibility, found = self.motion.visibility, not self.motion.missing
        kept = visibility.colours_kept(model.foreground, picture, box, found)
        seen = visibility.measure(self.memory, picture, box, found)
        return with_centre(visibility.in_view(seen, kept, COVER_COST, found))

    def _step(self, look: Look, box: Box, status: Status) -> Step:
        trace = None
        if self.explain:
            seen = look.view.read(np.array([box]))
            shown = [
                one[:, 0, : SIDE**2].reshape(-1, SIDE, SIDE)
                for one in (seen, self.model.networks.reconstruct(seen))
            ]
            trace = FilterTrace(look.matrix, look.shares, *shown)
        parts = zip(patch_boxes(box), look.confidences, look.weights, look.active, strict=True)
        patches = tuple(
            Patch(part, float(confidence), float(weight * active), bool(active))
            for part, confidence, weight, active in parts
        )
        candidates = Candidates(to_boxes(look.states), (look.matrix @ look.weights).clip(0, 1))
        confidence = float(np.interp(look.confidence, (0, SURE, 1), (0, 0.5, 1)))
        return Step(box, confidence, status, candidates, patches, trace=trace)

    def _adapt(self, picture: Picture, step: Step) -> Update:
        settings, motion, look = self.settings, self.motion, self._seen
        motion.untrained += 1
        if motion.crossing:
            return Update.NONE
        trusted, update = look.active, Update.ROUTINE
        young = len(self.memory.own) < YOUNG and look.confidence < FAMILIAR
        if trusted.mean() < settings.global_update_below:
            too_soon = motion.untrained < GLOBAL_INTERVAL and not young
            if settings.guard_updates and (too_soon or step.status != Status.TRACKED):
                return Update.NONE
            trusted, update = look.confidences >= COVERED * settings.guard_updates, Update.GLOBAL
        elif motion.missing or (motion.untrained < settings.update_interval and not young):
            return Update.NONE
        motion.untrained = 0
        if settings.guard_updates:
            trusted = trusted & (with_centre(motion.visibility.lately) >= CLEAR)
        boxes, scores = step.candidates.boxes, step.candidates.scores
        wrong = np.flatnonzero(overlap(boxes, step.box) < 0.5)
        hard = boxes[wrong[np.argsort(-scores[wrong])[:24:4]]]
        shown = [thumbnail(picture, step.box, self.frame)]
        if len(hard) and scores[wrong].max() > COVERED:
            shown.append(thumbnail(picture, Box.of(hard[0]), self.frame, positive=False))
        samples = training.collect(
            self.rng, [look.view], step.box, self.frame, OWN_SAMPLES, tuple(shown), trusted, hard
        )
        self.memory = self.memory.with_own(samples)
        self.model.foreground.learn(picture, step.box, OWN_RATE)
        for _ in range(UPDATE_STEPS):
            self.model.networks.train(*training.batch(self.rng, self.memory), trusted * LATER_RATE)
        return update

    def _kept(self, state: np.ndarray) -> Box:
        return Box.of(kept_inside(to_boxes(state), self.size))


def create(settings: MdtSettings, progress: Progress) -> Mdt:
    return Mdt(settings)
