"""What every tracker must do."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import torch

from boxtrail.errors import BoxtrailError, InputError
from boxtrail.geometry import Box, overlap
from boxtrail.results import Status
from boxtrail.trackers import TITLES, Example, create_tracker
from support.stage import GROUND, noisy, pasted, walk, walking


@pytest.fixture(scope="module", params=TITLES)
def name(request):
    return request.param


@pytest.fixture(scope="module")
def started(name):
    tracker = create_tracker(name)
    tracker.start(walking(0), walk(0))
    return tracker, tracker.snapshot()


@pytest.fixture
def tracker(started):
    tracker, snapshot = started
    tracker.restore(snapshot)
    tracker.explain = False
    return tracker


def follow(tracker, frames):
    return [tracker.step(walking(frame)).box for frame in frames]


def remembered(tracker, frame, by_user):
    tracker.explain = True
    memory = tracker.step(walking(frame), frame=frame).memory
    return [one.frame for one in memory if one.positive and one.by_user == by_user]


def test_a_step_says_where_and_why(tracker):
    step = tracker.step(walking(1))
    assert overlap(step.box, walk(1)) > 0.75
    assert step.status == "tracked"
    assert 0 <= step.confidence <= 1
    assert step.candidates.boxes.shape == (len(step.candidates.scores), 4)
    assert 0 <= step.candidates.scores.min() < step.candidates.scores.max() <= 1
    assert all(patch.active and step.box.contains(*patch.box.centre) for patch in step.patches)
    assert step.trace is None and step.memory == ()


def test_a_seed_repeats_a_run_in_any_thread_and_leaves_torch_alone(name, tracker):
    def run():
        other = create_tracker(name)
        with torch.no_grad():
            other.start(walking(0), walk(0))
        return follow(other, range(1, 9)), torch.is_grad_enabled()

    state, threads = torch.get_rng_state(), torch.get_num_threads()
    with ThreadPoolExecutor(1) as worker:
        assert worker.submit(run).result() == (follow(tracker, range(1, 9)), True)
    assert torch.equal(state, torch.get_rng_state())
    assert torch.get_num_threads() == threads


def test_a_snapshot_returns_many_times_and_explaining_changes_nothing(tracker):
    follow(tracker, range(1, 4))
    snapshot = tracker.snapshot()
    expected = follow(tracker, range(4, 14))
    for tracker.explain in (False, True):
        tracker.correct(walking(13), (200, 20, 50, 50))
        tracker.restore(snapshot)
        assert follow(tracker, range(4, 14)) == expected
    step = tracker.step(walking(14))
    assert step.trace is not None
    assert step.memory[0].by_user and step.memory[0].picture.shape == (32, 32, 3)


def test_a_correction_on_an_older_frame_forgets_what_came_after(tracker):
    follow(tracker, range(1, 25))
    assert any(12 <= frame < 25 for frame in remembered(tracker, 25, by_user=False))
    tracker.correct(walking(12), walk(12), frame=12)
    assert remembered(tracker, 13, by_user=True) == [0, 12]
    own = remembered(tracker, 14, by_user=False)
    assert min(own) < 12 and max(own) <= 14 and 12 not in own
    assert overlap(tracker.step(walking(15)).box, walk(15)) > 0.75


def test_a_wrong_choice_becomes_a_hard_negative_and_a_second_box_replaces_the_first(tracker):
    elsewhere = Box(220, 150, 50, 50)
    tracker.step(walking(1))
    tracker.correct(walking(1), elsewhere.moved(-60, 0))
    tracker.correct(walking(1), elsewhere)
    tracker.explain = True
    step = tracker.step(walking(2))
    assert overlap(step.box, elsewhere) > 0.7
    taught = [(one.frame, one.positive) for one in step.memory if one.by_user]
    assert [frame for frame, positive in taught if positive] == [0, 1]
    assert (1, False) in taught


def test_teaching_does_not_move_and_moving_does_not_teach(tracker):
    tracker.teach([Example(40, walking(40), walk(40))])
    assert overlap(tracker.step(walking(1)).box, walk(1)) > 0.75
    tracker.move_to(walking(30), walk(30), 30)
    assert overlap(tracker.step(walking(29), frame=29).box, walk(29)) > 0.75
    assert remembered(tracker, 28, by_user=True) == [0, 40]


def test_a_still_object_gets_a_still_box(tracker):
    boxes = {tracker.step(noisy(walking(0), seed)).box for seed in range(60)}
    assert boxes == {walk(0)}


def test_it_learns_nothing_while_the_target_is_gone(tracker):
    follow(tracker, range(1, 6))
    tracker.explain = True
    steps = [tracker.step(GROUND) for _ in range(12)]
    assert steps[-1].status == Status.LOST
    assert steps[-1].box.area > 0
    assert max(one.frame for one in steps[-1].memory) <= 5


@pytest.mark.parametrize(
    "box",
    [(100, 100, 1, 1), (-50, -50, 500, 400), (20, 100, 280, 3), (300, 220, 60, 60)],
    ids=["tiny", "huge", "thin", "partly outside"],
)
def test_awkward_boxes_are_followed(tracker, box):
    picture = pasted(GROUND, box)
    tracker.start(picture, box)
    for shift in range(1, 5):
        step = tracker.step(np.roll(picture, shift, axis=1))
        assert np.isfinite([*step.box, step.confidence]).all()
        assert step.box.clipped(320, 240).area > 0


def test_a_blank_picture_gives_finite_numbers(tracker):
    blank = np.zeros((48, 64, 3), np.uint8)
    tracker.start(blank, (10, 10, 20, 20))
    for _ in range(5):
        step = tracker.step(blank)
    assert np.isfinite([*step.box, step.confidence, *step.candidates.scores]).all()


def test_bad_input_is_refused_and_costs_nothing(tracker):
    snapshot = tracker.snapshot()
    expected = follow(tracker, [1, 2])
    tracker.restore(snapshot)
    for call, cause in [
        (lambda: tracker.start(GROUND, (5, 5, 0, 10)), "empty"),
        (lambda: tracker.correct(GROUND, (900, 5, 10, 10)), "outside"),
        (lambda: tracker.step(GROUND[..., 0]), "height x width x 3"),
        (lambda: tracker.step(GROUND / 255), "uint8"),
        (lambda: tracker.step(GROUND[:100]), "320 x 100"),
    ]:
        with pytest.raises(InputError, match=cause):
            call()
    assert follow(tracker, [1, 2]) == expected


def test_it_must_be_started_first(name):
    with pytest.raises(BoxtrailError, match="start"):
        create_tracker(name).step(GROUND)


def test_settings_need_no_torch():
    code = (
        "import sys; from boxtrail.trackers import TITLES, settings_class\n"
        "for name in TITLES: settings_class(name).build('paper')\n"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
