"""What could be better in a camera's picture: light, glare, focus and the size of the dice."""

from statistics import median
from typing import Literal

import numpy as np

from vision.area import PlayArea
from vision.reader.nets import cut, sharpness, shrink
from vision.reading import Array, Reading

Tip = Literal["dark", "glare", "no_dice", "small", "soft", "doubt"]

THUMBNAIL = 160, 120  # pixels; enough to judge the light by
DARK = 70  # the level, out of 255, that the brightest parts of the picture should pass
GLARE = 0.03  # the share of the table that may be burnt out
SOFT = 0.28  # the least sharpness of a die that is in focus
SMALL = 1 / 32  # of the picture's longer side, which leaves a margin above the reader's limit
SMALL_PIXELS = 30


def _light(frame: Array, reading: Reading, area: PlayArea) -> list[Tip]:
    small = shrink(frame, *THUMBNAIL)
    x, y = np.meshgrid(*((np.arange(side) + 0.5) / side for side in THUMBNAIL))
    inside = area.depth(x, y) > 0
    bare = inside.copy()  # white dice may burn out and still be read
    for die in reading.dice:
        bare &= np.hypot(x * frame.shape[1] - die.x, y * frame.shape[0] - die.y) > 0.9 * die.size
    if np.quantile(small.max(2)[inside], 0.999) < DARK:
        return ["dark"]
    return ["glare"] if (small.min(2)[bare] > 248).sum() > GLARE * bare.sum() else []


def picture_tips(frame: Array, reading: Reading, area: PlayArea) -> list[Tip]:
    """Nothing, for a good picture."""
    tips = _light(frame, reading, area)
    if not reading.dice:
        return [*tips, "no_dice"]
    if median(die.size for die in reading.dice) < max(SMALL_PIXELS, SMALL * max(frame.shape)):
        tips.append("small")
    elif median(sharpness(np.stack([cut(frame, d.x, d.y, d.size) for d in reading.dice]))) < SOFT:
        tips.append("soft")
    if any(die.doubt for die in reading.dice):
        tips.append("doubt")
    return tips
