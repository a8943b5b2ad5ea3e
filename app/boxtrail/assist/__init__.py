"""Runs over frames: track, repair, fill, find doubts. The window and the command line share it."""

from boxtrail.assist.assistant import Assistant, run_to_end
from boxtrail.assist.fill import fill_keyframes
from boxtrail.assist.plans import Plan, Task

__all__ = ["Assistant", "Plan", "Task", "fill_keyframes", "run_to_end"]
