"""An impatient user."""

import random

import pytest

import boxtrail
from support.clips import read_stamp
from support.scripted import truth

KEYS = (  # noqa: SIM905
    "T T Ctrl+T Shift+T Y G Ctrl+G I X F D V C R E Home End Space [ ] J Return K O Q Del Alt+Left "
    "Alt+Shift+Down Ctrl+Z Ctrl+Z Ctrl+Shift+Z Esc Tab H L Alt+M 1 3 Z F3 F4"
).split()


def boxes(tracks):
    return {track.id: track.rows[["frame", "source"]].tolist() for track in tracks}, [
        track.visible["box"].round(2).tolist() for track in tracks
    ]


@pytest.mark.parametrize("seed", range(2))
def test_rapid_keys_during_runs_break_nothing_and_lose_nothing(user, script, qtbot, clip, seed):
    user.draw(truth(0))
    user.draw((200, 150, 40, 40))
    chance = random.Random(seed)
    for key in chance.choices(KEYS, k=200):
        user.press(key, settle=False)
        qtbot.wait(chance.choice((0, 0, 0, 1, 40)))
    user.press("X", "Home", "F")
    assert read_stamp(user.workspace.picture) == user.workspace.frame
    made, path = boxes(list(user.workspace.tracks.values())), user.workspace.file.path
    assert user.window.close()
    assert boxes(boxtrail.open_project(path).tracks) == made
