import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxtrail.evaluation import metrics, protocols
from boxtrail.evaluation.entrants import Csrt, Guess
from boxtrail.geometry import Box, overlap
from support.stage import walk, walking


class Stayer:
    """Never moves from the last box that it was given."""

    def __init__(self):
        self.calls = []

    def start(self, picture, box):
        self.box = Box.of(box)
        self.calls.append("start")

    def correct(self, picture, box):
        self.box = Box.of(box)
        self.calls.append("correct")

    def step(self, picture):
        return Guess(self.box, 1.0)


def sliding(count):
    return np.array([(frame, 0, 10, 10) for frame in range(count)], float)


def test_curves_by_hand():
    assert metrics.success_curve(np.array([0.0, 0.52, 1.0])).mean() == pytest.approx(31 / 63)
    errors = metrics.centre_errors([(12, 16, 4, 4), (30, 0, 4, 4)], (0, 0, 4, 4))
    assert metrics.precision_curve(errors)[[19, 20, 30]].tolist() == [0, 0.5, 1]


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1))
def test_doubt_is_the_share_of_pairs_in_the_right_order(frames):
    confidences, wrong = map(np.array, zip(*frames, strict=True))
    pairs = [(a < b) + (a == b) / 2 for a in confidences[wrong] for b in confidences[~wrong]]
    expected = pytest.approx(np.mean(pairs)) if pairs else None
    assert metrics.doubt_score(confidences, wrong) == expected


@pytest.mark.parametrize(("teach", "call"), [(True, "correct"), (False, "start")])
def test_the_annotator_steps_in_below_the_limit_and_skips_absences(teach, call):
    truth, tracker = sliding(14), Stayer()
    truth[8] = np.nan
    # Four pixels of ten leave an overlap of 6/14.
    assert protocols.corrections(tracker, range(14), truth, 0.5, teach) == [4, 9, 13]
    assert tracker.calls == ["start", call, call, call]


def test_interpolation_gets_a_keyframe_on_the_worst_frame():
    assert protocols.linear_corrections(sliding(10), 0.7) == [9]
    there_and_back = np.vstack([sliding(10), sliding(9)[::-1]])
    assert protocols.linear_corrections(there_and_back, 0.7) == [9, 18]


def test_fill_scores_only_the_frames_between_keyframes():
    overlaps = protocols.fill(None, range(65), sliding(65))
    assert overlaps == pytest.approx(np.ones(65 - 4))


def test_csrt_follows_an_easy_scene():
    truth = np.array([walk(frame) for frame in range(8)])
    boxes, _ = protocols.one_pass(Csrt(), [walking(frame) for frame in range(8)], truth)
    assert overlap(boxes, truth).min() > 0.7
