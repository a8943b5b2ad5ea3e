"""The program is killed at random moments. BOXTRAIL_KILLS says how many times."""

import os
import random
import subprocess
import sys
import time
import zipfile
from pathlib import Path

import pytest

from boxtrail.formats import export_annotations
from boxtrail.media import open_video
from boxtrail.project import open_project
from boxtrail.project.document import Project
from boxtrail.project.file import ProjectFile
from support import victim
from support.clips import box_at, write_clip
from support.saving import draw, edit_at_random, save_scene, state

KILLS = range(int(os.environ.get("BOXTRAIL_KILLS", "5")))
TRACKING, EDITING, EXPORTING = (
    KILLS[2::5],
    [*KILLS[::5], *KILLS[3::5]],
    [*KILLS[1::5], *KILLS[4::5]],
)


def kill_victim(seed, path, *export):
    """The states that the project has been in, from the last that was called saved."""
    command = [sys.executable, "-m", "support.victim", str(seed), path, *export]
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], stdout=subprocess.PIPE) as child:
        assert child.stdout.readline()
        time.sleep(random.Random(seed).uniform(0, 0.3))
        assert child.poll() is None
        child.kill()
        saved = 1 + len(child.stdout.readlines())
    project, rng = Project(victim.START), random.Random(seed)
    for _ in range(saved):
        edit_at_random(project, rng)
    last_saved = project.annotations
    edit_at_random(project, rng)
    return last_saved, project.annotations


def check_reopens(path, states):
    with ProjectFile(path) as file:
        assert state(file.project.annotations) in map(state, states)
        draw(file.project)


@pytest.mark.parametrize("seed", EDITING)
def test_while_editing(seed, tmp_path):
    path = tmp_path / "p.boxtrail"
    check_reopens(path, kill_victim(seed, path))


@pytest.mark.parametrize("seed", EXPORTING)
def test_while_exporting(seed, tmp_path):
    path, out = tmp_path / "p.boxtrail", tmp_path / "out.zip"
    states = kill_victim(seed, path, out)
    check_reopens(path, states)
    for number, annotations in enumerate(states):
        export_annotations(victim.exportable(annotations), "csv", tmp_path / f"{number}.csv")
    found = zipfile.Path(out, "annotations.csv").read_bytes()
    assert found in [whole.read_bytes() for whole in tmp_path.glob("*.csv")]


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return write_clip(tmp_path_factory.mktemp("clip") / "clip.mp4", 2000, (160, 120))


@pytest.mark.parametrize("seed", TRACKING)
def test_while_tracking(seed, clip, tmp_path):
    with open_video(clip) as video:
        path = save_scene(tmp_path / "p.boxtrail", video.footage)
    earlier = state(open_project(path))[0]
    with victim.tracking(clip, box_at(0, (160, 120)), path) as child:
        time.sleep(random.Random(seed).uniform(0, 0.6))
        seen = list(open_project(path).tracks[2].boxes())
        assert child.poll() is None
        child.kill()
    with ProjectFile(path) as file:
        assert state(file.project.annotations)[0][:2] == earlier
        track = file.project.tracks[8]
    assert list(track.boxes())[: len(seen)] == seen
    assert track.rows["frame"].tolist() == list(range(len(track.rows)))
