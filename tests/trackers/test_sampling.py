import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxtrail.geometry import Box, centres, overlap
from boxtrail.trackers import sampling

places, sides = st.floats(-500, 500), st.floats(0.5, 4000)
boxes = st.builds(Box, places, places, sides, sides)


@given(boxes, st.integers(1, 60), st.integers(0, 99))
def test_labelled_boxes_keep_their_overlap_limits(box, count, seed):
    rng = np.random.default_rng(seed)
    near, far = sampling.positives(rng, box, count), sampling.negatives(rng, box, count)
    assert near.shape == far.shape == (count, 4)
    assert tuple(near[0]) == box
    assert overlap(near, box).min() >= 0.7
    assert overlap(far, box).max() <= 0.4
    assert far[:, 2:].min() > 0


def test_scatter_has_the_deviations_asked_for():
    found = sampling.scatter(np.random.default_rng(0), Box(0, 0, 40, 20), 20_000, (8, 3), 0.1)
    assert centres(found).mean(axis=0) == pytest.approx((20, 10), abs=0.2)
    assert centres(found).std(axis=0) == pytest.approx((8, 3), rel=0.03)
    assert np.log(found[:, 2]).std() == pytest.approx(0.1, rel=0.03)
    assert found[:, 2] == pytest.approx(2 * found[:, 3])


@given(boxes)
def test_a_kept_box_always_touches_the_picture(box):
    assert Box.of(sampling.kept_inside(box, (100, 50))).clipped(100, 50).area > 0


def test_cutting_at_full_size_is_slicing():
    picture = np.random.default_rng(0).integers(0, 255, (40, 60, 3), np.uint8)
    assert (sampling.cut(picture, Box(7, 3, 20, 10), (20, 10)) == picture[3:13, 7:27]).all()
    assert (sampling.cut(picture, Box(-9, -9, 8, 8), (8, 8)) == picture[0, 0]).all()


def test_cutting_smaller_averages():
    picture = np.random.default_rng(0).integers(0, 255, (32, 32, 3), np.uint8)
    means = picture.reshape(8, 4, 8, 4, 3).mean(axis=(1, 3))
    assert sampling.cut(picture, Box(0, 0, 32, 32), (8, 8)) == pytest.approx(means, abs=0.51)
