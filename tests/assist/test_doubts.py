import numpy as np
import pytest

from boxtrail.assist.doubts import find_doubts, reviewed_share
from boxtrail.project import frame_edits
from boxtrail.project.rows import Source, make_rows
from boxtrail.project.track import Track
from support.scripted import truth


def tracked(down=0):
    boxes = [truth(frame).moved(0, down) for frame in range(100)]
    return make_rows(range(100), boxes, source=Source.TRACKED, confidence=0.95)


def test_a_confident_steady_track_raises_no_doubt():
    assert find_doubts([Track(1, rows=tracked()), Track(2, rows=tracked(down=30))]) == []


@pytest.mark.parametrize(
    ("column", "value", "reason"),
    [
        ("confidence", 0.2, "low confidence"),
        ("disagreement", 0.9, "directions disagree"),
        ("box", np.nan, "lost"),
    ],
)
def test_a_doubt_names_its_span_its_reason_and_its_middle(column, value, reason):
    rows = tracked()
    rows[column][40:51] = value
    (doubt,) = find_doubts([Track(1, rows=rows)])
    assert (doubt.first, doubt.frame, doubt.last, doubt.reason) == (40, 45, 50, reason)


def test_a_jump_is_doubted():
    rows = tracked()
    rows["box"][60:, 1] += 50
    (doubt,) = find_doubts([Track(1, rows=rows)])
    assert (doubt.first, doubt.reason) == (60, "jump")


def test_two_objects_on_one_box_are_both_doubted():
    doubts = find_doubts([Track(1, rows=tracked()), Track(2, rows=tracked(down=2)[70:])])
    assert {(d.track, d.first, d.reason) for d in doubts} == {
        (id, 70, "shares a box") for id in (1, 2)
    }


def test_the_worst_comes_first_and_accepting_settles_it():
    rows = tracked()
    rows["confidence"][10:13], rows["confidence"][50:70] = 0.4, 0.1
    track = Track(1, rows=rows)
    assert [doubt.first for doubt in find_doubts([track])] == [50, 10]
    accepted = frame_edits.set_accepted(track, 50, 69, True)
    assert [doubt.first for doubt in find_doubts([accepted])] == [10]
    assert reviewed_share([accepted]) == 0.2
