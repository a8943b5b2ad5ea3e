import subprocess
import sys

from support.clips import write_clip

MANY_PACKETS_BESIDE_QT = """
import sys

import av
import PySide6.QtCore

import boxtrail.media

with av.open(sys.argv[1]) as file:
    for _ in range(300):
        file.seek(0)
        for packet in file.demux(video=0):
            __import__("os")  # PySide hooks imports, and handles None there
"""


def test_a_long_video_does_not_abort_a_program_that_uses_qt(tmp_path):
    clip = write_clip(tmp_path / "clip.mp4", 60)
    assert subprocess.run([sys.executable, "-c", MANY_PACKETS_BESIDE_QT, clip]).returncode == 0
