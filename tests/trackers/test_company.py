"""A target among other annotated objects."""

import numpy as np
import pytest

from boxtrail.geometry import Box, overlap
from boxtrail.results import Status
from boxtrail.trackers import TITLES, create_tracker
from support.stage import GROUND, TARGET, noisy, pasted, thing

pytestmark = pytest.mark.parametrize("name", TITLES)


def found(name, ours, others, look, strangers=lambda frame: []):
    """By frame, the overlap of each box reported. The others, with this `look`, are in front."""
    tracker, overlaps = create_tracker(name), {}
    for frame, (box, other) in enumerate(zip(ours, others, strict=True)):
        picture = pasted(pasted(GROUND, box), other, look)
        for stranger in strangers(frame):
            picture = pasted(picture, stranger)
        picture = noisy(picture, frame, 3)
        if frame == 0:
            tracker.start(picture, box)
        elif (step := tracker.step(picture, neighbours=[other])).status != Status.LOST:
            overlaps[frame] = overlap(step.box, box)
    return overlaps


def test_it_does_not_leave_with_a_look_alike_that_passes_in_front(name):
    ours = [Box(100 + frame, 90, 36, 54) for frame in range(70)]
    others = [Box(190 - 2 * frame, 88, 44, 66) for frame in range(70)]
    overlaps = found(name, ours, others, TARGET)
    assert min(overlaps.values()) > 0.4
    assert overlaps.keys() >= set(range(60, 70))


def test_it_keeps_up_with_an_object_that_it_rides(name):
    ours = [Box(130 + 100 * np.sin(frame / 8), 70, 40, 60) for frame in range(50)]
    overlaps = found(name, ours, [box.moved(0, 40) for box in ours], thing(3))
    assert len(overlaps) == 49 and min(overlaps.values()) > 0.7


def test_one_that_left_is_not_taken_for_a_look_alike_in_the_middle(name):
    ours = [Box(220 + 5 * frame, 90, 40, 60) for frame in range(50)]
    twin = Box(130, 90, 40, 60)
    overlaps = found(
        name, ours, [Box(10, 10, 30, 30)] * 50, thing(3), lambda frame: [twin] * (frame > 25)
    )
    assert 10 < max(overlaps) < 25
