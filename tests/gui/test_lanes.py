import numpy as np
import pytest

from boxtrail.gui.lane_picture import LanePicture, LaneView
from boxtrail.gui.lanes import Mark, lane_spans
from boxtrail.project.rows import make_rows, replaced
from boxtrail.project.track import Track


def test_keyframes_are_diamonds_only_where_there_is_room():
    track = Track(1, rows=make_rows(np.r_[:18_000:30, 27_000], (0, 0, 9, 9)))
    far = lane_spans(track, (), 0, 36_000, 1000)
    assert [start for start, _ in far[Mark.KEYFRAME]] == [0, 499, 750]
    assert far[Mark.CROWDED_KEYFRAMES] == [(0, 499)]
    near = lane_spans(track, (), 0, 1000, 1000)
    assert (len(near[Mark.KEYFRAME]), near[Mark.CROWDED_KEYFRAMES]) == (34, [])


@pytest.mark.parametrize(("left", "right"), [(0, 3000), (1000.5, 1400), (1200, 1212)])
def test_a_lane_repainted_round_each_edit_equals_one_painted_afresh(qapp, left, right):
    rng, view = np.random.default_rng(0), LaneView(left, right, 500, 1, "#e69f00", ())
    track, kept = Track(1), LanePicture(view)
    for _ in range(80):
        first = int(rng.integers(max(left - 30, 0), right + 30))
        last = first + int(rng.choice([0, 0, 3, 60]))
        new = make_rows(
            np.arange(first, last + 1),
            (0, 0, 9, 9) if rng.random() < 0.8 else np.nan,
            source=rng.integers(3),
            occluded=rng.random() < 0.3,
        )
        track = Track(1, rows=replaced(track.rows, first, last, new))
        kept.outdate(first, last)
        old, fresh = (one.of(track, qapp.palette()).toImage() for one in (kept, LanePicture(view)))
        assert old == fresh
