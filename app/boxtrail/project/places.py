"""Where a video's project is kept."""

import os
from contextlib import suppress
from pathlib import Path

from boxtrail.errors import BoxtrailError
from boxtrail.footage import Footage
from boxtrail.project import database
from boxtrail.project.file import SUFFIX, ProjectFile
from boxtrail.storage import FOLDERS


def project_path(footage: Footage) -> Path:
    """The project beside the video that was made on it, else the usual name for one."""
    video = footage.path.resolve()
    usual = video.with_name(video.name + SUFFIX)
    for path in (usual, second_path(footage), video.with_suffix(SUFFIX)):
        with suppress(BoxtrailError):
            if database.read_footage(path).fingerprint == footage.fingerprint:
                return path
    return usual


def second_path(footage: Footage) -> Path:
    """For a video whose usual name is taken by the project of another video."""
    video = footage.path.resolve()
    return video.with_name(f"{video.name}.{footage.fingerprint[:8]}{SUFFIX}")


def spare_folder() -> Path:
    return (FOLDERS.user_data_path / "projects").resolve()


def open_for_editing(path: Path, footage: Footage) -> ProjectFile:
    """The project at `path`, or its copy in the user's data folder if it cannot be changed."""
    spare = spare_folder() / f"{footage.fingerprint[:16]}-{path.name}"
    if spare.exists() and (not path.exists() or spare.stat().st_mtime > path.stat().st_mtime):
        return ProjectFile(spare)
    if os.access(path.parent, os.W_OK) and (os.access(path, os.W_OK) or not path.exists()):
        return ProjectFile(path, footage)
    if path.exists():
        if spare.exists():  # work on an older copy is set aside, not lost
            spare.rename(spare.with_stem(f"{spare.stem}-{spare.stat().st_mtime_ns}"))
        database.create(spare, database.read(path))
    return ProjectFile(spare, footage)
