"""Whole steps (candidates, graphs, thumbnails) by run and frame, in a cache with a size cap."""

import json
import logging
import sqlite3
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError
from safetensors import numpy as tensors

from boxtrail.assist.packing import arrays_of, packed, packed_album, unpacked
from boxtrail.results import (
    Step,
    Thumbnail,
)
from boxtrail.storage import FOLDERS

CAP_BYTES = 1 << 30
BATCH_STEPS = 64
BATCH_BYTES = 8 << 20
"""Steps wait in memory until there are this many, or they hold this much."""
_SPARE_BYTES = 128 << 10
"""For the pages that an entry half fills, and for the index."""
_FAULTS = (sqlite3.Error, SafetensorError, ValueError, LookupError, TypeError)
"""Of the database, or of an entry that is damaged."""


class EvidenceCache:
    """Safe to share between threads. The oldest evidence goes first; losing it harms no project."""

    def __init__(self, path: Path | None = None, cap_bytes: int = CAP_BYTES) -> None:
        self._path = path or FOLDERS.user_cache_path / "evidence-1.sqlite"
        self._cap_bytes = cap_bytes
        self._unwritten: dict[tuple[int, int], Step] = {}
        self._unwritten_bytes = 0
        self._album: tuple[str, list[Thumbnail]] = "", []
        """The last one read, as neighbouring frames share it."""
        self._lock = threading.RLock()
        self._connection: sqlite3.Connection | None = None

    def put(self, run: int, frame: int, step: Step) -> None:
        with self._lock:
            self._unwritten[run, frame] = step
            self._unwritten_bytes += sum(array.nbytes for array in arrays_of(step).values())
            if len(self._unwritten) >= BATCH_STEPS or self._unwritten_bytes >= BATCH_BYTES:
                self.flush()

    def get(self, run: int, frame: int) -> Step | None:
        with self._lock:
            if step := self._unwritten.get((run, frame)):
                return step
            with self._database() as database:
                if entry := _entry(database, f"{run}/{frame}"):
                    facts, arrays = entry
                    if facts["album"] != self._album[0]:
                        self._album = facts["album"], _read_album(database, facts["album"])
                    return unpacked(facts, arrays, self._album[1])
        return None

    def flush(self) -> None:
        with self._lock:
            steps, self._unwritten, self._unwritten_bytes = self._unwritten, {}, 0
            if not steps:
                return
            # Steps share most thumbnails, so a batch has one album of them. Written last, it
            # outlives the steps that need it.
            album = uuid.uuid4().hex
            places: dict[Thumbnail, int] = {}
            entries = [
                (f"{run}/{frame}", *packed(step, album, places))
                for (run, frame), step in steps.items()
            ]
            entries.append((album, *packed_album(list(places))))
            with self._database() as database, database:
                for entry in entries:
                    # Room first, as the file never shrinks.
                    room = self._cap_bytes - len(entry[1]) - len(entry[2]) - _SPARE_BYTES
                    while _used_bytes(database) > room and _drop_oldest(database):
                        pass
                    if room > 0:
                        database.execute("REPLACE INTO evidence VALUES (?, ?, ?)", entry)

    def close(self) -> None:
        with self._lock:
            self.flush()
            self._disconnect()

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        """A cache that fails only forgets: tracking must go on with a full or damaged one."""
        try:
            self._connection = self._connection or _connect(self._path)
        except (sqlite3.Error, OSError) as error:
            self._discard(error)
            self._connection = _connect(None)
        try:
            yield self._connection
        except _FAULTS as error:
            self._discard(error)

    def _discard(self, error: Exception) -> None:
        logging.getLogger("boxtrail").warning("The evidence cache failed: %s", error)
        self._disconnect()
        if getattr(error, "sqlite_errorcode", 0) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            self._path.unlink(missing_ok=True)

    def _disconnect(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None


def _connect(path: Path | None) -> sqlite3.Connection:
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path or "", timeout=1, check_same_thread=False)
    try:
        connection.executescript(
            """PRAGMA page_size = 16384; PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF;
            CREATE TABLE IF NOT EXISTS evidence (name TEXT UNIQUE, facts TEXT, arrays BLOB)"""
        )
    except sqlite3.Error:
        connection.close()  # or Windows could not delete a damaged file
        raise
    return connection


def _used_bytes(database: sqlite3.Connection) -> int:
    query = """SELECT (page_count - freelist_count) * page_size
        FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
    return database.execute(query).fetchone()[0]


def _drop_oldest(database: sqlite3.Connection) -> bool:
    query = (
        "DELETE FROM evidence WHERE rowid IN (SELECT rowid FROM evidence ORDER BY rowid LIMIT 32)"
    )
    return database.execute(query).rowcount > 0


def _entry(database: sqlite3.Connection, name: str) -> tuple[Any, dict[str, np.ndarray]] | None:
    row = database.execute("SELECT facts, arrays FROM evidence WHERE name = ?", (name,)).fetchone()
    return row and (json.loads(row[0]), tensors.load(row[1]))


def _read_album(database: sqlite3.Connection, name: str) -> list[Thumbnail]:
    facts, arrays = _entry(database, name) or ([], {"pictures": np.zeros(0)})
    pairs = zip(arrays["pictures"], facts, strict=True)
    return [Thumbnail(picture, *about) for picture, about in pairs]
