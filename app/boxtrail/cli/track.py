"""`boxtrail track`: follow one box, or fill between keyframes, without the window."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import click

from boxtrail.assist import Plan, Task, run_to_end
from boxtrail.assist.ranges import whole_plan
from boxtrail.cli.options import setting_values
from boxtrail.cli.progress import progress_bar
from boxtrail.errors import InputError
from boxtrail.footage import Footage
from boxtrail.formats import ExportOptions, export_annotations, import_annotations
from boxtrail.geometry import checked_box
from boxtrail.media import Video, open_video
from boxtrail.project import edits
from boxtrail.project.changes import Contents
from boxtrail.project.document import Project
from boxtrail.project.file import ProjectFile, check_footage, is_project
from boxtrail.project.rows import is_lost, make_rows
from boxtrail.project.track import DEFAULT_LABEL, Annotations, Track, Vocabulary
from boxtrail.storage import refuse_existing
from boxtrail.trackers import TITLES, Settings, create_tracker, settings_class

_PATH = click.Path(path_type=Path)


@click.command("track")
@click.argument("source", metavar="VIDEO", type=_PATH)
@click.option("--box", metavar="X,Y,W,H", help="The object's box, in pixels from the top left.")
@click.option("--frame", default=0, help="The frame that the box is on, counted from 0.")
@click.option("--label", default=DEFAULT_LABEL, help="The label of the box's object.")
@click.option("--keyframes", type=_PATH, help="A file of boxes to fill between, in any format.")
@click.option(
    "--extend", is_flag=True, help="Also track before the first keyframe and after the last."
)
@click.option("--tracker", type=click.Choice(list(TITLES), case_sensitive=False), default="mrcnn")
@click.option("--seed", default=0, help="The same seed repeats a run.")
@click.option("--preset", type=click.Choice(["default", "paper"]), default="default")
@click.option("--weights", type=_PATH, help="MR-CNN's weights: a safetensors file, or its folder.")
@click.option("--set", "assignments", metavar="NAME=VALUE", multiple=True, help="Change a setting.")
@click.option(
    "-o", "--out", required=True, type=_PATH, help="CSV, or a project if it ends in .boxtrail."
)
@click.option("--overwrite", is_flag=True, help="Replace an existing CSV file.")
def command(
    source: Path,
    box: str | None,
    frame: int,
    label: str,
    keyframes: Path | None,
    extend: bool,
    tracker: str,
    seed: int,
    preset: str,
    weights: Path | None,
    assignments: tuple[str, ...],
    out: Path,
    overwrite: bool,
) -> None:
    """Track a box through the whole video, or fill between keyframes.

    A project is saved as tracking goes on; if it exists, the objects are added to it.

    \b
    Examples:
      boxtrail track clip.mp4 --box 120,80,40,90 -o clip.csv
      boxtrail track clip.mp4 --box 120,80,40,90 --frame 200 --tracker mdt -o clip.boxtrail
      boxtrail track clip.mp4 --keyframes keys.csv --extend -o clip.csv
    """
    if (box is None) == (keyframes is None):
        raise InputError("Give either --box or --keyframes.")
    values = {
        "seed": seed,
        **setting_values(assignments),
        **({"weights": weights} if weights else {}),
    }
    settings = settings_class(tracker).build(preset, **values)
    if not is_project(out):
        refuse_existing(out, overwrite)
        if out.exists() and source.exists() and out.samefile(source):
            raise InputError(f"{out} is the video itself; choose another name.")
    with open_video(source) as video:
        if keyframes:
            imported = import_annotations(keyframes, video.footage, as_keyframes=True)
            tracks, vocabulary, notes = imported.tracks, imported.vocabulary, imported.notes
        else:
            tracks, vocabulary, notes = (
                (_first_box(str(box), frame, label, video.footage),),
                Vocabulary(),
                [],
            )
        _say([video.notice, *notes])
        with progress_bar("Downloading weights", "bytes") as progress:
            create_tracker(
                tracker, progress=progress, **vars(settings)
            )  # fails before OUT is touched
        with _output(out, video.footage, overwrite) as project:
            edit = edits.add_tracks(
                project, (replace(t, tracker=tracker) for t in tracks), vocabulary
            )
            project.apply("Track", edit)
            _cover(project, video, edit.tracks, extend or not keyframes, {tracker: settings})
            lost = {
                track.name: is_lost(project.tracks[track.id].rows).sum() for track in edit.tracks
            }
    _say(
        [
            f"{name} was lost on {count} frames, which have no box."
            for name, count in lost.items()
            if count
        ]
    )


def _first_box(text: str, frame: int, label: str, footage: Footage) -> Track:
    if not 0 <= frame < footage.length:
        raise InputError(f"There is no frame {frame}: the video has 0 to {footage.length - 1}.")
    try:
        numbers = [float(number) for number in re.split(r"[,;\s]+", text.strip("()[] "))]
    except ValueError:
        numbers = []
    if len(numbers) != 4:
        raise InputError(f"--box takes four numbers, X,Y,W,H, not {text!r}.")
    return Track(1, label, make_rows(frame, checked_box(numbers, footage.size)))


def _cover(
    project: Project,
    video: Video,
    tracks: tuple[Track, ...],
    extend: bool,
    settings: dict[str, Settings],
) -> None:
    plans: dict[int, list[Plan]] = {}
    for track in (track for track in tracks if len(track.keyframes)):
        first, last = track.keyframes[[0, -1]].tolist()
        beyond = [Plan(Task.FOLLOW, last, len(video) - 1), Plan(Task.FOLLOW, first, 0)]
        plans[track.id] = [*filter(None, [whole_plan(track)]), *(beyond if extend else [])]
    with progress_bar("Tracking") as progress:
        run_to_end(project, video, plans, settings, progress)


@contextmanager
def _output(out: Path, footage: Footage, overwrite: bool) -> Iterator[Project]:
    if is_project(out):
        with ProjectFile(out, footage) as file:
            check_footage(file.project.footage, footage)
            yield file.project
    else:
        project = Project(Contents(Annotations(footage)))
        yield project
        export_annotations(project.annotations, "csv", out, ExportOptions(overwrite=overwrite))


def _say(notes: list[str]) -> None:
    for note in filter(None, notes):
        click.echo(note, err=True)
