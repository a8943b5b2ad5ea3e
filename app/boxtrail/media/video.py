"""A video or a folder of images as a sequence of pictures."""

import operator
import threading
import weakref
from collections.abc import Iterator
from pathlib import Path
from typing import Self, SupportsIndex

from boxtrail.errors import BoxtrailError, InputError
from boxtrail.footage import Footage, Picture
from boxtrail.media.fetcher import Fetcher
from boxtrail.media.images import IMAGE_SUFFIXES, Images, list_images
from boxtrail.media.movie import Movie
from boxtrail.media.source import Source

VIDEO_SUFFIXES = (
    ".3gp", ".asf", ".avi", ".dv", ".flv", ".gif", ".h264", ".h265", ".hevc", ".m2ts", ".m2v",
    ".m4v", ".mjpeg", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts",
    ".vob", ".webm", ".wmv", ".y4m",
)  # fmt: skip
"""The usual ones, for file dialogs. `open_video` goes by content."""
CACHE_BYTES = 400 * 2**20
"""Two groups of 60 pictures at 1080p: the one being stepped back through, and the one before."""
_RECENT = 3  # pictures kept converted, for trackers that share a frame


def open_video(path: str | Path) -> Video:
    """Open a local video file, image or folder of images. Indexing goes on in the background."""
    path = Path(path).absolute()
    try:
        return Video(_Share(_open_source(path)), CACHE_BYTES)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from error


def _open_source(path: Path) -> Source:
    if path.is_dir():
        return Images(path, list_images(path))
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    if not path.is_file():
        raise InputError(f"{path} is not a file or a folder.")
    with path.open("rb") as file:
        head = file.read(256)
    if not head:
        raise InputError(f"{path} is empty.")
    if path.suffix.lower() in IMAGE_SUFFIXES and b"acTL" not in head:  # acTL: an animated PNG
        return Images(path, [path])
    return Movie(path)


class _Share:
    """Held by a video and its forks. The source closes when the last lets go, or at exit."""

    def __init__(self, source: Source) -> None:
        self.source = source
        weakref.finalize(self, source.close)


class Video:
    """`video[n]` is the same picture however it is reached. Safe to share between threads."""

    def __init__(self, share: _Share, cache_bytes: int) -> None:
        source = share.source
        self.path, self.width, self.height = source.path, source.width, source.height
        self._held: _Share | None = share
        self._cache_bytes = cache_bytes
        self._fetcher: Fetcher | None = None
        self._recent: dict[int, Picture] = {}
        self._lock = threading.Lock()

    @property
    def footage(self) -> Footage:
        """Waits for the index."""
        return self._source.footage

    @property
    def notice(self) -> str:
        """What indexing or reading has found wrong with the file; usually nothing."""
        return self._source.notice

    def __len__(self) -> int:
        return self.footage.length

    def __bool__(self) -> bool:
        """Never empty, so `if video` need not wait for the index."""
        return True

    def __iter__(self) -> Iterator[Picture]:
        yield self[0]
        for number in range(1, len(self)):
            yield self[number]

    def __getitem__(self, index: SupportsIndex) -> Picture:
        """A picture that is the caller's to keep or change."""
        return self.shared(index).copy()

    def shared(self, index: SupportsIndex) -> Picture:
        """The same picture without the cost of a copy, so not to be changed."""
        source, number = self._source, operator.index(index)
        if number:
            length = len(self)
            if not -length <= number < length:
                raise IndexError(f"{self.path.name} has {length} frames, so no frame {number}.")
            number %= length
        picture = self._recent.get(number)
        if picture is None:
            picture = source.picture(self._fetch().get(number) if number else source.first)
            with self._lock:
                self._recent = dict([*self._recent.items(), (number, picture)][-_RECENT:])
        return picture

    def expect(self, number: int) -> None:
        """Begin to decode the frames round this one, without waiting for them."""
        self._fetch().expect(number)

    def fork(self, cache_bytes: int = CACHE_BYTES // 2) -> Video:
        """Another reader of the same index, with its own decoders and cache."""
        return Video(self._share, cache_bytes)

    def close(self) -> None:
        with self._lock:
            fetcher, self._fetcher, self._held, self._recent = self._fetcher, None, None, {}
        if fetcher is not None:
            fetcher.close()
            self._finalizer.detach()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def _share(self) -> _Share:
        share = self._held
        if share is None:
            raise BoxtrailError(f"{self.path} has been closed.")
        return share

    @property
    def _source(self) -> Source:
        return self._share.source

    def _fetch(self) -> Fetcher:
        with self._lock:
            if self._fetcher is None:
                self._fetcher = Fetcher(self._source, len(self), self._cache_bytes)
                self._finalizer = weakref.finalize(self, self._fetcher.close)
            return self._fetcher
