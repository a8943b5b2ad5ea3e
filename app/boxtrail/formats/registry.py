"""Every format, by the name that the command line takes."""

from boxtrail.errors import InputError
from boxtrail.formats import (
    coco,
    csv_table,
    cvat,
    got10k,
    label_studio,
    lasot,
    mot,
    otb,
    voc,
    vot,
    yolo,
)
from boxtrail.formats.contract import Format
from boxtrail.formats.wording import quoted

_MODULES = (csv_table, mot, cvat, coco, yolo, voc, label_studio, otb, vot, got10k, lasot)
FORMATS: dict[str, Format] = {module.FORMAT.name: module.FORMAT for module in _MODULES}
READABLE = [name for name, each in FORMATS.items() if each.read]


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise InputError(f"There is no format {quoted(name)}; choose from {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]
