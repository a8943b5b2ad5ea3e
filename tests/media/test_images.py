import struct

import cv2
import numpy as np
import pytest

from boxtrail.errors import BoxtrailError
from boxtrail.media import open_video, write_image
from support.clips import SIZE, picture_at, read_stamp


def fill(folder, names):
    folder.mkdir(parents=True, exist_ok=True)
    for stamp, name in enumerate(names):
        write_image(folder / name, picture_at(stamp))
    return folder


@pytest.mark.parametrize(
    "names",
    [
        ("1.jpg", "2.jpg", "10.jpg"),
        ("000060.jpg", "000061.JPG", "000100.png"),
        ("shot_9.png", "Shot_10.png", "shot_11.PNG"),
        ("图 é2.png", "图 é10.png", "图 é100%d.png"),
    ],
)
def test_natural_order_without_stray_files(tmp_path, names):
    folder = fill(tmp_path / "视频", names)
    for stray in ("notes.txt", "._1.jpg", "Thumbs.db"):
        (folder / stray).write_text("not an image")
    (folder / "old.png").mkdir()
    with open_video(folder) as video:
        assert [read_stamp(picture) for picture in video] == [0, 1, 2]
        assert video.footage.names == names


def test_benchmark_layout_and_moving_it(tmp_path):
    fill(tmp_path / "Car" / "img", ["1.png", "2.png"])
    before = open_video(tmp_path / "Car").footage
    moved = (tmp_path / "Car").rename(tmp_path / "Moved")
    assert (before.length, before.fingerprint) == (2, open_video(moved).footage.fingerprint)
    write_image(moved / "img" / "2.png", picture_at(9))
    assert open_video(moved).footage.fingerprint != before.fingerprint


def test_single_image_keeps_every_pixel(tmp_path):
    write_image(tmp_path / "é.png", picture_at(3))
    with open_video(tmp_path / "é.png") as video:
        assert len(video) == 1
        assert np.array_equal(video[0], picture_at(3))


def test_deep_images_share_one_scale(tmp_path):
    for number, level in enumerate([1000, 4095, 2048]):
        cv2.imwrite(str(tmp_path / f"{number}.png"), np.full((8, 8), level, np.uint16))
    assert [picture[0, 0].tolist() for picture in open_video(tmp_path)] == [
        [62] * 3,
        [255] * 3,
        [128] * 3,
    ]


def test_grey_and_alpha_become_rgb(tmp_path):
    cv2.imwrite(str(tmp_path / "1.png"), np.full((8, 8), 90, np.uint8))
    cv2.imwrite(str(tmp_path / "2.png"), np.full((8, 8, 4), (10, 20, 30, 255), np.uint8))
    assert [picture[0, 0].tolist() for picture in open_video(tmp_path)] == [[90] * 3, [30, 20, 10]]


def test_exif_rotation(tmp_path):
    path = tmp_path / "1.jpg"
    write_image(path, np.rot90(picture_at(5)))
    exif = b"Exif\0\0MM\0*" + struct.pack(">IHHHIHHI", 8, 1, 0x0112, 3, 1, 6, 0, 0)
    data = path.read_bytes()
    path.write_bytes(data[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + data[2:])
    with open_video(tmp_path) as video:
        assert (video.footage.size, read_stamp(video[0])) == (SIZE, 5)


def test_bad_images_are_named_and_spare_the_rest(tmp_path):
    fill(tmp_path, ["0.png", "1.png", "2.png", "3.jpg", "4.png", "5.png"])
    write_image(tmp_path / "1.png", picture_at(1, (160, 120)))
    (tmp_path / "2.png").write_bytes(b"")
    (tmp_path / "3.jpg").write_bytes((tmp_path / "3.jpg").read_bytes()[:3000])
    with open_video(tmp_path) as video:
        len(video)
        (tmp_path / "4.png").unlink()
        messages = ["1.png is 160 × 120", "2.png is damaged", "3.jpg is damaged", "4.png cannot"]
        for number, message in enumerate(messages, 1):
            with pytest.raises(BoxtrailError, match=message):
                video[number]
        assert read_stamp(video[5]) == 5


def test_folder_without_images(tmp_path):
    with pytest.raises(BoxtrailError, match="holds no images"):
        open_video(tmp_path)


def test_unknown_image_suffix(tmp_path):
    with pytest.raises(BoxtrailError, match=r"\.png or \.jpg"):
        write_image(tmp_path / "a.txt", picture_at(0))
