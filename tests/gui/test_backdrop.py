import numpy as np
import pytest
from PySide6.QtCore import QRectF, QSize

from boxtrail.gui.backdrop import Backdrop, Placing
from boxtrail.gui.theme import CANVAS_COLOUR


@pytest.mark.parametrize("ratio", [1, 2])
@pytest.mark.parametrize(("zoom", "corner"), [(0.5, 7), (3, -80), (8, -250)])
def test_an_edge_in_the_picture_is_shown_where_a_box_on_it_is_drawn(qapp, zoom, corner, ratio):
    picture = np.zeros((80, 100, 3), np.uint8)
    picture[36:, 40:] = 255, 0, 100
    placing = Placing(QRectF(corner, corner, 100 * zoom, 80 * zoom), QSize(120, 100), ratio)
    image = Backdrop().image(picture, placing)
    x, y = (round(ratio * (corner + zoom * edge)) for edge in (40, 36))
    red = [image.pixelColor(*at).red() for at in ((x - 1, y + 9), (x + 9, y - 1))]
    assert max(red) < 128 < min(image.pixelColor(*at).red() for at in ((x, y + 9), (x + 9, y)))
    assert image.pixelColor(x + 9, y + 9).name() == "#ff0064"
    assert image.pixelColor(0, 0).name() == (CANVAS_COLOUR if corner > 0 else "#000000")


def test_a_picture_that_is_out_of_view_leaves_the_canvas_blank(qapp):
    placing = Placing(QRectF(-500, 0, 100, 80), QSize(120, 100), 1)
    image = Backdrop().image(np.zeros((80, 100, 3), np.uint8), placing)
    assert image.pixelColor(0, 0).name() == CANVAS_COLOUR
