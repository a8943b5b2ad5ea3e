"""The main job from end to end, with the real trackers."""

import csv

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from boxtrail.geometry import overlap
from boxtrail.gui import dialogs
from boxtrail.trackers import TITLES
from support.clips import box_at


@pytest.mark.parametrize("tracker", TITLES)
def test_draw_track_correct_reopen_export(user, new_user, clip, tmp_path, monkeypatch, tracker):
    choice = user.window.toolbar.tracker
    QTest.keyClicks(choice, TITLES[tracker])
    user.draw(box_at(0))
    user.click(user.window.toolbar.button("track"))
    user.finish_runs()
    assert user.track.tracker == tracker
    user.go_to(30)
    user.wait(lambda: user.workspace.step)
    overlaid = user.window.canvas.grab().toImage()
    user.press("1", "2", "3")
    assert user.window.canvas.grab().toImage() != overlaid

    box = user.track.box_at(30)
    user.drag(box.centre, box.moved(3, 2).centre)
    user.finish_runs()
    boxes = list(user.track.boxes())
    assert user.window.close()

    later = new_user()
    later.open(clip)
    assert list(later.track.boxes()) == boxes
    monkeypatch.setattr(dialogs, "choose_target", lambda *asked: tmp_path / "boxes.csv")
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().accept())
    later.window.toolbar.button("export").click()
    later.wait(lambda: (tmp_path / "boxes.csv").exists())
    rows = list(csv.DictReader((tmp_path / "boxes.csv").read_text("utf-8").splitlines()))
    assert [int(row["frame"]) for row in rows if row["source"] == "manual"] == [0, 30]
    exported = [[float(row[name]) for name in "xywh"] for row in rows]
    assert overlap(exported, [box_at(frame) for frame in range(60)]).min() > 0.6
    assert not user.problems + later.problems
