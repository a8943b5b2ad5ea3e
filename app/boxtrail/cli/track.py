"""`boxtrail track`: follow one box, or fill between keyframes, without the window."""

import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import click

from boxtrail.assist import Plan, Task, run_to_end
from boxtrail.assist.evidence import EvidenceCache
from boxtrail.assist.ranges import whole_plan
from boxtrail.cli.import_ import format_option
from boxtrail.cli.options import setting_values
from boxtrail.cli.progress import print_notes, progress_bar
from boxtrail.cli.project_video import open_video_project
from boxtrail.errors import InputError
from boxtrail.footage import Footage
from boxtrail.formats import ExportOptions, export_annotations, import_annotations
from boxtrail.formats.wording import counted
from boxtrail.geometry import checked_box
from boxtrail.media import Video, open_video
from boxtrail.project import edits
from boxtrail.project.changes import Contents, Edit
from boxtrail.project.document import Project
from boxtrail.project.file import ProjectFile, is_project
from boxtrail.project.rows import is_lost, make_rows
from boxtrail.project.track import DEFAULT_LABEL, Annotations, Track
from boxtrail.storage import check_writable
from boxtrail.trackers import TITLES, Settings, create_tracker, settings_class

_PATH = click.Path(path_type=Path)


class _Output(NamedTuple):
    project: Project
    file: ProjectFile | None = None
    evidence: EvidenceCache | None = None


@click.command("track")
@click.argument("source", metavar="VIDEO", type=_PATH)
@click.option("--box", metavar="X,Y,W,H", help="The object's box, in pixels from the top left.")
@click.option("--frame", type=int, metavar="N", help="The frame of --box; by default the first, 0.")
@click.option("--label", help="The label of the object in --box.")
@click.option("--keyframes", type=_PATH, help="Boxes to fill between, in any format for import.")
@format_option
@click.option("--extend", is_flag=True, help="Also track beyond the first and last keyframe.")
@click.option(
    "--tracker",
    type=click.Choice(list(TITLES), case_sensitive=False),
    default="mrcnn",
    help="By default mrcnn; mdt needs no download.",
)
@click.option("--seed", default=0, metavar="N", help="The same seed repeats a run.")
@click.option(
    "--preset",
    type=click.Choice(["default", "paper"]),
    default="default",
    help="Start from the tuned settings, or from the paper's.",
)
@click.option("--weights", type=_PATH, help="MR-CNN's weights: a safetensors file, or its folder.")
@click.option("--set", "assignments", metavar="NAME=VALUE", multiple=True, help="Change a setting.")
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="OUT",
    type=_PATH,
    help="CSV, or a project if it ends in .boxtrail.",
)
@click.option("--overwrite", is_flag=True, help="Replace an existing CSV file.")
def command(
    source: Path,
    box: str | None,
    frame: int | None,
    label: str | None,
    keyframes: Path | None,
    format_name: str | None,
    extend: bool,
    tracker: str,
    seed: int,
    preset: str,
    weights: Path | None,
    assignments: tuple[str, ...],
    output: Path,
    overwrite: bool,
) -> None:
    """Track a box through the whole video, or fill between keyframes.

    A project is saved as tracking goes on; if it exists, the objects are added to it.

    \b
    Examples:
      boxtrail track clip.mp4 --box 120,80,40,90 -o clip.csv
      boxtrail track clip.mp4 --box 120,80,40,90 --frame 20 --tracker mdt -o clip.boxtrail
      boxtrail track clip.mp4 --keyframes keys.csv --extend -o filled.csv
    """
    if (box is None) == (keyframes is None):
        raise InputError("Give either --box or --keyframes.")
    if keyframes and (frame is not None or label is not None):
        raise InputError("--frame and --label go with --box; keyframes bring their own.")
    values = {"seed": seed, **setting_values(assignments)}
    if weights:
        values["weights"] = weights.absolute()
    settings = settings_class(tracker).build(preset, **values)
    with open_video(source) as video, _opened(output, video.footage, overwrite) as out:
        project, footage = out.project, video.footage
        if keyframes:
            imported = import_annotations(keyframes, footage, format_name, as_keyframes=True)
            print_notes(imported.notes)
            edit = edits.add_tracks(project, imported.tracks, imported.vocabulary)
        else:
            edit = edits.add_tracks(project, [_first_box(str(box), frame or 0, label, footage)])
        with progress_bar("Downloading weights", "bytes") as progress:
            create_tracker(tracker, progress=progress, **asdict(settings))  # fails before any edit
        tracks = tuple(replace(track, tracker=tracker) for track in edit.tracks)
        project.apply("Track", Edit(tracks, vocabulary=edit.vocabulary))
        plans = {track.id: _plans(track, footage, extend or not keyframes) for track in tracks}
        _run(out, video, plans, {tracker: settings})
        notes = [video.notice, *(_shortfall(project.tracks[id], plans[id]) for id in plans)]
    print_notes(notes)


def _first_box(text: str, frame: int, label: str | None, footage: Footage) -> Track:
    footage.frames(frame, frame)
    try:
        numbers = [float(number) for number in re.split(r"[,;\s]+", text.strip("()[] "))]
    except ValueError:
        numbers = []
    if len(numbers) != 4:
        raise InputError(f"--box takes four numbers, X,Y,W,H, not {text!r}.")
    rows = make_rows(frame, checked_box(numbers, footage.size))
    return Track(1, (label or "").strip() or DEFAULT_LABEL, rows)


def _plans(track: Track, footage: Footage, extend: bool) -> list[Plan]:
    plans = [between] if (between := whole_plan(track)) else []
    if extend and len(track.keyframes):
        first, last = track.keyframes[[0, -1]].tolist()
        plans += [Plan(Task.FOLLOW, last, footage.length - 1), Plan(Task.FOLLOW, first, 0)]
    return plans


def _shortfall(track: Track, plans: list[Plan]) -> str:
    if not plans and len(track.keyframes):
        return f"{track.name} has one keyframe, so nothing to fill; --extend tracks from it."
    if lost := int(is_lost(track.rows).sum()):
        return f"{track.name} has no box on {counted(lost, 'frame')}, where it was lost."
    return ""


@contextmanager
def _opened(output: Path, footage: Footage, overwrite: bool) -> Iterator[_Output]:
    if is_project(output):
        with open_video_project(footage, output) as file, closing(EvidenceCache()) as evidence:
            yield _Output(file.project, file, evidence)
        return
    if output.resolve() == footage.path.resolve():
        raise InputError(f"{output} is the video itself; choose another name.")
    check_writable(output, overwrite)
    project = Project(Contents(Annotations(footage)))
    yield _Output(project)
    export_annotations(project.annotations, "csv", output, ExportOptions(overwrite=overwrite))


def _run(
    out: _Output, video: Video, plans: dict[int, list[Plan]], settings: dict[str, Settings]
) -> None:
    with progress_bar("Tracking") as show:

        def progress(done: int, total: int) -> None:
            if out.file and out.file.failure:
                out.file.flush()  # one more try; there is no use in boxes that cannot be kept
            show(done, total)

        run_to_end(out.project, video, plans, settings, progress, out.evidence)
