"""Reads a file, folder or zip of annotations into tracks. It changes nothing by itself."""

import re
from fnmatch import translate
from pathlib import Path

from boxtrail.errors import InputError
from boxtrail.footage import Footage
from boxtrail.formats.assembly import assemble
from boxtrail.formats.contract import Format
from boxtrail.formats.files import InputFile, opened
from boxtrail.formats.reading import Imported, Reading
from boxtrail.formats.recognition import recognise
from boxtrail.formats.registry import FORMATS, format_named
from boxtrail.formats.wording import counted, listed
from boxtrail.results import Progress, no_progress

_COMPANIONS = ("labels.txt", "dataset_meta.json")


def import_annotations(
    source: Path,
    footage: Footage,
    format_name: str | None = None,
    progress: Progress = no_progress,
    *,
    as_keyframes: bool = False,
) -> Imported:
    """The format is recognised from the file unless `format_name` gives it.

    With `as_keyframes` every box is manual, and frames that the file interpolates stay open.
    """
    source = Path(source)
    chosen = format_named(format_name) if format_name else None
    reading = Reading(footage, progress, as_keyframes)
    with opened(source) as found:
        files = _annotation_files(source, found, chosen) if isinstance(found, list) else [found]
        chosen = chosen or FORMATS[recognise(next((f for f in files if f.data), files[0]))]
        if chosen.read is None:
            raise InputError(f"{source}: boxtrail writes {chosen.title} but does not read it.")
        if len(files) > 1 and not chosen.file_per_object:
            names = listed(
                file.path.as_posix().removeprefix(f"{source.as_posix()}/") for file in files
            )
            raise InputError(f"{source} holds several annotation files ({names}); import one.")
        reading.several_files = len(files) > 1
        for file in files:
            reading.file, reading.place = str(file), 0
            chosen.read(file, reading)
    reading.file = str(source)
    tracks, vocabulary = assemble(reading)
    tallies = [
        sentence.replace("{}", counted(count, noun), 1)
        for (noun, sentence), count in reading.tallies.items()
        if count
    ]
    return Imported(tracks, vocabulary, reading.notes + tallies, chosen.name)


def _annotation_files(
    source: Path, files: list[InputFile], chosen: Format | None
) -> list[InputFile]:
    """Those with a format's own name, else those with its suffix, else whatever there is."""
    files = [file for file in files if file.path.name not in _COMPANIONS]
    patterns = [each.pattern for each in ([chosen] if chosen else FORMATS.values()) if each.pattern]
    own_names = [pattern for pattern in patterns if not pattern.startswith("*")]
    for wanted in filter(None, (own_names, patterns, ["*"])):
        matches = re.compile("|".join(map(translate, wanted)), re.IGNORECASE).match
        if found := [file for file in files if matches(file.path.name)]:
            return sorted(found, key=lambda file: (len(str(file)), str(file)))
    raise InputError(f"{source} holds no annotation file.")
