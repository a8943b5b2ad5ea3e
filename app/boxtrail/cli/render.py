"""`boxtrail render`: the video with its boxes painted on."""

from pathlib import Path

import click

from boxtrail.cli.progress import progress_bar
from boxtrail.media import open_video
from boxtrail.project import open_project
from boxtrail.project.file import check_footage
from boxtrail.results import Overlay

_PATH = click.Path(path_type=Path)


@click.command("render")
@click.argument("project", type=_PATH)
@click.option(
    "-o", "--out", required=True, type=_PATH, help="An .mp4, a .gif, or a .png of one frame."
)
@click.option("--first", "--frame", default=0, help="The first frame, or the one for a PNG.")
@click.option("--last", type=int, help="The last frame.")
@click.option(
    "--overlay",
    "overlays",
    type=click.Choice(Overlay, case_sensitive=False),
    multiple=True,
    help="Also paint this, on frames that were tracked in the window. May be repeated.",
)
@click.option("--video", type=_PATH, help="Where the video is, if it has moved.")
@click.option("--overwrite", is_flag=True, help="Replace an existing file.")
def command(
    project: Path,
    out: Path,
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
      boxtrail render clip.boxtrail --first 100 --last 160 --overlay patches -o occlusion.gif
      boxtrail render clip.boxtrail --frame 120 -o still.png
    """
    from boxtrail.drawing.render import render, start_painting_without_window

    annotations = open_project(project)
    frames = range(first, annotations.footage.length if last is None else last + 1)
    start_painting_without_window()
    with (
        open_video(video or annotations.footage.path) as opened,
        progress_bar("Rendering") as progress,
    ):
        check_footage(annotations.footage, opened.footage)
        notes = render(
            annotations, opened, out, frames, overlays, overwrite=overwrite, progress=progress
        )
    for note in notes:
        click.echo(note, err=True)
