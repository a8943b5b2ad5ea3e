"""`boxtrail import`: another tool's boxes into a project."""

from pathlib import Path

import click

from boxtrail.cli.progress import print_notes, progress_bar
from boxtrail.cli.project_video import open_video_project
from boxtrail.errors import InputError
from boxtrail.formats import FORMATS, READABLE, import_annotations
from boxtrail.project import edits
from boxtrail.project.file import SUFFIX, is_project
lazy from boxtrail.media import open_video

format_option = click.option(
    "--format",
    "format_name",
    metavar="FORMAT",
    type=click.Choice(READABLE, case_sensitive=False),
    help=f"One of {', '.join(READABLE)}. By default it is recognised from the file.",
)


@click.command("import")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--video",
    required=True,
    type=click.Path(path_type=Path),
    help="The video, or folder of images, that the boxes belong to.",
)
@format_option
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="PROJECT.boxtrail",
    type=click.Path(path_type=Path),
    help="The project to make, or to add the objects to.",
)
def command(file: Path, video: Path, format_name: str | None, output: Path) -> None:
    """Read another tool's boxes into a project.

    FILE may be a folder or a .zip. What was left out or changed is listed on stderr.

    \b
    Examples:
      boxtrail import annotations.xml --video clip.mp4 -o clip.mp4.boxtrail
      boxtrail import det.txt --format mot --video img1 -o img1.boxtrail
    """
    if not is_project(output):
        raise InputError(f"A project's name ends in {SUFFIX}, and {output} does not.")
    with open_video(video) as opened:
        footage, notice = opened.footage, opened.notice
    with progress_bar("Importing", "parts") as progress:
        imported = import_annotations(file, footage, format_name, progress)
    with open_video_project(footage, output) as saved:
        project = saved.project
        project.apply("Import", edits.add_tracks(project, imported.tracks, imported.vocabulary))
    print_notes([notice, *imported.notes])
    click.echo(f"Added {imported.summary} from {FORMATS[imported.format].title} to {output}.")
