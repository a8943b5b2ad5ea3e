"""`boxtrail [PATH]`: the window."""

import os
import sys
from collections.abc import Callable
from pathlib import Path

import click

from boxtrail.errors import BoxtrailError
lazy from boxtrail.gui.app import run
lazy from boxtrail.gui.window import MainWindow
lazy from boxtrail.trackers.warm_up import load_torch


@click.command("open")
@click.argument("path", required=False, type=click.Path(path_type=Path))
def command(path: Path | None) -> int:
    """Open the window on a video, a folder of images or a project.

    The word `open` may be left out: boxtrail clip.mp4
    """
    return show_window(lambda window: window.files.open(path) if path else None)


def show_window(begin: Callable[[MainWindow], object]) -> int:
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform == "linux" and not any(map(os.environ.get, screens)):
        raise BoxtrailError(
            "The window needs a display; `boxtrail --help` lists what works without."
        )
    if sys.platform == "win32":  # after Qt, torch can fail to load its DLLs
        load_torch()
    return run(begin)
