"""MR-CNN's Algorithm 1: sample, propagate, update, score, choose, collect."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch

from boxtrail.footage import Picture
from boxtrail.geometry import Box
from boxtrail.results import Candidates, GraphTrace, Patch, Progress, Status, Step, Update
from boxtrail.trackers.alignment import aligned
from boxtrail.trackers.company import Company
from boxtrail.trackers.contract import Example
from boxtrail.trackers.foreground import OWN_RATE, USERS_RATE
from boxtrail.trackers.hardware import choose_device, choose_dtype, has_int8
from boxtrail.trackers.learner import Learner
from boxtrail.trackers.memory import Samples
from boxtrail.trackers.mrcnn import samples
from boxtrail.trackers.mrcnn.features import Crops
from boxtrail.trackers.mrcnn.finder import SURE, Finder
from boxtrail.trackers.mrcnn.finish import Finish
from boxtrail.trackers.mrcnn.graph import build_graph, lay_out, propagate
from boxtrail.trackers.mrcnn.heads import part_boxes
from boxtrail.trackers.mrcnn.look import Area, Look, choose, sample
from boxtrail.trackers.mrcnn.model import Model, Unlabelled
from boxtrail.trackers.mrcnn.motion import Motion, is_inside
from boxtrail.trackers.mrcnn.pose import UPRIGHT
from boxtrail.trackers.mrcnn.settings import MrcnnSettings
from boxtrail.trackers.mrcnn.trunk import Trunk
from boxtrail.trackers.mrcnn.weights import open_trunk
from boxtrail.trackers.sampling import SMALLEST_SIDE, kept_inside
from boxtrail.trackers.visibility import IN_VIEW

REACH, PAPER_REACH = 2.25, 4.0
"""The window's side, in sizes of the target."""
PRIOR, COURSE_PRIOR, CROSSING_PRIOR = 0.5, 2.0, 4.0
COVER_COST = 0.4
SURE_OF_USUAL = 0.6
"""To be learnt from, a score must be this share of the recent ones."""
FADING = 0.6
"""A target that scores less than this, and looks covered, may be going behind something."""
TAUGHT_SHARE = 0.65
CHECK_REACH, TURN_GAIN = 1.75, 0.03
"""The window for seeing a turned target level, and by how much the turn must beat its score."""
CENTRING, ALIGNING = 0.25, 0.4
FIRST_STEPS, CORRECTION_STEPS, RIDGE_STEPS, NEWEST_SHARE = 40, 15, 8, 0.2


class Mrcnn(Learner[Model, Motion]):
    settings: MrcnnSettings

    def __init__(self, settings: MrcnnSettings, trunk: Trunk, dtype: torch.dtype) -> None:
        super().__init__(settings, settings.memory << 20, settings.motion_model)
        self._trunk, self._dtype = trunk, dtype

    def _new_model(self, example: Example) -> Model:
        return Model(self.settings, self._trunk, self._dtype, example, self.rng)

    def _new_motion(self, picture: Picture, box: Box) -> Motion:
        pose = samples.pose_near(self.memory, self.frame)
        motion = Motion.at_rest(picture, box, self.frame, pose)
        if self.settings.finishing and self.settings.box_regression != "off":
            motion.finish = Finish.of(self.memory, self.frame, motion.sides, self._dtype)
        return motion

    def _study(self, example: Example, mistake: Box | None) -> Samples:
        model, encoder = self.model, self.model.encoder
        view = encoder.encode(encoder.window(example.picture, example.box, samples.STUDY_REACH))
        self._studied_score = model.score_of(view, example.box)
        model.foreground.learn(example.picture, example.box, USERS_RATE, view.points)
        moments = model.foreground.moments(example.picture, example.box, view.points)
        first = not self.memory.users
        found = samples.from_user(self.rng, self.settings, encoder, view, example, mistake, first)
        return found.having(moments=moments)

    def correct(self, picture: Picture, box: Iterable[float], *, frame: int | None = None) -> None:
        self._require_start()
        before = self.motion.bearing
        super().correct(picture, box, frame=frame)
        velocity = self.motion.bearing.take_over(before, self.box, self._studied_score)
        if velocity is not None:
            self.motion.velocity = velocity

    @property
    def _out_of_sight(self) -> bool:
        return self.motion.bearing.on_course

    def _train(self, first: bool) -> None:
        for _ in range(FIRST_STEPS if first else CORRECTION_STEPS):
            self.model.train_heads(self.rng, self.memory, NEWEST_SHARE)
        for _ in range(RIDGE_STEPS):
            self.model.train_ranker(self.rng, self.memory, NEWEST_SHARE)
            self.model.train_boxes(self.rng, self.memory, NEWEST_SHARE)

    def _locate(self, picture: Picture, neighbours: Sequence[Box]) -> Step:
        settings, motion = self.settings, self.motion
        if motion.bearing.turns_round(self.frame):
            motion.velocity = -motion.velocity
        motion.uncollected += 1
        motion.untrained += 1
        company = Company(neighbours, self.size)
        finder = Finder(self.rng, self.model, self.memory, motion, picture, company)
        weights = self._weigh_models()
        if settings.motion_model:
            flowed = motion.flowed(picture, settings.turning)
            # Where two objects cross, the flow and the best match may be the other one's.
            motion.contact = (
                motion.contact + 1 if company.is_met(motion.box, motion.coasting) else 0
            )
            prior = PRIOR
            if motion.crossing or motion.bearing.on_course:
                flowed, prior = None, CROSSING_PRIOR if motion.crossing else COURSE_PRIOR
            expected = self._kept(flowed or motion.coasting)
            area = Area(expected, REACH, settings.particles, prior, motion.pose)
        else:
            flowed, area = None, Area(motion.box, PAPER_REACH, settings.particles, 0)

        view, candidates = sample(self.rng, self.model, picture, area)
        update = Update.NONE
        if settings.update_first and not motion.missing:
            update = self._update(self._deduce(candidates)[0])
        look, guess = choose(self.model, view, candidates, area, weights), None
        if settings.recovery:
            look, guess = finder.verdict(look, area, weights)

        seen, kept = self._visibility(picture, area.expected if guess else look.box, not guess)
        confidences = look.terms[1:] * kept
        self._look, self._hidden = look, seen.mean() < IN_VIEW or company.touches(look.box)
        wary = motion.bearing.wary or (look.score < FADING and seen.mean() < IN_VIEW)
        if settings.motion_model:
            motion.note_cover(seen.mean(), look.score)
        if guess:
            motion.coast(picture, self._kept(guess), lost=True)
            status = Status.LOST
        elif settings.motion_model and wary and motion.is_stuck(look.box):
            motion.coast(picture, self._kept(motion.coasting), lost=False)
            status = Status.UNCERTAIN
        else:
            status = self._settle(picture, look, flowed, seen, confidences)
        motion.bearing.pass_through(motion.box, motion.background)
        return self._step(look, status, confidences, weights[1:], update)

    def _visibility(self, picture: Picture, box: Box, found: bool) -> np.ndarray:
        """2 x 4: how far each patch looks as it has, and keeps the target's colours."""
        if not self.settings.adaptive_patches:
            return np.ones((2, 4))
        visibility = self.motion.visibility
        seen = visibility.measure(self.memory, picture, box, found)
        kept = visibility.colours_kept(self.model.foreground, picture, box, found)
        kept = visibility.in_view(seen, kept, COVER_COST, found)
        return np.stack([seen, kept])[:, self.motion.pose.corners]

    def _weigh_models(self) -> np.ndarray:
        """Eq. 13's weights. The paper's are γ/4 each; ours follow the patches' confidence."""
        self._active, shares = np.ones(4, bool), np.ones(4)
        if self.settings.adaptive_patches:
            self._active = self.motion.active
            shares = (self.motion.patches + 1e-9) * self._active
        local = self.settings.local_weight
        return np.r_[1 - local, local * shares / shares.sum()]

    def _step(
        self, look: Look, status: Status, terms: np.ndarray, weights: np.ndarray, update: Update
    ) -> Step:
        box, pose = self.motion.box, look.view.window.pose
        if self.motion.finish:
            box = self._kept(self.motion.finish(box, pose))
        if self.motion.whole and min((inner := box.clipped(*self.size))[2:]) >= SMALLEST_SIDE:
            box = inner
        shown = slice(-self.settings.particles, None)
        crops = look.candidates.only(shown)
        self._unlabelled, trace = self._deduce(crops, look.model_scores[shown])
        figures = terms.tolist(), weights.tolist(), self._active.tolist()
        parts = part_boxes(box)
        patches = tuple(map(Patch, (parts[at] for at in pose.corners), *figures, strict=True))
        score = look.score
        if self.settings.recovery:
            # Networks that have learnt a drift are sure of it; those that the user taught are not.
            score += TAUGHT_SHARE * (self._taught_model.score_of(look.view, look.box) - score)
        # Scaled so that a step that is not trusted is below a half.
        confidence = float(np.interp(score, (0, SURE, 1), (0, 0.5, 1)))
        confidence = confidence if status == Status.TRACKED else min(confidence, 0.49)
        candidates = Candidates(crops.boxes, look.scores[shown], self._unlabelled.labels)
        return Step(
            box, confidence, status, candidates, patches, float(look.terms[0]), update, trace
        )

    def _adapt(self, picture: Picture, step: Step) -> Update:
        settings, look, model = self.settings, self._look, self.model
        if settings.recovery and (step.status != Status.TRACKED or self._hidden):
            return Update.NONE
        if self.motion.uncollected >= settings.sample_interval:
            self.motion.uncollected = 0
            box = self.motion.box  # or the finishing move would be learnt, and made again
            example = Example(self.frame, picture, box)
            self.memory = self.memory.with_own(
                samples.from_tracker(
                    self.rng, settings, look.view, example, look.candidates, look.scores
                )
            )
            if settings.centring:
                model.foreground.learn(picture, box, OWN_RATE, look.view.points)
            if self.motion.pose.turn and not self.motion.spinning and self._is_upright(picture):
                self.motion.pose = UPRIGHT
        return Update.NONE if settings.update_first else self._update(self._unlabelled)

    def _is_upright(self, picture: Picture) -> bool:
        """Flow's errors add up, so a turn stands only while it makes the target more familiar."""
        if self.motion.pose.slight:
            return True
        encoder, taught, box = self.model.encoder, self._taught_model, self.motion.box
        level = encoder.encode(encoder.window(picture, box, CHECK_REACH))
        gain = taught.score_of(self._look.view, box) - taught.score_of(level, box)
        return gain < TURN_GAIN and self.model.score_of(level, box) > SURE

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

    def _settle(
        self,
        picture: Picture,
        look: Look,
        flowed: Box | None,
        seen: np.ndarray,
        confidences: np.ndarray,
    ) -> Status:
        motion, box = self.motion, look.box
        sure = look.score >= max(SURE, SURE_OF_USUAL * motion.usual)
        sure = sure and (is_inside(box, picture) or not motion.whole)
        if self.settings.motion_model:
            box = motion.steadied(box, flowed, sure)
        clear = np.sort(seen)[:2].mean()  # or the box is drawn to what is left in view
        if sure and self.settings.centring:
            box = box.moved(
                *CENTRING * clear * self.model.foreground.offset(picture, box, look.view.points)
            )
        if sure and self.settings.aligning:
            box = aligned(self.memory, picture, box, ALIGNING)
        motion.arrive(picture, self._kept(box), look.score, confidences)
        if sure and motion.finish:
            motion.finish.measure(picture, motion.box, look.view, self.model.foreground, clear)
        return Status.TRACKED if sure else Status.UNCERTAIN

    def _kept(self, box: Box) -> Box:
        return Box.of(kept_inside(box, self.size))


def create(settings: MrcnnSettings, progress: Progress) -> Mrcnn:
    device, dtype = choose_device(settings.device), choose_dtype(settings.precision)
    quantised = settings.precision == "auto" and settings.network == "resnet18" and has_int8(device)
    of_trunk = torch.int8 if quantised else dtype
    trunk = open_trunk(settings.network, settings.weights, device, of_trunk, progress)
    return Mrcnn(settings, trunk, dtype)
