import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import boxtrail
from boxtrail.errors import BoxtrailError
from boxtrail.formats import export_annotations
from boxtrail.project import database
from boxtrail.project.changes import Contents, Run
from boxtrail.project.file import ProjectFile
from boxtrail.project.rows import is_absent, is_lost
from boxtrail.project.track import Attribute, AttributeSpan
from support.annotated import footage, scene
from support.saving import draw, save_scene, state

SAMPLE = Path(__file__).with_name("version-1.boxtrail")


@pytest.fixture
def path(tmp_path):
    return Path(shutil.copyfile(SAMPLE, tmp_path / "p.boxtrail"))


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)


def test_a_file_of_version_1_reads_as_it_was_saved(path):
    """The sample is never made again: it stands for the projects that people have."""
    annotations, next_id, runs = vars(database.read(path).contents).values()
    video, (person, car) = annotations.footage, annotations.tracks
    assert (video.path, video.size, video.rate) == (path.parent / "clip.mp4", (320, 240), 25)
    assert (video.fingerprint, video.length, video.times[19]) == ("0123456789abcdef", 20, 0.76)
    assert (next_id, runs) == (9, {5: Run(5, "mdt", {"seed": 3})})
    assert annotations.vocabulary.labels == ("行人", "car")
    assert annotations.vocabulary.attributes == (
        Attribute("shirt", ("red", "blue")),
        Attribute("pose", per_frame=True),
    )
    assert (person.name, person.tracker, person.colour) == ("行人 3", "mdt", "#102030")
    assert person.attributes == {"shirt": "red"}
    assert person.attribute_spans == (AttributeSpan("pose", 1, 3, "walking"),)
    assert list(person.boxes())[::3] == [
        (0, (10.25, 20.5, 30.5, 40.75), "manual", None, False),
        (3, (19.25, 23.5, 30.5, 40.75), "tracked", 0.53, True),
        (9, (37.25, 29.5, 30.5, 40.75), "tracked", 0.59, False),
    ]
    rows = person.rows
    marks = (is_absent(rows), is_lost(rows), rows["accepted"])
    assert [rows["frame"][mark].tolist() for mark in marks] == [[5, 6, 7], [12], [2]]
    row, figures = rows[1], rows[1]["figures"]
    assert (row["run"], row["disagreement"]) == (-5, 0.25)
    assert figures.tolist()[:3] == (5, 2, 0.75)
    assert figures["patch_confidence"].tolist() == [1, 0.875, 0.75, 0.625, 0.5]
    assert figures["patch_weight"].tolist() == [0.5, 0.25, 0.125, 0.125, 0]
    assert figures["patch_active"].tolist() == [True, True, True, True, False]
    assert (car.id, car.hidden, car.locked) == (7, True, True)
    assert [box.source for box in car.boxes()][:2] == ["manual", "interpolated"]


def test_the_schema_changes_only_with_the_version(path, tmp_path):
    def schema(file):
        with closing(sqlite3.connect(file)) as connection:
            return connection.execute(
                "SELECT user_version, name, sql FROM pragma_user_version, sqlite_master"
            ).fetchall()

    assert schema(save_scene(tmp_path / "new.boxtrail")) == schema(path)


def test_python_reads_the_boxes_without_video_qt_or_torch(path):
    script = (
        "import boxtrail, sys; person, car = boxtrail.open_project(sys.argv[1]).tracks;"
        "assert car.box_at(2) == (156, 102, 30.5, 40.75) and person.box_at(6) is None;"
        "assert not {'av', 'cv2', 'torch', 'PySide6'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, path], check=True)
    assert path.read_bytes() == SAMPLE.read_bytes()


@pytest.mark.parametrize("name", ["影片 é", "a%20b#c&d=e", "it's"])
def test_any_name_and_any_label_stay_text(name, tmp_path):
    annotations = scene(footage(path=tmp_path / name / name), ("'); DROP TABLE frames; --", "\0😀"))
    path = tmp_path / name / f"{name}.boxtrail"
    database.create(path, Contents(annotations, 8))
    found = boxtrail.open_project(path)
    assert state(found) == state(annotations)
    assert found.footage.path == annotations.footage.path


FAULTS = {
    "newer": (lambda path: run_sql(path, "PRAGMA user_version = 2"), "newer boxtrail"),
    "empty": (lambda path: path.write_bytes(b""), "not a boxtrail project"),
    "text": (lambda path: path.write_text("frame,x,y,w,h\n" * 99), "not a boxtrail project"),
    "foreign": (lambda path: run_sql(path, "PRAGMA application_id = 0"), "not a boxtrail project"),
    "cut": (lambda path: path.write_bytes(path.read_bytes()[:-4096]), "damaged"),
    **{
        script: (lambda path, script=script: run_sql(path, script), "damaged")
        for script in (
            "DROP TABLE frames",
            "DELETE FROM video",
            "DELETE FROM objects WHERE id = 3",
            "UPDATE project SET next_id = 7",
            "UPDATE objects SET details = '[]'",
            "UPDATE objects SET details = json_set(details, '$.label', 5)",
            "UPDATE video SET details = json_set(details, '$.width', 0)",
            "UPDATE frames SET frame = 20 WHERE frame = 12",
            "UPDATE frames SET w = NULL WHERE frame = 0",
            "UPDATE frames SET h = -1 WHERE frame = 0",
            "UPDATE frames SET source = 9",
        )
    },
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_newer_or_damaged_file_gets_a_message_and_stays_as_it_is(fault, path):
    spoil, message = FAULTS[fault]
    spoil(path)
    before = path.read_bytes()
    for open_file in (boxtrail.open_project, lambda path: ProjectFile(path, footage())):
        with pytest.raises(BoxtrailError, match=message):
            open_file(path)
    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_missing_file_is_not_made_by_looking_for_it(tmp_path):
    with pytest.raises(BoxtrailError, match="no project file"):
        boxtrail.open_project(tmp_path / "p.boxtrail")
    assert not list(tmp_path.iterdir())


def test_damage_anywhere_gives_a_usable_project_or_one_line(path, tmp_path):
    rng, whole = random.Random(0), path.read_bytes()
    used = np.flatnonzero(np.frombuffer(whole, np.uint8)).tolist()
    refused = 0
    for _ in range(150):
        data = bytearray(whole)
        data[rng.choice(used)] ^= 1 << rng.randrange(8)
        path.write_bytes(data)
        try:
            annotations = boxtrail.open_project(path)
        except BoxtrailError as error:
            assert str(path) in str(error) and "\n" not in str(error)
            refused += 1
        else:
            export_annotations(annotations, "coco", tmp_path / "out.json")
            (tmp_path / "out.json").unlink()
        assert path.read_bytes() == data
    assert refused > 50


def test_a_journal_left_by_another_file_is_not_played_into_a_new_one(path):
    journal = path.with_name(f"{path.name}-journal")
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript("PRAGMA synchronous = OFF; BEGIN; DELETE FROM objects")
        left = journal.read_bytes()
    path.unlink()
    journal.write_bytes(left)
    with ProjectFile(path, footage()) as file:
        draw(file.project)
    assert [track.name for track in boxtrail.open_project(path).tracks] == ["thing 1"]
