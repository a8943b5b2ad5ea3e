"""Annotation files in and out: one module a format, and one registry of them."""

from boxtrail.formats.contract import Format
from boxtrail.formats.exporter import export_annotations
from boxtrail.formats.importer import import_annotations
from boxtrail.formats.reading import Imported
from boxtrail.formats.recognition import UnclearFormat
from boxtrail.formats.registry import FORMATS, READABLE
from boxtrail.formats.selection import ExportOptions

__all__ = [
    "FORMATS",
    "READABLE",
    "ExportOptions",
    "Format",
    "Imported",
    "UnclearFormat",
    "export_annotations",
    "import_annotations",
]
