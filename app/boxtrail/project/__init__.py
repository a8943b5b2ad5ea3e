"""The annotations, their undoable edits and the file that keeps them."""

from os import PathLike
from pathlib import Path

from boxtrail.project import database
from boxtrail.project.track import Annotations


def open_project(path: str | PathLike[str]) -> Annotations:
    """A saved project's footage and objects, read once. Needs no video and changes nothing."""
    return database.read(Path(path)).contents.annotations
