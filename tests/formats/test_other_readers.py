"""Other people's code reads what we write."""

import json

import numpy as np
import pytest

from boxtrail.media import open_video
from support.annotated import boxes, exported, scene
from support.clips import write_clip

OURS = boxes(scene().tracks)


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    """Exports the scene with its images."""
    with open_video(write_clip(tmp_path_factory.mktemp("clip") / "clip.mp4", 20)) as video:
        yield lambda name, folder, out="out": exported(
            scene(video.footage), name, folder, out, video
        )


def test_pycocotools_scores_our_boxes_against_themselves_as_perfect(tmp_path):
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

    truth = COCO(exported(scene(), "coco", tmp_path))
    found = {3: {}, 7: {}}
    for each in truth.anns.values():
        found[each["track_id"]][truth.imgs[each["image_id"]]["frame_index"]] = tuple(each["bbox"])
    assert found == OURS
    results = truth.loadRes([{**each, "score": 1} for each in truth.anns.values()])
    scorer = COCOeval(truth, results, "bbox")
    for stage in (scorer.evaluate, scorer.accumulate, scorer.summarize):
        stage()
    assert scorer.stats[0] == pytest.approx(1)


@pytest.mark.parametrize("name", ["yolo", "voc", "coco"])
def test_supervision(name, dataset, tmp_path):
    from supervision import DetectionDataset

    out = dataset(name, tmp_path)
    if name == "yolo":
        folders = [(out / "images" / part, out / "labels" / part) for part in ("train", "val")]
        parts = [DetectionDataset.from_yolo(*map(str, (*f, out / "data.yaml"))) for f in folders]
    elif name == "voc":
        parts = [DetectionDataset.from_pascal_voc(f"{out}/JPEGImages", f"{out}/Annotations")]
    else:
        file = f"{out}/annotations/instances_default.json"
        parts = [DetectionDataset.from_coco(f"{out}/images/default", file)]
    found = {
        (part.classes[label], int(path[-10:-4])): corners
        for part in parts
        for path, _, detections in part
        for label, corners in zip(detections.class_id, detections.xyxy, strict=True)
    }
    ours = {(t.label, b.frame): b.box.corners for t in scene().tracks for b in t.boxes()}
    assert found.keys() == ours.keys()
    for key, corners in ours.items():
        assert found[key] == pytest.approx(corners, abs=0.5 if name == "voc" else 1e-3)


def test_motmetrics(tmp_path):
    from motmetrics.io import loadtxt

    table = loadtxt(exported(scene(), "mot", tmp_path, "gt.txt"), fmt="mot16", min_confidence=1)
    found = {3: {}, 7: {}}
    for (frame, id), row in table.iterrows():  # it subtracts 1 from x and y
        found[id][frame - 1] = (row.X + 1, row.Y + 1, row.Width, row.Height)
    assert found == OURS


def test_got10k_reads_got10k(dataset, tmp_path):
    from got10k.datasets import GOT10k

    dataset("got10k", tmp_path, "val")
    person, car = GOT10k(str(tmp_path), "val", return_meta=True)
    assert car[1].tolist() == [list(box) for box in OURS[7].values()]
    assert person[2]["absence"].nonzero()[0].tolist() == [5, 6, 7]
    assert (person[2]["object_class"], person[2]["resolution"]) == ("person", "(320, 240)")


def test_got10k_reads_otb(dataset, tmp_path):
    from got10k.datasets import OTB

    dataset("otb", tmp_path, "Jogging")  # it knows only the benchmark's own names
    for (_, lines), ours in zip(OTB(str(tmp_path), download=False), OURS.values(), strict=True):
        assert {at: tuple(box) for at, box in enumerate(lines) if np.isfinite(box[0])} == ours


def test_got10k_reads_vot(dataset, tmp_path):
    from got10k.datasets import VOT

    out = dataset("vot", tmp_path)
    for image in out.glob("*/color/*"):  # it predates the color folder
        image.rename(image.parent.parent / image.name)
    _, lines = VOT(str(out), download=False)["car-7"]
    assert lines.tolist() == [list(box) for box in OURS[7].values()]


def test_got10k_reads_lasot(dataset, tmp_path):
    from got10k.datasets import LaSOT

    out = dataset("lasot", tmp_path)
    reader = LaSOT.__new__(LaSOT)  # its constructor lists only the benchmark's own names
    reader.return_meta, reader.seq_dirs = False, [str(out / "person/person-3/img")]
    reader.anno_files = [str(out / "person/person-3/groundtruth.txt")]
    _, lines = reader[0]
    assert {at: tuple(box) for at, box in enumerate(lines) if box[2]} == OURS[3]
    flags = reader._fetch_meta(reader.seq_dirs[0])
    assert flags["out_of_view"].nonzero()[0].tolist() == [5, 6, 7]


def visible(sequence):
    return [
        {
            each.frame_number: tuple(
                round(v, 3) for v in (each.left, each.top, each.width, each.height)
            )
            for each in track.denormalized(320, 240).annotations
            if each.visibility > 0
        }
        for track in sequence.tracks
    ]


def test_dagshub_reads_cvat(tmp_path):
    from dagshub_annotation_converter.converters.cvat import load_cvat_from_zip

    sequence = load_cvat_from_zip(exported(scene(), "cvat", tmp_path, "out.zip"))
    assert visible(sequence) == list(OURS.values())


def test_dagshub_reads_label_studio(tmp_path):
    from dagshub_annotation_converter.converters.label_studio_video import ls_video_json_to_video_ir

    (task,) = json.loads(exported(scene(), "label-studio", tmp_path).read_text())
    del task["annotations"][0]["result"][1]  # an attribute: it knows only shapes
    assert visible(ls_video_json_to_video_ir(json.dumps(task))) == list(OURS.values())
