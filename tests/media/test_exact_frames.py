"""Frame N is the same picture however it is reached, in every kind of file."""

import random
from fractions import Fraction

import av
import numpy as np
import pytest

from boxtrail.media import open_video
from support.clips import SIZE, picture_at, read_stamp, write_clip

FRAMES = 40
OPEN_H264 = {"options": {"x264-params": "open-gop=1:scenecut=0:b-adapt=0"}}
OPEN_HEVC = {
    "codec": "libx265",
    "options": {"x265-params": "log-level=0:open-gop=1:pools=none:frame-threads=1"},
}
MPEG2 = {"codec": "mpeg2video", "options": {"bf": "2"}}
KINDS = {
    "plain.mp4": {"options": {"bf": "0"}},
    "one_keyframe.mp4": {"options": {"g": "300", "bf": "5"}},
    "open_gop.mp4": OPEN_H264,
    "open_gop.ts": OPEN_H264,
    "open_gop.h264": OPEN_H264,
    "b_frames.avi": {},
    "no_b_frames.avi": {"options": {"bf": "0"}},
    "intra_refresh.mp4": {"options": {"x264-params": "intra-refresh=1"}},
    "interlaced.mts": {"options": {"flags": "+ildct+ilme"}},
    "fragmented.mp4": {"muxer_options": {"movflags": "frag_keyframe+empty_moov"}},
    "hevc.mkv": OPEN_HEVC,
    "hevc_10bit.mov": {**OPEN_HEVC, "pix_fmt": "yuv420p10le"},
    "bare.hevc": OPEN_HEVC,
    "vp8.webm": {"codec": "libvpx"},
    "vp9.webm": {},
    "mpeg2.mpg": MPEG2,
    "mpeg4.avi": {"codec": "mpeg4", "options": {"bf": "2"}},
    "mjpeg.avi": {"codec": "mjpeg", "pix_fmt": "yuvj420p"},
    "bottom_up.avi": {"codec": "rawvideo", "pix_fmt": "bgr24"},
    "grey_16bit.mkv": {"codec": "ffv1", "pix_fmt": "gray16le", "size": (160, 120)},
    "odd_size.mp4": {"pix_fmt": "yuv444p", "size": (321, 243)},
    "unaligned.mp4": {"size": (322, 242)},
    "slices.avi": {"options": {"slices": "3", "crf": "1"}},
    "old.wmv": {},
    "old.flv": {},
    "animation%d.gif": {"codec": "gif", "pix_fmt": "rgb8", "size": (160, 120)},
    "视频 é: 100%.MP4": {},
}


def stamps_however_reached(path):
    """The stamps read forwards, having checked the same pixels backwards and at random."""
    with open_video(path) as video:
        pictures = list(video)
        numbers = range(len(video))
        few_frames = 12 * video.width * video.height
        orders = {few_frames: numbers[::-1], 0: random.Random(0).sample(numbers, 10)}
        for cache_bytes, order in orders.items():
            with video.fork(cache_bytes=cache_bytes) as fork:
                for number in order:
                    assert np.array_equal(fork[number], pictures[number]), number
        assert (np.diff(video.footage.times) > 0).all()
        assert {picture.shape for picture in pictures} == {(video.height, video.width, 3)}
        return [read_stamp(picture) for picture in pictures]


def remux(source, target, change):
    """Copy the packets that `change` returns, given each one's number and the packet."""
    with av.open(source) as old, av.open(target, "w") as new:
        stream = new.add_stream_from_template(old.streams.video[0])
        for number, packet in enumerate(p for p in old.demux() if p.size):
            if change(number, packet):
                packet.stream = stream
                new.mux(packet)
    return target


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_file(tmp_path, name):
    written = write_clip(tmp_path / name.replace("%d", ""), FRAMES, **KINDS[name])
    path = written.rename(tmp_path / name)
    assert stamps_however_reached(path) == list(range(FRAMES))
    with open_video(path) as video:
        assert video.footage.rate == pytest.approx(30, abs=0.2)
        assert video.notice == ""


@pytest.mark.parametrize("name", ["clip.mp4", "clip.mkv", "clip.ts"])
def test_frames_keep_their_own_times(tmp_path, name):
    ticks = [0, 1, 2, 3, 7, 8, 20, 21, 22, 24, 25, 26, 27, 40]
    path = write_clip(tmp_path / name, len(ticks), ticks=ticks)
    assert stamps_however_reached(path) == list(range(len(ticks)))
    with open_video(path) as video:
        assert video.footage.times == pytest.approx(np.array(ticks) / 30, abs=0.001)
        assert video.footage.rate == pytest.approx(13 / (40 / 30), abs=0.01)
        assert video.notice == ""


def test_ntsc_rate_is_exact_despite_rounded_times(tmp_path):
    with open_video(write_clip(tmp_path / "clip.mkv", rate=Fraction(30000, 1001))) as video:
        assert video.footage.rate == pytest.approx(30000 / 1001, abs=1e-6)


def test_repeated_timestamps(tmp_path):
    def repeat(number, packet):
        packet.pts = packet.dts = packet.pts - number % 2 * packet.duration
        return True

    source = write_clip(tmp_path / "source.mp4", FRAMES, options={"bf": "0"})
    assert stamps_however_reached(remux(source, tmp_path / "a.mkv", repeat)) == list(range(FRAMES))


def test_decoding_times_passed_off_as_showing_times(tmp_path):
    def flatten(number, packet):
        packet.pts = packet.dts = number * 512
        return True

    path = remux(write_clip(tmp_path / "source.mp4", FRAMES), tmp_path / "a.mp4", flatten)
    assert stamps_however_reached(path) == list(range(FRAMES))


def test_every_packet_falsely_called_a_keyframe(tmp_path):
    def lie(number, packet):
        packet.is_keyframe = True
        return True

    source = write_clip(tmp_path / "source.avi", FRAMES, codec="mpeg4")
    assert stamps_however_reached(remux(source, tmp_path / "a.avi", lie)) == list(range(FRAMES))


def test_edit_list_hides_the_opening_frames(tmp_path):
    path = write_clip(tmp_path / "trimmed.mp4", FRAMES, ticks=range(-5, FRAMES - 5))
    assert stamps_however_reached(path) == list(range(5, FRAMES))


def test_clock_that_wraps(tmp_path):
    start = 2**33 // 3000 - 20
    path = write_clip(tmp_path / "clip.ts", FRAMES, ticks=range(start, start + FRAMES))
    assert stamps_however_reached(path) == list(range(FRAMES))


def test_joined_recordings_with_a_new_clock_and_size(tmp_path):
    first = write_clip(tmp_path / "first.ts", 20)
    second = write_clip(tmp_path / "second.ts", range(20, 40), size=(160, 120))
    path = tmp_path / "joined.ts"
    path.write_bytes(first.read_bytes() + second.read_bytes())
    assert stamps_however_reached(path) == list(range(40))
    with open_video(path) as video:
        assert video.footage.times == pytest.approx(np.arange(40) / 30)
        assert video.notice == ""


@pytest.mark.parametrize("kind", [OPEN_H264, OPEN_HEVC, MPEG2], ids=["h264", "hevc", "mpeg2"])
def test_recording_that_starts_between_keyframes(tmp_path, kind):
    path = write_clip(tmp_path / "clip.ts", FRAMES, **kind)
    with av.open(path) as file:
        fourth = [packet.pos for packet in file.demux()][3]
    path.write_bytes(path.read_bytes()[fourth:])
    assert stamps_however_reached(path) == list(range(12, FRAMES))


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("turns", range(4))
def test_rotated_and_mirrored_clips_are_upright(tmp_path, turns, mirrored):
    def stored(stamp, size):
        upright = picture_at(stamp)
        return np.rot90(upright[:, ::-1] if mirrored else upright, -turns)

    path = write_clip(
        tmp_path / "phone.mp4",
        4,
        size=SIZE[::-1] if turns % 2 else SIZE,
        paint=stored,
        prepare=lambda stream: stream.set_display_rotation(90 * turns, hflip=mirrored),
    )
    with open_video(path) as video:
        assert (video.width, video.height) == SIZE
        assert np.abs(video[3].astype(int) - picture_at(3)).mean() < 4
        assert video[3].flags.c_contiguous


@pytest.mark.parametrize("transfer", [16, 18], ids=["pq", "hlg"])
def test_hdr_is_not_pale(tmp_path, transfer):
    def tag(stream):
        stream.codec_context.color_trc, stream.codec_context.color_primaries = transfer, 9

    def saturation(**keywords):
        path = write_clip(tmp_path / "a.mkv", 2, codec="ffv1", pix_fmt="yuv420p10le", **keywords)
        with open_video(path) as video:
            return np.ptp(video[1][:200].astype(int), axis=2).mean()

    assert saturation(prepare=tag) > 1.2 * saturation()
