"""From edits, through the file, to exports."""

from pathlib import Path

import numpy as np
import pytest

from boxtrail.cli import main
from boxtrail.formats import FORMATS, READABLE, import_annotations
from boxtrail.geometry import Box
from boxtrail.media import open_video
from boxtrail.project import database, edits, frame_edits, open_project
from boxtrail.project.file import ProjectFile
from boxtrail.project.rows import make_rows
from boxtrail.project.track import Track
from support.annotated import boxes, exported, footage, moving
from support.clips import read_stamp, write_clip
from support.saving import draw, save_scene


@pytest.fixture
def path(tmp_path):
    return tmp_path / "p.boxtrail"


def through(name, path):
    annotations = open_project(path)
    out = exported(annotations, name, path.parent)
    return boxes(import_annotations(out, annotations.footage).tracks)


@pytest.mark.parametrize("name", READABLE)
def test_identities_are_stable_through_split_merge_and_reopening(name, path):
    with ProjectFile(save_scene(path)) as file:
        project, person = file.project, boxes(file.project.tracks.values())[3]
        project.apply("Split", edits.split(project, project.tracks[3], 2))
        project.apply("Split", edits.split(project, project.tracks[8], 9))
        project.apply("Merge", edits.merge(project.tracks[3], project.tracks[9]))
    found = through(name, path)
    assert sorted(found) == [3, 7, 8]
    assert (list(found[3]), list(found[8])) == ([0, 1, 9, 10, 11], [2, 3, 4, 8])
    assert found[3] | found[8] == person


@pytest.mark.parametrize("name", READABLE)
def test_interpolated_boxes_are_exported_as_shown_up_to_the_last_frame(name, path):
    keys = Track(1, rows=make_rows([0, 7, 19], [(0, 0, 9, 9), (70, 7, 30, 9), (10, 99, 30, 45)]))
    with ProjectFile(path, footage()) as file:
        shown = frame_edits.interpolate_range(keys, 0, 19)
        file.project.apply("Interpolate", edits.add_tracks(file.project, [shown]))
    found = through(name, path)[1]
    assert np.allclose([found[f] for f in range(20)], [shown.box_at(f) for f in range(20)], 0, 1e-3)


def test_an_edit_and_its_undo_write_as_much_in_a_long_project_as_in_a_short(path, monkeypatch):
    statements, connect = [], database.connect

    def watched(path):
        connection = connect(path)
        connection.set_trace_callback(statements.append)
        return connection

    monkeypatch.setattr(database, "connect", watched)

    def cost(length):
        rows = make_rows(range(length), moving(range(length)))
        with ProjectFile(path.with_stem(str(length)), footage(length)) as file:
            project = file.project
            project.apply("Import", edits.add_tracks(project, [Track(1, rows=rows)]))
            file.flush()
            statements.clear()
            project.apply("Move", frame_edits.set_box(project.tracks[1], 5, Box(1, 2, 3, 4)))
            file.flush()
            project.undo()
        return len(statements)

    assert 0 < cost(10) == cost(5000)


@pytest.mark.parametrize("name", ["a.mts", "a.mpg", "a.h264", "a.avi", "a.webm"])
def test_exported_images_are_the_frames_of_their_names(name, tmp_path):
    with open_video(write_clip(tmp_path / name, 30)) as video:
        with ProjectFile(tmp_path / "p.boxtrail", video.footage) as file:
            for frame in (0, 11, 13, 29):
                draw(file.project, frame)
        out = exported(open_project(file.path), "csv", tmp_path, "out", video)
    with open_video(out / "images") as images:
        assert [int(Path(name).stem[-6:]) for name in images.footage.names] == [0, 11, 13, 29]
        assert [read_stamp(picture) for picture in images] == [0, 11, 13, 29]


def test_chinese_and_accented_names_work_in_every_command(tmp_path, monkeypatch):
    (folder := tmp_path / "影片 été").mkdir()
    monkeypatch.chdir(folder)
    write_clip("街道é.mp4", 5)
    Path("框.csv").write_text("frame,label,x,y,w,h\n1,行人 é,50,60,70,80\n", "utf-8")
    assert main(["import", "框.csv", "--video", "街道é.mp4", "-o", "项目.boxtrail"]) == 0
    for name in FORMATS:
        assert (
            main(["export", "项目.boxtrail", "--format", name, "--images", "-o", f"出{name}"]) == 0
        )
        assert [path for path in Path(f"出{name}").rglob("*") if path.suffix in (".jpg", ".png")]
    assert main(["import", "出cvat", "--video", "街道é.mp4", "-o", "项目.boxtrail"]) == 0
    assert [track.label for track in open_project("项目.boxtrail").tracks] == ["行人 é"] * 2
    for name in ("看.mp4", "看.gif", "看.png"):
        assert main(["render", "项目.boxtrail", "--first", "1", "-o", name]) == 0
        with open_video(name) as video:
            assert read_stamp(video[0]) == 1
