import os
import select
import socket
import wave

import av
import numpy as np
import pytest

from boxtrail.errors import BoxtrailError
from boxtrail.media import open_video
from support.clips import read_stamp, write_clip

FAST_START = {"muxer_options": {"movflags": "faststart"}}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gone.mp4", None, "does not exist"),
        ("empty.mp4", b"", "is empty"),
        ("noise.mp4", bytes(range(256)) * 20, "not a video"),
        ("notes.txt", b"Some plain words.\n" * 500, "not a video"),
        ("100%.avi", b"Some plain words.\n", "not a video"),
        ("photo.png", b"Some plain words.\n", "not an image"),
    ],
)
def test_what_is_no_video_is_refused(tmp_path, name, content, message):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(BoxtrailError, match=f"{name}.*{message}"):
        open_video(tmp_path / name)


def test_sound_alone_is_refused(tmp_path):
    with wave.open(str(tmp_path / "talk.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(16000))
    with pytest.raises(BoxtrailError, match="sound but no video"):
        open_video(tmp_path / "talk.wav")


@pytest.mark.skipif(os.name == "nt", reason="names cannot hold a colon")
def test_a_name_is_never_a_protocol(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_clip(tmp_path / "a.ts", 3)
    write_clip(tmp_path / "concat:a.ts", 5)
    with open_video("concat:a.ts") as video:
        assert len(video) == 5


def test_a_playlist_cannot_reach_the_network(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.ts"
        lines = ["#EXTM3U", "#EXT-X-TARGETDURATION:1", "#EXTINF:1,", address, "#EXT-X-ENDLIST"]
        (tmp_path / "list.m3u8").write_text("\n".join(lines))
        with pytest.raises(BoxtrailError, match="not a video"):
            open_video(tmp_path / "list.m3u8")
        assert select.select([server], [], [], 0)[0] == []


def test_mp4_that_lost_its_index(tmp_path):
    path = write_clip(tmp_path / "clip.mp4")
    path.write_bytes(path.read_bytes()[:-2000])
    with pytest.raises(BoxtrailError, match="cut short"):
        open_video(path)


@pytest.mark.parametrize("packet", [25, 26, 27, 30])
@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi", "a.flv", "a.h264", "a.webm"])
def test_cut_file_gives_the_frames_it_has(tmp_path, name, packet):
    path = write_clip(tmp_path / name, 48, **(FAST_START if name == "a.mp4" else {}))
    with open_video(path) as video:
        whole = list(video)
    with av.open(path) as file:
        middles = [p.pos + p.size // 2 for p in file.demux() if p.size]
    path.write_bytes(path.read_bytes()[: middles[packet]])
    with open_video(path) as video:
        assert packet - 3 <= len(video) <= packet
        assert f"cut short: it has {len(video)} " in video.notice
        for number in reversed(range(len(video))):
            assert np.array_equal(video[number], whole[number]), number


def test_damaged_frame_is_named_and_spares_the_rest(tmp_path):
    path = write_clip(tmp_path / "clip.mp4", 36, options={"bf": "0"})
    with av.open(path) as file:
        packet = list(file.demux())[23]
    with path.open("r+b") as file:
        file.seek(packet.pos)
        file.write(b"\xff" * packet.size)
    with open_video(path) as video:
        with pytest.raises(BoxtrailError, match=r"Frame 23 of .* is damaged"):
            video[23]
        assert [read_stamp(video[n]) for n in (22, 24, 35, 12)] == [22, 24, 35, 12]


def test_patched_picture_is_reported(tmp_path):
    path = write_clip(tmp_path / "clip.avi", codec="mpeg4")
    with av.open(path) as file:
        keyframe = list(file.demux())[12]
    with path.open("r+b") as file:
        file.seek(keyframe.pos + keyframe.size // 2)
        file.write(bytes(keyframe.size // 4))
    with open_video(path) as video:
        assert len(list(video)) == 30
        assert "damaged in places" in video.notice


def test_file_replaced_while_open_is_noticed(tmp_path):
    with open_video(write_clip(tmp_path / "clip.mp4")) as video:
        assert len(video) == 30
        write_clip(video.path, range(100, 130))
        with pytest.raises(BoxtrailError, match="has changed"):
            video[20]
