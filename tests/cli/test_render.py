from pathlib import Path

import pytest

from boxtrail.cli import main
from boxtrail.media import open_video
from support.clips import read_stamp, write_clip
from support.saving import save_scene


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with open_video(write_clip(tmp_path / "clip.mp4", 20)) as video:
        save_scene(tmp_path / "p.boxtrail", video.footage)


def render(options):
    return main(["render", "p.boxtrail", *options.split()])


@pytest.mark.parametrize(
    ("options", "frames"),
    [
        ("-o out.MP4", range(20)),
        ("--first 17 --last 99 -o out.mp4", range(17, 20)),
        ("--first 3 --last 5 -o out.gif", range(3, 6)),
        ("--frame 9 -o out.png", [9]),
    ],
)
def test_the_options_choose_the_frames(options, frames):
    assert render(options) == 0
    with open_video(options.split()[-1]) as video:
        assert [read_stamp(picture) for picture in video] == list(frames)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o out.avi", "must end in .mp4, .gif or .png"),
        ("--frame 20 -o out.png", "no frame 20"),
        ("--first 5 --last 4 -o out.mp4", "comes before"),
        ("-o mine.png", "--overwrite"),
        ("-o clip.mp4 --overwrite", "own video"),
        ("--overlay boxes -o out.mp4", "'candidates'"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(options, cause, tmp_path, capsys):
    Path("mine.png").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert render(options) > 0
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_moved_video_can_be_named_but_not_a_different_one(capsys):
    Path("clip.mp4").rename("moved.mp4")
    assert render("-o out.png") == 1
    assert "--video" in capsys.readouterr().err
    write_clip("other.mp4", range(1, 21))
    assert render("-o out.png --video other.mp4") == 1
    assert "is not the video" in capsys.readouterr().err
    assert render("-o out.png --video moved.mp4") == 0
