import gc
import random
import shutil
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxtrail.errors import BoxtrailError
from boxtrail.media import movie, open_video
from boxtrail.media.container import Container
from boxtrail.media.pixels import Converter
from support.clips import SIZE, read_stamp, write_clip

FRAMES, GROUP = 300, 30
FRAME_BYTES = SIZE[0] * SIZE[1] * 3 // 2


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("clip") / "a.mp4", FRAMES, options={"g": str(GROUP)})


@pytest.fixture
def video(clip):
    with open_video(clip) as opened:
        len(opened)
        yield opened


def count_calls(monkeypatch, owner, name):
    calls, original = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args: calls.append(1) or original(*args))
    return calls


def test_indexes_like_a_list(video):
    assert read_stamp(video[-1]) == FRAMES - 1
    assert read_stamp(video[np.int64(7)]) == 7
    for number in (FRAMES, -FRAMES - 1):
        with pytest.raises(IndexError):
            video[number]
    with pytest.raises(TypeError):
        video[1.0]


def test_changing_a_picture_changes_no_other(video):
    for number in (0, 5):
        video[number][:] = 255
        assert read_stamp(video[number]) == number


def test_first_picture_does_not_wait_for_the_index(clip, monkeypatch):
    go, build = threading.Event(), movie.FrameIndex
    monkeypatch.setattr(movie, "FrameIndex", lambda *args: go.wait() and build(*args))
    with open_video(clip) as video:
        assert video and video.notice == ""
        assert read_stamp(video.fork()[0]) == 0
        go.set()
        assert len(video) == FRAMES


def test_closing_releases_a_thread_that_waits_for_the_index(clip, monkeypatch):
    build = movie.FrameIndex
    monkeypatch.setattr(movie, "FrameIndex", lambda path, stop: stop.wait() and build(path, stop))
    video = open_video(clip)
    with ThreadPoolExecutor(1) as pool:
        length = pool.submit(len, video)
        video.close()
        with pytest.raises(BoxtrailError, match="closed"):
            length.result()


def test_fingerprint_follows_the_content(video, tmp_path):
    copy = shutil.copy(video.path, tmp_path / "renamed.mov")
    other = write_clip(tmp_path / "a.mp4", range(1, FRAMES + 1), options={"g": str(GROUP)})
    assert open_video(copy).footage.fingerprint == video.footage.fingerprint
    assert open_video(other).footage.fingerprint != video.footage.fingerprint


def test_fork_outlives_its_parent(video):
    with video.fork() as fork:
        video.close()
        assert read_stamp(fork[100]) == 100
    with pytest.raises(BoxtrailError, match="closed"):
        video[0]


def test_threads_share_a_video(video):
    numbers = random.Random(0).sample(range(FRAMES), 60)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda n: read_stamp(video[n]), numbers)) == numbers


@given(
    cached=st.sampled_from([0, 1, 3, 10, 50]),
    runs=st.lists(st.tuples(st.integers(0, FRAMES), st.integers(-3, 3)), min_size=1, max_size=8),
)
def test_any_interleaving_of_runs(clip, cached, runs):
    with open_video(clip) as video, video.fork(cached * FRAME_BYTES) as fork:
        for number in [(start + step * i) % FRAMES for i in range(3) for start, step in runs]:
            assert read_stamp(fork[number]) == number
        assert not fork._fetcher or fork._fetcher._bytes <= cached * FRAME_BYTES


@pytest.mark.parametrize("step", [1, -1])
def test_reads_ahead_across_a_keyframe(video, monkeypatch, step):
    keyframe = 5 * GROUP
    for number in range(keyframe - 4 * step, keyframe, step):
        video[number]
    numbers = list(range(keyframe, keyframe + 10 * step, step))
    while not all(number in video._fetcher._cache for number in numbers):
        time.sleep(0.01)  # the test's time limit ends this if they are never fetched
    monkeypatch.setattr(Container, "decode", lambda *args: [])
    assert [read_stamp(video[number]) for number in numbers] == numbers


def test_interleaved_runs_decode_and_convert_each_frame_once(video, monkeypatch):
    decoded = count_calls(monkeypatch, Container, "decode")
    converted = count_calls(monkeypatch, Converter, "picture")
    for i in range(60):
        for number in (210 + i, 1 + i, 210 + i, 179 - i, 210 + i, 210 + i):
            assert read_stamp(video[number]) == number
    assert len(converted) == 180
    assert len(decoded) < 180 + 4 * GROUP  # what is read ahead, and never asked for


def test_backwards_through_a_group_larger_than_the_cache(tmp_path, monkeypatch):
    path = write_clip(tmp_path / "a.mp4", 120, options={"g": "300"})
    with open_video(path) as video, video.fork(24 * FRAME_BYTES) as fork:
        len(fork)
        decoded = count_calls(monkeypatch, Container, "decode")
        assert [read_stamp(fork[n]) for n in range(119, -1, -1)] == list(range(119, -1, -1))
    assert len(decoded) < 120 * 8  # a pass for each frame would be 120 * 60


def test_forgotten_video_leaves_no_thread(clip):
    before = set(threading.enumerate())
    open_video(clip)[200]
    gc.collect()
    assert set(threading.enumerate()) <= before


def test_exit_in_mid_read_is_clean_and_imports_are_light(clip):
    script = (
        "import sys, boxtrail; video = boxtrail.open_video(sys.argv[1]); video[200]; video[199];"
        "other = boxtrail.open_video(sys.argv[1]); print('cv2' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script, clip], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "False\n", "")
