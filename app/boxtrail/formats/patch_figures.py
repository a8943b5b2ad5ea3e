"""Each tracked frame's patch confidences and weights, as CSV with a row for each frame."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from boxtrail.formats.csv_table import spreadsheet_text
from boxtrail.project.changes import Contents
from boxtrail.project.rows import MOST_PATCHES, pick
from boxtrail.project.track import Track
from boxtrail.results import Update
from boxtrail.storage import staged

PATCH_NAMES = ("top left", "top right", "bottom left", "bottom right", "centre")
"""In the order of a step's patches. MR-CNN has the first four."""
_FIGURES = ("confidence", "weight", "active")
COLUMNS = (
    *("frame", "time", "track", "label", "tracker", "confidence", "global_confidence", "update"),
    *(f"{patch.replace(' ', '_')}_{figure}" for patch in PATCH_NAMES for figure in _FIGURES),
)
_BLOCK = 500  # short calls into NumPy leave room for the window's thread


def export_patch_figures(contents: Contents, target: Path, overwrite: bool = False) -> int:
    """Every object's figures. Returns the number of rows."""
    count = 0
    with staged(target, overwrite) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file, lineterminator="\n")
        table.writerow(COLUMNS)
        for track in contents.annotations.tracks:
            for lines in _blocks(contents, track):
                table.writerows(lines)
                count += len(lines)
    return count


def _blocks(contents: Contents, track: Track) -> Iterator[list[list[object]]]:
    seen = pick(track.rows, track.rows["figures"]["patch_count"] > 0)
    trackers = {id: run.tracker for id, run in contents.runs.items()}
    label, updates = spreadsheet_text(track.label), [update.name.lower() for update in Update]
    for start in range(0, len(seen), _BLOCK):
        rows = seen[start : start + _BLOCK]
        figures = rows["figures"]
        cells = np.stack([_cells(figures[f"patch_{name}"]) for name in _FIGURES], axis=2)
        cells[np.arange(MOST_PATCHES) >= figures["patch_count"][:, None]] = ""
        columns = (
            rows["frame"].tolist(),
            contents.annotations.footage.times[rows["frame"]].round(6).tolist(),
            [track.id] * len(rows),
            [label] * len(rows),
            [trackers.get(abs(run), "") for run in rows["run"].tolist()],
            _cells(rows["confidence"]),
            _cells(figures["global_confidence"]),
            [updates[update] for update in figures["update"]],
            *cells.reshape(len(rows), -1).T,
        )
        yield [list(line) for line in zip(*columns, strict=True)]


def _cells(values: np.ndarray) -> np.ndarray:
    if values.dtype == bool:
        return values.astype(int).astype(object)
    return np.where(np.isnan(values), "", values.astype(float).round(6).astype(object))
