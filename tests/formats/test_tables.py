"""CSV and MOT, and text files as people save them."""

import re

import pytest

from boxtrail.errors import InputError
from boxtrail.project.track import Annotations
from support.annotated import boxes, exported, footage, imported, sources

CLEAN = {
    "a.csv": "frame,track,x,y,w,h\n0,1,10.5,20,30,40\n1,1,11.5,21,30,40.25\n",
    "gt.txt": "1,1,10.5,20,30,40,1,-1,-1,-1\n2,1,11.5,21,30,40.25,1,-1,-1,-1\n",
    "rect.txt": "10.5,20,30,40\n11.5,21,30,40.25\n",
}
RESAVED = {
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "tabs and decimal commas": lambda text: text.replace(",", "\t").replace(".", ","),
    "spaces": lambda text: text.replace(",", "  "),
    "spaces after commas": lambda text: text.replace(",", ", "),
    "byte-order mark and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "upper case": str.upper,
    "blank rows": lambda text: "\n" + text.replace("\n", "\n,,,\n\n"),
    "title": lambda text: "Boxes of frame 1 to 2, May 2024\n\n" + text,
    "quotes": lambda text: '"' + text.replace(",", '","').replace("\n", '"\n"')[:-1],
    "quoted decimal commas": lambda text: re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', text),
    "exponents": lambda text: re.sub(r"[\d.]+", lambda number: f"{float(number[0]):.18e}", text),
    "spare column": lambda text: text.replace("\n", ",\n"),
}


@pytest.mark.parametrize("change", RESAVED)
@pytest.mark.parametrize("name", CLEAN)
def test_a_resaved_file_reads_like_the_clean_one(name, change, tmp_path):
    found = imported(tmp_path, name, RESAVED[change](CLEAN[name]), footage(2))
    assert boxes(found.tracks) == {1: {0: (10.5, 20, 30, 40), 1: (11.5, 21, 30, 40.25)}}


@pytest.mark.parametrize("name", ["boxes.txt", "groundtruth.txt"])
def test_mot_as_numpy_saves_it_is_not_taken_for_polygons(name, tmp_path):
    found = imported(tmp_path, name, RESAVED["exponents"](CLEAN["gt.txt"]))
    assert found.format == "mot"


def test_an_accent_stored_apart_from_its_letter_is_the_same_label(tmp_path):
    text = "frame,label,x,y,w,h\n0,caf\u00e9,1,2,3,4\n1,cafe\u0301,1,2,3,4\n"
    assert [track.label for track in imported(tmp_path, "a.csv", text).tracks] == ["caf\u00e9"]


def test_scored_boxes_in_a_csv_can_be_tracked_again(tmp_path):
    text = "frame,id,x,y,w,h,score\n0,1,1,2,3,4,0.9\n1,1,1,2,3,4,0.8\n2,1,1,2,3,4,\n"
    assert sources(imported(tmp_path, "a.csv", text).tracks[0]) == "mtm"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("frame,x,y,w,h\n", "holds no boxes"),
        ("frame,x1,y1,x2,y2\n1,2,3,4,5\n", "line 1: the header lacks x, y, w, h"),
        ("frame,x,y,w,h,x\n", "line 1: .* column x once"),
        ("frame,x,y,w,h\n\n0,1,two,3,4\n", "line 3: 'two' is not a number"),
        ("frame,x,y,w,h\n0,1,2,3\n", "line 2: a number is missing"),
        ("frame,x,y,w,h\n0,1,5,2,3,4\n", "line 2: 6 cells, but the header has 5"),
        ("frame,x,y,w,h\n0.5,1,2,3,4\n", "line 2: the frame must be a whole number"),
        ("frame,x,y,w,h\n0,1,2,0,4\n", "line 2: the box 1,2,0,4 is empty"),
        ("frame,x,y,w,h\n0,nan,2,3,4\n", "line 2: .* finite"),
        ("frame,x,y,w,h\n0,1,2,3,4\n0,5,6,7,8\n", r"line 3: .* already has a box .*\(line 2\)"),
        ("frame,x,y,w,h,source\n0,1,2,3,4,me\n", "line 2: the source must be"),
        ("frame,x,y,w,h,occluded\n0,1,2,3,4,half\n", "line 2: occluded must be 0 or 1"),
        ('frame,x,y,w,h,label\n0,1,2,3,4,"a\n1,1,2,3,4,b\n', "line 2: .* cannot be split"),
        ("frame;x;y;w;h\n0;1.234;2;3;4\n", "line 2: '1.234' could be thousands"),
        ("frame;x;y;w;h\n0;1,5;2;3;4\n1;1.234;2;3;4\n", "line 3: .* different decimal marks"),
        ("frame,x,y,w,h\n25,1,2,3,4\n", "nothing to import.* frame 25"),
        ("0,1,1,2,3,4,1,1,1\n", "line 1: MOT counts frames from 1"),
        ("1,1,1,2,3,4,1,1,1\n2,1,1,2,3,4,1\n", "line 2: 7 numbers, but the first row has 9"),
        ("1l7,68,12,12\n110,63,12,12\n", "line 1: '1l7' is not a number"),
        ("#REF!,68,12,12\n110,63,12,12\n", "line 1: '#REF!' is not a number"),
        ('"1,200.5","1,000",3,4\n1,2,3,4\n', "line 1: .* thousands separators"),
        ("frame,x,y,w\n0,1,2,3\n", "line 1: the header lacks h"),
        ("xmin,ymin,xmax,ymax\n1,2,3,4\n", "line 1: .* left, top, width and height"),
        ("1,2,3,4\n\n1,2,3,4\n", "line 2: this blank line may or may not stand for a frame"),
        ("1,1,5,1,5,5,1,5\n", "not clear from its content"),
        ("0 0.5 0.5 0.25 0.25\n", "writes YOLO but does not read it"),
    ],
)
def test_bad_text_gets_the_line_and_the_cause(text, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        imported(tmp_path, "boxes.txt", text)


def test_csv_without_sources_is_keyframes_of_an_object_for_each_label(tmp_path):
    text = "Label,Frame,X,Y,Width,Height,notes\na,9,1,2,3,4,hi\nb,0,5,6,7,8,\na,0,1,2,3,4,\n"
    found = imported(tmp_path, "a.csv", text)
    assert [(t.id, t.label, t.keyframes.tolist()) for t in found.tracks] == [
        (1, "a", [0, 9]),
        (2, "b", [0]),
    ]
    assert found.notes == ["Left out the columns 'notes'."]


def test_a_manual_csv_row_without_a_box_is_an_absence(tmp_path):
    text = "frame,x,y,w,h,source\n0,1,2,3,4,manual\n1,,,,,manual\n2,,,,,tracked\n"
    found = imported(tmp_path, "a.csv", text)
    assert sources(found.tracks[0]) == "m-"
    assert found.notes == ["Left out 1 row without a box."]


def test_boxes_beyond_the_video_are_reported(tmp_path):
    found = imported(tmp_path, "a.csv", "frame,x,y,w,h\n19,1,2,3,4\n20,1,2,3,4\n44,1,2,3,4\n")
    assert boxes(found.tracks) == {1: {19: (1, 2, 3, 4)}}
    assert found.notes == [
        "Left out 2 boxes on frames 20 to 44: the video has only frames 0 to 19."
    ]


@pytest.mark.parametrize(
    ("ids", "expected"),
    [(["9", "4"], [4, 9]), (["5", "0"], [1, 2]), (["b", "a"], [1, 2]), (["7", "-1"], [7, 8])],
)
def test_ids_are_kept_where_they_are_usable(ids, expected, tmp_path):
    text = "frame,track,x,y,w,h\n" + "".join(f"0,{id},1,2,3,4\n" for id in ids)
    assert [track.id for track in imported(tmp_path, "a.csv", text).tracks] == expected


def test_an_id_with_two_labels_is_two_objects(tmp_path):
    found = imported(tmp_path, "a.csv", "frame,track,label,x,y,w,h\n0,1,a,1,2,3,4\n0,1,b,1,2,3,4")
    assert [track.name for track in found.tracks] == ["a 1", "b 2"]
    assert "each label of 1 id" in found.notes[0]


@pytest.mark.parametrize(
    ("header", "row"),
    [("", "{},-1,{},20,30,40,0.75,-1,-1,-1\n"), ("frame,x,y,w,h,score\n", "{},{},20,30,40,0.75\n")],
)
def test_a_detectors_boxes_are_joined_into_objects(header, row, tmp_path):
    seen = [(1, 10), (1, 200), (2, 198), (2, 12), (4, 15), (19, 15)]
    found = imported(tmp_path, "det.txt", header + "".join(row.format(*each) for each in seen))
    assert [[box.box.x for box in t.boxes()] for t in found.tracks] == [
        [10, 12, 15],
        [200, 198],
        [15],
    ]
    assert sources(found.tracks[0]) == "mtt"
    assert {box.confidence for box in found.tracks[0].boxes()} == {0.75}


def test_mot_world_coordinates_are_not_class_and_visibility(tmp_path):
    (track,) = imported(tmp_path, "gt.txt", "1,1,-8,9,6,21,1,4.48,0.2,0\n").tracks
    assert (track.label, *track.boxes()) == ("object", (0, (-8, 9, 6, 21), "manual", None, False))


def test_mot_classes_are_lines_of_the_label_file_blank_ones_included(tmp_path):
    text = "# comment\n2,2,1,2,3,4,1,3,0.5\n1,1,1,2,3,4,1,1,0.8\n"
    named = imported(tmp_path, "a/gt.txt", text, beside={"labels.txt": "cat\n\ndog\n"})
    assert [(t.label, t.rows["occluded"][0]) for t in named.tracks] == [("cat", 0), ("dog", 1)]
    assert named.vocabulary.labels == ("cat", "dog")
    assert [t.label for t in imported(tmp_path, "b/gt.txt", text).tracks] == ["pedestrian", "car"]


def test_an_ignored_mot_box_stays_ignored(tmp_path):
    found = imported(tmp_path, "gt.txt", "1,1,1,2,3,4,0,1,1\n1,2,1,2,3,4,1,1,1\n")
    again = exported(Annotations(footage(), found.tracks), "mot", tmp_path, "again.txt")
    assert [line.split(",")[6] for line in again.read_text().splitlines()] == ["0", "1"]


def test_scores_that_are_no_probabilities_and_empty_boxes_are_reported(tmp_path):
    found = imported(tmp_path, "out.txt", "1,1,1,2,3,4,38.5,-1,-1,-1\n2,1,1,2,0,4,0.5,-1,-1,-1\n")
    assert [box.confidence for box in found.tracks[0].boxes()] == [None]
    assert found.notes == [
        "Left out 1 box with no width or height.",
        "Left out 1 score outside 0 to 1; the boxes were kept.",
    ]


def test_a_file_for_another_picture_size_is_reported(tmp_path):
    info = {"../seqinfo.ini": "[Sequence]\nimWidth=1920\nimHeight=1080\n"}
    notes = imported(tmp_path, "gt/gt.txt", "1,1,900,2,3,4\n", beside=info).notes
    assert "1920 x 1080" in notes[0] and "1 box wholly outside" in notes[1]
