"""The trackers, by name. torch loads only when one is created."""

from importlib import import_module
from typing import Any

from boxtrail.errors import InputError
from boxtrail.results import Progress, no_progress
from boxtrail.trackers.contract import Example, Tracker
from boxtrail.trackers.settings import Settings

__all__ = ["TITLES", "Example", "Settings", "Tracker", "create_tracker", "settings_class"]

TITLES = {"mrcnn": "MR-CNN", "mdt": "MDT"}


def settings_class(name: str) -> type[Settings]:
    if name not in TITLES:
        raise InputError(f"There is no tracker {name!r}; choose {' or '.join(TITLES)}.")
    return import_module(f"boxtrail.trackers.{name}.settings").SETTINGS


def create_tracker(
    name: str = "mrcnn", *, preset: str = "default", progress: Progress = no_progress, **values: Any
) -> Tracker:
    """A new tracker. Further keywords are its settings; `progress` follows a download, in bytes."""
    settings = settings_class(name).build(preset, **values)
    return import_module(f"boxtrail.trackers.{name}.tracker").create(settings, progress)
