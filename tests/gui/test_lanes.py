import numpy as np

from boxtrail.gui.lanes import Mark, lane_spans
from boxtrail.project.rows import make_rows
from boxtrail.project.track import Track


def test_keyframes_are_diamonds_only_where_there_is_room():
    track = Track(1, rows=make_rows(np.r_[:18_000:30, 27_000], (0, 0, 9, 9)))
    far = lane_spans(track, (), 0, 36_000, 1000)
    assert [start for start, _ in far[Mark.KEYFRAME]] == [0, 499, 750]
    assert far[Mark.CROWDED_KEYFRAMES] == [(0, 499)]
    near = lane_spans(track, (), 0, 1000, 1000)
    assert (len(near[Mark.KEYFRAME]), near[Mark.CROWDED_KEYFRAMES]) == (34, [])
