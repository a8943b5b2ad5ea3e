"""Fails if a tracker gets worse."""

import numpy as np
import pytest

from boxtrail.evaluation import protocols
from boxtrail.geometry import Box, overlap
from boxtrail.trackers import TITLES, create_tracker
from support.stage import GROUND, clutter, noisy, pasted, thing, walk, walking

FLOORS = {"mrcnn": 0.94, "mdt": 0.92}
POST = clutter(5, (16, 120), 12)


def obstacle_course(frame):
    """The target swerves and grows, passes another thing and a post, and the camera pans."""
    side = 36 * 1.007**frame
    box = Box(20 + 2.4 * frame + 14 * np.sin(frame / 4), 90 + 40 * np.sin(frame / 11), side, side)
    picture = pasted(np.roll(GROUND, -3 * frame, axis=1), (250 - 3 * frame, 110, 40, 40), thing(3))
    picture = pasted(pasted(picture, box), (190, 0, 16, 240), POST)
    return noisy(picture, frame, 3), box


@pytest.mark.parametrize("precision", ["auto", "float32"])
@pytest.mark.parametrize("name", TITLES)
def test_an_obstacle_course_is_followed_closely(name, precision):
    pictures, truth = zip(*map(obstacle_course, range(90)), strict=True)
    tracker = create_tracker(name, precision=precision)
    overlaps = overlap(protocols.one_pass(tracker, pictures, np.array(truth))[0], truth)
    assert overlaps.mean() > FLOORS[name] and overlaps.min() > 0.7


@pytest.mark.parametrize("name", TITLES)
def test_a_covered_patch_is_the_least_confident(name):
    pictures, truth = list(map(walking, range(31))), np.array(list(map(walk, range(31))))
    assert np.mean(protocols.covered_patch(create_tracker(name), pictures, truth)) >= 0.8
