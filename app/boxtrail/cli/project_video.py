"""A project and its video, each opened only if it belongs to the other."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from boxtrail.cli.progress import print_notes
from boxtrail.errors import InputError
from boxtrail.footage import Footage
from boxtrail.project.file import ProjectFile, check_footage
lazy from boxtrail.media import Video, open_video


@contextmanager
def open_project_video(footage: Footage, moved_to: Path | None) -> Iterator[Video]:
    if moved_to is None and not footage.path.exists():
        raise InputError(f"{footage.path} is missing; say where the video is with --video.")
    with open_video(moved_to or footage.path) as video:
        check_footage(footage, video.footage)
        yield video
        print_notes([video.notice])


@contextmanager
def open_video_project(footage: Footage, path: Path) -> Iterator[ProjectFile]:
    """To add objects to. It is made if there is none."""
    with ProjectFile(path, footage) as file:
        project = file.project
        check_footage(project.footage, footage)
        if not project.footage.path.exists():
            project.relink(footage)
        yield file
