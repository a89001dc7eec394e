"""Draws a hand and forearm, seen from above."""

import cv2
import numpy as np

from vision.reading import Array
from vision.render.paint import BLACK, Rng, blur, colour, noise, paste, to_bytes

PALM = 48  # pixels across the palm in an arm's sprite
PALM_AT = (PALM * 10, PALM * 1.5)

# Each finger's knuckle (along the hand, across it), length and splay. Lengths are in palm widths.
FINGERS = (
    (0.4, -0.36, 0.8, -1),
    (0.48, -0.12, 0.9, -0.3),
    (0.45, 0.13, 0.85, 0.4),
    (0.36, 0.37, 0.65, 1.2),
    (-0.2, -0.42, 0.75, -3),
)


def any_skin(rng: Rng) -> Array:
    return colour(rng.uniform(0.02, 0.08), rng.uniform(0.25, 0.6), rng.uniform(0.3, 0.95))


def draw_hand(
    canvas: Array, centre: Array, heading: float, palm: float, skin: Array, spread: float, rng: Rng
) -> Array:
    """Draw a hand whose palm is `palm` pixels wide, and return its mask.

    The fingers point along `heading`. `spread` runs from 0, a fist, to 1, wide open.
    """
    height, width = canvas.shape[:2]
    shrink = max(1.0, palm / 48)  # hands are smooth, so they are shaded small and enlarged
    shape = (int(height / shrink), int(width / shrink))
    turn = np.array([[np.cos(heading), np.sin(heading)], [-np.sin(heading), np.cos(heading)]])
    mask = np.zeros(shape, np.uint8)

    def limb(start: tuple[float, float], end: tuple[float, float], thick: float) -> None:
        a, b = ((np.array([start, end]) @ turn * palm + centre) / shrink).astype(int).tolist()
        cv2.line(mask, a, b, (255,), max(1, int(thick * palm / shrink)), cv2.LINE_AA)

    limb((-0.4, 0), (-2 * (height + width) / palm, 0), 0.72)
    limb((-0.2, 0), (0.12, 0), 1.0)
    for along, across, length, splay in FINGERS:
        angle, reach = splay * 0.25 * spread, length * (0.4 + 0.6 * spread)
        tip = (along + reach * np.cos(angle), across + reach * np.sin(angle))
        limb((along, across), tip, 0.22)

    depth = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3) * shrink / palm * 7, 1)
    shade = 0.55 + 0.45 * np.sqrt(depth) + 0.04 * noise(rng, *shape, 5)
    alpha: Array = mask.astype(np.float32) / 255
    dusk = cv2.resize(blur(alpha, palm / shrink / 7) * 0.3, (width, height))
    paste(canvas, BLACK, dusk, int(palm / 8), int(palm / 8))
    alpha = cv2.resize(alpha, (width, height))
    paint = (shade[..., None] * skin).clip(0, 1).astype(np.float32)
    paste(canvas, cv2.resize(paint, (width, height)), alpha)
    return alpha


def draw_fingers(canvas: Array, tip: Array, heading: float, width: float, rng: Rng) -> Array:
    """Draw one to four rounded fingers, the first of which ends at `tip`, and return their mask."""
    y, x = np.mgrid[: canvas.shape[0], : canvas.shape[1]].astype(np.float32)
    skin, shading, hidden = any_skin(rng), rng.uniform(0.2, 0.8), np.zeros_like(x)
    for _ in range(rng.integers(1, 5)):
        cos, sin = float(np.cos(heading)), float(np.sin(heading))
        right, down = (x - float(tip[0])) * 2 / width, (y - float(tip[1])) * 2 / width
        along, across = right * cos + down * sin + 1, down * cos - right * sin
        reach = np.hypot(along.clip(0), across)
        alpha = ((1 - reach) * width / 2 + 0.5).clip(0, 1)
        shade = 1 - shading * (1 - np.sqrt((1 - reach**2).clip(0)))
        nail = np.hypot(along / 1.3, across) < rng.choice([0, 0.6])
        paste(canvas, BLACK, blur(alpha, width / 5) * rng.uniform(0, 0.6), 2, 2)
        paste(canvas, (shade + 0.2 * nail)[..., None] * skin, alpha)
        hidden = np.maximum(hidden, alpha)
        step = np.array([rng.normal(-0.2, 0.5), rng.uniform(0.95, 1.6)]) * width
        tip, heading = tip + step @ [[cos, sin], [-sin, cos]], heading + rng.normal(0.05, 0.1)
    return hidden


def arm_sprite(skin: Array, open: bool, sleeve: Array | None, rng: Rng) -> Array:
    """An arm that points right: its own colour, and in a fourth channel the light let through."""
    black, white = (np.full((PALM * 3, PALM * 12, 3), level, np.float32) for level in (0, 1))
    for canvas in (black, white):
        same = np.random.default_rng(0)
        draw_hand(canvas, np.array(PALM_AT), 0, PALM, skin, 1 if open else 0.25, same)
    if sleeve is not None:
        cuff = int(PALM_AT[0] - PALM * rng.uniform(0.6, 1.2))
        folds = 1 + 0.12 * noise(rng, PALM, cuff, 9, 0.6)
        stripes = 1 - rng.choice([0, 0.4]) * (np.arange(cuff) // 5 % 2)
        roundness = np.sin(np.linspace(0.5, np.pi - 0.5, PALM))[:, None]
        cloth = ((folds * stripes * roundness)[..., None] * sleeve).clip(0, 1)
        black[PALM : 2 * PALM, :cuff] = white[PALM : 2 * PALM, :cuff] = cloth
    return np.dstack([to_bytes(black), to_bytes(white - black)[..., 1]])
