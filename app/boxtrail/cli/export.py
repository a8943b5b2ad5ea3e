"""`boxtrail export`: a project's boxes in another tool's format."""

import os
from contextlib import ExitStack
from pathlib import Path

import click

from boxtrail.cli.progress import print_notes, progress_bar
from boxtrail.cli.project_video import open_project_video
from boxtrail.formats import FORMATS, ExportOptions, export_annotations
from boxtrail.project import open_project


@click.command("export")
@click.argument("project", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "format_name",
    required=True,
    metavar="FORMAT",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help=f"One of {', '.join(FORMATS)}.",
)
@click.option("-o", "--output", required=True, metavar="OUT", help="A file, a folder or a .zip.")
@click.option("--images", is_flag=True, help="Write each exported frame's picture too.")
@click.option("--every", default=1, metavar="N", help="Only every Nth frame, from --first.")
@click.option("--first", default=0, metavar="FRAME", help="The first frame, counted from 0.")
@click.option("--last", type=int, metavar="FRAME", help="The last frame, included.")
@click.option("--reviewed", is_flag=True, help="Only frames whose boxes are manual or accepted.")
@click.option("--overwrite", is_flag=True, help="Replace OUT if it is an existing file.")
@click.option("--video", type=click.Path(path_type=Path), help="For --images, if it has moved.")
def command(
    project: Path,
    format_name: str,
    output: str,
    images: bool,
    every: int,
    first: int,
    last: int | None,
    reviewed: bool,
    overwrite: bool,
    video: Path | None,
) -> None:
    """Write a project's boxes in another tool's format.

    The video is needed only with --images. What the format cannot hold is listed on stderr.

    \b
    Examples:
      boxtrail export clip.mp4.boxtrail --format csv -o clip.csv
      boxtrail export clip.mp4.boxtrail --format cvat -o clip.zip
      boxtrail export clip.mp4.boxtrail --format yolo --images --every 5 -o dataset
    """
    annotations = open_project(project)
    as_folder = output.endswith(("/", os.sep))
    options = ExportOptions(images, every, first, last, reviewed, overwrite, as_folder)
    with ExitStack() as stack:
        opened = None
        if images:
            opened = stack.enter_context(open_project_video(annotations.footage, video))
        progress = stack.enter_context(progress_bar("Exporting", "frames" if images else "boxes"))
        notes = export_annotations(
            annotations, format_name, Path(output), options, opened, progress
        )
    print_notes(notes)
