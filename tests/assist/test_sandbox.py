import pytest

from boxtrail.assist.sandbox import COVER_COLOUR, MOST_KEYFRAMES, RUN_UP, Occlusion, Sandbox
from boxtrail.errors import BoxtrailError, Cancelled
from boxtrail.geometry import Box, overlap
from boxtrail.project.changes import Run
from boxtrail.project.rows import Source, make_rows
from boxtrail.project.track import Track
from support.stage import walk, walking

PICTURES = [walking(frame) for frame in range(RUN_UP + 6)]


def sandbox(keyframe, tracked=()):
    frames = [keyframe, *tracked]
    sources = [Source.MANUAL] + [Source.TRACKED] * len(tracked)
    rows = make_rows(frames, [walk(frame) for frame in frames], source=sources)
    return Sandbox(PICTURES, Track(1, "walker", rows=rows), Run(1, "mrcnn", {}))


@pytest.mark.parametrize(
    ("keyframe", "tracked", "frame", "way"),
    [
        (2, [3, 4, 5], 5, [3, 4, 5]),
        (5, [2, 3, 4], 2, [4, 3, 2]),
        (0, range(1, RUN_UP + 6), RUN_UP + 5, range(6, RUN_UP + 6)),
        (4, [], 4, [4]),
    ],
)
def test_a_rerun_takes_a_short_way_to_the_frame(keyframe, tracked, frame, way):
    _, steps = sandbox(keyframe, tracked).run_to(frame)
    assert list(steps) == list(way)
    assert overlap(steps[frame].box, walk(frame)) > 0.6
    assert steps[frame].trace is not None


def test_only_the_nearest_keyframes_are_learnt():
    rows = make_rows(range(20), [walk(frame) for frame in range(20)])
    _, steps = Sandbox(PICTURES, Track(1, "walker", rows=rows), Run(1, "mrcnn", {})).run_to(20)
    taught = {sample.frame for sample in steps[20].memory if sample.by_user}
    assert taught == set(range(20 - MOST_KEYFRAMES, 20))


def test_no_cover_affects_the_next_or_the_picture():
    occlusion, box = Occlusion(sandbox(0, [1, 2]), 2), walk(2)
    picture, covered = occlusion.cover(Box(-5, -5, box.x + box.w / 2, 400))
    assert (picture[:, : int(box.x)] == COVER_COLOUR).all()
    assert covered.patches != occlusion.uncovered.patches
    picture, step = occlusion.cover(None)
    assert step.patches == occlusion.uncovered.patches
    assert (picture == walking(2)).all()


def test_it_can_be_stopped_and_needs_a_box():
    stopped = sandbox(0)
    stopped.cancelled.set()
    with pytest.raises(Cancelled):
        stopped.run_to(3)
    with pytest.raises(BoxtrailError, match="no box"):
        Sandbox(PICTURES, Track(1, "walker"), Run(1, "mrcnn", {})).run_to(3)
