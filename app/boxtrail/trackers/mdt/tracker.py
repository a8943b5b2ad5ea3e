"""MDT's loop: move the particles, weigh the patches, estimate the box, train the networks."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit, softmax

from boxtrail.footage import Picture
from boxtrail.geometry import Box, overlap
from boxtrail.results import Candidates, FilterTrace, Patch, Progress, Status, Step, Update
from boxtrail.trackers.contract import Example
from boxtrail.trackers.hardware import choose_dtype
from boxtrail.trackers.learner import Learner
from boxtrail.trackers.mdt import training, weights
from boxtrail.trackers.flow import Surroundings
from boxtrail.trackers.mdt.networks import Networks
from boxtrail.trackers.mdt.patches import PATCHES, SIDE, View, patch_boxes
from boxtrail.trackers.search import likely_place
from boxtrail.trackers.mdt.settings import MdtSettings
from boxtrail.trackers.states import to_boxes, to_states, units
from boxtrail.trackers.memory import Samples, thumbnail
from boxtrail.trackers.sampling import kept_inside

FIRST = 80
CORR = 25
STEPS = 2
GSTEPS = 2
ONLINE = 0.5
COARSE = 0.085
FINE = 0.035
FSCALE = 0.04
SECOND = 0.3
FSPREAD = 0.03
SSPREAD = 0.03
ASPREAD = 0.012
SHARP = 8.0
OFFSET = 0.5
PRIOR = 0.3
SURE = 0.7
LOST = 0.6
RESUME = 0.8
GUARD = 0.3
GMIN = 0.7
SRATE = 0.6
ARATE = 0.6
PRATE = 1.0
FLOWS = 1.0
VEL = 0.5
SOFTW = 0.0
MEM = 8
ALL = np.ones(PATCHES, bool)


@dataclass
class Motion:
    surroundings: Surroundings
    offsets: np.ndarray
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(4))
    weights: np.ndarray = field(default_factory=lambda: np.full(PATCHES, 1 / PATCHES))
    active: np.ndarray = field(default_factory=ALL.copy)
    missing: int = 0
    untrained: int = 0
    tried: tuple = ()


@dataclass
class Look:
    view: View
    states: np.ndarray
    matrix: np.ndarray
    shares: np.ndarray
    estimate: np.ndarray
    confidences: np.ndarray
    active: np.ndarray
    weights: np.ndarray
    confidence: float


def resampled(rng: np.random.Generator, shares: np.ndarray, count: int) -> np.ndarray:
    marks = (np.arange(count) + rng.random()) / count
    return np.searchsorted(np.cumsum(shares), marks).clip(max=len(shares) - 1)


class Mdt(Learner[Networks, Motion]):
    settings: MdtSettings

    def __init__(self, settings: MdtSettings) -> None:
        super().__init__(settings, MEM << 20, settings.hold_still)

    def _view(self, picture: Picture, box: Box) -> View:
        return View(picture, box, self.settings.rich_input)

    def _new_model(self, example: Example) -> Networks:
        patches = self._study(example, None).negatives.swapaxes(0, 1)
        networks = Networks(patches.shape[2], choose_dtype(self.settings.precision), self.rng)
        networks.pretrain(np.ascontiguousarray(patches), self.settings.pretraining_steps, self.rng)
        return networks

    def _new_motion(self, picture: Picture, box: Box) -> Motion:
        return Motion(Surroundings.of(picture, box), np.zeros((self.settings.particles, 4)))

    def _study(self, example: Example, mistake: Box | None) -> Samples:
        frame, picture, box = example
        shown = [thumbnail(picture, box, frame, by_user=True)]
        if mistake:
            shown.append(thumbnail(picture, mistake, frame, positive=False, by_user=True))
        hard = np.array([mistake] * 20 if mistake else []).reshape(-1, 4)
        view = self._view(picture, box)
        return training.collect(self.rng, view, box, frame, 400, tuple(shown), ALL, hard)

    def _train(self, first: bool) -> None:
        steps = FIRST if first else CORR
        for i in range(steps):
            rate = min(1, 0.3 + 2 * (1 - i / steps)) if first else ONLINE
            self.model.train(*training.batch(self.rng, self.memory, 0.3), ALL * rate)

    def _score(
        self, view: View, states: np.ndarray, origin: np.ndarray, cell: np.ndarray
    ) -> np.ndarray:
        if not self.settings.shared_scores:
            return self.model.logits(view.read(to_boxes(states)))
        cells = np.rint((states - origin) / cell).astype(int)
        _, first, inverse = np.unique(cells @ (1, 2**12, 2**24, 2**36), True, True)
        return self.model.logits(view.read(to_boxes(origin + cells[first] * cell)))[inverse]

    def _look(
        self, picture: Picture, expected: np.ndarray, offsets: np.ndarray, wide: float
    ) -> Look:
        s, rng, m = self.settings, self.rng, self.motion
        view = self._view(picture, Box.of(to_boxes(expected)))
        unit = units(expected)
        size = np.sqrt(unit[:2] * np.sqrt(unit[0] * unit[1]))
        second = round(SECOND * s.particles)
        first = s.particles - second
        spread = s.spread * wide * size
        states = expected + offsets[:first] * (1, 1, 0, 0)
        states[:, :2] += (rng.standard_normal((first, 2)) * spread).clip(-unit[:2], unit[:2])
        logits = self._score(view, states, expected, unit * COARSE)

        def prior(states: np.ndarray) -> np.ndarray:
            return -PRIOR * np.log1p(np.square((states[:, :2] - expected[:2]) / spread).sum(1))

        even = 0.5 * m.weights + 0.1
        rank = SHARP * np.log(expit(logits) @ even) + prior(states) * SHARP / 4
        best = states[rank.argmax()]
        close = (np.abs(states - best)[:, :2] < 0.2 * unit[:2]).all(1)
        middle = softmax(np.where(close, rank, -np.inf)) @ states
        noise = rng.standard_normal((second, 5)).clip(-1.7, 1.7)
        fine = middle + noise[:, :4] * (FSPREAD, FSPREAD, 0, 0) * unit
        scales = noise[:, 4:] * SSPREAD + noise[:, 2:3] * (ASPREAD, -ASPREAD)
        fine[:, 2:] += scales
        states = np.vstack([states, fine])
        logits = np.vstack(
            [logits, self._score(view, fine, middle, unit * (FINE, FINE, FSCALE, FSCALE))]
        )
        matrix = expit(logits + OFFSET)
        confidences = matrix[first:].max(axis=0)
        active = confidences >= s.freeze_below
        voting = active if active.any() else ALL
        raw = weights.confidence_weights(confidences, voting)
        sharp = expit(logits[first:])

        def shares_for(w: np.ndarray) -> np.ndarray:
            w = (1 - SOFTW) * w + SOFTW * 0.2
            return np.r_[np.zeros(first), softmax(SHARP * np.log(sharp @ w))]

        guess = shares_for(raw) @ states
        distances = np.linalg.norm((states - guess)[:, :2], axis=1)
        fitness = weights.fitness(matrix, distances, raw)
        smooth = weights.smoothed(m.weights, fitness, voting, s.weight_rate)
        shares = shares_for(smooth)
        estimate = shares @ states
        top = matrix[shares.argmax()]
        confidence = float(np.sort(top)[-3:].mean())
        return Look(view, states, matrix, shares, estimate, confidences, active, smooth, confidence)

    def _locate(self, picture: Picture, neighbours: Sequence[Box]) -> Step:
        s, m = self.settings, self.motion
        last = to_states(self.box)
        moved = None
        if s.optical_flow and not m.missing:
            moved = m.surroundings.motion(picture, m.active)
        change = m.velocity if moved is None else moved * (1, 1, FLOWS, FLOWS)
        expected = to_states(kept_inside(to_boxes(last + change), self.size))
        look = self._look(picture, expected, m.offsets, 1 if moved is not None else 1.7)
        lost = m.missing >= 3
        if lost and s.search_when_lost and look.confidence < RESUME:
            place = likely_place(
                self.rng, self.memory, picture, self.box, [*neighbours, *m.tried]
            )
            m.tried = (*m.tried[-2:], place)
            far = self._look(picture, to_states(place), m.offsets * 0, 1)
            if far.confidence >= RESUME and far.active.sum() >= 4:
                look, expected = far, to_states(place)
        change = look.estimate - expected
        scale = change[2:].mean()
        change[2:] = SRATE * scale + ARATE * (change[2:] - scale)
        if moved is not None:
            change[:2] *= PRATE
        box = Box.of(kept_inside(to_boxes(expected + change), self.size))
        found = look.confidence >= (RESUME if lost else LOST)
        if lost and any(overlap(box, other) > 0.3 for other in neighbours):
            found = False
        if found:
            step = (to_states(box) - last) * (1, 1, 0, 0) * (not m.missing)
            m.velocity += VEL * (step - m.velocity)
            m.missing, m.tried = 0, ()
            m.weights, m.active = look.weights, look.active
            m.offsets = look.states[resampled(self.rng, look.shares, s.particles)] - look.estimate
        else:
            m.missing += 1
            m.velocity *= 0.8
            box = Box.of(kept_inside(to_boxes(last + m.velocity), self.size))
        status = Status.TRACKED if found and look.confidence >= SURE else Status.UNCERTAIN
        if m.missing >= 3:
            status = Status.LOST
        trace = None
        if self.explain:
            seen = look.view.read(np.array([box]))
            shown = [
                one[:, 0, : SIDE**2].reshape(-1, SIDE, SIDE)
                for one in (seen, self.model.reconstruct(seen))
            ]
            trace = FilterTrace(look.matrix, look.shares, *shown)
        self._seen = look
        patches = tuple(
            Patch(one, float(c), float(w * a), bool(a))
            for one, c, w, a in zip(
                patch_boxes(box), look.confidences, look.weights, look.active, strict=True
            )
        )
        candidates = Candidates(to_boxes(look.states), (look.matrix @ look.weights).clip(0, 1))
        return Step(box, look.confidence, status, candidates, patches, trace=trace)

    def _adapt(self, picture: Picture, step: Step) -> Update:
        s, m, look = self.settings, self.motion, self._seen
        m.surroundings = Surroundings.of(picture, step.box)
        m.untrained += 1
        if m.missing:
            return Update.NONE
        trusted, update, steps = look.active, Update.ROUTINE, STEPS
        if trusted.mean() < s.global_update_below:
            if s.guard_updates and look.confidence < GMIN:
                return Update.NONE
            trusted = look.confidences >= GUARD * s.guard_updates
            update, steps = Update.GLOBAL, GSTEPS
        elif m.untrained < s.update_interval:
            return Update.NONE
        m.untrained = 0
        boxes, scores = step.candidates.boxes, step.candidates.scores
        wrong = np.flatnonzero(overlap(boxes, step.box) < 0.5)
        hard = boxes[wrong[np.argsort(-scores[wrong])[:24:4]]]
        shown = (thumbnail(picture, step.box, self.frame),)
        self.memory = self.memory.with_own(
            training.collect(self.rng, look.view, step.box, self.frame, 48, shown, trusted, hard)
        )
        for _ in range(steps):
            self.model.train(*training.batch(self.rng, self.memory), trusted * ONLINE)
        return update


def create(settings: MdtSettings, progress: Progress) -> Mdt:
    return Mdt(settings)
