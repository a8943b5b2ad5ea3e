import numpy as np
import pytest

from boxtrail.assist.doubts import DoubtFinder, reviewed_share
from boxtrail.project import frame_edits
from boxtrail.project.rows import Source, make_rows, overlaid
from boxtrail.project.track import Track
from support.scripted import truth


def doubts_of(tracks, size=(320, 240)):
    return DoubtFinder(size).find(tracks)


def tracked(down=0):
    boxes = [truth(frame).moved(0, down) for frame in range(100)]
    return make_rows(range(100), boxes, source=Source.TRACKED, confidence=0.95, run=1)


def test_a_confident_steady_track_raises_no_doubt():
    assert doubts_of([Track(1, rows=tracked()), Track(2, rows=tracked(down=30))]) == []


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
    (doubt,) = doubts_of([Track(1, rows=rows)])
    assert (doubt.first, doubt.frame, doubt.last, doubt.reason) == (40, 45, 50, reason)


def test_an_object_lost_for_good_is_doubted_where_it_went():
    rows = tracked()
    rows["confidence"][35:] = 0.2
    rows["box"][40:] = np.nan
    (doubt,) = doubts_of([Track(1, rows=rows)])
    assert (doubt.first, doubt.frame, doubt.reason) == (35, 40, "lost")


def test_a_jump_is_doubted():
    rows = tracked()
    rows["box"][60:, 1] += 50
    (doubt,) = doubts_of([Track(1, rows=rows)])
    assert (doubt.first, doubt.reason) == (60, "jump")


def test_two_objects_on_one_box_are_both_doubted():
    doubts = doubts_of([Track(1, rows=tracked()), Track(2, rows=tracked(down=2)[70:])])
    assert {(d.track, d.first, d.reason) for d in doubts} == {
        (id, 70, "shares a box") for id in (1, 2)
    }


def test_the_worst_comes_first_and_accepting_settles_it():
    rows = tracked()
    rows["confidence"][10:13], rows["confidence"][50:70] = 0.4, 0.1
    track = Track(1, rows=rows)
    assert [doubt.first for doubt in doubts_of([track])] == [50, 10]
    accepted = frame_edits.set_accepted(track, 50, 69, True)
    assert [doubt.first for doubt in doubts_of([accepted])] == [10]
    assert reviewed_share([accepted]) == 0.2


def test_reaching_the_edge_is_doubted_unless_the_user_drew_it_there():
    track = Track(1, rows=tracked())
    (doubt,) = doubts_of([track], (210, 240))
    assert (doubt.first, doubt.last, doubt.reason) == (80, 99, "may have left")
    assert doubts_of([frame_edits.set_box(track, 90, truth(90))], (210, 240)) == []


def test_after_any_edits_a_finder_says_what_a_new_one_would():
    rng, finder = np.random.default_rng(0), DoubtFinder((320, 240))
    tracks = {id: Track(id, rows=tracked(down=10 * id)) for id in (1, 2, 3)}
    for _ in range(60):
        id, (first, last) = int(rng.integers(1, 5)), sorted(rng.integers(100, size=2).tolist())
        track = tracks.get(id, Track(id))
        moved = overlaid(track.rows, tracked(down=rng.integers(40))[first:last])
        edits = [Track(id, rows=moved), frame_edits.delete_range(track, first, last), None]
        tracks[id] = edits[rng.choice(3, p=[0.7, 0.2, 0.1])]
        tracks = {id: track for id, track in tracks.items() if track}
        assert finder.find(list(tracks.values())) == doubts_of(list(tracks.values()))
