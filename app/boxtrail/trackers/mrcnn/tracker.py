"""MR-CNN's Algorithm 1."""

import math
from dataclasses import dataclass, field

import numpy as np
import torch
from scipy.special import expit

from boxtrail.geometry import Box, centres, overlap
from boxtrail.results import Candidates, GraphTrace, Patch, Status, Step, Update
from boxtrail.trackers import sampling
from boxtrail.trackers.contract import Example
from boxtrail.trackers.learner import Learner
from boxtrail.trackers.mrcnn.graph import build_graph, lay_out, propagate
from boxtrail.trackers.hardware import choose_device, choose_dtype
from boxtrail.trackers.mrcnn.heads import CORNERS, PART_SHARE
from boxtrail.trackers.mrcnn.model import Model, Unlabelled, labelled_colours
from boxtrail.trackers.mrcnn.trunk import Trunk
from boxtrail.trackers.mrcnn.weights import open_trunk
from boxtrail.trackers.flow import Surroundings
from boxtrail.trackers.states import to_states, to_boxes

REACH = 2.5
FLOW = 1
FSCALE = 1.0
FMIX = 0.0
RANK = 0.6
FGC = 0.0
FGS = 0.0
REL = 0.0
WSURE = 0.35
NEAR = 0.15
JUMP = 0.1
JMIN = 0.4
FPRIOR = 1.0
WIDE = 5.5
SURE = 0.45
LOST = 0.25
RESUME = 0.6
PRIOR = 0.5
TEMP = 2.0
SCALE_RATE = 0.3
ASPECT_RATE = 0.2
FIRST = 50
CORR = 20
ITER = 2
VEL = 0.5
COLLECT = 3
LEARN = 0.4


@dataclass
class Motion:
    box: Box
    surroundings: object
    velocity: np.ndarray = field(default_factory=lambda: np.zeros(2))
    patches: np.ndarray = field(default_factory=lambda: np.ones(4))
    missing: int = 0
    steps: int = 0
    usual: float = 0.7
    weak: bool = False


@dataclass
class Look:
    view: object
    boxes: np.ndarray
    features: object
    lab: object
    model_scores: np.ndarray
    scores: np.ndarray
    box: Box
    chosen: np.ndarray
    score: float


class Mrcnn(Learner):
    def __init__(self, settings, trunk, dtype):
        super().__init__(settings, settings.memory << 20, settings.motion_model)
        self._trunk, self._dtype = trunk, dtype

    def _new_model(self, example):
        return Model(self.settings, self._trunk, self._dtype, example, self.rng)

    def _new_motion(self, picture, box):
        return Motion(box, Surroundings.of(picture, box))

    def _study(self, example, mistake):
        return self.model.study(self.rng, example, mistake)

    def _train(self, first):
        self.model.train(self.rng, self.memory, FIRST if first else CORR, newest=0.3)
        self.model.fit_boxes(self.rng, self.memory, 8, newest=0.4)
        if RANK:
            self.model.fit_ranker(self.rng, self.memory, 10, newest=0.3)

    def _look(self, picture, expected, reach, count, weights, prior):
        model, rng = self.model, self.rng
        view = model.encoder.encode(model.encoder.window(picture, expected, reach))
        size = math.sqrt(expected.area)
        side = int(math.sqrt(count * 0.65))
        cells = (
            np.indices((side, side)).reshape(2, -1).T + rng.random((side * side, 2))
        ) / side - 0.5
        room = np.array(view.region[2:]) - 0.7 * np.array(expected[2:])
        boxes = np.vstack(
            [
                sampling.from_centres(expected.centre + cells * room, expected[2:]),
                sampling.scatter(
                    rng,
                    expected,
                    count - side * side - 16,
                    NEAR * np.sqrt(size * np.array(expected[2:])),
                    0.06,
                ),
            ]
        )
        boxes = sampling.kept_inside(boxes, self.size)

        def rate(boxes):
            features, lab = view.read(boxes)
            each = expit(model.heads.logits(features) / TEMP)
            if RANK:
                each = (1 - RANK) * each + RANK * model.ranker.predict(features).clip(0, 1)
            return features, lab, each

        def near(boxes):
            d = np.square((centres(boxes) - expected.centre) / size).sum(1)
            return 1 / (1 + prior * d)

        features, lab, each = rate(boxes)
        best = np.argsort(-(each @ weights) * near(boxes))[:16]
        top = boxes[best]
        if self.settings.box_regression != "off":
            moved = model.regressor.refine(features[best], top)
            top = sampling.from_centres(centres(moved), expected[2:])
        top = sampling.kept_inside(top, self.size)
        f2, l2, e2 = rate(top)
        boxes, features, lab, each = (
            np.vstack([boxes, top]),
            torch.cat([features, f2]),
            torch.cat([lab, l2]),
            np.vstack([each, e2]),
        )
        scores = each @ weights
        ranked = scores * near(boxes)
        order = np.argsort(-ranked)[:6]
        order = order[overlap(boxes[order], boxes[order[0]]) > 0.5]
        chosen = each[order].mean(0)
        fitted = boxes[order]
        if self.settings.box_regression != "off":
            fitted = model.regressor.refine(features[order], fitted)
            for _ in range(ITER - 1):
                fitted = model.regressor.refine(view.read(fitted)[0], fitted)
        fitted = fitted.mean(0)
        change = np.log(fitted[2:] / expected[2:])
        change = SCALE_RATE * change.mean() + ASPECT_RATE * (change - change.mean())
        box = Box.of(
            sampling.kept_inside(
                sampling.from_centres(centres(fitted), expected[2:] * np.exp(change)), self.size
            )
        )
        return Look(view, boxes, features, lab, each, scores, box, chosen, float(chosen @ weights))

    def _locate(self, picture, neighbours):
        m, s = self.motion, self.settings
        m.steps += 1
        active = m.patches >= 0.5 * m.patches.max()
        share = m.patches * active
        weights = np.r_[1 - s.local_weight, s.local_weight * share / share.sum()]
        expected = Box.of(sampling.kept_inside(m.box.moved(*m.velocity), self.size))
        moved, coasting = None, expected
        if FLOW and not m.missing:
            moved = m.surroundings.motion(picture, active)
        if moved is not None:
            expected = Box.of(sampling.kept_inside(to_boxes(to_states(m.box) + moved * (1, 1, FSCALE, FSCALE)), self.size))
        look = self._look(picture, expected, REACH, s.particles, weights, PRIOR * (1 if moved is None else FPRIOR))
        if look.score < WSURE and WIDE:
            wide = self._look(picture, expected, WIDE, 3 * s.particles, weights, PRIOR / 3)
            if (
                wide.score > max(look.score + JUMP, JMIN)
                and overlap(wide.box, look.box) < 0.5
            ):
                look = wide
        found = look.score >= LOST
        if found:
            box = look.box
            if FGC or FGS:
                pull = self.model.foreground.pull(look.view, box) * (FGC * box.w, FGC * box.h, FGS, FGS)
                box = Box.of(to_boxes(to_states(box) + pull))
            if moved is not None and FMIX and overlap(box, expected) > 0.6:
                box = box.moved(*(FMIX * np.subtract(expected.centre, box.centre)))
            m.weak = look.score < max(REL * m.usual, LEARN)
            m.usual += 0.1 * (look.score - m.usual)
            if m.weak:
                middle = np.array(box.centre)
                if REL and overlap(box, coasting) > 0.3:
                    middle = (middle + coasting.centre) / 2
                box = Box.of(sampling.from_centres(middle, m.box[2:]))
            m.velocity = (1 - VEL) * m.velocity + VEL * 0.8 * np.subtract(
                box.centre, m.box.centre
            ) * (m.missing == 0)
            m.box, m.missing = box, 0
            m.patches = 0.5 * m.patches + 0.5 * look.chosen[1:]
        else:
            m.missing += 1
            m.box = box = expected
            m.velocity *= 0.8
        if FLOW:
            m.surroundings = Surroundings.of(picture, box)
        status = (
            Status.TRACKED
            if look.score >= SURE
            else Status.UNCERTAIN
            if m.missing < 3
            else Status.LOST
        )
        keep = np.arange(len(look.boxes))[-s.particles :]
        colours, labels = labelled_colours(self.rng, self.memory)
        nodes = torch.cat([colours, look.lab[-s.particles :]])
        graph = build_graph(nodes, s.neighbours)
        deduced = propagate(graph, labels, len(keep))
        self._last = look, Unlabelled(look.features[-s.particles :], deduced), active
        trace = (
            GraphTrace(labels, graph.edges, graph.weights, lay_out(nodes), look.model_scores[keep])
            if self.explain
            else None
        )
        patches = tuple(
            Patch(
                Box(
                    box.x + r * box.w / 3,
                    box.y + d * box.h / 3,
                    box.w * PART_SHARE,
                    box.h * PART_SHARE,
                ),
                float(c),
                float(w),
                bool(a),
            )
            for (r, d), c, w, a in zip(CORNERS, look.chosen[1:], weights[1:], active)
        )
        return Step(
            box,
            look.score,
            status,
            Candidates(look.boxes[keep], look.scores[keep], deduced),
            patches,
            float(look.chosen[0]),
            trace=trace,
        )

    def _adapt(self, picture, step):
        look, unlabelled, active = self._last
        if self.motion.weak or self.motion.missing:
            return Update.NONE
        if self.motion.steps % COLLECT == 0:
            self.memory = self.memory.with_own(
                self.model.collect(
                    self.rng,
                    Example(self.frame, picture, step.box),
                    look.view,
                    look.boxes,
                    look.scores,
                    look.features,
                    look.lab,
                )
            )
        if self.motion.steps % self.settings.update_interval:
            return Update.NONE
        self.model.train(
            self.rng, self.memory, self.settings.update_steps, unlabelled, (1, *active)
        )
        if self.settings.box_regression == "continual":
            self.model.fit_boxes(self.rng, self.memory, 1)
        if RANK:
            self.model.fit_ranker(self.rng, self.memory, 1)
        return Update.ROUTINE


def create(settings, progress):
    dtype = choose_dtype(settings.precision)
    device = choose_device(settings.device)
    return Mrcnn(settings, open_trunk("resnet18", settings.weights, device, dtype, progress), dtype)
