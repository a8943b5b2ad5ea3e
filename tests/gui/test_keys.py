from collections import Counter
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest

from boxtrail.gui.commands import COMMANDS
from boxtrail.gui.keys_dialog import KeysDialog

KEYS = [key for command in COMMANDS.values() for key in command.keys.split()]


def test_each_key_is_valid_and_has_one_command():
    written = Counter(QKeySequence(key).toString() for key in KEYS)
    assert "" not in written
    assert max(written.values()) == 1


def test_the_manual_lists_every_key():
    manual = (Path(__file__).parents[2] / "docs" / "keys.md").read_text("utf-8")
    assert [key for key in KEYS if f"`{key}`" not in manual] == []


def test_a_changed_key_is_taken_from_its_command_and_kept(user, new_user, clip):
    dialog = KeysDialog(user.workspace, user.window.commands, user.window)
    dialog.tree.setCurrentItem(dialog.items["last"])
    QTest.keyClick(dialog.editor, Qt.Key.Key_F)
    user.wait(lambda: "taken from Next frame" in dialog.note.text())
    user.window.close()
    later = new_user()
    later.open(clip)
    later.press("F")
    assert later.workspace.frame == 59
