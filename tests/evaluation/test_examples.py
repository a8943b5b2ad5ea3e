import numpy as np
import pytest

from boxtrail import open_video
from boxtrail.errors import BoxtrailError
from boxtrail.evaluation import examples
from boxtrail.evaluation.examples import find_labelled, read_examples
from boxtrail.media import write_image
from boxtrail.project import database
from boxtrail.project.changes import Contents
from boxtrail.project.rows import make_rows
from boxtrail.project.track import Annotations, Track
from boxtrail.results import no_progress


def paint(folder, first_shade=0):
    folder.mkdir(exist_ok=True)
    for frame in range(9):
        write_image(folder / f"{frame}.png", np.full((32, 32, 3), first_shade + frame, np.uint8))


def project(tmp_path, *tracks):
    paint(tmp_path / "frames")
    with open_video(tmp_path / "frames") as video:
        contents = Contents(Annotations(video.footage, tracks), len(tracks) + 1)
    database.create(tmp_path / "work.boxtrail", contents)
    return tmp_path / "work.boxtrail"


def read(path):
    return list(read_examples(find_labelled(path), no_progress))


def test_a_project_gives_its_clear_boxes_on_their_own_frames(tmp_path):
    boxes = [(1, 1, 8, 8), (2, 1, 8, 8), [np.nan] * 4, (4, 1, 8, 8)]
    rows = make_rows([1, 2, 3, 4], boxes, occluded=[False, True, False, False])
    found = read(project(tmp_path, Track(1, rows=rows)))
    assert [(one.frame, one.box.x, one.picture[0, 0, 0]) for one in found] == [(1, 1, 1), (4, 4, 4)]


def test_a_long_object_does_not_crowd_out_a_short_one(tmp_path, monkeypatch):
    monkeypatch.setattr(examples, "MOST_EXAMPLES", 5)
    long = Track(1, rows=make_rows(range(9), (1, 1, 8, 8)))
    short = Track(2, rows=make_rows([2, 3], (2, 2, 8, 8)))
    found = read(project(tmp_path, long, short))
    assert [(one.frame, one.box.x) for one in found] == [(0, 1), (2, 2), (3, 2), (4, 1), (8, 1)]


def test_a_project_without_boxes_is_refused(tmp_path):
    with pytest.raises(BoxtrailError, match="no boxes"):
        read(project(tmp_path, Track(1)))


def test_a_project_whose_video_was_replaced_is_refused(tmp_path):
    path = project(tmp_path, Track(1, rows=make_rows(0, (1, 1, 8, 8))))
    paint(tmp_path / "frames", 100)
    with pytest.raises(BoxtrailError, match="not the video"):
        read(path)
