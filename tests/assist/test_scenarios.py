"""What annotators meet, with the real trackers."""

import numpy as np
import pytest

from boxtrail.assist import Plan, Task, run_to_end
from boxtrail.geometry import Box, overlap
from boxtrail.project.rows import make_rows
from boxtrail.project.track import Track
from boxtrail.trackers import TITLES, settings_class
from support.clips import box_at, picture_with
from support.scripted import project_of

pytestmark = pytest.mark.parametrize("tracker", TITLES)


def run(tracker, truth, keyframes, plan, noise=2):
    """The boxes that `plan` leaves, by frame."""
    rng = np.random.default_rng(0)
    pictures = [picture_with(box) for box in truth]
    noisy = [(p + rng.normal(0, noise, p.shape)).clip(0, 255).astype(np.uint8) for p in pictures]
    rows = make_rows(keyframes, [truth[frame] for frame in keyframes])
    project = project_of(Track(1, rows=rows, tracker=tracker), length=len(truth))
    run_to_end(project, noisy, {1: [plan]}, {tracker: settings_class(tracker)()})
    return {found.frame: found.box for found in project.tracks[1].boxes()}


def overlaps(boxes, truth):
    return overlap(list(boxes.values()), [truth[frame] for frame in boxes])


def test_an_object_leaves_and_returns_elsewhere_as_itself(tracker):
    back = [Box(250 - frame, 150, 40, 40) for frame in range(30)]
    truth = [*map(box_at, range(30)), *[None] * 50, *back]
    boxes = run(tracker, truth, [0], Plan(Task.FOLLOW, 0, 109))
    assert not boxes.keys() & range(30, 80)
    assert boxes.keys() >= {*range(30), *range(90, 110)}
    assert overlaps(boxes, truth).min() > 0.5


def test_an_object_that_enters_tiny_is_tracked_back_to_its_entry(tracker):
    sides = np.geomspace(10, 50, 81)
    truth = [*[None] * 20, *(Box(30 + 2 * n, 40 + n, side, side) for n, side in enumerate(sides))]
    boxes = run(tracker, truth, [100], Plan(Task.FOLLOW, 100, 0))
    assert list(boxes) == list(range(20, 101))
    assert overlaps(boxes, truth).min() > 0.5


def test_a_still_object_in_noise_neither_wobbles_nor_creeps(tracker):
    boxes = run(tracker, [box_at(40)] * 300, [0], Plan(Task.FOLLOW, 0, 299), noise=6)
    assert list(boxes.values()) == [box_at(40)] * 300


def test_fill_follows_the_curve_that_a_straight_line_cuts(tracker):
    truth = [box_at(2 * frame) for frame in range(41)]
    boxes = run(tracker, truth, [0, 40], Plan(Task.FILL, 0, 40))
    assert list(boxes) == list(range(41))
    assert overlaps(boxes, truth).min() > 0.7
