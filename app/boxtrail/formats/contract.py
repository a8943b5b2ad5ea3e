"""What each format's module declares."""

from collections.abc import Callable
from dataclasses import dataclass

from boxtrail.formats.files import InputFile
from boxtrail.formats.reading import Reading
from boxtrail.formats.writing import Detail, Writing


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffix: str
    """What an export's name usually ends in; empty for a folder."""
    write: Callable[[Writing], None]
    carries: Detail
    """What an export holds besides boxes."""
    lone_file: str = ""
    """The pattern of the file that can be exported without the rest of its folder."""
    lone_file_carries: Detail | None = None
    """What that file holds, where it is less."""
    read: Callable[[InputFile, Reading], None] | None = None
    pattern: str = ""
    """The names of its annotation files inside a folder or zip."""
    file_per_object: bool = False

    @property
    def readable(self) -> bool:
        return self.read is not None
