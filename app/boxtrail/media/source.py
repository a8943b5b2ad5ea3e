"""What a `Video` needs from a file or a folder. One source serves a video and all its forks."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Protocol

from av import VideoFrame

from boxtrail.footage import Footage, Picture


class Decoded(NamedTuple):
    number: int
    frame: VideoFrame


class Decoder(Protocol):
    """A place in the footage that moves forwards cheaply. Used by one thread."""

    def distance(self, number: int) -> int | None:
        """How many frames lie between here and that one; None if it takes a seek."""

    def seek(self, number: int) -> None:
        """Move to where the decoding of that frame can start."""

    def advance(self, number: int, keep_from: int) -> Decoded | None:
        """Take one short step towards a frame. Those before `keep_from` are not wanted."""

    def close(self) -> None: ...


class Source(Protocol):
    path: Path
    width: int
    height: int
    first: VideoFrame

    @property
    def footage(self) -> Footage:
        """Waits for the index."""

    @property
    def notice(self) -> str: ...

    def group_start(self, number: int) -> int:
        """The first frame that comes out when decoding starts as late as it can for this one."""

    def open_decoder(self) -> Decoder: ...

    def picture(self, frame: VideoFrame) -> Picture:
        """May share memory with the frame."""

    def close(self) -> None:
        """Stop indexing, and release whoever waits for it."""


def fingerprint(parts: Iterable[bytes]) -> str:
    digest = hashlib.blake2b(digest_size=16)
    for part in parts:
        digest.update(part)
    return digest.hexdigest()
