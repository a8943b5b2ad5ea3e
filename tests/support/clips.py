"""Small clips whose pictures say which frame they are, with a square to track."""

from fractions import Fraction
from functools import cache
from pathlib import Path

import av
import numpy as np

from boxtrail.geometry import Box

SIZE = (320, 240)
SIDE = 40
_DIGITS = 12  # binary, in a strip along the bottom
_CODECS = {".webm": "libvpx-vp9", ".mpg": "mpeg2video", ".wmv": "wmv2", ".flv": "flv"}


def box_at(frame, size=SIZE):
    """Where the square is: it loops round the picture at 3 pixels a frame or less."""
    width, height = size
    x = (width - SIDE) * (0.5 - 0.4 * np.cos(frame * 7 / width))
    y = (height * 0.9 - SIDE) * (0.5 + 0.3 * np.sin(frame * 9 / height))
    return Box(float(round(x)), float(round(y)), float(SIDE), float(SIDE))


@cache
def _scenery(size):
    rng = np.random.default_rng(7)
    y, x = np.mgrid[: size[1], : size[0]]
    waves = [np.sin(x / a + b) * np.cos(y / c) for a, b, c in rng.uniform(9, 40, (3, 3))]
    tiles = rng.choice([15, 130, 245], (5, 5, 3)).astype(np.uint8)
    square = tiles.repeat(SIDE // 5, 0).repeat(SIDE // 5, 1)
    return (110 + 35 * np.dstack(waves)).astype(np.uint8), square


def _cells(width):
    return np.arange(width) * _DIGITS // width


def picture_at(frame, size=SIZE):
    background, square = _scenery(size)
    picture = background.copy()
    x, y, _, _ = map(int, box_at(frame, size))
    picture[y : y + SIDE, x : x + SIDE] = square
    picture[-(size[1] // 10) :] = (255 * (frame >> _cells(size[0]) & 1))[:, None]
    return picture


def picture_with(box, size=SIZE):
    """No stamp, and the square at any place and size; with no box, the background alone."""
    background, square = _scenery(size)
    picture = background.copy()
    if box:
        x, y, w, h = map(round, box)
        picture[y : y + h, x : x + w] = square[np.arange(h) * SIDE // h][
            :, np.arange(w) * SIDE // w
        ]
    return picture


def read_stamp(picture):
    """The frame number in an upright picture, at any scale."""
    height, width = picture.shape[:2]
    middles = ((np.arange(_DIGITS) + 0.5) * width / _DIGITS).astype(int)
    lit = picture[height - 1 - height // 25, middles].mean(axis=1) > 128
    return int(lit @ (1 << np.arange(_DIGITS)))


def write_clip(
    path,
    frames=30,
    size=SIZE,
    rate=30,
    *,
    codec=None,
    options=None,
    pix_fmt="yuv420p",
    ticks=None,
    muxer_options=None,
    prepare=None,
    paint=picture_at,
):
    """Encode frames 0, 1, ... in the container that the suffix names, and return the path.

    `frames` is a count or the stamps themselves, `ticks` each one's time in units of 1 / rate,
    `options` the encoder's, and `prepare` is handed the stream before the first frame.
    """
    path = Path(path)
    stamps = range(frames) if isinstance(frames, int) else frames
    codec = codec or _CODECS.get(path.suffix, "libx264")
    quick = {
        "libx264": {"preset": "superfast", "crf": "18"},
        "libx265": {"preset": "ultrafast"},
        "libvpx-vp9": {"cpu-used": "8", "deadline": "realtime"},
    }
    with av.open(f"file:{path}", "w", container_options=muxer_options) as file:
        stream = file.add_stream(
            codec, Fraction(rate), {"g": "12", **quick.get(codec, {}), **(options or {})}
        )
        encoder = stream.codec_context
        encoder.width, encoder.height, encoder.pix_fmt, encoder.thread_count = *size, pix_fmt, 1
        if prepare:
            prepare(stream)
        for position, stamp in enumerate(stamps):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(paint(stamp, size)), "rgb24")
            frame.pts = position if ticks is None else ticks[position]
            frame.time_base = 1 / Fraction(rate)
            file.mux(stream.encode(frame))
        file.mux(stream.encode(None))
    return path
