"""Draws a person's arm from above in each grip, as a relief of rounded limbs."""

from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from vision.reading import Array
from vision.render.hand import any_skin
from vision.render.paint import Rng, any_colour, blur, noise, to_bytes
from vision.render.surface import any_surface
from vision.training.table.scene import Grip

PALM = 36  # pixels across the palm
TALL, WIDE = 3 * PALM, 10 * PALM
MIDDLE = np.array([8 * PALM, 1.5 * PALM])  # of the palm; the fingers point right
KNUCKLES = ((0.45, -0.36), (0.5, -0.12), (0.46, 0.13), (0.38, 0.36), (-0.25, -0.42))  # thumb last
# In palm widths: how far each finger shows, how far they splay, and the place that is gripped.
GRIPS: dict[Grip, tuple[tuple[float, ...], float, tuple[float, float]]] = {
    "fist": ((0.2, 0.2, 0.2, 0.15, 0.5), 0.05, (0.2, 0)),
    "open": ((0.85, 0.95, 0.9, 0.7, 0.8), 0.22, (0.5, 0)),
    "palm": ((0.6, 0.7, 0.65, 0.5, 0.7), 0.1, (0.3, 0)),
    "point": ((0.9, 0.2, 0.15, 0.1, 0.45), 0.05, (1.5, -0.42)),
    "pinch": ((0.65, 0.55, 0.35, 0.25, 1.1), 0.1, (1.0, -0.58)),
    "claw": ((0.5, 0.55, 0.5, 0.4, 0.7), 0.15, (0.65, 0)),
    "cup": ((0.5, 0.5, 0.4, 0.3, 0.8), 0.2, (1.1, 0)),
}


@lru_cache(64)
def palm_width(person: int) -> float:
    """In die widths, from a small child's with large dice to a man's with small ones."""
    return float(np.random.default_rng([person, 1]).uniform(3.2, 5.8))


def _limb(relief: Array, start: Array, end: Array, radius: float) -> None:
    ends = np.array([start, end]) * PALM + MIDDLE
    radius *= PALM
    left, top = (ends.min(0) - radius).clip(0).astype(int)
    right, bottom = (ends.max(0) + radius + 2).astype(int)
    part = relief[top:bottom, left:right]
    y, x = np.ogrid[: part.shape[0], : part.shape[1]]
    x, y, way = x + left - ends[0, 0], y + top - ends[0, 1], ends[1] - ends[0]
    along = ((x * way[0] + y * way[1]) / (way @ way + 1e-6)).clip(0, 1)
    squared = radius**2 - (x - along * way[0]) ** 2 - (y - along * way[1]) ** 2
    np.maximum(part, np.sqrt(squared.clip(0)), out=part)


def _hand(grip: Grip, rng: Rng) -> Array:
    relief = np.zeros((TALL, WIDE), np.float32)
    lengths, splay, held = GRIPS[grip]
    wrist, thick = np.array([-0.6, 0]), rng.uniform(0.1, 0.14)
    _limb(relief, wrist, np.array([-9, rng.normal(0, 0.4)]), rng.uniform(0.3, 0.45))
    for knuckle, length, way in zip(
        np.array(KNUCKLES), lengths, (-1, -0.3, 0.4, 1.2, -3.5), strict=True
    ):
        angle = way * splay * rng.uniform(0.6, 1.4) + rng.normal(0, 0.05)
        tip = knuckle + length * rng.uniform(0.9, 1.1) * np.array([np.cos(angle), np.sin(angle)])
        _limb(relief, wrist + knuckle * [0, 0.4], knuckle, thick + rng.uniform(0.03, 0.09))
        _limb(relief, knuckle, tip, thick)
    if grip == "cup":
        _limb(relief, np.array(held), np.array(held), 0.68)
    return relief


def _cloth(rng: Rng) -> Array:
    if rng.random() < 0.5:
        return np.broadcast_to(any_colour(rng), (TALL, WIDE, 3))
    return np.tile(any_surface(rng, TALL), (1, 4, 1))[:, :WIDE]


@lru_cache(64)
def _looks(person: int) -> tuple[Array, Array, Array, int]:
    """Their skin, sleeve and cup, and the column at which the sleeve ends."""
    rng = np.random.default_rng(person)
    skin = any_skin(rng) if rng.random() < 0.93 else any_colour(rng)
    skin = skin + (skin.mean() - skin) * rng.uniform(-0.4, 0.5)
    marks = rng.uniform(0, 0.22) * noise(rng, TALL, WIDE, rng.uniform(10, 30), 2)
    marks += rng.uniform(0, 0.12) * noise(rng, TALL, WIDE, rng.uniform(2, 6), 2)
    cuff = int(MIDDLE[0] - PALM * rng.uniform(0.6, 2)) if rng.random() < 0.4 else 1
    return np.exp(marks)[..., None] * skin, _cloth(rng), _cloth(rng), cuff


def _real_hand(photo: Path) -> tuple[Array, Array]:
    """From a photo of a raised hand on a pale ground: its shading and its cover, as a sprite's."""
    picture = cv2.rotate(np.asarray(cv2.imread(str(photo))), cv2.ROTATE_90_CLOCKWISE)
    redness = cv2.cvtColor(blur(picture, 0.8), cv2.COLOR_BGR2YCrCb)[..., 1]
    mask = cv2.threshold(redness, 0, 255, cv2.THRESH_OTSU)[1]
    _, radius, _, middle = cv2.minMaxLoc(cv2.distanceTransform(mask, cv2.DIST_L2, 3))
    warp: Array = cv2.getRotationMatrix2D(middle, 0, PALM * 0.55 / radius)
    warp[:, 2] += MIDDLE - middle
    shading = picture / np.array(cv2.mean(picture, mask)[:3], np.float32)
    layers = cv2.warpAffine(np.dstack([shading, mask / np.float32(255)]), warp, (WIDE, TALL))
    return layers[..., :3], layers[..., 3]


@lru_cache(64)
def arm_sprite(
    person: int, grip: Grip, photo: Path | None = None, tint: tuple[float, ...] | None = None
) -> tuple[Array, Array]:
    """Colour times cover with the cover as a fourth channel, and the place that is gripped.

    The hand is cut from the `photo`, if there is one. A `tint` takes the place of their own skin.
    """
    skin, sleeve, cup, cuff = _looks(person)
    skin = skin * tint / skin.mean((0, 1)) if tint else skin
    relief = _hand(grip, np.random.default_rng([person, list(GRIPS).index(grip)]))
    rng, paint, held = np.random.default_rng([person, 9]), skin.copy(), np.array(GRIPS[grip][2])
    _limb(relief[:, :cuff], np.array([-9, 0]), np.zeros(2), rng.uniform(0.5, 0.75))
    paint[:, :cuff] = sleeve[:, :cuff]
    if grip == "cup":
        centre = (held * PALM + MIDDLE).astype(int).tolist()
        disc = cv2.circle(np.zeros((TALL, WIDE), np.uint8), centre, int(0.67 * PALM), (1,), -1)
        paint[disc > 0] = cup[disc > 0]
    down, across = np.gradient(blur(relief, rng.uniform(0.3, 1.6)))
    lamp = rng.normal(0, 0.5, 2)
    lit = (1 - across * lamp[0] - down * lamp[1]) / np.sqrt(1 + across**2 + down**2)
    shade = 1 + rng.uniform(0.25, 0.95) * (lit.clip(0, 1.3) - 1)
    cover = blur((relief > 0).astype(np.float32), 0.5)
    paint, gripped = paint * shade[..., None], held * PALM + MIDDLE
    if photo:
        shading, outline = _real_hand(photo)
        hand = np.s_[:, int(MIDDLE[0] - PALM / 2) :]
        paint[hand], cover[hand] = (skin * shading)[hand], outline[hand]
        if grip in ("point", "pinch"):
            tip = np.flatnonzero(cover.max(0) > 0.5)[-1]
            gripped = np.array([tip, cover[:, tip].argmax()], float)
    sprite = to_bytes(np.dstack([paint.clip(0, 1) * cover[..., None], cover]))
    if person % 2:  # left-handed
        return cv2.flip(sprite, 0), np.array([gripped[0], TALL - gripped[1]])
    return sprite, gripped
