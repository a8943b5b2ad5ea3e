"""Projects to save, a way to compare them, and storage that fails."""

import os
import stat
from contextlib import contextmanager
from dataclasses import replace

from boxtrail.geometry import Box
from boxtrail.project import database, edits, frame_edits
from boxtrail.project.changes import Contents
from boxtrail.project.rows import NO_ROWS, Source, make_rows
from boxtrail.project.track import Track
from support.annotated import moving, scene


def save_scene(path, on=None):
    database.create(path, Contents(scene(on), next_id=8))
    return path


def state(annotations):
    """Equal only if every detail of every object is. NaN has many spellings, but one text."""
    tracks = [
        (track.id, repr(replace(track, rows=NO_ROWS)), _texts(track.rows))
        for track in annotations.tracks
    ]
    return tracks, annotations.vocabulary


def _texts(rows):
    names = rows.dtype.names[:-1]
    return [repr(rows[name].tolist()) for name in names], rows["figures"].tobytes()


def draw(project, frame=0, label="thing"):
    project.apply("Draw", edits.new_track(project, frame, Box(1, 2, 3, 4), label, "mdt"))


def edit_at_random(project, rng):
    """Small edits, edits of thousands of rows, and edits of several objects at once."""
    tracks, length = list(project.tracks.values()), project.footage.length
    first, last = sorted(rng.choices(range(length), k=2))
    if len(tracks) < 2:
        frames = range(first, last + 1)
        rows = make_rows(frames, moving(frames), source=Source.TRACKED, confidence=rng.random())
        project.apply("Import", edits.add_tracks(project, [Track(1, "new", rows)]))
        return
    one, other = rng.sample(tracks, 2)
    choices = [
        lambda: frame_edits.set_box(one, first, Box(rng.random(), 2, 30, 40)),
        lambda: frame_edits.delete_range(one, first, last),
        lambda: frame_edits.mark_absent(one, first, last),
        lambda: frame_edits.set_accepted(one, first, last, True),
        lambda: edits.set_attribute(one, "pose", 'it\'s "up"', (first, last)),
        lambda: edits.swap(one, other, first),
        lambda: edits.set_label(project, one, f"标签 {first}"),
        lambda: edits.delete_label(project, one.label),
    ]
    if make := rng.choice([*choices, None, None]):
        project.apply("Edit", make())
    else:
        rng.choice([project.undo, project.redo])()


@contextmanager
def full_disk(monkeypatch):
    """SQLite's own error for it, as soon as a project file has to grow."""
    connect = database.connect

    def cramped(path):
        connection = connect(path)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    with monkeypatch.context() as patch:
        patch.setattr(database, "connect", cramped)
        yield


@contextmanager
def read_only(path, monkeypatch):
    """Root may write anywhere, and Windows in any folder, so `os.access` is told as well."""
    mode, access = path.stat().st_mode, os.access
    path.chmod(mode & ~(stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH))
    with monkeypatch.context() as patch:
        patch.setattr(
            os, "access", lambda at, how: (at, how) != (path, os.W_OK) and access(at, how)
        )
        try:
            yield
        finally:
            path.chmod(mode)
