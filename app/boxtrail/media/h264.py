"""H.264 packets cut down to their headers.

The headers alone decide which pictures come out and in what order, and decode many times quicker.
"""

from collections.abc import Iterator

import av

_START = b"\0\0\1"
_SLICES = (1, 5)  # NAL unit types (H.264, table 7-1)
_HEADER_BYTES = 1024  # more than any slice header takes


def headers_only(packet: av.Packet, extradata: bytes | None) -> av.Packet:
    data = bytes(packet)
    if extradata and len(extradata) > 4 and extradata[0] == 1:  # each unit follows its length
        width = (extradata[4] & 3) + 1
        units = map(_shortened, _counted_units(data, width))
        kept = b"".join(len(unit).to_bytes(width) + unit for unit in units)
    else:
        kept = _START.join(map(_shortened, data.split(_START)))
    short = av.Packet(kept or data)  # an empty packet would end the decoding
    short.is_keyframe = packet.is_keyframe
    for side_data in packet.iter_sidedata():
        short.set_sidedata(side_data)
    return short


def _counted_units(data: bytes, width: int) -> Iterator[bytes]:
    end = 0
    while (start := end + width) < len(data) and (length := int.from_bytes(data[end:start])):
        end = start + length
        yield data[start:end]


def _shortened(unit: bytes) -> bytes:
    return unit[:_HEADER_BYTES] if unit and unit[0] & 0x1F in _SLICES else unit
