"""Where boxtrail keeps its own files, and how it writes the user's safely."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import PlatformDirs

from boxtrail.errors import BoxtrailError

FOLDERS = PlatformDirs("boxtrail", appauthor=False)


class Unwritable(BoxtrailError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} cannot be written: {cause}.")


def located(path: Path) -> Path:
    """The full path, where a link to a video still stands for the video."""
    return path.parent.resolve() / path.name if path.is_symlink() else path.resolve()


@contextmanager
def staged(target: Path, overwrite: bool = False) -> Iterator[Path]:
    """A path to write a file or folder at, which becomes `target` only if the block succeeds."""
    refuse_existing(target, overwrite)
    with _stage(target) as draft:
        yield draft
        if draft.is_file():
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
        refuse_existing(target, overwrite)  # it may have appeared meanwhile
        if target.is_dir():
            target.resolve().rmdir()  # Windows renames onto no folder, even an empty one
        draft.replace(target.resolve())


def check_writable(target: Path, overwrite: bool) -> None:
    """Raise now what `staged` would raise only after long work."""
    refuse_existing(target, overwrite)
    with _stage(target):
        pass


@contextmanager
def _stage(target: Path) -> Iterator[Path]:
    # Not `mkdtemp`: on Windows, files keep its owner-only rights when they are moved out.
    stage = target.resolve().parent / f".boxtrail-{secrets.token_hex(4)}"
    try:
        stage.mkdir(parents=True)
        yield stage / target.resolve().name
    except OSError as error:
        raise Unwritable(target, error.strerror or error) from error
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def refuse_existing(target: Path, overwrite: bool) -> None:
    """A file is replaced only on request, and a folder that holds anything never is."""
    if target.is_dir():
        if any(target.iterdir()):
            raise BoxtrailError(f"{target} is a folder that holds files; choose a new name.")
    elif target.exists() and not overwrite:
        raise BoxtrailError(f"{target} already exists; choose another name or pass --overwrite.")
