import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import boxtrail
from boxtrail.gui import dialogs
from boxtrail.gui.vocabulary_dialog import VocabularyDialog
from support.scripted import truth

OTHER = (200, 150, 40, 40)


@pytest.fixture
def user(user, script):
    """With two objects, the second selected; the first is tracked throughout."""
    user.draw(truth(0))
    user.press("T")
    user.finish_runs()
    user.press("Home")
    user.draw(OTHER)
    return user


def frames(user):
    return {id: track.visible["frame"].tolist() for id, track in user.workspace.tracks.items()}


def test_typing_a_label_presses_no_keys_and_the_next_object_inherits_it(user):
    user.type(user.window.details.label.lineEdit(), "<b>old fox 1")
    assert (user.track.label, user.workspace.frame, user.track.locked) == ("<b>old fox 1", 0, False)
    user.draw((100, 100, 30, 30))
    assert user.track.name == "<b>old fox 1 3"


def test_objects_are_selected_by_key_box_and_lane(user):
    user.press("Tab")
    assert user.workspace.selected == 1
    user.click(user.window.canvas, user.position_of((220, 170)))
    assert (user.workspace.selected, user.workspace.project.undo_title) == (2, "Draw")
    user.click(user.window.timeline, user.window.timeline.position_of(5, lane=0))
    assert (user.workspace.selected, user.workspace.frame) == (1, 5)


@pytest.mark.parametrize("key", ["H", "L"])
def test_a_hidden_or_locked_box_cannot_be_dragged(user, key):
    box = user.track.box_at(0)
    user.press(key)
    user.drag(box.centre, (100, 100))
    assert user.track.box_at(0) == box


def test_the_list_locks_an_object(user):
    objects = user.window.objects
    user.click(objects.viewport(), objects.visualRect(objects.model().index(0, 2)).center())
    user.press("Del")
    assert "object 1 is locked" in user.notice


def test_one_command_swaps_from_this_frame_on(user):
    user.go_to(40)
    user.press("S", "Return")
    assert frames(user) == {1: list(range(40)), 2: [0, *range(40, 60)]}


def test_identities_last_through_split_merge_and_reopening(user, clip):
    user.press("Tab", "V", "V", "Alt+M", "V", "V", "Alt+M")
    assert frames(user) == {1: [*range(20)], 2: [0], 3: [*range(20, 40)], 4: [*range(40, 60)]}
    user.press("M", "Return")
    merged = {1: [*range(20)], 2: [0], 3: [*range(20, 60)]}
    assert frames(user) == merged
    user.press("Ctrl+W")
    user.open(clip)
    user.draw(OTHER)
    assert frames(user) == merged | {5: [0]}
    user.press("Ctrl+W")
    saved = boxtrail.open_project(f"{clip}.boxtrail")
    assert [track.id for track in saved.tracks] == [1, 2, 3, 5]


def in_vocabulary(user, act):
    def visit():
        dialog = QApplication.activeModalWidget()
        try:
            assert isinstance(dialog, VocabularyDialog)
            act(dialog)
        finally:
            dialog.reject()

    QTimer.singleShot(0, visit)
    user.window.commands["vocabulary"].trigger()
    user.window.activateWindow()
    user.settle()


def test_a_label_in_use_is_renamed_or_deleted_only_as_the_user_says(user, monkeypatch):
    before = frames(user)

    def rename(dialog):
        dialog.labels.setCurrentRow(0)
        QTest.keyClicks(dialog.label_name, "car")
        user.click(dialog.buttons["Labels/Rename"])

    def delete(dialog):
        dialog.labels.setCurrentRow(0)
        user.click(dialog.buttons["Labels/Delete"])

    in_vocabulary(user, rename)
    assert [track.name for track in user.workspace.tracks.values()] == ["car 1", "car 2"]
    for answer, left in ((None, before), ("Delete the objects too", {})):
        monkeypatch.setattr(dialogs, "ask", lambda *question, answer=answer: answer)
        in_vocabulary(user, delete)
        assert frames(user) == left
    user.press("Ctrl+Z")
    assert frames(user) == before


def test_an_attribute_is_defined_and_set_over_a_range(user):
    def define(dialog):
        QTest.keyClicks(dialog.attribute_name, "pose")
        dialog.per_frame.setChecked(True)
        user.click(dialog.buttons["Attributes/Add"])

    in_vocabulary(user, define)
    user.select_range(10, 19)
    user.type(user.window.details.attributes["pose"].lineEdit(), "sitting")
    poses = [user.track.attributes_at(frame).get("pose") for frame in (9, 10, 19, 20)]
    assert poses == [None, "sitting", "sitting", None]
