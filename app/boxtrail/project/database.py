"""The `.boxtrail` file's SQLite schema; docs/project-file.md describes it."""

import json
import os
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import numpy as np

from boxtrail.errors import BoxtrailError
from boxtrail.footage import Footage
from boxtrail.project.changes import Change, Contents, Run
from boxtrail.project.rows import FIGURES, ROW, Source, has_box
from boxtrail.project.track import Annotations, Attribute, AttributeSpan, Track, Vocabulary
from boxtrail.storage import Unwritable, located, staged

APPLICATION_ID = int.from_bytes(b"BXTR")
VERSION = 1

_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
CREATE TABLE video (details TEXT NOT NULL, times BLOB NOT NULL);
CREATE TABLE project (
    stamp INTEGER NOT NULL, next_id INTEGER NOT NULL, labels TEXT NOT NULL, attributes TEXT NOT NULL
);
CREATE TABLE objects (id INTEGER PRIMARY KEY, details TEXT NOT NULL);
CREATE TABLE runs (id INTEGER PRIMARY KEY, tracker TEXT NOT NULL, settings TEXT NOT NULL);
CREATE TABLE frames (
    object INTEGER NOT NULL, frame INTEGER NOT NULL, x REAL, y REAL, w REAL, h REAL,
    source INTEGER NOT NULL, confidence REAL, occluded INTEGER NOT NULL,
    accepted INTEGER NOT NULL, disagreement REAL NOT NULL, run INTEGER NOT NULL, figures BLOB,
    PRIMARY KEY (object, frame)
) WITHOUT ROWID;
"""

# The bytes of a `ROW`, seen as one value for each column of `frames`. SQLite stores NaN as NULL.
_COLUMNS = np.dtype(
    [
        ("frame", ROW["frame"]),
        *((side, ROW["box"].base) for side in "xywh"),
        *((name, ROW[name]) for name in list(ROW.fields or ())[2:-1]),
        ("figures", np.void, FIGURES.itemsize),
    ]
)
_PLAIN_COLUMNS = list(_COLUMNS.fields or ())[:-1]
_NO_FIGURES = f"zeroblob({FIGURES.itemsize})"
_SELECT_ROWS = f"""SELECT {", ".join(_PLAIN_COLUMNS)}, coalesce(figures, {_NO_FIGURES})
    FROM frames WHERE object = ? ORDER BY frame"""
_INSERT_ROW = (
    f"INSERT INTO frames VALUES (?, {'?, ' * len(_PLAIN_COLUMNS)}nullif(?, {_NO_FIGURES}))"
)
_FAULTS = (sqlite3.Error, AttributeError, LookupError, OverflowError, TypeError, ValueError)
_NOT_DAMAGE = (
    *(sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN),
    *(sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY),
)
_ROWS_AT_ONCE = 2000  # converting more in one call would keep the GUI thread waiting
_DETAILS = [field.name for field in fields(Track) if field.name not in ("id", "rows")]


class Saved(NamedTuple):
    """What a file holds."""

    contents: Contents
    stamp: int = 0
    """Drawn afresh by each save, so that another program's is noticed; 0 before the first."""


def connect(path: Path) -> sqlite3.Connection:
    # Not `as_uri`: SQLite refuses the host that it makes of a Windows network path.
    address = f"file:{quote(os.fsencode(path), safe='')}?mode=rw"
    connection = sqlite3.connect(address, uri=True, timeout=10)
    # With the rollback journal and no spilling, the file alone is whole between commits.
    connection.execute("PRAGMA cache_spill = OFF")
    return connection


def create(path: Path, contents: Contents, overwrite: bool = False) -> Saved:
    changes = [Change.of(track.id, None, track) for track in contents.annotations.tracks]
    with _saving(path), staged(path, overwrite) as draft:
        with closing(sqlite3.connect(draft)) as connection:
            connection.executescript(f"BEGIN; {_SCHEMA}")
            saved = _write(connection, path, changes, contents, None)
        # SQLite would replay an earlier file's journal into this one.
        Path(f"{path}-journal").unlink(missing_ok=True)
    return saved


def update(path: Path, saved: Saved, changes: Iterable[Change], contents: Contents) -> Saved:
    """In one transaction, take the file from `saved` to `contents`."""
    with _saving(path), closing(connect(path)) as connection:
        if not connection.execute("DELETE FROM project WHERE stamp = ?", (saved.stamp,)).rowcount:
            raise BoxtrailError(f"{path} was changed by another program while it was open here.")
        return _write(connection, path, changes, contents, saved.contents)


@contextmanager
def _saving(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise Unwritable(path, error) from error


def _write(
    connection: sqlite3.Connection,
    path: Path,
    changes: Iterable[Change],
    contents: Contents,
    saved: Contents | None,
) -> Saved:
    footage, vocabulary = contents.annotations.footage, contents.annotations.vocabulary
    stamp = secrets.randbits(62) + 1
    with connection:
        if saved is None or saved.annotations.footage is not footage:
            connection.execute("DELETE FROM video")
            connection.execute("INSERT INTO video VALUES (?, ?)", _video_row(footage, path))
        words = map(json.dumps, (vocabulary.labels, vocabulary.attributes))
        connection.execute(
            "INSERT INTO project VALUES (?, ?, ?, ?)", (stamp, contents.next_id, *words)
        )
        for id in contents.runs.keys() - (saved.runs if saved else ()):
            run = contents.runs[id]
            row = (id, run.tracker, json.dumps(dict(run.settings)))
            connection.execute("INSERT INTO runs VALUES (?, ?, ?)", row)
        for change in changes:
            _write_change(connection, change)
    return Saved(contents, stamp)


def read(path: Path) -> Saved:
    with _opened(path) as connection:
        if (verdict := connection.execute("PRAGMA quick_check(1)").fetchone()[0]) != "ok":
            raise ValueError(verdict.splitlines()[-1])
        contents = _read_contents(connection, _read_footage(connection, path))
        return Saved(contents, _read_stamp(connection))


def read_stamp(path: Path) -> int:
    with _opened(path) as connection:
        return _read_stamp(connection)


def read_footage(path: Path) -> Footage:
    with _opened(path) as connection:
        return _read_footage(connection, path)


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    if not path.is_file():
        raise BoxtrailError(f"There is no project file at {path}.")
    try:
        with closing(connect(path)) as connection:
            connection.execute("BEGIN")  # one state, even while a window is saving
            if connection.execute("PRAGMA application_id").fetchone()[0] != APPLICATION_ID:
                raise BoxtrailError(f"{path} is not a boxtrail project.")
            if (version := connection.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
                raise BoxtrailError(
                    f"{path} was saved by a newer boxtrail (format {version}; this one reads up "
                    f"to {VERSION}). Update boxtrail to open it."
                )
            yield connection
    except _FAULTS as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NOT_DAMAGE:
            raise BoxtrailError(f"{path} cannot be read: {error}.") from error
        cause = " ".join(str(error).split())[:80]
        raise BoxtrailError(
            f"{path} is damaged or is not a boxtrail project ({cause}); it was left as it is."
        ) from error


def _video_row(footage: Footage, project: Path) -> tuple[str, bytes]:
    video, home = located(footage.path), project.resolve().parent
    relative = os.path.relpath(video, home) if video.anchor == home.anchor else video
    details = {
        "paths": [Path(relative).as_posix(), video.as_posix()],
        **{
            key: getattr(footage, key)
            for key in ("width", "height", "rate", "fingerprint", "names")
        },
    }
    return json.dumps(details), footage.times.astype("<f8").tobytes()


def _write_change(connection: sqlite3.Connection, change: Change) -> None:
    id = change.id
    if change.details is None:
        connection.execute("DELETE FROM objects WHERE id = ?", (id,))
        connection.execute("DELETE FROM frames WHERE object = ?", (id,))
        return
    details = json.dumps({name: getattr(change.details, name) for name in _DETAILS})
    connection.execute("REPLACE INTO objects VALUES (?, ?)", (id, details))
    if change.span:
        connection.execute(
            "DELETE FROM frames WHERE object = ? AND frame BETWEEN ? AND ?", (id, *change.span)
        )
        for start in range(0, len(change.rows), _ROWS_AT_ONCE):
            values = change.rows[start : start + _ROWS_AT_ONCE].view(_COLUMNS).tolist()
            connection.executemany(_INSERT_ROW, ((id, *row) for row in values))


def _read_footage(connection: sqlite3.Connection, path: Path) -> Footage:
    text, times = connection.execute("SELECT * FROM video").fetchone()
    details = json.loads(text)
    places = [located(path.resolve().parent / place) for place in details.pop("paths")]
    if not (len(times) and min(details["width"], details["height"], details["rate"]) > 0):
        raise ValueError("its video has no size")
    return Footage(
        path=next((place for place in places if place.exists()), places[0]),
        times=np.frombuffer(times, "<f8"),
        names=tuple(details.pop("names")),
        **details,
    )


def _read_stamp(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT stamp FROM project").fetchone()[0])


def _read_contents(connection: sqlite3.Connection, footage: Footage) -> Contents:
    _, next_id, labels, attributes = connection.execute("SELECT * FROM project").fetchone()
    vocabulary = Vocabulary(
        tuple(json.loads(labels)),
        tuple(
            Attribute(name, tuple(choices), each) for name, choices, each in json.loads(attributes)
        ),
    )
    tracks = []
    for id, text in connection.execute("SELECT * FROM objects ORDER BY id").fetchall():
        details = json.loads(text)
        details["attribute_spans"] = tuple(AttributeSpan(*s) for s in details["attribute_spans"])
        rows = np.fromiter(connection.execute(_SELECT_ROWS, (id,)), _COLUMNS).view(ROW)
        tracks.append(_checked(Track(id, rows=rows, **details), footage.length))
    (count,) = connection.execute("SELECT count(*) FROM frames").fetchone()
    if count != sum(len(track.rows) for track in tracks) or any(t.id >= next_id for t in tracks):
        raise ValueError("its objects and frames do not match")
    runs = {
        id: Run(id, tracker, json.loads(settings))
        for id, tracker, settings in connection.execute("SELECT * FROM runs")
    }
    return Contents(Annotations(footage, tuple(tracks), vocabulary), next_id, runs)


def _checked(track: Track, length: int) -> Track:
    rows = track.rows
    frames, boxes = np.r_[-1, rows["frame"], length], rows["box"][has_box(rows)]
    if not (
        (np.diff(frames) > 0).all()
        and (rows["source"] <= max(Source)).all()
        and np.isfinite(boxes).all()
        and (boxes[:, 2:] >= 0).all()
        and all(isinstance(text, str) for text in (track.label, *track.attributes.values()))
    ):
        raise ValueError(f"object {track.id} has impossible values")
    return track
