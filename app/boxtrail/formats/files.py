"""The files of an import, on disk or in a zip. Nothing is ever unpacked to disk."""

import codecs
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PurePath, PurePosixPath

from boxtrail.errors import InputError
from boxtrail.formats import limits

ANNOTATION_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".xml")
_ZIP_FAULTS = (
    *(zipfile.BadZipFile, zlib.error),
    *(EOFError, OSError, RuntimeError, ValueError, OverflowError),
)


class InputFile:
    """A file on disk."""

    def __init__(self, path: PurePath) -> None:
        self.path = path

    def __str__(self) -> str:
        return str(self.path)

    @property
    def folder_name(self) -> str:
        return Path(self.path).resolve().parent.name

    def beside(self, *names: str) -> InputFile | None:
        """The first of these files that exists, named from this one's folder."""
        paths = (Path(self.path).parent / name for name in names)
        return next((InputFile(path) for path in paths if path.is_file()), None)

    @cached_property
    def data(self) -> bytes:
        path = Path(self.path)
        try:
            _check_size(self, path.stat().st_size)
            return path.read_bytes()
        except OSError as error:
            raise InputError(f"{self} cannot be read: {error.strerror}.") from None

    def text(self, most_bytes: int | None = None) -> str:
        decoder = codecs.getincrementaldecoder("utf-8-sig")()
        try:
            return decoder.decode(self.data[:most_bytes], final=most_bytes is None)
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise InputError(f"{self}, line {line}: not UTF-8 text; save it as UTF-8.") from None


class _Zip:
    def __init__(self, path: Path, archive: zipfile.ZipFile) -> None:
        self.path, self._archive, self._unpacked = path, archive, 0
        _check_count(path, len(archive.infolist()))
        self.members = {
            PurePosixPath(member.filename.replace("\\", "/")): member
            for member in archive.infolist()
            if not member.filename.endswith("/")
        }

    def unpack(self, name: PurePath) -> bytes:
        member = self.members[PurePosixPath(name)]
        self._unpacked += member.file_size
        _check_size(self.path, self._unpacked)
        packed = self.path.stat().st_size
        if self._unpacked > max(limits.ZIP_RATIO_APPLIES_FROM, packed * limits.HIGHEST_ZIP_RATIO):
            raise InputError(
                f"{self.path} would unpack to over {limits.HIGHEST_ZIP_RATIO} times its size."
            )
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Only these two can be unpacked a bounded piece at a time.
            raise InputError(f"{self.path} uses an unusual compression; unzip it first.")
        try:
            with self._archive.open(member) as stream:
                return stream.read(member.file_size + 1)
        except _ZIP_FAULTS as error:
            raise InputError(f"{self.path} cannot be unpacked: {error!s:.80}.") from None


class _ZippedFile(InputFile):
    def __init__(self, path: PurePath, archive: _Zip) -> None:
        super().__init__(path)
        self._archive = archive

    def __str__(self) -> str:
        return f"{self._archive.path} ({self.path})"

    @property
    def folder_name(self) -> str:
        return self.path.parent.name

    def beside(self, *names: str) -> InputFile | None:
        paths = (PurePosixPath(Path(os.path.normpath(self.path.parent / n))) for n in names)
        found = next((path for path in paths if path in self._archive.members), None)
        return _ZippedFile(found, self._archive) if found else None

    @cached_property
    def data(self) -> bytes:
        return self._archive.unpack(self.path)


@contextmanager
def opened(source: Path) -> Iterator[InputFile | list[InputFile]]:
    """The file itself or, for a folder or zip, the files in it that could hold annotations."""
    if source.is_dir():
        yield [InputFile(path) for path in _walk(source)]
    elif not source.is_file():
        raise InputError(f"{source} {'is not a file' if source.exists() else 'does not exist'}.")
    elif source.suffix.lower() == ".zip":
        try:
            archive = zipfile.ZipFile(source)
        except _ZIP_FAULTS as error:
            raise InputError(f"{source} is not a readable zip: {error}.") from None
        with archive:
            content = _Zip(source, archive)
            yield [_ZippedFile(path, content) for path in content.members if _could_hold(path)]
    else:
        yield InputFile(source)


def _could_hold(path: PurePath) -> bool:
    # macOS adds a "._NAME" twin to each file that it zips or copies.
    return path.suffix.lower() in ANNOTATION_SUFFIXES and not path.name.startswith(".")


def _walk(root: Path) -> Iterator[Path]:
    seen = 0
    for folder, subfolders, names in os.walk(root):
        seen += len(names) + len(subfolders)
        _check_count(root, seen)
        deepest = len(Path(folder).relative_to(root).parts) >= limits.DEEPEST_FOLDER
        subfolders[:] = [] if deepest else [name for name in subfolders if name[0] != "."]
        paths = (Path(folder, name) for name in names if name.lower().endswith(ANNOTATION_SUFFIXES))
        yield from (path for path in paths if _could_hold(path) and path.is_file())


def _check_size(name: object, size: int) -> None:
    if size > limits.LARGEST_FILE:
        raise InputError(
            f"{name} holds over {limits.LARGEST_FILE:,} bytes, the most for an import."
        )


def _check_count(name: object, count: int) -> None:
    if count > limits.MOST_FILES:
        raise InputError(f"{name} holds over {limits.MOST_FILES:,} files, the most for an import.")
