from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boxtrail.formats import FORMATS, READABLE, import_annotations
from boxtrail.project.rows import is_absent, make_rows
from boxtrail.project.track import Annotations, Track
from support.annotated import boxes, exported, footage, scene, sources

AWKWARD = ["=1+1", "'=x", '<b>&"', "../x", "行人 é", "a,b;c", "100%", "x: y", "#1", "null", "con"]


def read_back(annotations, name, folder, out=None, **options):
    target = exported(annotations, name, folder, out, **options)
    return import_annotations(target, annotations.footage)


@pytest.mark.parametrize("out", [None, "out.zip", "folder"])
@pytest.mark.parametrize("name", READABLE)
def test_identities_and_boxes_come_back_with_none_in_the_gap(name, out, tmp_path):
    (tmp_path / "folder").mkdir()
    found = read_back(scene(), name, tmp_path, out)
    assert found.format == name
    assert boxes(found.tracks) == boxes(scene().tracks)


@pytest.mark.parametrize("name", ["mot", "otb", "vot", "got10k", "lasot"])
def test_a_txt_name_gives_the_bare_file(name, tmp_path):
    one = replace(scene(), tracks=scene().tracks[1:])
    found = read_back(one, name, tmp_path, "boxes.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["boxes.txt"]
    assert [*boxes(found.tracks).values()] == [*boxes(one.tracks).values()]


@pytest.mark.parametrize("name", sorted(set(READABLE) - {"otb"}))
def test_awkward_labels_stay_text(name, tmp_path):
    rows = make_rows(0, (1, 2, 3, 4))
    tracks = tuple(Track(id, label, rows) for id, label in enumerate(AWKWARD, 1))
    found = read_back(Annotations(footage(), tracks), name, tmp_path / "视频")
    assert [track.label for track in found.tracks] == AWKWARD
    assert [path.name for path in tmp_path.glob("*/*")] == [f"out{FORMATS[name].suffix}"]


@pytest.mark.parametrize("name", ["csv", "cvat", "coco"])
def test_attributes_come_back(name, tmp_path):
    found = read_back(scene(), name, tmp_path)
    for ours, theirs in zip(scene().tracks, found.tracks, strict=True):
        assert theirs.attributes == ours.attributes
        assert theirs.attribute_spans == ours.attribute_spans
    assert {each.name: each.per_frame for each in found.vocabulary.attributes} == {
        "shirt": False,
        "pose": True,
    }


def test_label_studio_keeps_the_attributes_of_objects(tmp_path):
    assert read_back(scene(), "label-studio", tmp_path).tracks[0].attributes == {"shirt": "red"}


@pytest.mark.parametrize("name", ["csv", "mot", "cvat", "coco", "vot", "got10k"])
def test_occlusion_comes_back(name, tmp_path):
    person = read_back(scene(), name, tmp_path).tracks[0]
    assert [box.frame for box in person.boxes() if box.occluded] == [3]


@pytest.mark.parametrize("name", READABLE)
def test_a_frame_nobody_annotated_never_comes_back_as_an_absence(name, tmp_path):
    rows = read_back(scene(), name, tmp_path).tracks[0].rows
    holds_absences = name in ("vot", "got10k", "lasot")
    assert rows["frame"][is_absent(rows)].tolist() == ([5, 6, 7] if holds_absences else [])


@pytest.mark.parametrize("name", READABLE)
def test_a_dense_track_can_be_tracked_again(name, tmp_path):
    car = read_back(scene(), name, tmp_path).tracks[1]
    assert sources(car) == ("miim" if name in ("csv", "coco") else "mttt")


@pytest.mark.parametrize("name", sorted(set(READABLE) - {"label-studio"}))
def test_a_range_keeps_the_frame_numbers_of_the_video(name, tmp_path):
    found = read_back(scene(), name, tmp_path, first=2, last=9, every=2)
    assert {id: list(at) for id, at in boxes(found.tracks).items()} == {3: [2, 4, 8], 7: [2, 4]}


def tracks(coordinate, side):
    row = st.tuples(
        st.tuples(coordinate, coordinate, side, side),
        st.integers(0, 2),
        st.just(np.nan) | st.floats(0, 1),
        st.booleans(),
        st.booleans(),
    )
    rows = st.dictionaries(st.integers(0, 19), row, min_size=1, max_size=6)
    label = st.text("ab=+-@'\",;<&é ", min_size=1).map(lambda text: text.strip() or "a")

    def track(id, label, rows):
        box, *columns = zip(*rows.values(), strict=True)
        named = dict(zip(("source", "confidence", "occluded", "accepted"), columns, strict=True))
        return Track(id, label, make_rows(list(rows), box, **named))

    objects = st.dictionaries(st.integers(1, 999), st.tuples(label, rows), min_size=1, max_size=3)
    return objects.map(lambda found: tuple(track(id, *found[id]) for id in sorted(found)))


@given(tracks(st.floats(-1e6, 1e6), st.floats(1e-9, 1e6)))
def test_csv_round_trips_exactly(tmp_path_factory, ours):
    found = read_back(Annotations(footage(), ours), "csv", tmp_path_factory.mktemp("csv"))
    for track, theirs in zip(ours, found.tracks, strict=True):
        assert (theirs.id, theirs.label) == (track.id, track.label)
        assert list(theirs.boxes()) == list(track.boxes())
        tracked = track.rows["source"] > 0
        assert (theirs.rows["accepted"] == track.rows["accepted"])[tracked].all()


@given(tracks(st.floats(-500, 5000), st.floats(0.01, 5000)))
def test_any_boxes_survive_every_format(tmp_path_factory, ours):
    for name in READABLE:
        found = read_back(Annotations(footage(), ours), name, tmp_path_factory.mktemp("any"))
        for track, theirs in zip(ours, found.tracks, strict=True):
            assert theirs.visible["frame"].tolist() == track.rows["frame"].tolist()
            np.testing.assert_allclose(theirs.visible["box"], track.rows["box"], atol=1e-4)
