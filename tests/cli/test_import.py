import pytest

from boxtrail.cli import main
from boxtrail.project import open_project
from support.annotated import boxes
from support.clips import write_clip


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip(tmp_path / "clip.mp4", 5)
    (tmp_path / "gt.txt").write_text("1,4,10,20,30,40,1,-1,-1,-1\n9,4,10,20,30,40,1,-1,-1,-1\n")
    (tmp_path / "bad.csv").write_text("frame,x,y,w,h\n0,1,2,3,4\n1,1,2,3,four\n")


def run(file, video="clip.mp4", options="-o p.boxtrail"):
    return main(["import", file, "--video", video, *options.split()])


def test_import_makes_a_project_and_reports_what_it_left_out(capsys):
    assert run("gt.txt") == 0
    assert boxes(open_project("p.boxtrail").tracks) == {4: {0: (10, 20, 30, 40)}}
    out, err = capsys.readouterr()
    assert out == "Added 1 object with 1 box from MOT to p.boxtrail.\n"
    assert err == "Note: Left out 1 box on frame 8: the video has only frames 0 to 4.\n"


def test_a_second_import_adds_objects():
    assert run("gt.txt") == run("gt.txt", options="--format mot -o p.boxtrail") == 0
    assert [track.id for track in open_project("p.boxtrail").tracks] == [4, 5]


def test_a_failed_import_changes_nothing(tmp_path, capsys):
    assert run("bad.csv") == 1
    assert capsys.readouterr().err == "boxtrail: bad.csv, line 3: 'four' is not a number.\n"
    assert not (tmp_path / "p.boxtrail").exists()
    run("gt.txt")
    before = (tmp_path / "p.boxtrail").read_bytes()
    write_clip(tmp_path / "other.mp4", 6)
    assert run("bad.csv") == run("gt.txt", "other.mp4") == 1
    assert (tmp_path / "p.boxtrail").read_bytes() == before


def test_the_output_must_be_named_as_a_project(capsys):
    assert run("gt.txt", options="-o out.csv") == 1
    assert ".boxtrail" in capsys.readouterr().err
