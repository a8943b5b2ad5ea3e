"""Folders, zips, limits and damaged files."""

import random
import re
import zipfile

import numpy as np
import pytest

from boxtrail.errors import BoxtrailError, Cancelled, InputError
from boxtrail.formats import READABLE, import_annotations, limits
from boxtrail.geometry import checked_box
from support.annotated import boxes, exported, footage, imported, scene

ROWS = "frame,track,x,y,w,h\n0,1,1,2,3,4\n1,2,1,2,3,4\n2,3,1,2,3,4\n"
ODD_VALUES = [
    *("", "-1", "0", "1e999", "-1e15", "nan", "NaN", "Infinity", "9" * 30, "9" * 5000, "0.5", "²"),
    *("null", "true", "[]", "{}", '""', '"x"', "[[1]]", '"\\ud800"', "\x00", "<", '"', ",", "\n"),
]


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def test_a_zip_from_a_mac_with_a_folder_round_it(tmp_path):
    files = {"job/a.csv": ROWS, "job/readme.txt": "Hello", "__MACOSX/job/._a.csv": "\0"}
    assert len(import_annotations(zipped(tmp_path / "a.zip", files), footage()).tracks) == 3


def test_several_sequences_are_not_mixed(tmp_path):
    files = {"a/gt/gt.txt": "1,1,1,2,3,4", "b/gt/gt.txt": "1,1,1,2,3,4"}
    with pytest.raises(InputError, match=r"several annotation files \('a/gt/gt.txt', 'b/gt"):
        import_annotations(zipped(tmp_path / "a.zip", files), footage())


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("gone.csv", None, "does not exist"),
        ("a.zip", b"frame,x,y,w,h", "not a readable zip"),
        ("a.csv", b"frame,x,y,w,h,label\n0,1,2,3,4,caf\xe9\n", "line 2: not UTF-8"),
        ("a.json", b'{"images": [\n}', "line 2: not valid JSON"),
        ("a.json", b"[" * 100_000, "nested too deeply"),
        ("a.xml", b"<annotations>" + b"<a>" * 100, "nested over 50 deep"),
        ("a.xml", b'<!DOCTYPE a [<!ENTITY b "c">]><annotations>&b;</annotations>', "entities"),
        ("a.xml", b"<html/>", "must begin with <annotations>"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_gets_its_cause(name, data, cause, tmp_path):
    if data is not None:
        (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        import_annotations(tmp_path / name, footage())


@pytest.mark.parametrize("name", ["yolo", "voc"])
def test_a_dataset_that_is_only_written_says_so(name, tmp_path):
    with pytest.raises(InputError, match="does not read it"):
        import_annotations(exported(scene(), name, tmp_path), footage())


@pytest.mark.parametrize(
    "limit", ["LARGEST_FILE", "MOST_LINES", "MOST_COLUMNS", "MOST_BOXES", "MOST_OBJECTS"]
)
def test_input_past_a_limit_is_refused(limit, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match=r"over 2 .* the most for an import"):
        imported(tmp_path, "a.csv", ROWS)


def test_a_zip_that_expands_too_far_is_refused(tmp_path):
    path = zipped(tmp_path / "a.zip", {"a.csv": "\n" * (limits.ZIP_RATIO_APPLIES_FROM + 1)})
    with pytest.raises(InputError, match="over 200 times its size"):
        import_annotations(path, footage())


def test_interpolation_stops_at_the_ends_of_the_video(tmp_path):
    box = '<box frame="{}" xtl="0" ytl="0" xbr="9" ybr="9"/>'.format
    text = f"<annotations><track>{box(-(10**12))}{box(10**12)}</track></annotations>"
    assert list(boxes(imported(tmp_path, "a.xml", text).tracks)[1]) == list(range(20))


@pytest.mark.parametrize("name", READABLE)
def test_an_import_can_be_cancelled(name, tmp_path):
    def cancel(done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        import_annotations(exported(scene(), name, tmp_path), footage(), progress=cancel)


def damaged(data, rng):
    for _ in range(rng.choice([1, 1, 2, 5])):
        words = list(re.finditer(rb'-?[\w.]+|"\w*"|\[[^][]*\]|\{[^{}]*\}', data))
        start = rng.randrange(len(data) + 1)
        stop = start + rng.choice([0, 1, 1, 20, len(data)])
        piece = rng.choice([b"", rng.randbytes(1), data[start:stop] * 2])
        if words and rng.random() < 0.7:
            start, stop = rng.choice(words).span()
            piece = rng.choice([rng.choice(ODD_VALUES).encode(), rng.choice(words)[0]])
        data = data[:start] + piece + data[stop:]
    return data


def check_damaged_copies(source, name, rounds, on):
    """Each gives usable tracks, or a message of one line."""
    rng = random.Random(name)
    files = sorted(path for path in [source, *source.rglob("*")] if path.is_file())
    for _ in range(rounds):
        file = rng.choice(files)
        whole = file.read_bytes()
        file.write_bytes(damaged(whole, rng))
        try:
            found = import_annotations(source, on, rng.choice([None, name]))
        except BoxtrailError as error:
            assert "\n" not in str(error) and len(str(error)) < 600
        else:
            assert len({track.id for track in found.tracks}) == len(found.tracks)
            for track in found.tracks:
                assert (np.diff([-1, *track.rows["frame"], on.length]) > 0).all()
                assert all(checked_box(box.box) for box in track.boxes())
                assert track.label.encode() and track.id > 0
        file.write_bytes(whole)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("name", "out"), [*((name, None) for name in READABLE), ("mot", "a.zip")])
def test_a_damaged_file_gives_nothing_but_a_clear_error(name, out, tmp_path):
    check_damaged_copies(exported(scene(), name, tmp_path, out), name, 150, footage())
