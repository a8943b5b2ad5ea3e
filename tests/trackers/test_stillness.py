import pytest

from boxtrail.geometry import Box
from boxtrail.trackers.sampling import grown
from boxtrail.trackers.stillness import Anchor
from support.stage import GROUND, noisy, pasted, thing


@pytest.mark.parametrize("side", [14, 40, 150])
def test_noise_is_not_motion(side):
    box = Box(50, 40, side, side)
    picture = pasted(GROUND, box)
    anchor = Anchor.at(noisy(picture, 0), box)
    assert all(anchor.holds(noisy(picture, seed)) for seed in range(1, 40))


def test_a_small_move_a_growth_and_another_look_all_show():
    box = Box(50, 40, 40, 40)
    anchor = Anchor.at(pasted(GROUND, box), box)
    assert not anchor.holds(pasted(GROUND, box.moved(0.8, 0)))
    assert not anchor.holds(pasted(GROUND, grown(box, 1.04)))
    assert not anchor.holds(pasted(GROUND, box, thing(9)))
