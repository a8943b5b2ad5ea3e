"""Writes an export as a file, a folder or a zip, all at once or not at all."""

import shutil
import zipfile
from pathlib import Path

from boxtrail.errors import InputError
from boxtrail.formats.contract import Format
from boxtrail.formats.details import details_of
from boxtrail.formats.files import ANNOTATION_SUFFIXES
from boxtrail.formats.registry import format_named
from boxtrail.formats.selection import ExportOptions, select
from boxtrail.formats.writing import Writing
from boxtrail.project.track import Annotations
from boxtrail.results import Progress, no_progress
from boxtrail.storage import staged
lazy from boxtrail.media import Video, write_image


def export_annotations(
    annotations: Annotations,
    format_name: str,
    target: Path,
    options: ExportOptions = ExportOptions(),  # noqa: B008 (it is frozen)
    video: Video | None = None,
    progress: Progress = no_progress,
) -> list[str]:
    """Returns notes on what the format could not carry. `video` is needed only for images."""
    chosen, target = format_named(format_name), Path(target)
    if options.images and video is None:
        raise InputError("Exporting images needs the video.")
    if target.resolve() == annotations.footage.path.resolve() or target.suffix == ".boxtrail":
        raise InputError(f"{target} is the name of a video or project; choose another.")
    zipped = target.suffix.lower() == ".zip"
    lone_file = not zipped and _is_lone_file(chosen, target, options)
    selection = select(annotations, options)
    with staged(target, options.overwrite) as draft:
        writing = Writing(
            annotations,
            selection,
            draft.with_name(f"{draft.name[:20]}.parts"),
            # Beside the pictures, the boxes take no time to speak of.
            (lambda *_: progress(0, len(selection.frames))) if options.images else progress,
            with_images=options.images,
            lone_file=lone_file,
        )
        chosen.write(writing)
        if video is not None:
            _write_images(writing, video, progress)
        if zipped:
            _zip(writing.folder, draft, progress)
        elif lone_file:
            next(writing.folder.glob(chosen.lone_file)).rename(draft)
        else:
            writing.folder.rename(draft)
    return [*chosen.losses(details_of(selection.tracks), lone_file), *writing.notes]


def _is_lone_file(chosen: Format, target: Path, options: ExportOptions) -> bool:
    if options.as_folder or target.is_dir():
        return False
    named_as_file = target.suffix.lower() in ANNOTATION_SUFFIXES or target.exists()
    if named_as_file and (options.images or not chosen.lone_file):
        what = "An export with images" if chosen.lone_file else chosen.title
        raise InputError(f"{what} is many files; name a folder or a .zip, not {target.name}.")
    return named_as_file or bool(chosen.suffix and not options.images)


def _write_images(writing: Writing, video: Video, progress: Progress) -> None:
    for done, (frame, paths) in enumerate(sorted(writing.images.items())):
        progress(done, len(writing.images))
        for path in paths:
            path.parent.mkdir(parents=True, exist_ok=True)
        write_image(paths[0], video[frame])
        for path in paths[1:]:
            shutil.copyfile(paths[0], path)


def _zip(folder: Path, target: Path, progress: Progress) -> None:
    paths = sorted(folder.rglob("*"), key=str)
    with zipfile.ZipFile(target, "w", compresslevel=3, strict_timestamps=False) as archive:
        for done, path in enumerate(paths):
            progress(done, len(paths))
            packed = path.suffix.lower() in (".jpg", ".jpeg", ".png")
            method = zipfile.ZIP_STORED if packed else zipfile.ZIP_DEFLATED
            archive.write(path, path.relative_to(folder), method)
