"""Importing, exporting and rendering."""

import threading

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from boxtrail import formats, open_video
from boxtrail.gui import dialogs
from support.clips import box_at


def transfer(user, command, fill_in=None):
    def answer():
        dialog = QApplication.activeModalWidget()
        fill_in(dialog)
        dialog.go.click()

    if fill_in:
        QTimer.singleShot(0, answer)
    user.window.commands[command].trigger()
    user.activate()
    user.wait(lambda: not user.window.transfers.activity)
    user.settle()


@pytest.fixture
def choose(monkeypatch):
    """Answers whichever file dialog comes next."""

    def answer(path):
        monkeypatch.setattr(dialogs, "choose_target", lambda *asked: path)
        monkeypatch.setattr(dialogs, "choose_import", lambda *asked: (path, None))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *asked: str(path))
        return path

    return answer


def test_an_import_is_one_step_of_undo(user, choose, tmp_path):
    choose(tmp_path / "in.csv").write_text("frame;track;x;y;w;h\n0;1;5,5;6;20;30\n3;2;9;9;8;8\n")
    transfer(user, "import")
    assert user.workspace.tracks[1].box_at(0) == (5.5, 6, 20, 30)
    assert "2 objects" in user.notice
    user.press("Ctrl+Z")
    assert not user.workspace.tracks


def test_a_bad_import_names_its_line_and_changes_nothing(user, choose, tmp_path):
    choose(tmp_path / "in.csv").write_text("frame,x,y,w,h\n0,5,6,20,30\n1,5,six,20,30\n")
    transfer(user, "import")
    assert "line 3" in user.problems[-1]
    assert not user.workspace.tracks


def test_a_folder_that_was_exported_is_imported(user, choose, tmp_path):
    def as_mot_folder(dialog):
        dialog.format.setCurrentIndex(dialog.format.findData("mot"))
        dialog.package.setCurrentIndex(dialog.package.findText("A folder"))

    user.draw(box_at(0))
    assert not choose(tmp_path / "mot").exists()
    transfer(user, "export", as_mot_folder)
    transfer(user, "import_folder")
    first, second = user.workspace.tracks.values()
    assert second.box_at(0) == pytest.approx(first.box_at(0), abs=0.01)


def test_a_cancelled_export_spares_the_earlier_file(user, choose, tmp_path, monkeypatch):
    export, cancelled = formats.export_annotations, threading.Event()
    monkeypatch.setattr(
        formats, "export_annotations", lambda *asked: cancelled.wait(60) and export(*asked)
    )
    user.draw(box_at(0))
    target = choose(tmp_path / "out.csv")
    target.write_text("earlier")
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().go.click())
    user.window.commands["export"].trigger()
    user.wait(user.window.statusBar().cancel.isVisible)
    user.window.statusBar().cancel.click()
    cancelled.set()
    user.wait(lambda: not user.window.transfers.activity)
    assert target.read_text() == "earlier"


def test_a_range_is_rendered_and_a_frame_saved(user, choose, tmp_path):
    user.draw(box_at(0))
    choose(tmp_path / "out.mp4")
    transfer(user, "render", lambda dialog: dialog.last.setValue(11))
    with open_video(tmp_path / "out.mp4") as video:
        assert len(video) == 12
    still = choose(tmp_path / "still.png")
    transfer(user, "still")
    assert still.read_bytes().startswith(b"\x89PNG")
