"""Reading CVAT, COCO and Label Studio."""

import json

import pytest

from boxtrail.errors import InputError
from support.annotated import boxes, footage, imported, sources


def box(frame, x=0, key=1, outside=0, more=""):
    return (
        f'<box frame="{frame}" keyframe="{key}" outside="{outside}" occluded="0" '
        f'xtl="{x}" ytl="10" xbr="{x + 20}" ybr="50" {more}/>'
    )


def cvat(folder, *shapes, task=""):
    track = '<track id="0" label="car">\n{}\n</track>'.format("\n".join(shapes))
    return imported(
        folder, "a.xml", f"<annotations><meta><task>{task}</task></meta>{track}</annotations>"
    )


def lefts(track):
    return {each.frame: round(each.box.x, 6) for each in track.boxes()}


def test_cvat_keyframes_are_manual_with_interpolation_and_absence_between(tmp_path):
    shapes = box(0), box(2, 10), box(4, 30, outside=1), box(7, 50), box(8, outside=1)
    (track,) = cvat(tmp_path, *shapes).tracks
    assert sources(track) == "mimi---m"
    assert lefts(track) == {0: 0, 1: 5, 2: 10, 3: 20, 7: 50}


def test_cvat_listed_boxes_are_kept_and_an_unmarked_gap_stays_a_gap(tmp_path):
    found = cvat(tmp_path, box(0), box(1, 7, 0), box(9, 8, 0), task="<stop_frame>19</stop_frame>")
    assert (lefts(found.tracks[0]), sources(found.tracks[0])) == ({0: 0, 1: 7, 9: 8}, "mii")
    assert found.notes == ["Ended 1 track at the last listed box, where CVAT would hold it."]


def test_cvat_fills_only_the_frames_of_the_task(tmp_path):
    found = cvat(tmp_path, box(10), box(16, 60), task="<frame_filter>step=3</frame_filter>")
    assert lefts(found.tracks[0]) == {10: 0, 13: 30, 16: 60}


def test_cvat_rotation_and_other_shapes_are_reported(tmp_path):
    skeleton = f'<skeleton frame="1"><track id="5" label="arm">{box(1)}</track></skeleton>'
    found = cvat(tmp_path, box(0, 100, more='rotation="90"'), skeleton)
    assert boxes(found.tracks) == {1: {0: (90, 20, 40, 20)}}
    assert "1 rotated box" in found.notes[0] and "1 shape other than" in found.notes[1]


def test_cvat_boxes_on_images_are_joined(tmp_path):
    images = "".join(f'<image id="{n}">{box(0, n, more="""label="a" """)}</image>' for n in (3, 4))
    (track,) = imported(tmp_path, "a.xml", f"<annotations>{images}</annotations>").tracks
    assert (track.label, lefts(track)) == ("a", {3: 3, 4: 4})


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        ('<box frame="1" xtl="left"/>', "line 3: a box needs numbers"),
        (box(0), "line 3: this object already has a box"),
        ("<box>", "line 4: not well-formed XML"),
    ],
)
def test_bad_cvat_gets_the_line(shape, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        cvat(tmp_path, box(0), shape)


def coco(folder, images, fields, on=None, **more):
    images = [{"id": 40 + n, **image} for n, image in enumerate(images)]
    annotations = [
        {"image_id": image["id"], "category_id": 4, "bbox": [1, 2, 3, 4], **own}
        for image, own in zip(images, fields, strict=True)
    ]
    categories = [{"id": 1, "name": "a"}, {"id": 4, "name": "b"}]
    document = {"images": images, "annotations": annotations, "categories": categories, **more}
    return imported(folder, "a.json", json.dumps(document), on)


@pytest.mark.parametrize(
    ("image", "fields"),
    [
        ({"frame_index": 9, "frame_id": 0, "file_name": "frame0010.jpg"}, {"track_id": 6}),
        ({"frame_id": 9, "file_name": "image_10.jpg"}, {"instance_id": 6}),
        ({"file_name": "frame_000009.png"}, {"attributes": {"track_id": 6, "keyframe": True}}),
    ],
    ids=["TAO", "CocoVID", "CVAT"],
)
def test_coco_dialects(image, fields, tmp_path):
    found = coco(tmp_path, [image], [fields])
    assert (boxes(found.tracks), found.tracks[0].label) == ({6: {9: (1, 2, 3, 4)}}, "b")


def test_coco_file_names_match_a_folder_of_images(tmp_path):
    folder = footage(3, names=("60.jpg", "61.jpg", "62.jpg"))
    assert list(boxes(coco(tmp_path, [{"file_name": "x/62.jpg"}], [{}], folder).tracks)[1]) == [2]


def test_coco_frames_are_never_guessed(tmp_path):
    with pytest.raises(InputError, match=r"which frame '0003\.jpg' is"):
        coco(tmp_path, [{"file_name": "0003.jpg"}], [{}])


def test_coco_with_several_videos_gives_the_one_of_this_name(tmp_path):
    images = [{"video_id": 1, "frame_id": 0}, {"video_id": 2, "frame_id": 5}]
    videos = [{"id": 1, "name": "other"}, {"id": 2, "name": "train/clip"}]
    assert list(boxes(coco(tmp_path, images, [{}, {}], videos=videos).tracks)[1]) == [5]
    with pytest.raises(InputError, match="covers 2 videos"):
        coco(tmp_path, images, [{}, {}])


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"bbox": [1, 2, 3]}, "four numbers"), ({"image_id": 1}, "no image"), ({"score": []}, "COCO")],
)
def test_bad_coco_names_the_annotation(fields, cause, tmp_path):
    with pytest.raises(InputError, match=f"annotation 2: .*{cause}"):
        coco(tmp_path, [{"frame_id": 0}, {"frame_id": 1}], [{}, fields])


def key(frame, x, enabled=True, rate=30, **more):
    place = {"x": x, "y": 50, "width": 10, "height": 25, **more}
    return {"frame": frame, "time": frame / rate, "enabled": enabled, **place}


def label_studio(folder, *keys, count=20, kind="annotations"):
    value = {"labels": ["car"], "framesCount": count, "sequence": keys}
    task = {"data": {"video": "v.mp4"}, kind: [{"result": [{"id": "x", "value": value}]}]}
    return imported(folder, "a.json", json.dumps([task]))


def test_label_studio_hides_after_a_disabled_key_and_holds_a_last_enabled_one(tmp_path):
    (track,) = label_studio(tmp_path, key(1, 0), key(3, 10, False), key(18, 50)).tracks
    assert lefts(track) == {0: 0, 1: 16, 2: 32, 17: 160, 18: 160, 19: 160}
    assert sources(track) == "mim" + "-" * 14 + "mii"


def test_label_studio_at_another_rate_is_placed_by_time(tmp_path):
    found = label_studio(tmp_path, key(1, 0, rate=10), key(5, 10, False, rate=10), count=7)
    assert found.tracks[0].keyframes.tolist() == [1, 13]
    assert "10 frames a second" in found.notes[0]


def test_label_studio_negative_sizes_and_rotation(tmp_path):
    keys = key(1, 50, height=-25), key(2, 50, False, rotation=90)
    found = boxes(label_studio(tmp_path, *keys).tracks)
    assert found == {1: {0: (160, 60, 32, 60), 1: (100, 120, 60, 32)}}


def test_label_studio_predictions_are_not_manual(tmp_path):
    found = label_studio(tmp_path, key(1, 0), key(3, 1, False, score=0.5), kind="predictions")
    assert sources(found.tracks[0]) == "mit"
    assert found.tracks[0].rows["confidence"][2] == 0.5


def test_label_studio_json_min(tmp_path):
    task = {"video": "v.mp4", "box": [{"labels": ["car"], "sequence": [key(2, 50, False)]}]}
    assert lefts(imported(tmp_path, "a.json", json.dumps([task])).tracks[0]) == {1: 160}
