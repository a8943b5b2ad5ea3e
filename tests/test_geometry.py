import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxtrail.errors import InputError
from boxtrail.geometry import Box, checked_box, interpolate, overlap

boxes = st.builds(Box, *[st.integers(-10, 30)] * 2, *[st.integers(1, 25)] * 2)


def pixels(box):
    return {(x, y) for x in range(box.x, box.x + box.w) for y in range(box.y, box.y + box.h)}


@given(boxes, boxes)
def test_overlap_counts_shared_pixels(a, b):
    assert overlap(a, b) == pytest.approx(len(pixels(a) & pixels(b)) / len(pixels(a) | pixels(b)))


@given(boxes)
def test_a_missing_or_empty_box_overlaps_nothing(box):
    assert overlap(box, [[np.nan] * 4, [box.x, box.y, 0, 0]]).tolist() == [0, 0]


@given(boxes)
def test_clipping_keeps_the_pixels_inside(box):
    assert box.clipped(20, 15).area == len(pixels(box) & pixels(Box(0, 0, 20, 15)))


@given(boxes)
def test_corners_come_in_any_order(box):
    x1, y1, x2, y2 = box.corners
    assert Box.from_corners(x2, y1, x1, y2) == box


@given(boxes, boxes, st.integers(1, 50))
def test_interpolation_meets_both_keyframes_and_holds_beyond(a, b, half):
    found = interpolate([-3, 0, half, 2 * half, 200], [0, 2 * half], [a, b])
    assert found == pytest.approx(np.array([a, a, np.add(a, b) / 2, b, b]))


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        ((1, 2, 3), "four numbers"),
        (("a", 2, 3, 4), "four numbers"),
        ((1, 2, 0, 4), "empty"),
        ((1, 2, 3, -4), "empty"),
        ((np.nan, 2, 3, 4), "finite"),
        ((100, 2, 3, 4), "outside"),
    ],
)
def test_a_bad_box_is_refused_with_its_cause(values, cause):
    with pytest.raises(InputError, match=cause):
        checked_box(values, (100, 50))
