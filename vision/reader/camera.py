"""Tells how far each die leans on the table, apart from what the camera's view adds.

To the judge, a flat die leans too: all dice one way if the camera is slanted, and each away from
the middle of the picture, the more so the wider the lens. Tilts are x and y, in radians.
"""

import math
from collections.abc import Sequence

import numpy as np

from vision.reading import Array, Die

# The picture's longer side over the focal length: from a long lens to one 85 degrees wide.
LENSES = np.linspace(0, 1.8, 7)
OVERRATED = 2  # of those lenses: how much wider one die alone may make it seem
OUTLIER = math.radians(25)  # a die that leans further says nothing about the camera
FEW = 2  # so few dice cannot outvote a cocked one, and need earlier dice to show the slant
RECENT = 7  # of those earlier dice, the last ones count, since the camera may have been moved
OFF_CENTRE = 0.25  # of the longer side; nearer the middle, too little of a side shows to read
SIDE_ANGLE = math.radians(50)  # the most that the nearest side can be turned from the lens


def _outward(centres: Array, frame: Array) -> Array:
    """By lens and die: the tilt that a flat die has to a camera that looks straight down."""
    offsets = LENSES[:, None, None] * (centres - frame / 2) / frame.max()
    reach = np.linalg.norm(offsets, axis=2, keepdims=True).clip(1e-9)
    tilts: Array = offsets / reach * np.arctan(reach)
    return tilts


def leans(centres: Array, tilts: Array, frame: Array, earlier: Sequence[Die] = ()) -> Array:
    """Each die's lean, under the lens and the slant that leave the dice flattest.

    The slants that are tried are none, and each that would make one of the dice flat. A slant
    counts as one more outlier, so it takes two dice to show one.
    """
    recent = list(earlier)[-RECENT:] if len(centres) <= FEW else []
    known = np.array([(die.x, die.y, *die.tilt) for die in recent]).reshape(-1, 4)
    every = np.vstack([np.hstack([centres, tilts]), known])
    unexplained = every[:, 2:] - _outward(every[:, :2], frame)
    slants = np.concatenate([np.zeros((len(LENSES), 1, 2)), unexplained], axis=1)
    by_camera = np.linalg.norm(unexplained[:, None] - slants[:, :, None], axis=3)
    errors = (by_camera.clip(max=OUTLIER) ** 2).sum(2)
    errors[:, 1:] += 1.01 * OUTLIER**2
    lens, slant = np.unravel_index(errors.argmin(), errors.shape)
    # The judge overrates a tilt where pips show on a side. If that side faces the lens, the die
    # is not cocked: leaning further outward would turn the side itself to the camera.
    wider = unexplained[lens : lens + OVERRATED + 1, : len(centres)]
    best: Array = np.linalg.norm(wider - slants[lens, slant], axis=2).min(0)
    return best


def faces_the_lens(centres: Array, frame: Array) -> Array:
    """By pairs of places: does the second lie where a flat die at the first shows its side?"""
    inward = (frame / 2 - centres)[:, None]
    steps = centres - centres[:, None]
    reach, lengths = np.linalg.norm(inward, axis=2), np.linalg.norm(steps, axis=2)
    toward = (steps * inward).sum(2) > math.cos(SIDE_ANGLE) * reach * lengths
    facing: Array = toward & (reach > OFF_CENTRE * frame.max())
    return facing
