import pytest
from PySide6.QtGui import QColor

from boxtrail.geometry import Box
from boxtrail.project.rows import is_absent
from support.scripted import truth

FIRST = Box(100, 60, 80, 60)


def near(*box):
    return pytest.approx(box, abs=0.6)


@pytest.fixture
def user(user):
    user.draw(FIRST)
    return user


def test_a_box_is_painted_where_it_was_drawn(user):
    assert user.track.box_at(0) == near(*FIRST)
    shown, edge = user.window.canvas.grab().toImage(), user.position_of((120, 120))
    colours = [shown.pixelColor(edge.x(), edge.y() + down) for down in (-1, 0, 1)]
    assert QColor(user.track.shown_colour) in colours


@pytest.mark.parametrize(
    ("start", "end", "box"),
    [
        ((140, 90), (150, 70), (110, 40, 80, 60)),
        ((180, 120), (200, 150), (100, 60, 100, 90)),
        ((100, 90), (90, 50), (90, 60, 90, 60)),
        ((180, 90), (60, 90), (60, 60, 40, 60)),
    ],
)
def test_dragging_moves_or_resizes_as_one_undo_step(user, start, end, box):
    user.drag(start, end)
    assert user.track.box_at(0) == near(*box)
    user.press("Ctrl+Z")
    assert user.track.box_at(0) == near(*FIRST)
    user.press("Ctrl+Shift+Z")
    assert user.track.box_at(0) == near(*box)


def test_escape_puts_a_held_box_back(user):
    user.take_hold((140, 90))
    user.press("Esc")
    user.let_go((200, 200))
    assert user.track.box_at(0) == near(*FIRST)


def test_a_box_dragged_out_of_the_picture_is_refused(user):
    user.drag((140, 90), (-60, 90))
    assert "outside" in user.notice
    assert user.track.box_at(0) == near(*FIRST)


def test_keys_nudge(user):
    user.press("Alt+Right", "Alt+Right", "Alt+Up", "Alt+Shift+Down")
    assert user.track.box_at(0) == near(102, 59, 80, 61)


def test_a_keyframe_is_placed_from_the_ghost_and_interpolated_to(user):
    user.press("V", "V")
    user.drag((140, 90), (180, 90))
    user.press("I")
    assert user.track.box_at(10) == near(120, 60, 80, 60)
    user.press("C", "K", "R")
    assert (user.track.keyframes.tolist(), user.workspace.frame) == ([0, 10, 20], 20)
    user.press("E", "K")
    assert user.track.keyframes.tolist() == [0, 20]


def test_a_range_is_marked_occluded_absent_or_deleted(user, script):
    user.press("T")
    user.finish_runs()
    for first, key in ((10, "Q"), (20, "O"), (30, "Del")):
        user.select_range(first, first + 4)
        user.press(key)
    rows = user.track.rows
    assert rows["frame"][rows["occluded"]].tolist() == list(range(10, 15))
    assert rows["frame"][is_absent(rows)].tolist() == list(range(20, 25))
    assert [user.track.box_at(frame) for frame in (29, 30, 34)] == [truth(29), None, None]
