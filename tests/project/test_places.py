import shutil
from dataclasses import replace

import pytest

from boxtrail.errors import BoxtrailError
from boxtrail.project import open_project
from boxtrail.project.file import ProjectFile
from boxtrail.project.places import open_for_editing, project_path, second_path, spare_folder
from support.annotated import footage
from support.saving import draw, read_only, save_scene


@pytest.fixture
def video(tmp_path):
    path = tmp_path / "work" / "clip.mp4"
    path.parent.mkdir()
    path.touch()
    return footage(path=path, fingerprint="0123456789abcdef")


def opened(video):
    return open_for_editing(project_path(video), video)


def ids(video):
    with opened(video) as file:
        return list(file.project.tracks)


def test_the_project_is_beside_the_video_under_either_name(video):
    assert project_path(video) == video.path.with_name("clip.mp4.boxtrail")
    short = save_scene(video.path.with_name("clip.boxtrail"), video)
    assert project_path(video) == short
    assert project_path(replace(video, fingerprint="other")).name == "clip.mp4.boxtrail"


def test_a_video_that_took_the_name_of_another_finds_its_own_project(video):
    save_scene(project_path(video), replace(video, fingerprint="earlier"))
    own = save_scene(second_path(video), video)
    assert project_path(video) == own


@pytest.mark.parametrize("name", ["clip.mp4.boxtrail", "clip.boxtrail"])
def test_a_damaged_project_is_not_passed_over_for_an_empty_one(name, video):
    video.path.with_name(name).write_text("damaged")
    with pytest.raises(BoxtrailError, match=name):
        opened(video)


def test_a_linked_video_has_its_project_beside_the_link(video, tmp_path):
    link = tmp_path / "link.mp4"
    link.symlink_to(video.path)
    linked = replace(video, path=link)
    assert project_path(linked) == tmp_path / "link.mp4.boxtrail"
    assert open_project(save_scene(project_path(linked), linked)).footage.path == link


@pytest.mark.parametrize("transfer", [shutil.move, shutil.copytree])
def test_a_moved_or_copied_folder_uses_its_own_video(transfer, video, tmp_path):
    save_scene(video.path.parent / "projects" / "p.boxtrail", video)
    transfer(video.path.parent, tmp_path / "新")
    found = open_project(tmp_path / "新/projects/p.boxtrail")
    assert found.footage.path == tmp_path / "新/clip.mp4"


def test_a_project_moved_alone_still_finds_its_video(video, tmp_path):
    moved = save_scene(project_path(video), video).rename(tmp_path / "p.boxtrail")
    assert open_project(moved).footage.path == video.path


def test_work_on_a_read_only_folder_is_kept_and_comes_back(video, monkeypatch):
    with read_only(video.path.parent, monkeypatch):
        with opened(video) as file:
            draw(file.project)
        assert file.path.is_relative_to(spare_folder())
        assert ids(video) == [1]
    assert ids(video) == [1]
    assert list(video.path.parent.iterdir()) == [video.path]


@pytest.mark.parametrize("whole_folder", [True, False])
def test_a_read_only_project_is_continued_in_a_copy(whole_folder, video, monkeypatch):
    path = save_scene(project_path(video), video)
    before = path.read_bytes()
    with read_only(path.parent if whole_folder else path, monkeypatch), opened(video) as file:
        draw(file.project)
    assert ids(video) == [3, 7, 8]
    assert path.read_bytes() == before


def test_only_looking_at_a_read_only_project_makes_no_copy(video, monkeypatch):
    path = save_scene(project_path(video), video)
    with read_only(path, monkeypatch):
        assert ids(video) == [3, 7]
    with opened(video) as file:
        assert file.path == path


def test_the_copy_never_stands_in_for_other_work_on_the_same_video(video, tmp_path, monkeypatch):
    with ProjectFile(tmp_path / project_path(video).name, video) as theirs:
        draw(theirs.project)
    with read_only(save_scene(project_path(video), video), monkeypatch), opened(video) as file:
        draw(file.project)
    with open_for_editing(theirs.path, video) as file:
        assert list(file.project.tracks) == [1]
