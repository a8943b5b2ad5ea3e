import csv
import signal
import sys
from pathlib import Path

import pytest

from boxtrail.cli import main
from boxtrail.geometry import overlap
from boxtrail.project import database, open_project
from support import victim
from support.annotated import sources
from support.clips import box_at, write_clip
from support.saving import full_disk

FRAMES = 12


def text(frame):
    return ",".join(map(str, box_at(frame)))


@pytest.fixture(autouse=True)
def clip(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_clip(tmp_path / "clip.mp4", FRAMES)


def track(options, tracker="mdt"):
    return main(["track", "clip.mp4", "--tracker", tracker, *options.split()])


def check_follows(track, frames):
    assert [box.frame for box in track.boxes()] == list(frames)
    assert min(overlap(box.box, box_at(box.frame)) for box in track.boxes()) > 0.6


def test_a_box_is_tracked_both_ways_into_a_csv_file():
    assert track(f"--box {text(4)} --frame 4 --label cube -o out.csv", "mrcnn") == 0
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    assert [int(row["frame"]) for row in rows] == list(range(FRAMES))
    assert [row["frame"] for row in rows if row["source"] == "manual"] == ["4"]
    for frame, row in enumerate(rows):
        assert row["label"] == "cube"
        assert overlap([float(row[side]) for side in "xywh"], box_at(frame)) > 0.6


def test_each_run_adds_an_object_and_a_seed_repeats_it():
    for _ in range(2):
        assert track(f"--box {text(0)} --seed 7 -o p.boxtrail") == 0
    contents = database.read(Path("p.boxtrail")).contents
    first, second = contents.annotations.tracks
    check_follows(first, range(FRAMES))
    assert list(first.boxes()) == list(second.boxes())
    assert {(run.tracker, run.settings["seed"]) for run in contents.runs.values()} == {("mdt", 7)}
    assert main(["render", "p.boxtrail", "--frame", "5", "-o", "plain.png"]) == 0
    assert (
        main(["render", "p.boxtrail", "--frame", "5", "--overlay", "patches", "-o", "a.png"]) == 0
    )
    assert Path("a.png").read_bytes() != Path("plain.png").read_bytes()


@pytest.mark.parametrize(
    ("extend", "expected", "frames"),
    [("", "mttmtttm", range(2, 10)), ("--extend", "ttmttmtttmtt", range(FRAMES))],
)
def test_keyframes_are_kept_and_filled_between(extend, expected, frames):
    Path("gt.txt").write_text("".join(f"{f + 1},6,{text(f)},0.9,-1,-1,-1\n" for f in (2, 5, 9)))
    assert track(f"--keyframes gt.txt {extend} -o p.boxtrail") == 0
    (found,) = open_project("p.boxtrail").tracks
    assert (found.id, sources(found)) == (6, expected)
    assert [found.box_at(frame) for frame in (2, 5, 9)] == [box_at(frame) for frame in (2, 5, 9)]
    check_follows(found, frames)


def test_what_cvat_interpolates_is_tracked_and_what_it_hides_is_not(capsys):
    shape = '<box frame="{}" outside="{}" keyframe="1" xtl="{}" ytl="{}" xbr="{}" ybr="{}"/>'
    keys = [shape.format(f, int(f == 4), *box_at(f).corners) for f in (0, 3, 4, 7, 9)]
    Path("a.xml").write_text(f'<annotations><track id="1">{"".join(keys)}</track></annotations>')
    assert track("--keyframes a.xml -o p.boxtrail") == 0
    assert sources(open_project("p.boxtrail").tracks[0]) == "mttm---mtm"
    assert "Interpolated" not in capsys.readouterr().err


def test_a_lone_keyframe_gets_a_note(capsys):
    Path("keys.csv").write_text(f"frame,x,y,w,h\n3,{text(3)}\n")
    assert track("--keyframes keys.csv -o out.csv") == 0
    assert "object 1 has one keyframe" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o p.boxtrail", "either --box or --keyframes"),
        ("--box 1,2,3 -o p.boxtrail", "four numbers"),
        ("--box 1,2,0,4 -o p.boxtrail", "is empty"),
        ("--box 900,2,3,4 -o p.boxtrail", "outside the 320 x 240"),
        ("--box 1,2,3,4 --frame 12 -o p.boxtrail", "no frame 12"),
        ("--box 1,2,3,4 --seed -1 -o p.boxtrail", "seed must be"),
        ("--box 1,2,3,4 --weights none -o p.boxtrail", "no weights file"),
        ("--box 1,2,3,4 -o mine.csv", "--overwrite"),
        ("--box 1,2,3,4 -o clip.mp4 --overwrite", "the video itself"),
        ("--box 1,2,3,4 -o mine.csv/out.csv", "cannot be written"),
        ("--keyframes none.csv -o p.boxtrail", "none.csv does not exist"),
        ("--keyframes mine.csv --frame 2 -o p.boxtrail", "go with --box"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(options, cause, tmp_path, capsys):
    Path("mine.csv").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert track(options, "mrcnn") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_tracking_stops_when_it_cannot_be_saved(clip, monkeypatch, capsys):
    write_clip(clip, 400)
    with full_disk(monkeypatch):
        assert track(f"--box {text(0)} -o p.boxtrail") == 1
    assert "disk is full" in capsys.readouterr().err
    assert open_project("p.boxtrail").tracks[0].box_at(0) == box_at(0)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
def test_ctrl_c_keeps_what_was_tracked(clip, tmp_path):
    path = tmp_path / "p.boxtrail"
    with victim.tracking(write_clip(clip, 900), box_at(0), path) as child:
        child.send_signal(signal.SIGINT)
        assert child.communicate()[1].endswith("boxtrail: Interrupted.\n")
        assert child.returncode == 130
    (found,) = open_project(path).tracks
    check_follows(found, range(len(found.rows)))
    assert 1 < len(found.rows) < 900
    assert sorted(tmp_path.iterdir()) == [clip, path]
