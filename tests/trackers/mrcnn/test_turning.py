"""A target that turns in the picture's plane."""

import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxtrail.geometry import Box, centres, overlap
from boxtrail.trackers import create_tracker
from boxtrail.trackers.flow import Surroundings
from boxtrail.trackers.mrcnn.heads import part_boxes
from boxtrail.trackers.mrcnn.pose import UPRIGHT, Pose
from boxtrail.trackers.sampling import from_centres, rotation
from support.stage import GROUND, pasted

BOX = Box(120, 98, 80, 44)
PICTURE = pasted(GROUND, BOX)
poses = st.builds(Pose, st.floats(-10, 10), st.floats(-2, 2))


def turned(degrees):
    """The picture turned clockwise, and the box of the ellipse in `BOX`."""
    matrix = cv2.getRotationMatrix2D(np.subtract(BOX.centre, 0.5), -degrees, 1)
    picture = cv2.warpAffine(PICTURE, matrix, (320, 240), borderMode=cv2.BORDER_REFLECT)
    sides = np.sqrt(np.square(matrix[:, :2]) @ np.square(BOX[2:]))
    return picture, Box.of(from_centres(BOX.centre, sides))


@given(poses, st.floats(2, 500))
def test_a_turn_changes_the_box_but_not_the_targets_own_sides(pose, size):
    upright = size * np.exp([pose.shape / 2, -pose.shape / 2])
    assert pose.own_sides(upright * np.exp(pose.growth)) == pytest.approx(upright)


@given(poses, st.floats(-1, 1), st.floats(-1, 1), st.floats(-1, 1))
def test_a_shift_and_a_growth_survive_the_way_there_and_back(pose, x, y, growth):
    boxes, moves = np.array([BOX]), np.array([[x, y, growth, growth]])
    assert pose.to_picture(boxes, pose.to_target(boxes, moves)) == pytest.approx(moves, abs=1e-9)


@pytest.mark.parametrize("quarters", range(-5, 6))
def test_each_patch_is_shown_in_the_corner_that_it_has_turned_to(quarters):
    pose = Pose(quarters * math.pi / 2)
    places = centres(np.array(part_boxes(Box(-3, -3, 6, 6))))
    assert places @ rotation(pose.turn).T == pytest.approx(places[pose.corners])


def test_flow_measures_a_turn():
    spin = Surroundings.of(PICTURE, BOX).flow(turned(4)[0], np.ones(4, bool)).spin
    assert math.degrees(spin) == pytest.approx(4, abs=0.4)


def test_a_turned_window_shows_the_networks_the_same_target():
    tracker = create_tracker("mrcnn")
    tracker.start(PICTURE, BOX)
    model, (picture, box) = tracker.model, turned(120)
    level, following = (
        model.score_of(model.encoder.encode(model.encoder.window(picture, box, 2.25, pose)), box)
        for pose in (UPRIGHT, UPRIGHT.turned(math.radians(120), BOX))
    )
    assert following > max(level + 0.1, 0.85)


@pytest.mark.parametrize("speed", [6, -6])
def test_a_long_target_is_followed_onto_its_end_and_taken_up_there_again(speed):
    tracker = create_tracker("mrcnn")
    tracker.start(PICTURE, BOX)
    for frame in range(1, 25):
        picture, box = turned(speed * min(frame, 15))
        assert overlap(tracker.step(picture).box, box) > 0.7
    tracker.move_to(picture, box, 24)
    assert math.degrees(tracker.motion.pose.turn) == pytest.approx(15 * speed, abs=20)
    tracker.correct(picture, box)
    assert tracker.motion.pose == UPRIGHT and overlap(tracker.step(picture).box, box) > 0.85


def test_a_turn_that_did_not_happen_is_given_up():
    tracker = create_tracker("mrcnn")
    tracker.start(PICTURE, BOX)
    tracker.motion.pose = UPRIGHT.turned(0.3, BOX)
    for _ in range(6):
        tracker.step(PICTURE)
    assert tracker.motion.pose == UPRIGHT
