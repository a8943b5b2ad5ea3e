"""Reading OTB, VOT, GOT-10k and LaSOT."""

import pytest

from boxtrail.errors import InputError
from boxtrail.formats import import_annotations
from support.annotated import boxes, exported, footage, imported, scene, sources

THREE = "1,2,3,4\n5,6,7,8\n9,10,11,12\n"


def test_otb_lines_without_a_box_keep_their_place(tmp_path):
    found = imported(tmp_path, "groundtruth_rect.txt", "NaN NaN NaN NaN\n0 0 0 0\n1 2 3 4\n")
    assert boxes(found.tracks) == {1: {2: (1, 2, 3, 4)}}
    assert "3 lines for the video's 20 frames" in found.notes[0]


def test_an_otb_sequence_may_have_an_empty_target(tmp_path):
    (tmp_path / "groundtruth_rect.1.txt").write_text("")
    (tmp_path / "groundtruth_rect.2.txt").write_text(THREE)
    assert [track.id for track in import_annotations(tmp_path, footage(3)).tracks] == [2]


def test_a_dataset_of_other_videos_is_refused(tmp_path):
    with pytest.raises(InputError, match="20 lines for the video's 30 frames"):
        import_annotations(exported(scene(), "got10k", tmp_path), footage(30))


def test_vot_codes_polygons_and_masks(tmp_path):
    text = "1\n10,0,20,10,10,20,0,10\n2\n0\nm5,6,3,2,0,6\n1,2,3,4\n"
    found = imported(tmp_path, "results.txt", text, footage(6))
    assert found.format == "vot"
    assert boxes(found.tracks) == {1: {1: (0, 0, 20, 20), 4: (5, 6, 3, 2), 5: (1, 2, 3, 4)}}
    assert [note.split()[2] for note in found.notes] == ["polygon", "mask"]


def test_got10k_cover_rises_with_visibility(tmp_path):
    beside = {"absence.label": "0\n0\n1\n", "cover.label": "7\n2\n0\n"}
    found = imported(tmp_path, "groundtruth.txt", THREE, footage(3), beside=beside)
    assert (found.format, sources(found.tracks[0])) == ("got10k", "mt-")
    assert [box.occluded for box in found.tracks[0].boxes()] == [False, True]


@pytest.mark.parametrize(
    "flags",
    [
        {"full_occlusion.txt": "0,1,0", "out_of_view.txt": "0,0,1", "nlp.txt": "a bear walking"},
        {"absent.txt": "0\r\n1\r\n1\r\n"},
    ],
)
def test_lasot_flags_overrule_a_plausible_box(flags, tmp_path):
    found = imported(tmp_path, "bear-5/groundtruth.txt", THREE, footage(3), beside=flags)
    assert (found.format, found.tracks[0].name) == ("lasot", "bear 5")
    assert sources(found.tracks[0]) == "m--"


def test_flags_for_another_number_of_lines_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"absent.txt has 2 values, but groundtruth.txt has 3"):
        imported(tmp_path, "groundtruth.txt", THREE, beside={"absent.txt": "0,1"})
