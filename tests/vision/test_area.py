import numpy as np
import pytest

from vision.area import PlayArea
from vision.reading import Die

FRAME = np.zeros((480, 640, 3), np.uint8)


@pytest.mark.parametrize("shape", ["rectangle", "circle"])
@pytest.mark.parametrize(("left", "top"), [(64, 192), (256, 48)])
@pytest.mark.parametrize(("gap", "at_edge"), [(12, True), (16, False)])
def test_the_edge_is_as_wide_on_the_long_side_as_on_the_short(shape, left, top, gap, at_edge):
    area = PlayArea(shape, left / 640, top / 480, 1 - left / 640, 1 - top / 480)
    for x, y in [(left + gap, 240), (320, top + gap)]:
        assert area.has_at_edge(Die(1, x, y, 40, 1), FRAME, 0.35) == at_edge
