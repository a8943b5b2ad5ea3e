"""What each format's module declares."""

from collections.abc import Callable
from dataclasses import dataclass

from boxtrail.formats.details import DETAIL_WORDS, Detail
from boxtrail.formats.files import InputFile
from boxtrail.formats.reading import Reading
from boxtrail.formats.writing import Writing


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

    def losses(self, held: Detail, lone_file: bool) -> list[str]:
        """A note, if an export would lose any of the details that the objects hold."""
        carried, title = self.carries, self.title
        if lone_file and self.lone_file_carries is not None:
            carried, title = self.lone_file_carries, f"{title} as a single file"
        lost = [DETAIL_WORDS[detail] for detail in held & ~carried]
        return [f"{title} cannot hold: {'; '.join(lost)}."] if lost else []
