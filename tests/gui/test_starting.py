"""The program itself on a real X server: offscreen never loads the xcb plugin."""

import os
import shutil
import subprocess
import sys

import pytest

import boxtrail

DRAW_AND_QUIT = """
"$1" -m boxtrail "$2" &
window=$(xdotool search --sync --onlyvisible --name 'clip.mp4') || exit
until [ -e "$2.boxtrail" ]; do
    kill -0 $! || exit
    xdotool mousemove --window $window 600 200 mousedown 1 mousemove --window $window 700 300 \\
        mouseup 1 sleep 0.3
done
kill $!
wait $!
"""


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs Xvfb and xdotool")
def test_the_window_opens_on_x11_takes_a_box_and_quits_cleanly(clip):
    screen = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1366x768x24"]
    ended = subprocess.run(
        [*screen, "bash", "-c", DRAW_AND_QUIT, "bash", sys.executable, clip],
        env=os.environ | {"QT_QPA_PLATFORM": "xcb"},
        capture_output=True,
        text=True,
    )
    assert ended.returncode == 0, ended.stdout + ended.stderr
    assert len(boxtrail.open_project(f"{clip}.boxtrail").tracks) == 1
