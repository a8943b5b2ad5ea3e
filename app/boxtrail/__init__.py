"""Semi-automatic video annotation: draw a box, let a tracker follow it, correct it."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from boxtrail.errors import BoxtrailError
    from boxtrail.geometry import Box
    from boxtrail.media import open_video
    from boxtrail.project import open_project
    from boxtrail.trackers import create_tracker

__version__ = "0.1.0"
__all__ = ["Box", "BoxtrailError", "create_tracker", "open_project", "open_video"]

_HOMES = {
    "Box": "geometry",
    "BoxtrailError": "errors",
    "create_tracker": "trackers",
    "open_project": "project",
    "open_video": "media",
}


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `import boxtrail` costs nothing.
    if name not in _HOMES:
        raise AttributeError(f"module 'boxtrail' has no attribute {name!r}")
    return getattr(import_module(f"boxtrail.{_HOMES[name]}"), name)
