"""Tells a file's format from its content, its name and the files beside it."""

import re

from boxtrail.errors import InputError
from boxtrail.formats import csv_table, lasot
from boxtrail.formats.files import InputFile
from boxtrail.formats.tables import first_lines, is_numeric, numeric_separator, split

_JSON_KEYS = re.compile(rb'"(?:(result"\s*:\s*\[|sequence"\s*:\s*\[)|file_name"|image_id")')
_MOT_HEADER = re.compile(r"^#|bb_?left", re.IGNORECASE)


class UnclearFormat(InputError):
    """The file may well be readable once the user says what it is."""


def recognise(file: InputFile) -> str:
    lines = first_lines(file)
    opening = "".join(lines).lstrip()
    if not opening:
        raise InputError(f"{file} is empty.")
    if opening.startswith("<"):
        return "voc" if re.search(r"<annotation[\s>]", opening) else "cvat"
    if re.match(r'\{\s*["}]|\[\s*[]{[]', opening) or file.path.suffix.lower() == ".json":
        found = _JSON_KEYS.search(file.data)
        return "label-studio" if found and found[1] else "coco"
    if name := _table_format(file, lines):
        return name
    raise UnclearFormat(f"The format of {file} is not clear from its content; name the format.")


def _table_format(file: InputFile, lines: list[str]) -> str | None:
    header, _, missing = csv_table.find_header(file)
    if not missing:
        return "csv"
    separator = numeric_separator(lines)
    cut = [split(line, separator) for line in lines]
    rows = [cells for cells in cut if is_numeric(cells)]
    # A header that lacks a column gets the CSV reader's message, unless it is MOT's own.
    if not rows:
        return "csv" if len(missing) < len(csv_table.NEEDED) else None
    is_header = "frame" not in missing and len(cut[header]) >= len(rows[0]) > 1
    if is_header and not _MOT_HEADER.search(lines[header]):
        return "csv"
    return _numbers_format(file, rows)


def _numbers_format(file: InputFile, rows: list[list[str]]) -> str | None:
    widths, name = {len(cells) for cells in rows}, file.path.name.lower()
    single_object = name.startswith("groundtruth")
    if name.startswith("groundtruth_rect"):
        return "otb"
    if single_object and file.beside("absence.label", "cover.label", "meta_info.ini"):
        return "got10k"
    if single_object and file.beside(*lasot.FLAG_FILES):
        return "lasot"
    if single_object and file.beside("sequence", "occlusion.tag", "occlusion.label"):
        return "vot"
    width = len(rows[0])
    if any(cell.startswith("m") for cells in rows for cell in cells) or (
        1 in widths and max(widths) in (4, 8)
    ):
        return "vot"
    if width == 4:
        return "otb"  # the four single-object formats read such lines alike
    if width == 5 and all(re.fullmatch(r"[01][.,]\d+", cells[3]) for cells in rows if cells[4:]):
        return "yolo"
    if width in (6, 7, 9, 10) or name in ("gt.txt", "det.txt"):
        return "mot"
    # Eight numbers are MOT or a rotated rectangle, and only MOT's frame and id must be whole.
    fractions = any(float(cell.replace(",", ".")) % 1 for cells in rows for cell in cells[:2])
    return "vot" if width >= 8 and width % 2 == 0 and (single_object or fractions) else None
