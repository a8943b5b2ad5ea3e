"""Checks what the built-in lessons say against what the trackers do. Run it after changing either.

python benchmarks/lessons.py [--seed N] [--precision float32] [LESSON | demo ...]
"""

import argparse
import sys
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from boxtrail.geometry import overlap
from boxtrail.teaching.films import film_of
from boxtrail.teaching.lesson import Take, demo_scene, find_lesson
from boxtrail.teaching.material import SceneMaterial
from boxtrail.teaching.replay import Replay
from boxtrail.trackers import TITLES, settings_class

Claims = Iterator[tuple[str, float, float]]
"""A sentence, its figure, and the least that the figure may be."""


class Subject:
    def __init__(self, name: str, common: dict[str, object]) -> None:
        if name == "demo":
            scene = demo_scene()
            takes = [Take(title, id, settings_class(id)()) for id, title in TITLES.items()]
        else:
            lesson = find_lesson(name)
            scene, takes = lesson.scene, list(lesson.takes)
        self.film, self._common = film_of(scene), common
        self._takes = {take.name: take for take in takes}

    def run(self, name: str, **changes: object) -> Replay:
        take = self._takes[name]
        settings = replace(take.settings, **self._common, **changes)
        replay = Replay(SceneMaterial(self.film), replace(take, settings=settings))
        with replay.material.video:
            replay.run()
        return replay

    def score(self, replay: Replay, frame: int, thing: int) -> float:
        """Of the best candidate on one of the scene's things."""
        found = replay.step_at(frame).candidates
        return found.scores[overlap(found.boxes, self.film.boxes[frame, thing]) > 0.5].max(
            initial=0
        )

    def overlap(self, replay: Replay, frame: int, thing: int) -> float:
        return overlap(replay.step_at(frame).box, self.film.boxes[frame, thing])


def demo(scene: Subject) -> Claims:
    for name in TITLES.values():
        yield (
            f"{name} gets past the bush and the tree",
            scene.run(name).curves.overlap[135:].min(),
            0.5,
        )


def particles(scene: Subject) -> Claims:
    usual = scene.run("MDT")
    worst = usual.curves.overlap[1:].min()
    yield "the cloud follows the jump", worst, 0.6
    yield "boxes on the robot score near 1", scene.score(usual, 38, 0), 0.75
    yield (
        "a tight cloud drops",
        worst - scene.run("MDT", spread=0.02).curves.overlap[1:].min(),
        0.15,
    )


def labels(scene: Subject) -> Claims:
    found = scene.run("MR-CNN").step_at(30).candidates
    reached = ~np.isnan(found.deduced_labels)
    yield "some candidates are deduced to be the target", (found.deduced_labels > 0.5).sum(), 5
    agreement = np.corrcoef(found.deduced_labels[reached], found.scores[reached])[0, 1]
    yield "label and score agree", agreement, 0.7
    found = scene.run("MR-CNN", neighbours=1).step_at(30).candidates
    yield "k = 1 leaves islands", np.isnan(found.deduced_labels).sum(), 10


def occlusion(scene: Subject) -> Claims:
    mdt, lower = scene.run("MDT"), slice(2, 4)
    for frame in (18, 80):
        yield f"five active at {frame}", sum(one.active for one in mdt.step_at(frame).patches), 5
    hidden = mdt.step_at(35).patches
    yield "the lower two freeze", sum(not one.active for one in hidden[lower]), 2
    yield "the upper two hold the box", mdt.curves.overlap[1:].min(), 0.6
    unfrozen = scene.run("MDT", freeze_below=0).step_at(35).patches
    yield "with η = 0 the lower two keep weight", sum(one.weight for one in unfrozen[lower]), 0.05
    patches = np.array(
        [(one.confidence, one.weight) for one in scene.run("MR-CNN").step_at(34).patches]
    )
    confidence, weight = patches[:2].mean(axis=0) - patches[lower].mean(axis=0)
    yield "MR-CNN's lower corners are less confident", confidence, 0.15
    yield "and weigh less", weight, 0.03


def drift(scene: Subject) -> Claims:
    alone, moved, corrected = map(scene.run, ("Left alone", "Moved", "Corrected"))
    yield "the box leaves with Blue", scene.overlap(alone, 55, 1), 0.6
    yield "and is confident", alone.curves.confidence[55], 0.8
    hard = sum(one.by_user and not one.positive for one in corrected.step_at(58).memory)
    yield "the mistake is a hard negative", hard, 1
    blue = [scene.score(run, 57, 1) for run in (moved, corrected)]
    yield "only moved, Blue half passes", blue[0], 0.5
    yield "corrected, Blue has dimmed", blue[0] - blue[1], 0.1
    yield "corrected, it stays on Red", corrected.curves.overlap[57:].min(), 0.6


def look_alikes(scene: Subject) -> Claims:
    mrcnn, mdt = scene.run("MR-CNN"), scene.run("MDT")
    yield "the twin is bright too", scene.score(mrcnn, 26, 1), 0.55
    yield "the crossing is survived", mdt.curves.overlap[1:57].min(), 0.5
    yield "the third twin is followed", scene.overlap(mrcnn, 119, 2), 0.5
    yield "with confidence", mrcnn.curves.confidence[119], 0.7


def side_by_side(scene: Subject) -> Claims:
    for name in TITLES.values():
        overlaps = scene.run(name).curves.overlap
        yield f"{name} starts close", overlaps[1:41].mean(), 0.8
        yield f"{name} keeps the penguin as it turns", overlaps[41:91].min(), 0.45
        yield "but fits less well", overlaps[1:41].mean() - overlaps[50:91].mean(), 0.03


CHECKS = {
    check.__name__.replace("_", "-"): check
    for check in (demo, particles, labels, occlusion, drift, look_alikes, side_by_side)
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", default=list(CHECKS))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--precision", default="auto")
    options, failures = parser.parse_args(), 0
    for name in options.lessons:
        subject = Subject(name, {"seed": options.seed, "precision": options.precision})
        for claim, figure, least in CHECKS[name](subject):
            holds = figure >= least
            failures += not holds
            verdict = "true " if holds else "FALSE"
            print(f"{verdict} {name}: {claim} ({figure:.2f}, at least {least})", flush=True)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
