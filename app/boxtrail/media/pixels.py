"""From a decoder's frame to an upright RGB picture."""

import threading

import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import ColorPrimaries, ColorTrc, VideoReformatter
lazy import cv2

from boxtrail.footage import Picture

_HDR = (ColorTrc.SMPTE2084, ColorTrc.ARIB_STD_B67)
_COLOUR_TAGS = ("colorspace", "color_range", "color_trc", "color_primaries", "chroma_location")


def frame_bytes(frame: VideoFrame) -> int:
    return sum(plane.buffer_size for plane in frame.planes)


def detached(frame: VideoFrame) -> VideoFrame:
    """A copy to cache. A decoder keeps for good as many buffers as it ever had lent out."""
    if not frame.format.name.startswith("yuv") or frame.planes[0].line_size < 0:
        return frame
    copy = VideoFrame(frame.width, frame.height, frame.format.name)
    for source, target in zip(frame.planes, copy.planes, strict=True):
        width = min(source.line_size, target.line_size)
        _rows(target)[:, :width] = _rows(source)[:, :width]
    for tag in _COLOUR_TAGS:
        setattr(copy, tag, getattr(frame, tag))
    return copy


def _rows(plane: VideoPlane) -> np.ndarray:
    return np.asarray(memoryview(plane)).reshape(plane.height, -1)


class Converter:
    """Gives every frame the size and the orientation of the first."""

    def __init__(self, first: VideoFrame) -> None:
        self._stored_size = first.width, first.height
        matrix = first.side_data.get("DISPLAYMATRIX")
        # A stored point (x, y) is shown at (ax + cy, bx + dy).
        a, b, _, c, d = (1, 0, 0, 0, 1) if matrix is None else memoryview(matrix).cast("i")[:5]
        self._transposed = abs(b) > abs(a)
        self._mirrored, self._flipped = (c < 0, b < 0) if self._transposed else (a < 0, d < 0)
        self.width, self.height = self._stored_size[:: -1 if self._transposed else 1]
        self._reformatter = VideoReformatter()
        self._lock = threading.Lock()

    def picture(self, frame: VideoFrame) -> Picture:
        hdr = frame.color_trc in _HDR
        with self._lock:
            rgb = self._reformatter.reformat(
                frame,
                *self._stored_size,
                "rgb24",
                dst_color_trc=ColorTrc.BT709 if hdr else None,
                dst_color_primaries=ColorPrimaries.BT709 if hdr else None,
                threads=0 if hdr else 1,  # 0: every core, which only tone mapping repays
            )
        return self._upright(rgb.to_ndarray())

    def _upright(self, picture: Picture) -> Picture:
        if not (self._transposed or self._mirrored or self._flipped):
            return picture
        if self._transposed:
            picture = cv2.transpose(picture)
        if self._mirrored:
            picture = cv2.flip(picture, 1)
        return cv2.flip(picture, 0) if self._flipped else picture
