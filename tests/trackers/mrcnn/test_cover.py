"""A target that goes out of sight."""

from types import SimpleNamespace

import numpy as np
import pytest

from boxtrail.evaluation import protocols
from boxtrail.geometry import Box, overlap
from boxtrail.trackers import create_tracker
from boxtrail.trackers.company import Company
from boxtrail.trackers.mrcnn.course import course_to, momentum
from boxtrail.trackers.mrcnn.finder import Finder
from boxtrail.trackers.mrcnn.look import Area
from support.stage import GROUND, TARGET, clutter, noisy, pasted, thing

FENCE = clutter(5, (70, 240), 30)


def test_it_does_not_leap_to_something_else_while_behind_a_fence():
    other, truth = Box(130, 30, 30, 44), [Box(50 + 3 * n, 100, 30, 44) for n in range(60)]
    ground = pasted(GROUND, other, TARGET // 2 + thing(3) // 2)
    pictures = [pasted(pasted(ground, box), (140, 0, 50, 240), FENCE) for box in truth]
    boxes = protocols.one_pass(create_tracker("mrcnn"), pictures, np.array(truth))[0]
    assert overlap(boxes, other).max() < 0.2 and overlap(boxes, truth)[-5:].min() > 0.7


@pytest.mark.parametrize("covered", [0, 1])
def test_a_distant_match_that_looks_different_is_refused_only_from_behind_cover(covered):
    tracker, box = create_tracker("mrcnn"), Box(100, 100, 30, 44)
    tracker.start(pasted(GROUND, box), box)
    tracker.motion.covered = covered
    knowledge = tracker.rng, tracker.model, tracker.memory, tracker.motion
    finder = Finder(*knowledge, GROUND, Company((), tracker.size))
    match = SimpleNamespace(box=box.moved(30, 0), score=0.6)
    _, guess = finder.verdict(match, Area(box, 2.25, 128, 0), np.full(5, 0.2))
    assert guess == (box if covered else None)


@pytest.mark.parametrize("heading", [1, -1])
@pytest.mark.parametrize("nudges", [[0], [2, 0]], ids=["at once", "on a second try"])
def test_a_box_on_a_hidden_target_sets_its_course_both_ways(heading, nudges):
    def ours(frame):
        return Box(60 + 2 * frame, 100, 30, 44)

    def scene(frame):
        """Something that looks the same comes in front on frame 20, and leads the box away."""
        front = ours(20).moved(-3 * max(frame - 20, 0), 0)
        picture = pasted(GROUND, ours(frame) if frame < 20 else front)
        return noisy(picture, frame, 3)

    tracker = create_tracker("mrcnn")
    tracker.start(scene(0), ours(0))
    for frame in range(1, 27):
        step = tracker.step(scene(frame))
    assert overlap(step.box, ours(26)) < 0.2
    for nudge in nudges:
        tracker.correct(scene(26), ours(26).moved(nudge, 0))
    tracker.move_to(scene(26), ours(26), 26)
    for frame in range(26 + heading, 26 + 6 * heading, heading):
        assert overlap(tracker.step(scene(frame), frame=frame).box, ours(frame)) > 0.6


def test_a_target_that_turned_confirms_no_course():
    straight = np.c_[np.arange(30) * 3.0, np.zeros(30)]
    stuck = np.vstack([straight[:26], straight[[25] * 4]])
    assert course_to(stuck, Box(77, -10, 20, 20), 29).velocity == pytest.approx((2.4, 0))
    assert course_to(stuck, Box(65, 10, 20, 20), 29) is None


def test_only_a_fast_target_that_the_tracker_fell_behind_keeps_its_speed():
    path = np.c_[np.arange(10) * 3.0, np.zeros(10)]
    assert momentum(path, Box(23, -10, 20, 20)) == pytest.approx((4, 0))
    assert momentum(path, Box(17, 0, 20, 20)) is None
    assert momentum(path / 10, Box(0, -10, 20, 20)) is None


def test_a_target_lost_with_a_shrunken_box_is_found_again_at_its_first_size():
    tracker, box = create_tracker("mrcnn"), Box(40, 100, 80, 60)
    tracker.start(pasted(GROUND, box), box)
    tracker.motion.box = Box(70, 120, 20, 15)
    for _ in range(12):
        tracker.step(GROUND)
    back = box.moved(170, -70)
    steps = [tracker.step(pasted(GROUND, back)) for _ in range(12)]
    assert steps[-1].status == "tracked" and overlap(steps[-1].box, back) > 0.7
