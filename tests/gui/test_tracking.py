import time

import pytest

import boxtrail
from boxtrail.assist import scheduler
from boxtrail.trackers.contract import WeightsUnavailable
from support.clips import read_stamp, write_clip
from support.scripted import truth


@pytest.fixture
def user(user, script):
    user.draw(truth(0))
    return user


def frames(track):
    return track.visible["frame"].tolist()


def run_until(user, script, frame, key="T"):
    """The run stands still with `frame` on screen until `script.go_on` is set."""
    script.stop_at = frame + 1
    user.press(key, settle=False)
    user.wait(lambda: user.workspace.frame == frame)


def drifting(frame, origin):
    return truth(frame).moved(0, 30) if origin == 0 and frame >= 20 else truth(frame)


def test_the_screen_goes_along_with_the_run(user, script):
    run_until(user, script, 30)
    assert read_stamp(user.workspace.picture) == 30
    assert user.workspace.step.box == user.track.box_at(30) == truth(30)


def test_the_screen_waits_for_every_object_in_the_pass(user, script):
    user.draw((200, 150, 40, 40))
    script.path = lambda frame, origin: time.sleep(0.04) or truth(frame)
    user.press("[", "V", "]", "Home")
    boxed, workspace = [], user.workspace
    workspace.shown.connect(
        lambda: boxed.append(all(one.box_at(workspace.frame) for one in workspace.tracks.values()))
    )
    user.press("Ctrl+T", settle=False)
    user.finish_runs()
    assert workspace.frame == 10 and len(boxed) > 3 and all(boxed)


def test_grabbing_the_box_pauses_and_releasing_it_teaches_repairs_and_goes_on(user, script):
    script.path = drifting
    run_until(user, script, 30)
    user.take_hold(user.track.box_at(30).centre)
    assert not user.window.tracking.jobs
    script.go_on.set()
    user.let_go(truth(30).centre)
    user.finish_runs()
    assert sorted(script.trackers[-1].known) == user.track.keyframes.tolist() == [0, 30]
    for frame in range(60):
        assert user.track.box_at(frame) == pytest.approx(truth(frame), abs=1)
    assert user.workspace.frame == 59


def test_the_user_browses_and_corrects_one_object_while_the_other_runs(user, script):
    user.draw((200, 150, 40, 40))
    run_until(user, script, 30, "Ctrl+T")
    user.press("C")
    other = user.window.tracking.jobs[1]
    user.press("Shift+N")
    user.draw((150, 150, 40, 40))
    assert user.window.tracking.jobs[1] is other
    script.go_on.set()
    user.finish_runs()
    assert [len(frames(track)) for track in user.workspace.tracks.values()] == [60, 60]
    assert user.track.keyframes.tolist() == [0, 20]


def test_tracking_back_to_a_keyframe_and_over_a_range(user):
    user.go_to(20)
    user.draw(truth(20), "Shift+N")
    user.press("Shift+Y")
    user.finish_runs()
    assert frames(user.track) == list(range(21))
    user.select_range(20, 30)
    user.press("T")
    user.finish_runs()
    assert frames(user.track) == list(range(31))


def test_fill_covers_the_frames_between_keyframes(user):
    user.press("G")
    assert "two keyframes" in user.notice
    user.go_to(40)
    user.draw(truth(40), "Shift+N")
    user.press("G")
    user.finish_runs()
    assert frames(user.track) == list(range(41))
    user.press("Ctrl+Z")
    assert frames(user.track) == [0, 40]


@pytest.mark.parametrize(("key", "count"), [("Esc", 31), ("X", 31), ("Ctrl+Z", 1)])
def test_a_run_is_stopped_or_undone_midway(user, script, key, count):
    run_until(user, script, 30)
    user.press(key)
    script.go_on.set()
    user.finish_runs()
    assert frames(user.track) == list(range(count))


def test_a_lost_object_is_asked_for_and_taken_up_again_under_its_identity(user, script):
    script.path = lambda frame, origin: None if origin == 0 and frame >= 10 else truth(frame)
    user.press("T")
    user.finish_runs()
    assert "lost on frame 10" in user.notice
    assert (user.workspace.frame, frames(user.track)) == (10, list(range(10)))
    script.path = lambda frame, origin: None if 10 <= frame < 40 else truth(frame)
    user.click(user.window.notices.buttons["Draw it"])
    user.press("V", "V", "V")
    user.draw(truth(40))
    user.finish_runs()
    assert (list(user.workspace.tracks), frames(user.track)) == ([1], [*range(10), *range(40, 60)])


@pytest.mark.parametrize("leave", ["quit", "switch"])
def test_leaving_in_mid_run_keeps_what_was_tracked(user, script, clip, tmp_path, leave):
    run_until(user, script, 30)
    user.workspace.opened.connect(script.go_on.set)
    if leave == "quit":
        assert user.window.close()
    else:
        user.open(write_clip(tmp_path / "other.mp4", 40))
        assert not user.workspace.tracks
    assert frames(boxtrail.open_project(f"{clip}.boxtrail").tracks[0]) == list(range(31))


def test_a_tracker_that_throws_gives_a_message_and_the_next_run_works(user, script):
    script.path = lambda frame, origin: truth(frame + 0 // (frame - 5))
    user.press("T")
    user.finish_runs()
    assert "ZeroDivisionError" in user.problems.pop()
    script.path = lambda frame, origin: truth(frame)
    user.press("T")
    user.finish_runs()
    assert len(frames(user.track)) == 60


def test_without_weights_mdt_is_offered(user, script, monkeypatch):
    def create(name, **settings):
        if name == "mrcnn":
            raise WeightsUnavailable("No network.")
        return script.create(name)

    monkeypatch.setattr(scheduler, "create_tracker", create)
    user.press("T")
    user.finish_runs()
    user.click(user.window.notices.buttons["Use MDT"])
    user.finish_runs()
    assert (user.track.tracker, len(frames(user.track))) == ("mdt", 60)
