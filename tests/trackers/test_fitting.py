"""The measurements that both trackers' boxes are fitted by."""

import numpy as np
import pytest

from boxtrail.geometry import Box, overlap
from boxtrail.trackers.alignment import aligned
from boxtrail.trackers.flow import Surroundings
from boxtrail.trackers.foreground import Foreground
from boxtrail.trackers.mdt.lasting import LastingDetail
from boxtrail.trackers.mdt.size import SizeFilter
from boxtrail.trackers.memory import Memory, Samples, thumbnail
from boxtrail.trackers.sampling import grown
from support.stage import GROUND, pasted

BOX = Box(100, 80, 60, 60)
PICTURE = pasted(GROUND, BOX)


def test_a_drifted_box_is_aligned_with_the_users_and_one_on_something_else_is_left():
    nothing = np.zeros(0)
    memory = Memory(1 << 20).with_users(Samples(0, nothing, nothing, (thumbnail(PICTURE, BOX, 0),)))
    box = grown(BOX.moved(1, -1), 1.03)
    for _ in range(6):
        box = aligned(memory, PICTURE, box, 1)
    assert overlap(box, BOX) > 0.97
    assert aligned(memory, GROUND, BOX, 1) == BOX


@pytest.mark.parametrize("factor", [0.88, 1, 1.15])
def test_the_size_filter_finds_the_size(factor):
    size, box, truth = SizeFilter(), BOX, grown(BOX, factor)
    size.learn(PICTURE, BOX, 1)
    for _ in range(6):
        box = size.followed(pasted(GROUND, truth), box)
    assert box.w == pytest.approx(truth.w, rel=0.03)


def test_flow_tells_the_targets_motion_from_the_backgrounds():
    later = pasted(np.roll(GROUND, -3, axis=1), BOX.moved(4, 2))
    change, _, background = Surroundings.of(PICTURE, BOX).flow(later, np.ones(4, bool))
    assert change[:2] == pytest.approx((4, 2), abs=0.4)
    assert background == pytest.approx((-3, 0), abs=0.4)


def test_grey_footage_with_a_tint_is_not_colourful():
    foreground = Foreground()
    foreground.learn(PICTURE[..., :1] // 2 + np.array([0, 3, 6], np.uint8), BOX, 1)
    assert foreground.colourful == 0


@pytest.mark.parametrize(("shift", "least", "most"), [(0, -1, 1), (-25, 4, 25)])
def test_lasting_detail_points_to_a_target_that_the_box_half_misses(shift, least, most):
    detail = LastingDetail()
    for frame in range(20):
        picture = pasted(np.roll(GROUND, 7 * frame, axis=1), BOX)
        across, down = detail.offset(picture, BOX.moved(shift, 0))
    assert least < across < most and abs(down) < 1
