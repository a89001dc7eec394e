"""Renders labelled scenes: dice, clutter and hands on some table, through some camera."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.reading import Array
from vision.render import die
from vision.render.hand import any_skin, draw_fingers, draw_hand
from vision.render.paint import (
    WHITE,
    Rng,
    any_colour,
    blur,
    log_uniform,
    noise,
    paste,
    to_bytes,
)
from vision.render.surface import any_surface
from vision.training.clutter import drop_thing, furnish, lay_tray, perforate
from vision.training.dice import any_dice
from vision.training.gadgets import drop_gadget
from vision.training.pawns import drop_board, drop_home, drop_pawn

SIDE = 224
# The columns of `LabelledPicture.dice`. A value that nobody knows is NaN.
X, Y, SIZE, FACE, TILT_X, TILT_Y, COVERED = range(7)


@dataclass
class LabelledPicture:
    image: Array
    dice: Array  # one row for each die
    decoys: Array  # x, y and size of places that are easily taken for a top face
    upright: bool = False  # True when the picture may be mirrored but not turned
    pips: Array | None = None  # a mask of those that show on top faces


def _scatter(rng: Rng, size: float, squash: float) -> list[tuple[Array, float]]:
    """Places and yaws on the table for dice that do not overlap, though many touch."""
    placed: list[tuple[Array, float]] = []
    huddle = rng.choice([0, 0.3, 0.9])
    count = 0 if rng.random() < 0.1 else rng.integers(2, 4 + int(SIDE / size))
    for _ in range(count * 4):
        if len(placed) == count:
            break
        margin = size * 0.8 if rng.random() < 0.8 else 0
        place = rng.uniform(margin, SIDE - margin, 2) * [1, 1 / squash]
        yaw = rng.uniform(0, 2 * np.pi)
        if placed and rng.random() < huddle:
            anchor, anchor_yaw = placed[rng.integers(len(placed))]
            angle, gap = rng.uniform(0, 2 * np.pi), rng.uniform(1.05, 1.45)
            if rng.random() < 0.5:
                angle, gap = anchor_yaw + rng.integers(4) * np.pi / 2, rng.uniform(1, 1.1)
                yaw = angle + rng.integers(4) * np.pi / 2 + rng.normal(0, 0.04)
            place = anchor + gap * size * np.array([np.cos(angle), np.sin(angle)])
        boxes = [
            (p.tolist(), (size * 0.95,) * 2, np.degrees(a)) for p, a in [(place, yaw), *placed]
        ]
        if not any(cv2.rotatedRectangleIntersection(boxes[0], box)[0] for box in boxes[1:]):
            placed.append((place, yaw))
    return [(place * [1, squash], yaw) for place, yaw in placed]


def _photograph(canvas: Array, size: float, rng: Rng) -> Array:
    """Uneven light, glare, blur, shake, noise and compression."""
    light = 1 + rng.uniform(0, 0.2) * noise(rng, SIDE, SIDE, 110)
    if rng.random() < 0.25:
        edge = noise(rng, SIDE, SIDE, 130) * log_uniform(rng, 2, 25)
        light *= 1 - rng.uniform(0.2, 0.65) * edge.clip(0, 1)
    canvas *= (light * rng.uniform(0.75, 1.8 if rng.random() < 0.2 else 1.25))[..., None]
    if rng.random() < 0.2:
        glare = (noise(rng, SIDE, SIDE, rng.uniform(25, 90)) - 0.7).clip(0, 1)
        paste(canvas, WHITE, glare * rng.uniform(0.1, 0.55))
    canvas = blur(canvas.clip(0, 1.1), min(size / 19, log_uniform(rng, 0.25, 1.7)))
    if rng.random() < 0.08:  # a lens that is hunting
        canvas = blur(canvas, size * rng.uniform(0.03, 0.065))
    elif rng.random() < 0.08:  # a slow shutter
        streak = int(size * rng.uniform(0.05, 0.16)) | 1
        canvas = cv2.blur(canvas, (streak, 1) if rng.random() < 0.5 else (1, streak))
    if rng.random() < 0.25:
        canvas = canvas + (canvas - blur(canvas, 1.5)) * rng.uniform(0.3, 1.5)
    canvas += rng.standard_normal((SIDE, SIDE, 1), np.float32) * log_uniform(rng, 0.002, 0.03)
    if rng.random() < 0.15:  # a small sensor in weak light
        blotches = cv2.merge([noise(rng, SIDE, SIDE, rng.uniform(1.5, 4)) for _ in range(3)])
        canvas = canvas * rng.uniform(0.35, 0.8) + blotches * rng.uniform(0.005, 0.025)
    quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(20, 98))]
    photo = cv2.imdecode(cv2.imencode(".jpg", to_bytes(canvas), quality)[1], cv2.IMREAD_COLOR)
    assert photo is not None
    return photo


def _cover(canvas: Array, size: float, target: Array, rng: Rng) -> Array:
    """Reach over `target` with fingers, a hand, a cup or a card, and return what it hides."""
    heading = rng.uniform(0, 2 * np.pi)
    ahead = np.array([np.cos(heading), np.sin(heading)])
    kind = rng.random()
    if kind < 0.4:
        tip = target + rng.normal(0, 0.45, 2) * size
        return draw_fingers(canvas, tip, heading, size * rng.uniform(0.6, 1.3), rng)
    if kind < 0.72:
        palm = size * rng.uniform(2.5, 5)
        centre = target - ahead * palm * rng.uniform(0.8, 1.4)
        return draw_hand(canvas, centre, heading, palm, any_skin(rng), rng.random(), rng)
    length = size * rng.uniform(1.5, 4)
    centre = target - ahead * (length / 2 + size * rng.uniform(-0.15, 0.2))
    card = (centre.tolist(), (length, size * rng.uniform(1, 3)), np.degrees(heading))
    mask = np.zeros((SIDE, SIDE), np.float32)
    if rng.random() < 0.5:
        cv2.ellipse(mask, card, (1,), -1)
    else:
        cv2.fillPoly(mask, [cv2.boxPoints(card).astype(np.int32)], (1,))
    paint = any_surface(rng, SIDE) if rng.random() < 0.5 else any_colour(rng)
    paste(canvas, paint, blur(mask, 0.7))
    return mask


def render(seed: int) -> LabelledPicture:
    rng = np.random.default_rng(seed)
    size = log_uniform(rng, 17, 62)
    light, style, mixed = die.any_light(rng), any_dice(rng), rng.random() < 0.4
    canvas = any_surface(rng, SIDE)
    if rng.random() < 0.16:  # white on white, or red on red: only pips and shading show the dice
        texture = (canvas - canvas.mean((0, 1))) * rng.uniform(0, 0.5) ** 2
        canvas = texture + style.body * rng.uniform(0.75, 1.1)
    elif rng.random() < 0.05:
        perforate(canvas, rng)
    for _ in range(rng.choice([0, 0, 1, 1, 2, 3])):
        furnish(canvas, rng)
    decoys: list[tuple[float, ...]] = []
    if rng.random() < 0.08:
        decoys += drop_board(canvas, size * log_uniform(rng, 0.8, 2.5), rng)
    if size < 30 and rng.random() < 0.2:  # from afar, a tray with dice in it is a die with pips
        width = rng.uniform(4.5 * size, SIDE * 0.9)
        lay_tray(canvas, width, rng)
        decoys += [(SIDE / 2, SIDE / 2, width * 0.9)] * 3
    for _ in range(rng.choice([0, 0, 0, 1, 1, 2])):
        decoys += drop_gadget(canvas, min(60, size * log_uniform(rng, 0.65, 1.3)), rng)
    for _ in range(rng.choice([0, 1, 2, 4, 7])):
        width = min(70, size * log_uniform(rng, 0.5, 1.6))
        decoys.append((*drop_thing(canvas, width, rng), width))
    if rng.random() < 0.04:
        decoys.append(drop_home(canvas, light, rng))  # more often, and real 4s are dismissed
    for _ in range(rng.choice([0, 0, 0, 1, 3])):
        decoys += [drop_pawn(canvas, size * log_uniform(rng, 0.6, 1.3), light, rng)] * 2

    slant = np.radians(rng.uniform(20, 54) if rng.random() < 0.3 else abs(rng.normal(0, 11)))
    upright = bool(slant > np.radians(20))
    bearing = rng.normal(0, 0.25) if upright else rng.uniform(0, 2 * np.pi)
    camera = slant * np.array([np.sin(bearing), -np.cos(bearing)])
    wide_angle = rng.uniform(0, 0.25 if upright else 0.7) / SIDE

    places = sorted(_scatter(rng, size, np.cos(slant)), key=lambda p: -float(p[0] @ camera))
    tilts = [camera + (place - SIDE / 2) * wide_angle for place, _ in places]
    glow = style.body * style.glass * canvas.mean((0, 1)) * rng.uniform(0, 1.5)
    for (place, yaw), tilt in zip(places, tilts, strict=True):
        die.cast_shadow(canvas, place, size, yaw, die.lean(tilt), light, glow)
    owner = np.full((SIDE, SIDE, 3), -1, np.float32)  # which die's top face each pixel shows
    pips = np.zeros((SIDE, SIDE), np.float32)
    table, rows, areas = to_bytes(canvas), [], []
    for number, ((place, yaw), tilt) in enumerate(zip(places, tilts, strict=True)):
        lamp = die.lean(tilt) @ light.direction
        if not upright and rng.random() < 0.2:  # cocked, mostly on an edge
            toward = yaw + rng.integers(4) * np.pi / 2 + rng.normal(0, 0.25)
            tilt = np.radians(rng.uniform(30, 45)) * np.array([np.cos(toward), np.sin(toward)])
        pose, face = die.lean(tilt) @ die.spin(yaw), int(rng.integers(1, 7))
        own = any_dice(rng) if mixed else replace(style, body=style.body * rng.uniform(0.9, 1))
        sprite = die.trace(own, face, pose, lamp, light.ambient, size, rng)
        corner = (place - len(sprite.alpha) / 2).astype(int)
        under = cv2.getRectSubPix(table, sprite.alpha.shape, place.tolist()) / np.float32(255)
        paste(canvas, sprite.paint + sprite.through * under, sprite.alpha, *corner)
        paste(owner, -WHITE, sprite.alpha > 0.5, *corner)
        paste(owner, WHITE * number, sprite.top_face > 0.5, *corner)
        paste(pips, sprite.top_pips, sprite.alpha, *corner)
        centre = corner + len(sprite.alpha) / 2
        rows.append([*(centre + sprite.top_offset), size, face, *tilt, 0])
        areas.append(int((np.round(owner[..., 0]) == number).sum()))
        for side in pose.T[:2]:
            if abs(side[2]) > 0.25 and (upright or abs(side[2]) < pose[2, 2] - 0.25):
                decoys.append((*(centre + side[:2] * np.sign(side[2]) * size / 2), size))

    dice = np.array(rows, np.float32).reshape(-1, 7)
    shown = np.round(owner[..., 0])
    if rng.random() < 0.33:
        target = dice[rng.integers(len(dice)), :2] if rows else rng.uniform(0, SIDE, 2)
        hidden = _cover(canvas, size, target, rng) > 0.5
        shown[hidden], pips[hidden] = -1, 0
    for number, area in enumerate(areas):
        dice[number, COVERED] = 1 - (shown == number).sum() / max(area, 1)
    return LabelledPicture(
        _photograph(canvas, size, rng),
        dice[dice[:, COVERED] < 0.8],
        np.array(decoys, np.float32).reshape(-1, 3),
        upright,
        to_bytes(pips),
    )
