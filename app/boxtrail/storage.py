"""Where boxtrail keeps its own files, and how it writes the user's safely."""

import logging
import os
import platform
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from platformdirs import PlatformDirs

from boxtrail import __version__
from boxtrail.errors import BoxtrailError

FOLDERS = PlatformDirs("boxtrail", appauthor=False)


def start_log() -> None:
    """Details for a bug report go to a file, never to the terminal."""
    log = logging.getLogger("boxtrail")
    log.propagate = False
    log.handlers = [logging.NullHandler()]
    with suppress(OSError):
        FOLDERS.user_log_path.mkdir(parents=True, exist_ok=True)
        path = FOLDERS.user_log_path / "boxtrail.log"
        handler = RotatingFileHandler(path, "a", 1 << 20, 1, "utf-8", delay=True, errors="replace")
        about = f"boxtrail {__version__}, Python {platform.python_version()}, {platform.system()}"
        handler.setFormatter(logging.Formatter(f"%(asctime)s %(levelname)s [{about}] %(message)s"))
        log.handlers = [handler]


@contextmanager
def staged(target: Path, overwrite: bool = False) -> Iterator[Path]:
    """A path to write a file or folder at, which becomes `target` only if the block succeeds."""
    refuse_existing(target, overwrite)
    target = target.resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    stage = Path(tempfile.mkdtemp(prefix=".boxtrail-", dir=target.parent))
    try:
        draft = stage / target.name
        yield draft
        if draft.is_file():
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
        draft.replace(target)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def refuse_existing(target: Path, overwrite: bool) -> None:
    """A file is replaced only on request, and a folder that holds anything never is."""
    if target.is_dir():
        if any(target.iterdir()):
            raise BoxtrailError(f"{target} is a folder that holds files; choose a new name.")
    elif target.exists() and not overwrite:
        raise BoxtrailError(f"{target} already exists; choose another name or pass --overwrite.")
