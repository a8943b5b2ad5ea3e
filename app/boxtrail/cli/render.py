"""`boxtrail render`: the video with its boxes painted on."""

from pathlib import Path

import click

from boxtrail.cli.progress import print_notes, progress_bar
from boxtrail.cli.project_video import open_project_video
from boxtrail.project import open_project
from boxtrail.results import Overlay
lazy from boxtrail.drawing.render import render, start_painting_without_window

_PATH = click.Path(path_type=Path)


@click.command("render")
@click.argument("project", type=_PATH)
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="OUT",
    type=_PATH,
    help="An .mp4, a .gif, or a .png of one frame.",
)
@click.option(
    "--first",
    "--frame",
    default=0,
    metavar="FRAME",
    help="The first frame, or the one for a PNG, counted from 0.",
)
@click.option("--last", type=int, metavar="FRAME", help="The last frame, included.")
@click.option(
    "--overlay",
    "overlays",
    type=click.Choice(Overlay, case_sensitive=False),
    multiple=True,
    help="Also paint this, on frames that were tracked on this computer. May be repeated.",
)
@click.option("--video", type=_PATH, help="Where the video is, if it has moved.")
@click.option("--overwrite", is_flag=True, help="Replace OUT if it exists.")
def command(
    project: Path,
    output: Path,
    first: int,
    last: int | None,
    overlays: tuple[Overlay, ...],
    video: Path | None,
    overwrite: bool,
) -> None:
    """Write the video with its boxes and labels, keeping its timing.

    \b
    Examples:
      boxtrail render clip.boxtrail -o review.mp4
      boxtrail render clip.boxtrail --first 40 --last 90 --overlay patches -o part.gif
      boxtrail render clip.boxtrail --frame 60 -o still.png
    """
    annotations = open_project(project)
    footage = annotations.footage
    frames = footage.frames(first, last)
    start_painting_without_window()
    with open_project_video(footage, video) as opened, progress_bar("Rendering") as progress:
        notes = render(
            annotations, opened, output, frames, overlays, overwrite=overwrite, progress=progress
        )
    print_notes(notes)
