import gc
import threading

import pytest

from boxtrail.assist import scheduler
from boxtrail.gui.window import MainWindow
from support.clips import read_stamp, write_clip
from support.scripted import Scripted, truth
from support.user import User


@pytest.fixture
def new_user(qtbot):
    """Each call starts another window."""
    users = []

    def start():
        window = MainWindow()
        window.resize(1366, 768)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        users.append(User(window, qtbot))
        return users[-1]

    gc.disable()  # as the program does: a worker must not collect Qt's objects
    yield start
    for user in users:
        if user.window.isVisible():
            user.wait(lambda user=user: not user.window.transfers.activity)  # or closing asks
            assert user.window.close()
        user.window.deleteLater()
    gc.enable()
    assert not [text for user in users for text in user.problems if "Unexpected" in text]


@pytest.fixture
def clip(tmp_path):
    return write_clip(tmp_path / "clip.mp4", 60)


@pytest.fixture
def user(new_user, clip):
    """At a window with `clip` open, ready for the first box."""
    user = new_user()
    user.open(clip)
    return user


class Script:
    """What the window's trackers do, in place of real ones."""

    def __init__(self):
        self.path = lambda frame, origin: truth(frame)
        self.trackers = []
        self.stop_at, self.go_on = None, threading.Event()
        """They wait on that frame until this is set."""

    def create(self, name, **settings):
        self.trackers.append(Scripted(self._box, read_stamp))
        return self.trackers[-1]

    def _box(self, frame, origin):
        if frame == self.stop_at:
            self.go_on.wait(60)
        return self.path(frame, origin)


@pytest.fixture
def script(monkeypatch, new_user):
    script = Script()
    monkeypatch.setattr(scheduler, "create_tracker", script.create)
    yield script
    script.go_on.set()
