"""Annotation files in and out: one module a format, and one registry of them."""

from boxtrail.formats.contract import Format
from boxtrail.formats.exporter import export_annotations
from boxtrail.formats.importer import import_annotations
from boxtrail.formats.reading import Imported
from boxtrail.formats.registry import FORMATS
from boxtrail.formats.selection import ExportOptions

__all__ = [
    "FORMATS",
    "ExportOptions",
    "Format",
    "Imported",
    "export_annotations",
    "import_annotations",
]
