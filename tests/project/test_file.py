import random
import shutil
import subprocess
import sys
import threading

import numpy as np
import pytest

from boxtrail.errors import BoxtrailError
from boxtrail.project import database, edits, open_project
from boxtrail.project.changes import Edit, Run
from boxtrail.project.file import DifferentVideo, ProjectFile, check_footage
from boxtrail.project.rows import Source, make_rows
from boxtrail.project.track import Track
from support.annotated import footage, moving
from support.saving import draw, edit_at_random, full_disk, save_scene, state

LONG = Track(1, rows=make_rows(range(2000), moving(range(2000))))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "p.boxtrail"


def test_the_file_appears_with_the_first_edit_and_nothing_else_stays(path):
    ProjectFile(path, footage()).close()
    assert not list(path.parent.iterdir())
    with ProjectFile(path, footage()) as file:
        draw(file.project)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("seed", range(4))
def test_a_copy_of_the_file_alone_has_every_saved_edit(seed, path, tmp_path):
    rng = random.Random(seed)
    with ProjectFile(path, footage(40)) as file:
        for _ in range(15):
            for _ in range(rng.choice([1, 1, 8])):
                edit_at_random(file.project, rng)
            file.flush()
            copy = shutil.copyfile(path, tmp_path / "copy.boxtrail")
            assert state(open_project(copy)) == state(file.project.annotations)


def test_tracked_boxes_and_their_run_are_saved_without_being_asked(path):
    run, saved = Run(2**52, "mdt", {"seed": 4}), threading.Event()
    rows = make_rows([1, 2], moving([1, 2]), source=Source.TRACKED, run=run.id)
    with ProjectFile(path, footage()) as file:
        project = file.project
        draw(project)
        file.flush()
        file.on_save = lambda: file.saved and len(project.runs) and saved.set()
        project.record(1, project.revisions[1], run, rows)
        assert saved.wait(60)
        found = database.read(path).contents
    assert found.runs == {run.id: run}
    assert found.annotations.tracks[0].rows["run"].tolist() == [0, run.id, run.id]


def test_the_id_of_a_deleted_object_is_not_used_again_after_reopening(path):
    with ProjectFile(path, footage()) as file:
        draw(file.project)
        file.project.apply("Delete", Edit(deleted=(1,)))
    with ProjectFile(path) as file:
        draw(file.project)
    assert [track.id for track in open_project(path).tracks] == [2]


def test_a_project_that_is_open_can_be_read_but_not_opened_again(path):
    script = (
        "import sys, pathlib; from boxtrail.project.file import ProjectFile;"
        "ProjectFile(pathlib.Path(sys.argv[1]))"
    )
    with ProjectFile(save_scene(path)):
        with pytest.raises(BoxtrailError, match="already open"):
            ProjectFile(path.parent / "sub" / ".." / path.name)
        other = subprocess.run([sys.executable, "-c", script, path], capture_output=True)
        assert b"already open" in other.stderr
        assert len(open_project(path).tracks) == 2
    ProjectFile(path).close()


@pytest.mark.parametrize("existed", [True, False])
def test_what_another_program_saved_meanwhile_is_never_overwritten(existed, path, tmp_path):
    """As when a shared folder brings a colleague's version, past the lock."""
    file = ProjectFile(save_scene(path) if existed else path, footage())
    theirs = save_scene(tmp_path / "theirs.boxtrail").read_bytes()
    path.write_bytes(theirs)
    draw(file.project)
    with pytest.raises(BoxtrailError, match="changed by another program"):
        file.close()
    assert path.read_bytes() == theirs


def test_a_file_that_is_deleted_while_open_comes_back_whole(path):
    with ProjectFile(save_scene(path)) as file:
        path.unlink()
        draw(file.project)
    assert [track.id for track in open_project(path).tracks] == [3, 7, 8]


def test_a_full_disk_is_reported_spares_the_file_and_loses_nothing(path, monkeypatch):
    with ProjectFile(save_scene(path, footage(2000))) as file:
        project, before = file.project, path.read_bytes()
        with full_disk(monkeypatch):
            project.apply("Import", edits.add_tracks(project, [LONG]))
            draw(project)
            with pytest.raises(BoxtrailError, match="disk is full"):
                file.flush()
            assert not file.saved and "disk is full" in file.failure
            assert path.read_bytes() == before
        file.flush()
        assert file.saved and not file.failure
    assert state(open_project(path)) == state(project.annotations)


def test_relinking_is_saved(path, tmp_path):
    with ProjectFile(save_scene(path)) as file:
        file.project.relink(footage(path=tmp_path / "new.mp4", fingerprint="new"))
    found = open_project(path).footage
    assert (found.path, found.fingerprint) == (tmp_path / "new.mp4", "new")
    assert np.array_equal(found.times, footage().times)


@pytest.mark.parametrize("change", [{"fingerprint": "b"}, {"length": 21}, {"size": (240, 320)}])
def test_a_different_video_is_noticed(change, tmp_path):
    check_footage(footage(), footage(path=tmp_path / "renamed.mp4"))
    with pytest.raises(DifferentVideo, match="is not the video"):
        check_footage(footage(), footage(**change))
