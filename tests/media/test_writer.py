import av
import numpy as np
import pytest

from boxtrail.errors import BoxtrailError
from boxtrail.media import VideoWriter, open_video
from support.clips import SIZE, picture_at, read_stamp


def write(path, times, size=SIZE, rate=25):
    with VideoWriter(path, *size, rate) as writer:
        for stamp, time in enumerate(times):
            picture = picture_at(stamp, size)
            writer.write(picture, time)
            picture[:] = 0
    return open_video(path)


@pytest.mark.parametrize("name", ["输出 100%d.mp4", "out.GIF"])
@pytest.mark.parametrize("count", [1, 8])
def test_pictures_and_times_survive(tmp_path, name, count):
    times = np.array([0, 0.04, 0.08, 0.4, 0.44, 1, 1.04, 1.5])[:count]
    with write(tmp_path / name, times + 60) as video:
        assert video.footage.times == pytest.approx(times, abs=1e-4)
        assert video.notice == ""
        for stamp, picture in enumerate(video):
            assert read_stamp(picture) == stamp
            assert np.abs(picture.astype(int) - picture_at(stamp)).mean() < 4


def test_mp4_colours_are_tagged_and_true(tmp_path):
    path, colour = tmp_path / "a.mp4", (30, 200, 60)
    with VideoWriter(path, 64, 64, 25) as writer:
        writer.write(np.full((64, 64, 3), colour, np.uint8), 0)
    with av.open(path) as file:
        frame = next(file.decode())
    assert (frame.colorspace, frame.color_primaries, frame.color_trc) == (1, 1, 1)
    assert open_video(path)[0][32, 32] == pytest.approx(colour, abs=3)


def test_odd_sides_are_padded_not_scaled(tmp_path):
    with write(tmp_path / "a.mp4", [0], (321, 243)) as video:
        assert video.footage.size == (322, 244)
        assert np.abs(video[0][:243, :321].astype(int) - picture_at(0, (321, 243))).mean() < 4


def test_fast_gif_keeps_its_pace(tmp_path):
    with write(tmp_path / "a.gif", np.arange(21) / 100, rate=100) as video:
        assert [read_stamp(picture) for picture in video] == list(range(0, 21, 2))
        assert video.footage.times[-1] == pytest.approx(0.2)


def test_mistakes_are_named(tmp_path):
    with pytest.raises(BoxtrailError, match=r"\.mp4 or \.gif"):
        VideoWriter(tmp_path / "a.avi", *SIZE, 25)
    with pytest.raises(BoxtrailError, match="cannot be written"):
        write(tmp_path / "no folder" / "a.mp4", [0])
    with (
        pytest.raises(BoxtrailError, match="shape"),
        VideoWriter(tmp_path / "a.mp4", 64, 64, 25) as writer,
    ):
        writer.write(picture_at(0), 0)
