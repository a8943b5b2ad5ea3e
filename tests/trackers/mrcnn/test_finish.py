"""What the user's boxes add to the box and the confidence that are given out."""

import cv2
import pytest

from boxtrail.geometry import Box, overlap
from boxtrail.results import Status
from boxtrail.trackers import create_tracker
from boxtrail.trackers.sampling import grown
from support.stage import GROUND, TARGET, pasted, thing, walk

BOX = Box(100, 80, 60, 60)
PICTURE = pasted(GROUND, BOX)


@pytest.fixture
def tracker():
    tracker = create_tracker("mrcnn")
    tracker.start(PICTURE, BOX)
    return tracker


@pytest.mark.parametrize(("clear", "least", "most"), [(1, 0.88, 1), (0, 0.79, 0.8)])
def test_a_drifted_box_is_moved_back_unless_the_target_is_covered(tracker, clear, least, most):
    finish, model, drifted = tracker.motion.finish, tracker.model, BOX.moved(4, -3)
    view = model.encoder.encode(model.encoder.window(PICTURE, drifted, 2.25))
    for _ in range(5):
        finish.measure(PICTURE, drifted, view, model.foreground, clear)
    assert least < overlap(finish(drifted), BOX) < most


def test_a_slight_change_of_size_is_doubted_and_a_large_one_believed(tracker):
    finish = tracker.motion.finish
    assert 60 < finish(grown(BOX, 1.1)).w < 65
    assert finish(grown(BOX, 2)).w == pytest.approx(120, rel=0.01)


def test_it_grows_unsure_as_the_target_turns_into_something_else():
    tracker, other = create_tracker("mrcnn"), cv2.cvtColor(thing(7), cv2.COLOR_RGB2BGR) // 2
    tracker.start(pasted(GROUND, walk(0)), walk(0))
    for frame in range(1, 51):
        share = min(frame / 35, 1)
        look = cv2.addWeighted(TARGET, 1 - share, other, share, 0)
        step = tracker.step(pasted(GROUND, walk(frame), look))
    assert step.status is Status.TRACKED and step.confidence < 0.63 < step.global_confidence
