import subprocess
import sys

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from support.clips import read_stamp, write_clip
from support.user import LEFT

PLAIN = Qt.KeyboardModifier.NoModifier


def turn_wheel(widget, at, notches):
    turn, still = QPoint(0, 120 * notches), Qt.ScrollPhase.NoScrollPhase
    event = QWheelEvent(at, at, QPoint(), turn, Qt.MouseButton.NoButton, PLAIN, still, False)
    QApplication.sendEvent(widget, event)


def test_keys_show_the_exact_frame(user):
    walk = [("F", 1), ("Right", 2), ("V", 12), ("D", 11), ("C", 1), ("End", 59), ("F", 59)]
    for key, frame in [*walk, ("Left", 58), ("Home", 0)]:
        user.press(key)
        assert (user.workspace.frame, read_stamp(user.workspace.picture)) == (frame, frame)


def test_a_held_key_loses_no_step(user):
    user.press(*"F" * 45, *"D" * 12, settle=False)
    user.settle()
    assert read_stamp(user.workspace.picture) == 33


def test_a_picture_got_ready_in_advance_is_painted_as_one_jumped_to(user):
    canvas = user.window.canvas
    for zoom in (1, 2):  # the second outdates what was prepared
        user.go_to(20)
        user.press("F", "F")
        QTest.qWait(50)
        canvas.zoom(zoom)
        user.press("F")
        stepped = canvas.grab().toImage()
        user.go_to(50)
        assert canvas.grab().toImage() != stepped
        user.go_to(23)
        assert canvas.grab().toImage() == stepped


def test_the_ruler_scrubs_and_zooms(user):
    timeline = user.window.timeline
    user.click(timeline, timeline.position_of(40))
    assert read_stamp(user.workspace.picture) == 40
    place = timeline.position_of(40)
    turn_wheel(timeline, QPointF(place), 3)
    left, right = user.workspace.timeline
    assert right - left < 30
    assert abs(timeline.position_of(40).x() - place.x()) <= 2


def test_playing_stops_at_the_end(user):
    user.go_to(50)
    user.press("Space", settle=False)
    user.wait(lambda: user.workspace.frame == 59 and not user.window.playback.playing)
    assert read_stamp(user.workspace.picture) == 59


def test_the_wheel_zooms_at_the_pointer_the_background_pans_and_a_double_click_fits(user):
    user.press("Esc")
    canvas, fitted = user.window.canvas, user.window.canvas.view
    pointer = user.position_of((100, 80))
    turn_wheel(canvas, QPointF(pointer), 4)
    assert canvas.view.m11() > 2 * fitted.m11()
    assert (user.position_of((100, 80)) - pointer).manhattanLength() <= 2
    target = user.position_of((120, 90))
    user.drag((100, 80), (120, 90))
    assert (user.position_of((100, 80)) - target).manhattanLength() <= 2
    QTest.mouseDClick(canvas, LEFT)
    assert canvas.view == fitted


def test_the_view_follows_the_selected_object(user, script):
    user.draw((10, 20, 40, 40))
    user.press("T")
    user.finish_runs()
    user.press("Z", "+", "+", "C")
    offset = user.position_of(user.track.box_at(49).centre) - user.window.canvas.rect().center()
    assert offset.manhattanLength() <= 3


def test_a_dropped_file_opens_and_is_offered_again(new_user, tmp_path):
    user, data = new_user(), QMimeData()
    data.setUrls([QUrl.fromLocalFile(write_clip(tmp_path / "街 <b>&.mp4", 5))])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(50, 200), Qt.DropAction.CopyAction, data, LEFT, PLAIN)
        QApplication.sendEvent(user.window, event)
    user.settle()
    assert user.window.windowTitle().startswith("街 <b>&.mp4")
    user.press("Ctrl+W")
    recent = user.window.welcome.recent
    user.click(recent.viewport(), recent.visualItemRect(recent.item(0)).center())
    assert user.workspace.length == 5


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "does not exist"), (b"", "empty"), (b"words " * 99, "video")]
)
def test_a_bad_file_gets_a_message_and_the_work_stays_open(user, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.mp4").write_bytes(content)
    user.open(tmp_path / "bad.mp4")
    assert "bad.mp4" in user.notice
    assert cause in user.notice
    assert user.workspace.length == 60


def test_the_draw_key_may_be_pressed_although_a_new_video_awaits_a_box(user):
    user.press("N")
    user.drag((100, 60), (180, 120))
    assert list(user.workspace.tracks) == [1]


def test_the_window_starts_without_the_slow_imports():
    script = (
        "import sys, boxtrail.gui.app;"
        "assert not {'av', 'cv2', 'qtpy', 'scipy', 'torch'} & set(sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
