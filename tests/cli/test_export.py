import subprocess
import sys

import pytest

from boxtrail.cli import main
from boxtrail.formats import import_annotations
from boxtrail.media import open_video
from boxtrail.project import edits
from boxtrail.project.file import ProjectFile
from support.annotated import boxes, footage, scene
from support.clips import write_clip


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with (
        open_video(write_clip(tmp_path / "clip.mp4", 20)) as video,
        ProjectFile(tmp_path / "p.boxtrail", video.footage) as saved,
    ):
        saved.project.apply("Add", edits.add_tracks(saved.project, scene().tracks))


def export(options):
    return main(["export", "p.boxtrail", *options.split()])


def test_export_needs_no_video_and_puts_notes_on_stderr(tmp_path, capsys):
    (tmp_path / "clip.mp4").unlink()
    assert export("--format COCO -o out.json") == 0
    assert boxes(import_annotations(tmp_path / "out.json", footage()).tracks) == boxes(
        scene().tracks
    )
    out, err = capsys.readouterr()
    assert not out and err.startswith("Note: COCO with track ids cannot hold: marked absences")


def test_the_options_choose_the_frames(tmp_path):
    assert export("--format voc -o out --images --first 2 --last 9 --every 3 --reviewed") == 0
    assert sorted(path.stem[-1] for path in tmp_path.glob("out/JPEGImages/*")) == ["5", "8"]


def test_a_closing_slash_means_a_folder(tmp_path):
    assert export("--format cvat -o out/") == 0
    assert (tmp_path / "out/annotations.xml").is_file()


def test_overwriting_must_be_asked_for(tmp_path, capsys):
    (tmp_path / "out.csv").write_text("mine")
    assert export("--format csv -o out.csv") == 1
    assert "--overwrite" in capsys.readouterr().err
    assert export("--format csv -o out.csv --overwrite") == 0
    assert (tmp_path / "out.csv").read_text().startswith("frame,time,")
    assert export("--format csv -o p.boxtrail --overwrite") == 1
    assert export("--format csv -o clip.mp4 --overwrite") == 1


def test_images_come_from_a_moved_video_but_not_from_another(tmp_path, capsys):
    (tmp_path / "clip.mp4").rename(tmp_path / "moved.mp4")
    write_clip(tmp_path / "other.mp4", 21)
    assert export("--format yolo -o out --images") == 1
    assert "--video" in capsys.readouterr().err
    assert export("--format yolo -o out --images --video other.mp4") == 1
    assert "is not the video" in capsys.readouterr().err
    assert export("--format yolo -o out --images --video moved.mp4") == 0
    assert len(list(tmp_path.glob("out/images/*/*.jpg"))) == 12


def test_exporting_boxes_loads_nothing_heavy():
    script = (
        "import sys; from boxtrail.cli import main;"
        "assert main('export p.boxtrail --format csv -o out.csv'.split()) == 0;"
        "assert not {'av', 'cv2', 'torch', 'PySide6', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
