"""An open project file: held by one program, and written by one thread as edits happen."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

lazy from filelock import FileLock, Timeout

from boxtrail.errors import BoxtrailError, describe
from boxtrail.footage import Footage
from boxtrail.project import database
from boxtrail.project.changes import Change, Contents
from boxtrail.project.database import Saved
from boxtrail.project.document import Cause, Event, Project
from boxtrail.project.track import Annotations
from boxtrail.storage import Unwritable

SUFFIX = ".boxtrail"
BATCH_SECONDS = 0.25
RETRY_SECONDS = 2.0


class DifferentVideo(BoxtrailError):
    """The video is not the one that the project was made on."""


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def check_footage(saved: Footage, found: Footage) -> None:
    if found.fingerprint != saved.fingerprint or not same_shape(saved, found):
        raise DifferentVideo(
            f"{found.path.name} ({_shape(found)}) is not the video that this project was made on "
            f"({saved.path.name}, {_shape(saved)})."
        )


def same_shape(a: Footage, b: Footage) -> bool:
    """Whether boxes made on one can apply to the other, as with a re-encoded copy."""
    return (a.size, a.length) == (b.size, b.length)


def _shape(footage: Footage) -> str:
    return f"{footage.width} x {footage.height}, {footage.length:,} frames"


class ProjectFile:
    """Opens `path`. If there is none, begins with `start`; the file appears with the first edit."""

    def __init__(self, path: Path, start: Footage | Contents | None = None) -> None:
        self.path = path.resolve()
        self.failure = ""
        """Why the latest save failed. It is tried again until it works."""
        self.on_save: Callable[[], None] = lambda: None
        """Called on the writer's thread after each attempt."""
        with ExitStack() as held:
            held.enter_context(self.locked(self.path))
            if start is None or self.path.exists():
                self._saved = database.read(self.path)
            else:
                self._saved = Saved(
                    Contents(Annotations(start)) if isinstance(start, Footage) else start
                )
            self._held = held.pop_all()
        self.project = Project(self._saved.contents)
        self.project.listeners.append(self._enqueue)
        self._pending: list[tuple[Change, ...]] = []
        self._latest = self._saved.contents
        self._attempts = 0
        self._urgent = self._closing = False
        self._state = threading.Condition()
        self._writer = threading.Thread(target=self._write, name="project writer", daemon=True)
        self._writer.start()

    @property
    def saved(self) -> bool:
        return not self._pending

    def flush(self) -> None:
        """Wait until everything is on disk, or raise why it cannot be."""
        with self._state:
            # An attempt under way may lack the latest edits, so wait for the one after it.
            enough = self._attempts + 2
            while self._pending and self._attempts < enough:
                self._urgent = True
                self._state.notify_all()
                self._state.wait()
            if self._pending:
                raise BoxtrailError(self.failure)

    def close(self) -> None:
        try:
            self.flush()
        finally:
            self.release()

    def release(self) -> None:
        """Let the file go without waiting for what is still unsaved."""
        with self._state:
            self._closing = True
            self._state.notify_all()
        self._writer.join()
        self._held.close()

    @staticmethod
    @contextmanager
    def locked(path: Path) -> Iterator[None]:
        """The sole right to change a project. The system frees it if the program dies."""
        marker = path.resolve().with_name(f".{path.resolve().name}.lock")
        lock = FileLock(marker, thread_local=False)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise BoxtrailError(f"{path} is already open in another boxtrail.") from None
        except OSError as error:
            raise Unwritable(path, error.strerror) from error
        try:
            yield
        finally:
            # Safe while held: whoever is waiting on the removed file notices and starts again.
            with suppress(OSError):
                marker.unlink()
            lock.release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *details: object) -> None:
        self.close()

    def _enqueue(self, event: Event) -> None:
        with self._state:
            self._pending.append(event.changes)
            self._latest = self.project.contents
            self._urgent |= event.cause is not Cause.RUN
            self._state.notify_all()

    def _write(self) -> None:
        while True:
            with self._state:
                self._state.wait_for(lambda: self._pending or self._closing)
                delay = RETRY_SECONDS if self.failure else BATCH_SECONDS
                self._state.wait_for(lambda: self._urgent or self._closing, delay)
                if self._closing:
                    return
                batch, contents, self._urgent = list(self._pending), self._latest, False
            failure = self._commit([change for changes in batch for change in changes], contents)
            with self._state:
                self.failure = failure
                self._attempts += 1
                if not failure:
                    del self._pending[: len(batch)]
                self._state.notify_all()
            self.on_save()

    def _commit(self, changes: list[Change], contents: Contents) -> str:
        try:
            if self.path.exists():
                self._saved = database.update(self.path, self._saved, changes, contents)
            else:
                self._saved = database.create(self.path, contents)
        except Exception as error:
            return f"Could not save: {describe(error)}"
        return ""
