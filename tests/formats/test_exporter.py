import csv
import json
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest

from boxtrail.errors import BoxtrailError, Cancelled
from boxtrail.formats import FORMATS, ExportOptions, export_annotations, import_annotations
from boxtrail.media import open_video, write_image
from boxtrail.project.rows import Source, make_rows, with_columns
from boxtrail.project.track import Annotations, Track
from support.annotated import boxes, exported, footage, moving, scene
from support.clips import picture_at, read_stamp, write_clip


def label_frames(dataset):
    """{frame: number of boxes} of a YOLO export."""
    files = dataset.glob("labels/*/*.txt")
    return {int(file.stem[-6:]): len(file.read_text().splitlines()) for file in files}


def table(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    with open_video(write_clip(tmp_path_factory.mktemp("clip") / "clip.mp4", 20)) as opened:
        yield opened


def test_csv_has_a_row_for_each_box_with_the_frames_own_time(tmp_path):
    times = np.cumsum([0, *[0.02, 0.07] * 10])[:20]
    plain = Annotations(footage(times=times), scene().tracks[1:])
    lines = exported(plain, "csv", tmp_path).read_text().splitlines()
    assert lines[0] == "frame,time,track,label,x,y,w,h,source,confidence,occluded"
    assert lines[1:3] == [
        "2,0.09,7,car,156.0,102.0,30.5,40.75,manual,,0",
        "3,0.11,7,car,159.0,103.0,30.5,40.75,interpolated,,0",
    ]
    assert len(lines) == 5


def test_a_spreadsheet_would_not_run_a_label(tmp_path):
    rows = table(exported(scene(labels=("=1+1", "@x")), "csv", tmp_path))
    assert {row["label"] for row in rows} == {"'=1+1", "'@x"}


def test_background_is_only_what_the_user_confirmed(tmp_path):
    found = label_frames(exported(scene(), "yolo", tmp_path))
    assert sorted(found) == list(range(12))
    assert [frame for frame in sorted(found) if not found[frame]] == [6, 7]


def test_a_frame_with_only_an_absent_and_a_lost_object_is_not_background(tmp_path):
    lost = Track(9, "car", make_rows([6, 9], source=Source.TRACKED))
    annotations = replace(scene(), tracks=(*scene().tracks, lost))
    notes = export_annotations(annotations, "yolo", tmp_path / "out")
    assert 6 not in label_frames(tmp_path / "out")
    assert any("On 1 frame an object has no box" in note for note in notes)


def test_reviewed_means_every_row_on_the_frame(tmp_path):
    person, car = scene().tracks
    accepted = with_columns(person.rows, accepted=np.isin(person.rows["frame"], [2, 3]))
    annotations = replace(scene(), tracks=(replace(person, rows=accepted), car))
    found = label_frames(exported(annotations, "yolo", tmp_path, reviewed_only=True))
    assert sorted(found) == [0, 2, 5, 6, 7, 8]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"first": 13}, "none of the frames from 13 to 19 is annotated"),
        ({"first": 9, "reviewed_only": True}, "fully reviewed"),
        ({"first": 20}, "no frame 20"),
        ({"first": 5, "last": 4}, "comes before"),
        ({"every": 0}, "1 or more"),
    ],
)
def test_an_empty_choice_of_frames_is_refused(options, cause, tmp_path):
    with pytest.raises(BoxtrailError, match=cause):
        exported(scene(), "csv", tmp_path, **options)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "out", "cause"),
    [
        ("yolo", "out.txt", "name a folder or a .zip"),
        ("otb", "out.txt", "a file for each of the 2 objects"),
        ("csv", "clip.boxtrail", "video or project"),
        ("mat", "out", "no format 'mat'"),
    ],
)
def test_a_name_that_cannot_hold_the_export_is_refused(name, out, cause, tmp_path):
    with pytest.raises(BoxtrailError, match=cause):
        export_annotations(scene(), name, tmp_path / out)
    assert not any(tmp_path.iterdir())


def test_nothing_is_overwritten_unasked(tmp_path):
    (tmp_path / "out.csv").write_text("mine")
    with pytest.raises(BoxtrailError, match="already exists"):
        exported(scene(), "csv", tmp_path)
    with pytest.raises(BoxtrailError, match="holds files"):
        export_annotations(scene(), "yolo", tmp_path, ExportOptions(overwrite=True))
    assert (tmp_path / "out.csv").read_text() == "mine"
    assert len(table(exported(scene(), "csv", tmp_path, overwrite=True))) == 13


@pytest.mark.parametrize("name", FORMATS)
def test_a_cancelled_export_leaves_the_earlier_file(name, tmp_path):
    def cancel(done, total):
        raise Cancelled

    (tmp_path / "out.zip").write_text("earlier")
    options = ExportOptions(overwrite=True)
    with pytest.raises(Cancelled):
        export_annotations(scene(), name, tmp_path / "out.zip", options, progress=cancel)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


def test_notes_name_only_what_was_really_lost(tmp_path):
    (lost, *_) = export_annotations(scene(), "otb", tmp_path / "otb")
    assert all(word in lost for word in ("labels", "occlusion", "confidence", "attributes"))
    only_car = Annotations(footage(), scene().tracks[1:])
    assert export_annotations(only_car, "csv", tmp_path / "car.csv") == []
    assert "1 is person, 2 is car" in " ".join(
        export_annotations(scene(), "mot", tmp_path / "gt.txt")
    )


def test_cvat_boxes_are_keyframes_and_each_run_is_closed(tmp_path):
    to_the_end = Track(9, "car", make_rows([18, 19], moving([18, 19])))
    annotations = replace(scene(), tracks=(*scene().tracks, to_the_end))
    root = ElementTree.parse(exported(annotations, "cvat", tmp_path)).getroot()
    assert {box.get("keyframe") for box in root.iter("box")} == {"1"}
    outside = [[b.get("frame") for b in t if b.get("outside") == "1"] for t in root.iter("track")]
    assert outside == [["5", "12"], ["6"], []]


def test_cvat_outside_marks_fall_on_frames_of_the_task(tmp_path):
    root = ElementTree.parse(exported(scene(), "cvat", tmp_path, first=1, every=3)).getroot()
    assert root.findtext("meta/task/frame_filter") == "step=3"
    marks = [(box.get("frame"), box.get("outside")) for box in root.find("track")]
    assert marks == [("1", "0"), ("4", "0"), ("7", "1"), ("10", "0"), ("13", "1")]


def test_label_studio_disables_the_last_visible_frame_of_each_run(tmp_path):
    with zipfile.ZipFile(exported(scene(), "label-studio", tmp_path, "out.zip")) as archive:
        (task,) = json.loads(archive.read("tasks.json"))
        config = ElementTree.fromstring(archive.read("config.xml"))
    results = task["annotations"][0]["result"]
    keys = results[0]["value"]["sequence"]
    assert [key["frame"] for key in keys if not key["enabled"]] == [5, 12]
    assert [key["time"] * 30 for key in keys] == pytest.approx([k["frame"] for k in keys], abs=1e-4)
    assert config.find("Video").get("frameRate") == "30"
    assert {result["from_name"] for result in results} <= {tag.get("name") for tag in config}


def test_mot_writes_no_score_and_a_whole_rate(tmp_path):
    folder = exported(scene(footage(rate=29.97)), "mot", tmp_path)
    assert "4,3,19.25,23.5,30.5,40.75,1,1,0" in (folder / "gt/gt.txt").read_text().splitlines()
    assert "frameRate=30\nseqLength=20\n" in (folder / "seqinfo.ini").read_text()


def test_yolo_boxes_are_cut_to_the_picture(tmp_path):
    rows = make_rows([0, 1], [(-20, 200, 100, 80), (400, 0, 10, 10)])
    annotations = Annotations(footage(), (Track(1, "a", rows),))
    notes = " ".join(export_annotations(annotations, "yolo", tmp_path / "out"))
    line = (tmp_path / "out/labels/train/frame_000000.txt").read_text().split()
    assert list(map(float, line)) == pytest.approx([0, 40 / 320, 220 / 240, 80 / 320, 40 / 240])
    assert "Cut 1 box" in notes and "Left out 1 box" in notes


@pytest.mark.parametrize(
    ("length", "held_out"),
    [(1, []), (2, [1]), (10, [8, 9]), (200, [*range(80, 100), *range(180, 200)])],
)
def test_validation_frames_are_blocks_of_time(length, held_out, tmp_path):
    track = Track(1, "a", make_rows(range(length), (1, 2, 3, 4)))
    dataset = exported(Annotations(footage(length, rate=1.5), (track,)), "yolo", tmp_path)
    assert sorted(int(file.stem[-6:]) for file in dataset.glob("labels/val/*")) == held_out
    assert ("val: images/val" in (dataset / "data.yaml").read_text()) == bool(held_out)


@pytest.mark.parametrize("name", FORMATS)
def test_images_are_those_of_the_exported_frames(name, video, tmp_path):
    annotations = scene(video.footage)
    folder = exported(annotations, name, tmp_path, "out", video, first=2, every=2)
    stamps = {read_stamp(cv2.imread(str(path))) for path in folder.rglob("*.[jp][pn]g")}
    assert stamps == {2, 4, 6, 8, 10}
    if FORMATS[name].read:
        found, ours = boxes(import_annotations(folder, video.footage).tracks), boxes(scene().tracks)
        assert all(found[3][frame] == ours[3][frame] for frame in (2, 4, 8, 10))


def test_a_rotated_clip_is_exported_upright(tmp_path):
    def paint(frame, size):
        return np.rot90(picture_at(frame, size[::-1]), -1)

    clip = write_clip(
        tmp_path / "phone.mp4", 3, paint=paint, prepare=lambda s: s.set_display_rotation(90)
    )
    with open_video(clip) as phone:
        track = Track(1, "a", make_rows(2, (0, 0, 120, 80)))
        out = exported(Annotations(phone.footage, (track,)), "yolo", tmp_path, "out", phone)
    image = cv2.imread(str(out / "images/train/frame_000002.jpg"))
    assert (image.shape[:2], read_stamp(image)) == ((320, 240), 2)
    line = (out / "labels/train/frame_000002.txt").read_text().split()
    assert list(map(float, line)) == [0, 0.25, 0.125, 0.5, 0.25]


def test_images_need_the_video_and_room(video, tmp_path):
    with pytest.raises(BoxtrailError, match="needs the video"):
        export_annotations(scene(), "coco", tmp_path / "out", ExportOptions(images=True))
    with pytest.raises(BoxtrailError, match="name a folder"):
        exported(scene(), "coco", tmp_path, "out.json", video)


@pytest.mark.parametrize("name", ["coco", "yolo", "voc", "cvat"])
def test_a_folder_of_images_keeps_its_file_names(name, tmp_path):
    names = ["000060.jpg", "000061.JPG", "000100.png"]
    (tmp_path / "in").mkdir()
    for frame, file_name in enumerate(names):
        write_image(tmp_path / "in" / file_name, picture_at(frame))
    with open_video(tmp_path / "in") as images:
        track = Track(1, "a", make_rows(range(3), (1, 2, 30, 40)))
        out = exported(Annotations(images.footage, (track,)), name, tmp_path, "out", images)
    found = [next(out.rglob(file_name)) for file_name in names]
    assert [read_stamp(cv2.imread(str(path))) for path in found] == [0, 1, 2]


def test_images_that_differ_only_in_suffix_get_their_own_labels(tmp_path):
    track = Track(1, "a", make_rows(range(2), (1, 2, 30, 40)))
    annotations = Annotations(footage(2, names=("a.jpg", "a.png")), (track,))
    assert len(list(exported(annotations, "voc", tmp_path).glob("Annotations/*"))) == 2
