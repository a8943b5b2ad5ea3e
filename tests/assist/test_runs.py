from dataclasses import replace

import pytest

from boxtrail.assist import Plan, Task, scheduler
from boxtrail.assist.ranges import can_start, corrected_plan, keyframe_plan
from boxtrail.errors import BoxtrailError
from boxtrail.project import edits, frame_edits
from support.scripted import Desk, keyed, project_of, truth

ONWARDS = Plan(Task.FOLLOW, 0, 99)


def place(project, id, frame, box=None):
    project.apply("Move", frame_edits.set_box(project.tracks[id], frame, box or truth(frame)))


@pytest.mark.parametrize(("stop", "frames"), [(99, range(40, 100)), (5, range(5, 41))])
def test_a_run_covers_its_range_in_either_direction(stop, frames):
    desk = Desk(project_of(keyed(1, 40))).start(1, Plan(Task.FOLLOW, 40, stop))
    desk.run()
    assert desk.boxes() == {frame: truth(frame) for frame in frames}


def test_a_run_leaves_and_learns_the_users_boxes():
    project = project_of(keyed(1, 40))
    mine = {frame: truth(frame).moved(3, 3) for frame in (50, 60)}
    for frame, box in mine.items():
        place(project, 1, frame, box)
    desk = Desk(project).start(1, Plan(Task.FOLLOW, 40, 99))
    desk.run()
    assert desk.boxes() == {frame: truth(frame) for frame in range(40, 100)} | mine
    assert desk.trackers[0].known == {40: truth(40)} | mine


def test_a_run_passes_over_an_absence_and_an_accepted_span():
    track = frame_edits.interpolate_range(keyed(1, 0, 20, 80), 5, 9)
    track = frame_edits.mark_absent(frame_edits.set_accepted(track, 5, 9, True), 30)
    desk = Desk(project_of(track)).start(1, ONWARDS)
    desk.run()
    assert list(desk.boxes()) == [*range(30), *range(80, 100)]
    assert {found.source for found in desk.project.tracks[1].boxes() if 5 <= found.frame <= 9} == {
        "interpolated"
    }


def test_a_lost_tracker_writes_no_boxes_and_gives_up_when_its_patience_ends():
    def script(frame, origin):
        return None if 10 <= frame < 15 or frame >= 30 else truth(frame)

    desk = Desk(project_of(keyed(1, 0)), script).start(1, replace(ONWARDS, patience=8))
    (job,) = desk.run()
    assert list(desk.boxes()) == [*range(10), *range(15, 30)]
    assert (job.lost_since, desk.trackers[0].stepped[-1]) == (30, 37)


def test_objects_share_one_pass_and_know_of_each_other():
    desk = Desk(project_of(keyed(1, 0), keyed(2, 0), keyed(3, 0)))
    for id in (1, 2, 3):
        desk.start(id, ONWARDS)
    desk.run()
    stepping = [frame for frame in desk.read if frame]
    assert stepping == sorted(stepping)
    assert [len(desk.boxes(id)) for id in (1, 2, 3)] == [100] * 3
    assert len(desk.trackers[0].neighbours) == 2


def test_more_objects_than_trackers_take_turns(monkeypatch):
    monkeypatch.setattr(scheduler, "MOST_TRACKERS", 2)
    desk = Desk(project_of(*(keyed(id, 0) for id in range(1, 6))))
    for id in range(1, 6):
        desk.start(id, Plan(Task.FOLLOW, 0, 9))
    desk.run()
    assert [len(desk.boxes(id)) for id in range(1, 6)] == [10] * 5


def test_results_from_before_an_edit_are_dropped_and_other_objects_go_on():
    desk = Desk(project_of(keyed(1, 0), keyed(2, 0))).start(1, ONWARDS).start(2, ONWARDS)
    desk.run(20)
    on_their_way = desk.work(20)
    desk.project.apply("Outside", frame_edits.mark_absent(desk.project.tracks[1], 15))
    desk.assistant.receive(on_their_way)
    desk.run()
    assert list(desk.boxes(1)) == list(range(15))
    assert len(desk.boxes(2)) == 100
    assert list(range(1, 100)) in [tracker.stepped for tracker in desk.trackers]


def test_a_run_is_one_undo_step_and_undo_stops_it():
    desk = Desk(project_of(keyed(1, 0))).start(1, ONWARDS)
    for _ in range(5):
        desk.run(4)
    desk.project.undo()
    desk.run()
    assert (list(desk.boxes()), desk.assistant.jobs) == ([0], {})
    desk.project.redo()
    assert list(desk.boxes()) == list(range(21))


def test_undoing_a_correction_takes_it_out_of_the_trackers_memory():
    desk = Desk(project_of(keyed(1, 0)))
    place(desk.project, 1, 30)
    desk.start(1, ONWARDS).run()
    assert 30 in desk.trackers[-1].known
    desk.project.undo()
    desk.project.undo()
    desk.start(1, ONWARDS).run()
    assert list(desk.trackers[-1].known) == [0]


def test_a_removed_keyframe_is_forgotten_too():
    desk = Desk(project_of(keyed(1, 0, 30))).start(1, ONWARDS)
    desk.run()
    desk.project.apply("Remove", frame_edits.remove_keyframe(desk.project.tracks[1], 30))
    desk.start(1, ONWARDS).run()
    assert list(desk.trackers[-1].known) == [0]


def test_after_a_swap_each_trackers_memory_follows_its_boxes():
    desk = Desk(project_of(keyed(1, 0, 70), keyed(2, 1, 60)))
    for id in (1, 2):
        desk.start(id, ONWARDS).run()
    desk.project.apply("Swap", edits.swap(*desk.project.tracks.values(), 50))
    for id, frames in {1: [0, 60], 2: [1, 70]}.items():
        desk.start(id, ONWARDS).run()
        assert sorted(desk.trackers[-1].known) == frames


def drifting(frame, origin):
    """From frame 0 it slides off between 30 and 70; from anywhere else it is right."""
    return truth(frame).moved(0, 30) if origin == 0 and 30 <= frame < 70 else truth(frame)


def test_one_correction_mends_the_drift_before_and_after_it_and_no_more():
    desk = Desk(project_of(keyed(1, 0), length=200), drifting).start(1, Plan(Task.FOLLOW, 0, 199))
    desk.run()
    place(desk.project, 1, 50)
    desk.trackers[0].stepped.clear()
    desk.start(1, corrected_plan(desk.project.tracks[1], 50, None, repair=True)).run()
    assert desk.boxes() == {frame: pytest.approx(truth(frame)) for frame in range(200)}
    assert min(desk.trackers[0].stepped) > 20
    assert max(desk.trackers[0].stepped) < 100


def test_a_correction_during_a_run_carries_on_to_its_end():
    desk = Desk(project_of(keyed(1, 0)), drifting).start(1, ONWARDS)
    desk.run(55)
    running = desk.assistant.jobs[1].remaining_plan
    place(desk.project, 1, 50)
    desk.start(1, corrected_plan(desk.project.tracks[1], 50, running, repair=True)).run()
    assert desk.boxes() == {frame: pytest.approx(truth(frame)) for frame in range(100)}


def test_fill_takes_each_part_from_the_end_that_is_right_about_it():
    def script(frame, origin):
        return truth(frame) if abs(frame - origin) <= 40 else truth(frame).moved(0, 90)

    desk = Desk(project_of(keyed(1, 10, 70, 90)), script).start(1, Plan(Task.FILL, 10, 90))
    desk.run()
    assert desk.boxes() == {frame: pytest.approx(truth(frame)) for frame in range(10, 91)}
    assert sorted(desk.trackers[0].known) == [10, 70, 90]


def test_fill_over_a_range_writes_only_that_range():
    desk = Desk(project_of(keyed(1, 10, 70))).start(1, Plan(Task.FILL, 20, 30))
    desk.run()
    assert list(desk.boxes()) == [10, *range(20, 31), 70]


def test_plans_respect_keyframes():
    track = keyed(1, 10, 70)
    assert keyframe_plan(track, Plan(Task.FOLLOW, 10, 99)).stop == 70
    assert keyframe_plan(track, Plan(Task.FOLLOW, 10, 0)).stop == 0
    assert can_start(track, ONWARDS)
    assert not can_start(track, Plan(Task.FOLLOW, 71, 99))


def test_a_locked_object_is_not_tracked():
    with pytest.raises(BoxtrailError, match="locked"):
        Desk(project_of(replace(keyed(1, 0), locked=True))).start(1, ONWARDS)


def test_a_tracker_that_throws_ends_its_own_run_only():
    def script(frame, origin):
        if (frame, origin) == (20, 0):
            raise RuntimeError("broken")
        return truth(frame)

    desk = Desk(project_of(keyed(1, 0), keyed(2, 1)), script).start(1, ONWARDS).start(2, ONWARDS)
    ended = desk.assistant.receive(desk.work(1000))
    assert [str(job.error) for job in ended] == ["broken", "None"]
    assert (len(desk.boxes(1)), len(desk.boxes(2))) == (20, 99)
