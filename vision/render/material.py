"""What shows in a die besides its pips: swirls, glitter, grain, wear, print and logos.

Points are columns of x, y and z in the die's own frame, from -1 to 1.
"""

import cv2
import numpy as np

from vision.reading import Array
from vision.render.paint import Rng, lettering, log_uniform, noise

STAMP = 48  # pixels across the mask of what is printed on a face


def waves(points: Array, frequency: float, rng: Rng) -> Array:
    """Smooth noise of about unit spread, which runs on around the die's edges."""
    phases = rng.normal(0, frequency, (8, 3)) @ points + rng.uniform(0, 2 * np.pi, (8, 1))
    total: Array = np.sin(phases.astype(np.float32)).sum(0) / 2
    return total


def marbled(points: Array, rng: Rng) -> Array:
    """How much of a second colour is at each point. `glittering` and `grained` give the same."""
    swirl = np.sin(waves(points, rng.uniform(0.6, 2), rng) * rng.uniform(1, 4))
    return (0.5 + 0.5 * swirl) ** log_uniform(rng, 0.7, 5)


def glittering(points: Array, rng: Rng) -> Array:
    return (2 * (waves(points, rng.uniform(12, 30), rng) - rng.uniform(0.4, 1.5))).clip(0, 1)


def grained(points: Array, rng: Rng) -> Array:
    rings = rng.normal(0, rng.uniform(4, 14), 3) @ points + waves(points, 1, rng)
    grain: Array = (0.5 + 0.5 * np.sin(rings)) ** 2
    return grain


def serial_number(face: int, rng: Rng) -> Array:
    """Lines of print where the face's pips leave room, or a name in a ring around them."""
    mask = np.zeros((STAMP, STAMP), np.float32)
    if face < 3 and rng.random() < 0.3:
        return _ring_of_letters(rng)
    rows = {1: [-0.58, 0.58], 2: [-0.3, 0.05, 0.4], 3: [-0.6, 0.6], 5: [-0.6, 0.6]}.get(face, [0])
    for row in rng.permutation(rows)[: rng.integers(1, len(rows) + 1)]:
        tall, wide = int(STAMP * rng.uniform(0.11, 0.24)), int(STAMP * rng.uniform(0.4, 0.85))
        text = lettering(rng, int(wide / tall * rng.uniform(1, 1.7)) + 1, wide, tall)
        top, left = int((row + 1) * STAMP / 2 - tall / 2), (STAMP - wide) // 2
        mask[top : top + tall, left : left + wide] = text
    if face == 2:  # between the pips, along the other diagonal
        turn = cv2.getRotationMatrix2D((STAMP / 2, STAMP / 2), rng.choice([0, 45, 45]), 1)
        return cv2.warpAffine(mask, turn, (STAMP, STAMP))
    return mask


def _ring_of_letters(rng: Rng) -> Array:
    band = np.zeros((160, STAMP // 2), np.float32)
    inner, tall, long = (int(rng.integers(*span)) for span in ((9, 15), (5, 9), (70, 160)))
    band[:long, inner : inner + tall] = lettering(rng, long // 11, long, tall).T
    middle, flags = STAMP / 2, cv2.WARP_INVERSE_MAP | cv2.WARP_FILL_OUTLIERS | cv2.INTER_LINEAR
    return cv2.warpPolar(band, (STAMP, STAMP), (middle, middle), middle, flags)


def logo(rng: Rng) -> Array:
    """A crest, a star or a word that fills most of a face."""
    line = np.linspace(-1, 1, STAMP, dtype=np.float32) / rng.uniform(0.55, 0.85)
    reach, angle = np.hypot(line, line[:, None]), np.arctan2(line, line[:, None])
    kind = rng.random()
    if kind < 0.55:
        blots = noise(rng, STAMP, STAMP, rng.uniform(4, 9))
        blots = (blots + blots[:, ::-1]) / 1.4 if rng.random() < 0.6 else blots
        mask = (reach < 1 + 0.2 * blots) & (blots > rng.uniform(-0.6, 0.3))
    elif kind < 0.8:
        rays = np.abs(np.cos(angle * rng.integers(3, 9) / 2)) ** rng.uniform(1, 4)
        mask = (reach < 0.4 + 0.7 * rays) & (reach > rng.choice([0, 0.25]))
    else:
        tall, wide = int(rng.integers(6, 15)), int(rng.integers(15, 21))
        word = lettering(rng, int(rng.integers(2, 5)), 2 * wide, 2 * tall)
        mask = np.pad(word, [(STAMP // 2 - tall,) * 2, (STAMP // 2 - wide,) * 2]) > 0.5
    border = (np.abs(reach - 1.05) < 0.07) & (rng.random() < 0.3)
    return np.asarray(mask | border, np.float32)


def printed(masks: list[Array], points: Array, axis: Array) -> Array:
    """How much ink lies on each point, given a mask for the faces along each axis."""
    each = np.arange(points.shape[1])
    cells = ((points + 1) * STAMP / 2).astype(int).clip(0, STAMP - 1)
    return np.stack(masks)[axis, cells[(axis + 1) % 3, each], cells[(axis + 2) % 3, each]]
