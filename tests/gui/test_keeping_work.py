"""Work survives a moved video, a second window, a damaged file and a full disk."""

import errno

import pytest

from boxtrail import open_project
from boxtrail.gui import dialogs
from boxtrail.project import database
from support.clips import box_at, write_clip


@pytest.fixture
def project(user):
    """The path of a closed project with one box."""
    user.draw(box_at(0))
    path = user.workspace.file.path
    user.press("Ctrl+W")
    return path


def test_a_moved_video_is_located(user, project, clip, monkeypatch):
    moved = clip.rename(clip.with_name("moved.mp4"))
    user.open(project)
    assert user.track.box_at(0) and user.workspace.video is None
    monkeypatch.setattr(dialogs, "choose_video", lambda *asked, **more: moved)
    user.click(user.window.notices.buttons["Locate video…"])
    assert user.workspace.video.path == moved
    user.press("Ctrl+W")
    assert open_project(project).footage.path == moved


def test_a_different_video_is_not_shown_under_the_boxes(user, project, clip):
    write_clip(clip.with_name("other.mp4"), 20).replace(clip)
    user.open(project)
    assert "is not the video" in user.notice
    assert user.track.box_at(0) and user.workspace.video is None


def test_a_second_window_is_refused(user, new_user, clip):
    user.draw(box_at(0))
    second = new_user()
    second.open(clip)
    assert "already open" in second.notice and second.workspace.project is None


def test_a_damaged_project_is_left_as_it_is(user, project, clip):
    project.write_bytes(damaged := project.read_bytes()[:5000])
    user.open(clip)
    assert "damaged" in user.notice and user.workspace.project is None
    assert project.read_bytes() == damaged


def test_a_copy_is_saved_while_the_work_goes_on(user, tmp_path, monkeypatch):
    user.draw(box_at(0))
    monkeypatch.setattr(dialogs, "choose_target", lambda *asked: tmp_path / "copy.boxtrail")
    user.press("Ctrl+Shift+S", "F", "K")
    user.wait(lambda: "Saved a copy" in user.notice)
    assert list(open_project(tmp_path / "copy.boxtrail").tracks[0].keyframes) == [0]


def test_a_failed_save_is_shown_and_closing_offers_a_copy(user, tmp_path, monkeypatch):
    def full(*asked):
        raise OSError(errno.ENOSPC, "No space left on device")

    user.draw(box_at(0))
    user.wait(lambda: user.workspace.file.saved)
    monkeypatch.setattr(database, "update", full)
    user.press("F", "K")
    user.wait(lambda: "No space left" in user.notice)
    assert user.window.statusBar().saving.text() == "Not saved!"
    monkeypatch.setattr(dialogs, "ask", lambda *asked: None)
    assert not user.window.close()
    monkeypatch.setattr(dialogs, "ask", lambda *asked: "Save a copy…")
    monkeypatch.setattr(dialogs, "choose_target", lambda *asked: tmp_path / "copy.boxtrail")
    assert user.window.close()
    assert list(open_project(tmp_path / "copy.boxtrail").tracks[0].keyframes) == [0, 1]
