"""MR-CNN's Algorithm 1, with the search for a target that has gone."""

from collections.abc import Sequence

import numpy as np
import torch

from boxtrail.footage import Picture
from boxtrail.geometry import Box, overlap
from boxtrail.results import Candidates, GraphTrace, Patch, Progress, Status, Step, Update
from boxtrail.trackers.contract import Example
from boxtrail.trackers.flow import Surroundings
from boxtrail.trackers.foreground import OWN_RATE, USERS_RATE
from boxtrail.trackers.hardware import choose_device, choose_dtype
from boxtrail.trackers.learner import Learner
from boxtrail.trackers.memory import Samples
from boxtrail.trackers.mrcnn import samples
from boxtrail.trackers.mrcnn.features import Crops
from boxtrail.trackers.mrcnn.graph import build_graph, lay_out, propagate
from boxtrail.trackers.mrcnn.heads import part_boxes
from boxtrail.trackers.mrcnn.look import Area, Look, choose, sample
from boxtrail.trackers.mrcnn.model import Model, Unlabelled
from boxtrail.trackers.mrcnn.motion import Motion
from boxtrail.trackers.mrcnn.settings import MrcnnSettings
from boxtrail.trackers.mrcnn.trunk import Trunk
from boxtrail.trackers.mrcnn.weights import open_trunk
from boxtrail.trackers.sampling import SMALLEST_SIDE, kept_inside
from boxtrail.trackers.search import likely_place

REACH, PAPER_REACH, WIDE_REACH = 2.5, 4.0, 5.0
"""The windows' sides, in sizes of the target."""
PRIOR = 0.5
LOST, SURE, RESUME, LEAP = 0.25, 0.4, 0.55, 0.45
"""The least score: to be found, to be learnt from, to be found again, and to be found far away."""
SURE_OF_USUAL = 0.6
"""To be learnt from, a score must also be this share of the recent ones."""
BRIEF_LOSS = 3
"""For this many frames, a target is taken back as readily as it was kept."""
LEAST_INSIDE = 0.7
"""With less of its box in the picture, a target is leaving and is not learnt from."""
LEAST_SEEN = 0.5
"""A target whose patches are less visible than this on average is not learnt from."""
SUSPECT = 0.45
"""While the patches' confidence is below this, the box may be on what hides the target."""
ALIKE = 0.35
"""The visibility that a box needs after a leap or a loss."""
TOUCHING, SAME_BOX = 0.2, 0.45
"""Overlaps with another object's box."""
CENTRING = 0.25
FIRST_STEPS, CORRECTION_STEPS, RIDGE_STEPS, NEWEST_SHARE = 40, 15, 8, 0.2


class Mrcnn(Learner[Model, Motion]):
    settings: MrcnnSettings

    def __init__(self, settings: MrcnnSettings, trunk: Trunk, dtype: torch.dtype) -> None:
        super().__init__(settings, settings.memory << 20, settings.motion_model)
        self._trunk, self._dtype = trunk, dtype

    def _new_model(self, example: Example) -> Model:
        return Model(self.settings, self._trunk, self._dtype, example, self.rng)

    def _new_motion(self, picture: Picture, box: Box) -> Motion:
        return Motion(
            box, Surroundings.of(picture, box), self._is_inside(box), np.log(box.w / box.h)
        )

    def _study(self, example: Example, mistake: Box | None) -> Samples:
        model, encoder = self.model, self.model.encoder
        view = encoder.encode(encoder.window(example.picture, example.box, samples.STUDY_REACH))
        if self.settings.centring:
            model.foreground.learn(example.picture, example.box, USERS_RATE, view.points)
        return samples.from_user(self.rng, self.settings, encoder, view, example, mistake)

    def _train(self, first: bool) -> None:
        for _ in range(FIRST_STEPS if first else CORRECTION_STEPS):
            self.model.train_heads(self.rng, self.memory, NEWEST_SHARE)
        for _ in range(RIDGE_STEPS):
            self.model.train_ranker(self.rng, self.memory, NEWEST_SHARE)
            self.model.train_boxes(self.rng, self.memory, NEWEST_SHARE)

    def _locate(self, picture: Picture, neighbours: Sequence[Box]) -> Step:
        settings, motion = self.settings, self.motion
        motion.uncollected += 1
        motion.untrained += 1
        self._active = motion.active | (not settings.adaptive_patches)
        shares = motion.patches * self._active + 1e-9 if settings.adaptive_patches else np.ones(4)
        weights = np.r_[1 - settings.local_weight, settings.local_weight * shares / shares.sum()]
        weights[1:] *= self._active
        if settings.motion_model:
            # Where two objects cross, the flow may be the other one's.
            flowed = None if _shared(motion.box, neighbours) > TOUCHING else motion.flowed(picture)
            area = Area(self._kept(flowed or motion.coasting), REACH, settings.particles, PRIOR)
        else:
            flowed, area = None, Area(motion.box, PAPER_REACH, settings.particles, 0)

        view, candidates = sample(self.rng, self.model, picture, area)
        update = Update.NONE
        if settings.update_first and not motion.missing:
            update = self._update(self._deduce(candidates)[0])
        look = choose(self.model, view, candidates, area, weights)
        found, guess = not settings.recovery or self._is_target(picture, look, neighbours), look
        if settings.recovery and (
            not found or look.score < SURE or motion.patches.mean() < SUSPECT
        ):
            far = self._search(picture, area, weights, neighbours)
            if far.score > max(look.score + 0.1, LEAP):
                guess = far
                alike = not found or self._likeness(picture, far) > ALIKE
                if alike and self._is_target(picture, far, neighbours):
                    look, found = far, True

        seen = np.ones(4)
        if settings.adaptive_patches:
            place = look.box if found else area.expected
            seen = motion.visibility.measure(self.memory, picture, place, found)[:4]
        self._hidden = seen.mean() < LEAST_SEEN or _shared(look.box, neighbours) > TOUCHING
        self._look, status = (
            look,
            self._settle(picture, look, flowed, seen) if found else Status.LOST,
        )
        if not found:
            motion.coast(self._kept(guess.box) if guess.score > RESUME else area.expected)
        box = motion.box
        if motion.whole and min((inner := box.clipped(*self.size))[2:]) >= SMALLEST_SIDE:
            box = inner
        shown = slice(-settings.particles, None)
        self._unlabelled, trace = self._deduce(
            look.candidates.only(shown), look.model_scores[shown]
        )
        parts = zip(part_boxes(box), look.terms[1:] * seen, weights[1:], self._active, strict=True)
        return Step(
            box,
            self._confidence(look.score, status),
            status,
            Candidates(look.candidates.boxes[shown], look.scores[shown], self._unlabelled.labels),
            tuple(
                Patch(box, float(term), float(weight), bool(on)) for box, term, weight, on in parts
            ),
            float(look.terms[0]),
            update,
            trace,
        )

    def _adapt(self, picture: Picture, step: Step) -> Update:
        settings, look, model = self.settings, self._look, self.model
        if settings.recovery and (step.status != Status.TRACKED or self._hidden):
            return Update.NONE
        if self.motion.uncollected >= settings.sample_interval:
            self.motion.uncollected = 0
            example = Example(self.frame, picture, step.box)
            self.memory = self.memory.with_own(
                samples.from_tracker(
                    self.rng, settings, look.view, example, look.candidates, look.scores
                )
            )
            if settings.centring:
                model.foreground.learn(picture, step.box, OWN_RATE, look.view.points)
        return Update.NONE if settings.update_first else self._update(self._unlabelled)

    def _deduce(
        self, candidates: Crops, model_scores: np.ndarray | None = None
    ) -> tuple[Unlabelled, GraphTrace | None]:
        """Step 4. The graph's labelled samples are from earlier frames."""
        known, labels = samples.graph_samples(self.memory, 3 * self.settings.particles // 4)
        nodes = torch.cat([known, candidates.colours])
        graph = build_graph(nodes, self.settings.neighbours)
        unlabelled = Unlabelled(
            candidates.features, propagate(graph, labels, len(candidates.boxes))
        )
        if model_scores is None or not self.explain:
            return unlabelled, None
        return unlabelled, GraphTrace(labels, *graph, lay_out(nodes), model_scores)

    def _update(self, unlabelled: Unlabelled) -> Update:
        """Step 5, if it is due."""
        if self.motion.untrained < self.settings.update_interval:
            return Update.NONE
        self.motion.untrained = 0
        for _ in range(self.settings.update_steps):
            self.model.train_heads(self.rng, self.memory, 0, unlabelled, np.r_[True, self._active])
        self.model.train_ranker(self.rng, self.memory)
        if self.settings.box_regression == "continual":
            self.model.train_boxes(self.rng, self.memory)
        return Update.ROUTINE

    def _is_target(self, picture: Picture, look: Look, neighbours: Sequence[Box]) -> bool:
        motion, shared = self.motion, _shared(look.box, neighbours)
        leaps = overlap(look.box, motion.box) < 0.2
        if shared > TOUCHING and (motion.missing or leaps):
            return False
        if shared > SAME_BOX and self._likeness(picture, look) < LEAST_SEEN:
            return False  # of two objects on one box, this is the one behind
        risky = bool(neighbours) or not self._is_inside(motion.box)
        if motion.missing > BRIEF_LOSS or (risky and (motion.missing or leaps)):
            return look.score >= RESUME and self._likeness(picture, look) > ALIKE
        return look.score >= LOST

    def _likeness(self, picture: Picture, look: Look) -> float:
        return float(self.motion.visibility.measure(self.memory, picture, look.box, False).mean())

    def _search(
        self, picture: Picture, area: Area, weights: np.ndarray, neighbours: Sequence[Box]
    ) -> Look:
        """A wider window. In a longer loss, that alternates with likely places anywhere."""
        motion = self.motion
        if motion.missing <= BRIEF_LOSS or motion.missing % 3 == 0:
            area = Area(area.expected, WIDE_REACH, 3 * area.count, PRIOR / 5)
        else:
            place = likely_place(
                self.rng, self.memory, picture, motion.box, [*neighbours, *motion.tried]
            )
            motion.tried = (*motion.tried[-3:], place)
            area = area._replace(expected=place, prior=0)
        return choose(self.model, *sample(self.rng, self.model, picture, area), area, weights)

    def _settle(self, picture: Picture, look: Look, flowed: Box | None, seen: np.ndarray) -> Status:
        motion, box = self.motion, look.box
        sure = look.score >= max(SURE, SURE_OF_USUAL * motion.usual)
        sure = sure and (self._is_inside(box) or not motion.whole)
        if self.settings.motion_model:
            box = motion.steadied(box, flowed, sure)
        if sure and self.settings.centring:
            clear = np.sort(seen)[:2].mean()  # or the box is drawn to what is left in view
            box = box.moved(
                *CENTRING * clear * self.model.foreground.offset(picture, box, look.view.points)
            )
        motion.arrive(picture, self._kept(box), look.score, look.terms[1:] * seen)
        return Status.TRACKED if sure else Status.UNCERTAIN

    def _confidence(self, score: float, status: Status) -> float:
        """The score, scaled so that a step that is not trusted is below a half."""
        confidence = float(np.interp(score, (0, SURE, 1), (0, 0.5, 1)))
        return confidence if status == Status.TRACKED else min(confidence, 0.49)

    def _kept(self, box: Box) -> Box:
        return Box.of(kept_inside(box, self.size))

    def _is_inside(self, box: Box) -> bool:
        return box.clipped(*self.size).area >= LEAST_INSIDE * box.area


def _shared(box: Box, neighbours: Sequence[Box]) -> float:
    return float(overlap(box, neighbours).max()) if neighbours else 0.0


def create(settings: MrcnnSettings, progress: Progress) -> Mrcnn:
    device, dtype = choose_device(settings.device), choose_dtype(settings.precision)
    trunk = open_trunk(settings.network, settings.weights, device, dtype, progress)
    return Mrcnn(settings, trunk, dtype)
