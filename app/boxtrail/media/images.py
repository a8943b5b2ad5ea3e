"""Folders of images as footage, and single images. OpenCV loads only when one is met."""

import os
from functools import cached_property
from pathlib import Path

import numpy as np
from av import VideoFrame
lazy import cv2
lazy from natsort import natsorted

from boxtrail.errors import InputError
from boxtrail.footage import Footage, Picture
from boxtrail.media.source import Decoded, fingerprint

IMAGE_SUFFIXES = (
    ".jpg", ".jpeg", ".png", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm", ".pnm", ".jp2",
)  # fmt: skip
RATE = 30.0
"""Images carry no times."""
_SAMPLES = 16  # images read for a folder's fingerprint and brightness scale


def write_image(path: str | Path, picture: Picture) -> None:
    path = Path(path)
    if path.suffix.lower() not in IMAGE_SUFFIXES:
        raise InputError(f"{path.name}: an image's name must end in .png or .jpg.")
    _, data = cv2.imencode(path.suffix.lower(), cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
    path.write_bytes(data.data)


def list_images(folder: Path) -> list[Path]:
    """In natural order, from the folder or from where benchmarks keep them in it."""
    place, names = max(
        ((place, _image_names(place)) for place in (folder / "img", folder / "img1", folder)),
        key=lambda found: len(found[1]),
    )
    if not names:
        raise InputError(f"{folder} holds no images.")
    in_order = natsorted(sorted(names), key=lambda name: name.rpartition(".")[0].casefold())
    return [place / name for name in in_order]


def _image_names(folder: Path) -> list[str]:
    return [
        entry.name
        for entry in (os.scandir(folder) if folder.is_dir() else ())
        if entry.name.lower().endswith(IMAGE_SUFFIXES)
        and not entry.name.startswith(".")
        and not entry.is_dir()
    ]


class Images:
    """A source, and its own decoder: any image is as near as any other."""

    notice = ""

    def __init__(self, path: Path, files: list[Path]) -> None:
        self.path = path
        self._files = files
        self._samples = files[:: -(-len(files) // _SAMPLES)]
        first = _read(files[0])
        self.height, self.width = first.shape[:2]
        self.first = self._frame(first)

    @cached_property
    def footage(self) -> Footage:
        count = len(self._files)
        mark = fingerprint([str(count).encode(), *map(_contents, self._samples)])
        names = tuple(file.name for file in self._files)
        times = np.arange(count) / RATE
        return Footage(self.path, self.width, self.height, times, RATE, mark, names)

    def group_start(self, number: int) -> int:
        return number

    def open_decoder(self) -> Images:
        return self

    def picture(self, frame: VideoFrame) -> Picture:
        return frame.to_ndarray()

    def distance(self, number: int) -> int:
        return 0

    def seek(self, number: int) -> None:
        """There is no place to move from."""

    def advance(self, number: int, keep_from: int) -> Decoded:
        file = self._files[number]
        pixels = _read(file)
        height, width = pixels.shape[:2]
        if (width, height) != (self.width, self.height):
            raise InputError(
                f"{file} is {width} × {height}, but the folder's first image is "
                f"{self.width} × {self.height}."
            )
        return Decoded(number, self._frame(pixels))

    def close(self) -> None:
        """No file is kept open."""

    def _frame(self, pixels: np.ndarray) -> VideoFrame:
        if pixels.dtype != np.uint8:
            scaled = np.nan_to_num(pixels * np.float32(255 / self._white))
            pixels = scaled.round().clip(0, 255).astype(np.uint8)
        return VideoFrame.from_numpy_buffer(pixels, "rgb24")

    @cached_property
    def _white(self) -> int:
        """The top of the bits in use: cameras keep 10 to 14 of them in 16-bit files."""
        peak = 1
        for file in self._samples:
            try:
                peak = max(peak, int(np.nan_to_num(_read(file), posinf=0).max()))
            except InputError:
                continue  # reported when that frame is asked for
        return 2 ** peak.bit_length() - 1


def _contents(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise InputError(f"{file} cannot be read: {error.strerror}.") from error


def _read(file: Path) -> np.ndarray:
    """Upright RGB, at the file's own depth."""
    data = np.frombuffer(_contents(file), np.uint8)
    try:
        pixels = cv2.imdecode(data, cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH)
    except cv2.error:
        pixels = None
    if pixels is None:
        raise InputError(f"{file} is damaged, or is not an image.")
    if pixels.dtype == np.uint8:
        return cv2.cvtColor(pixels, cv2.COLOR_BGR2RGB)
    return np.ascontiguousarray(pixels[..., ::-1])
