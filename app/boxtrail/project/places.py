"""Where a video's project is kept."""

import os
from contextlib import suppress
from pathlib import Path

from boxtrail.errors import BoxtrailError
from boxtrail.footage import Footage
from boxtrail.project import database
from boxtrail.project.file import SUFFIX, ProjectFile
from boxtrail.storage import FOLDERS, Unwritable, located


def project_path(footage: Footage) -> Path:
    """The project beside the video that was made on it, else the usual name for one."""
    video = located(footage.path)
    usual = video.with_name(video.name + SUFFIX)
    for path in filter(Path.exists, (usual, second_path(footage), video.with_suffix(SUFFIX))):
        try:
            if database.read_footage(path).fingerprint == footage.fingerprint:
                return path
        except BoxtrailError:
            return path  # opening it says what is wrong; an empty project would hide that
    return usual


def second_path(footage: Footage) -> Path:
    """For a video whose usual name is taken by the project of another video."""
    video = located(footage.path)
    return video.with_name(f"{video.name}.{footage.fingerprint[:8]}{SUFFIX}")


def spare_folder() -> Path:
    return (FOLDERS.user_data_path / "projects").resolve()


def open_for_editing(path: Path, footage: Footage) -> ProjectFile:
    """The project at `path`, or its copy in the user's data folder if it cannot be changed."""
    # A copy continues one state of one file, so it never stands in for other work of that name.
    stamp = database.read_stamp(path) if path.exists() else 0
    spare = spare_folder() / f"{footage.fingerprint[:16]}-{stamp:x}" / path.name
    if spare.exists():
        return ProjectFile(spare)
    if os.access(path.parent, os.W_OK) and (os.access(path, os.W_OK) or not stamp):
        with suppress(Unwritable):  # on Windows, only trying tells
            return ProjectFile(path, footage)
    return ProjectFile(spare, database.read(path).contents if stamp else footage)
