"""Semi-automatic video annotation: draw a box, let a tracker follow it, correct it."""

lazy from boxtrail.errors import BoxtrailError
lazy from boxtrail.geometry import Box
lazy from boxtrail.media import open_video
lazy from boxtrail.project import open_project
lazy from boxtrail.trackers import create_tracker

__version__ = "0.1.0"
__all__ = ["Box", "BoxtrailError", "create_tracker", "open_project", "open_video"]
