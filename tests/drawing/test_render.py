from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QFontDatabase

from boxtrail.assist.evidence import EvidenceCache
from boxtrail.drawing.render import render
from boxtrail.errors import Cancelled, InputError
from boxtrail.media import open_video, write_image
from boxtrail.project.rows import Source, make_rows
from boxtrail.project.track import Annotations, Track
from boxtrail.results import Overlay
from support.clips import picture_at, read_stamp, write_clip
from support.evidence import BOX, made_up_step

pytestmark = pytest.mark.usefixtures("qapp")
TRACK = Track(1, "cube", make_rows([1, 2], BOX, source=Source.TRACKED, run=5), "#ffffff")


@pytest.fixture
def video(tmp_path):
    with open_video(write_clip(tmp_path / "clip.mp4", 4)) as video:
        yield video


def rendered(video, target, frames=None, tracks=(TRACK,), **options):
    annotations = Annotations(video.footage, tuple(tracks))
    render(annotations, video, target, frames or video.footage.frames(), overwrite=True, **options)
    with open_video(target) as result:
        return list(result), result.footage


def still(video, frame, **options):
    return rendered(video, video.path.with_name("a.png"), range(frame, frame + 1), **options)[0][0]


def has_outline(picture, box):
    x, y, w, h = map(round, box)
    sides = picture[[y + h // 2, y + h // 2, y + h], [x, x + w, x + w // 2]]
    return sides.min() > 200


@pytest.mark.parametrize("name", ["out.mp4", "out.gif"])
def test_boxes_are_on_their_own_frames(name, video, tmp_path):
    pictures, _ = rendered(video, tmp_path / name)
    assert [has_outline(picture, BOX) for picture in pictures] == [False, True, True, False]


def test_nothing_else_changes_and_hidden_objects_stay_hidden(video):
    changed = (still(video, 1) != video[1]).any(axis=2)
    assert changed.any() and not changed[75:].any() and not changed[34:66, 44:76].any()
    assert np.array_equal(still(video, 1, tracks=[replace(TRACK, hidden=True)]), video[1])


@pytest.mark.parametrize(
    ("rate", "ticks"), [("30000/1001", range(6)), (30, [0, 1, 2, 9, 10, 30])], ids=["NTSC", "gaps"]
)
@pytest.mark.parametrize(("name", "tolerance"), [("out.mp4", 1e-4), ("out.gif", 0.0051)])
def test_the_timing_is_the_sources(name, tolerance, rate, ticks, tmp_path):
    with open_video(write_clip(tmp_path / "clip.mp4", 6, rate=rate, ticks=ticks)) as video:
        pictures, footage = rendered(video, tmp_path / name, range(1, 6))
        times = video.footage.times[1:]
    assert list(map(read_stamp, pictures)) == [1, 2, 3, 4, 5]
    assert footage.times == pytest.approx(times - times[0], abs=tolerance)


def test_a_large_gif_is_scaled_down_with_its_boxes(tmp_path):
    with open_video(write_clip(tmp_path / "clip.mp4", 2, (1600, 400))) as video:
        pictures, footage = rendered(video, tmp_path / "out.gif")
    assert footage.size == (800, 200)
    assert has_outline(pictures[1], np.divide(BOX, 2))


def test_a_rotated_clip_is_rendered_upright(tmp_path):
    clip = write_clip(
        tmp_path / "clip.mp4",
        2,
        (240, 320),
        paint=lambda frame, size: np.rot90(picture_at(frame), -1),
        prepare=lambda stream: stream.set_display_rotation(90),
    )
    with open_video(clip) as video:
        pictures, footage = rendered(video, tmp_path / "out.mp4")
    assert footage.size == (320, 240)
    assert read_stamp(pictures[1]) == 1 and has_outline(pictures[1], BOX)


@pytest.mark.parametrize("labels", [("é", "è"), ("<b>a</b>", "<i>a</i>"), ("人", "车")])
def test_labels_are_drawn_as_written(labels, video):
    if "人" in labels and not QFontDatabase.families(QFontDatabase.WritingSystem.SimplifiedChinese):
        pytest.skip("no Chinese font is installed")
    one, other = (still(video, 1, tracks=[replace(TRACK, label=label)]) for label in labels)
    assert (one != other).any()  # a missing glyph is the same empty square for both


def test_each_overlay_is_painted_where_the_cache_has_it_and_reported_where_not(video, tmp_path):
    with closing(EvidenceCache()) as evidence:
        evidence.put(5, 1, made_up_step())
    looks = [still(video, 1, overlays=chosen) for chosen in ([], *([each] for each in Overlay))]
    assert len({look[:100].tobytes() for look in looks}) == 4
    annotations = Annotations(video.footage, (TRACK,))
    (note,) = render(annotations, video, tmp_path / "out.mp4", range(4), [Overlay.PATCHES])
    assert "missing on 1 frame:" in note


def test_a_cancelled_render_leaves_the_earlier_file(video, tmp_path):
    def cancel(done, total):
        raise Cancelled

    (target := tmp_path / "out.mp4").write_text("mine")
    with pytest.raises(Cancelled):
        rendered(video, target, progress=cancel)
    assert target.read_text() == "mine"
    assert sorted(tmp_path.iterdir()) == [video.path, target]


def test_a_still_is_never_added_to_the_folder_that_is_the_video(tmp_path):
    write_image(tmp_path / "1.png", picture_at(0))
    with open_video(tmp_path) as video, pytest.raises(InputError, match="own video"):
        rendered(video, tmp_path / "0.png")
