"""Cuts training examples from scenes, a different way each time."""

from collections.abc import Callable

import cv2
import numpy as np

from vision.reader.nets import CLOSER, CROP, STRIDE, cut
from vision.reading import Array
from vision.render.paint import Rng, any_colour, log_uniform, noise
from vision.training.scenes import COVERED, FACE, SIZE, TILT_X, TILT_Y, LabelledPicture

WINDOW = 96  # pixels across one example for the finder
CELLS = np.arange(WINDOW // STRIDE, dtype=np.float32) + 0.5
NOT_A_DIE = 0
PIP_MAP = CROP // 2  # cells across the map of a crop's pips
OFF_CENTRE = 0.29  # die widths along each side, at the most: the finder may mark one pip of a 2
UPRIGHT = 0.6  # the share of oblique views that stay so; the rest teach a lean to any side
WIDEST_VIEW = 38  # degrees from a usual lens's axis to the corner of its picture

Cut = Callable[[LabelledPicture, Rng], tuple[Array, Array] | None]  # a picture, and the truth


def _recolour(picture: Array, rng: Rng) -> Array:
    """Another lamp and another camera: tint, saturation, exposure and sometimes hue."""
    saturation = 0 if rng.random() < 0.08 else rng.uniform(0.5, 1.2)
    mix = saturation * np.eye(3) + (1 - saturation) / 3
    if rng.random() < 0.15:
        mix = mix[rng.permutation(3)]
    gain = log_uniform(rng, 0.25, 1.6) if rng.random() < 0.4 else rng.uniform(0.8, 1.2)
    mix = mix * gain * np.exp(rng.normal(0, 0.09, (3, 1)))
    return cv2.transform(picture, np.column_stack([mix, np.full(3, rng.normal(2, 9) * gain)]))


def _distortion(scene: LabelledPicture, angle: float, rng: Rng) -> tuple[Array, Array]:
    """A turn or mirror, and the same with the stretch of non-square pixels."""
    angle = 0 if scene.upright and rng.random() < UPRIGHT else angle
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    turn = turn * [rng.choice([-1, 1]), 1]
    stretch = np.exp(rng.normal(0, 0.14 if rng.random() < 0.25 else 0.02))
    return turn, turn * [stretch, 1 / stretch]


def _off_axis(tilt: Array) -> Array:
    """What a flat sensor does to a die that it sees from the side: the top face stays square."""
    angle = np.hypot(*tilt)
    squeeze: Array = np.eye(2) - np.outer(tilt, tilt) / angle**2 * (1 - np.cos(angle))
    return squeeze


def for_finder(scene: LabelledPicture, rng: Rng) -> tuple[Array, Array]:
    """A window, and its maps: heat, x and y offsets, log size, and two loss weights."""
    height, width = scene.image.shape[:2]
    usual = float(scene.dice[:, SIZE].mean()) if len(scene.dice) else 30
    widest = 60 if rng.random() < 0.65 else 18  # pixels; a search at a known size sees small dice
    scale = log_uniform(rng, *np.clip([7 / usual, widest / usual], 0.25, 1.1))
    matrix = _distortion(scene, rng.integers(4) * np.pi / 2, rng)[1] * scale
    slack = np.maximum(np.array([width, height]) - WINDOW / scale, 0) / 2
    centre = np.array([width, height]) / 2 + rng.uniform(-1, 1, 2) * slack
    shift = WINDOW / 2 - matrix @ centre
    warp = np.column_stack([2 * matrix, 2 * shift + matrix.sum(1) - 0.5])
    double = cv2.warpAffine(
        scene.image, warp, (WINDOW * 2,) * 2, borderValue=scene.image[0, 0].tolist()
    )
    picture = cv2.resize(double, (WINDOW,) * 2, interpolation=cv2.INTER_AREA)

    maps = np.zeros((6, len(CELLS), len(CELLS)), np.float32)
    heat, right, down, log_size, place_weight, heat_weight = maps
    heat_weight[:] = 1
    for row in scene.dice:
        at, size = (matrix @ row[:2] + shift) / STRIDE, row[SIZE] * scale / STRIDE
        inside = at.clip(0, len(CELLS) - 0.01)
        beyond = np.abs(at - inside).max() / size
        if beyond > 0.6:
            continue
        column, line = inside.astype(int)
        squared = (CELLS - column - 0.5) ** 2 + ((CELLS - line - 0.5) ** 2)[:, None]
        if np.isnan(row[FACE]) or beyond > 0.15 or row[COVERED] > 0.65:
            heat_weight[squared < max(2, size**2 / 2)] = 0
            continue
        bump = np.exp(-squared / (2 * max(0.55, size / 6) ** 2))
        own = (bump > heat) & (bump > 0.15)
        right[own] = np.broadcast_to(at[0] - CELLS, own.shape)[own]
        down[own] = np.broadcast_to((at[1] - CELLS)[:, None], own.shape)[own]
        log_size[own] = np.log(size * STRIDE / 16)
        place_weight[own] = bump[own] / bump[own].sum()
        np.maximum(heat, bump, out=heat)
    return _recolour(picture, rng), maps


def is_clear_of_dice(scene: LabelledPicture, x: float, y: float, size: float) -> bool:
    sizes = scene.dice[:, SIZE]
    near = np.hypot(scene.dice[:, 0] - x, scene.dice[:, 1] - y) < 0.42 * np.maximum(sizes, size)
    alike = (size > sizes * 0.5) & (size < sizes * 2.3)
    return not (near & (alike | np.isnan(scene.dice[:, FACE]))).any()


def _decoy(scene: LabelledPicture, rng: Rng) -> Array:
    kind = rng.random()
    if kind < 0.7 and len(scene.decoys):
        place: Array = scene.decoys[rng.integers(len(scene.decoys))]
        return place + rng.normal(0, 0.08, 3) * place[2]
    if kind < 0.88 and len(scene.dice):  # between dice, or far too small or large
        place = scene.dice[rng.integers(len(scene.dice)), :3]
        scale = rng.choice([0.3, 0.42, 0.8, 1, 1.2, 1.5, 3])
        return np.array([*(place[:2] + rng.normal(0, 0.6 * scale, 2) * place[2]), place[2] * scale])
    return np.array([*rng.uniform(0, scene.image.shape[1::-1]), log_uniform(rng, 15, 70)])


def _near_edge(
    image: Array, x: float, y: float, gap: float, rng: Rng
) -> tuple[Array, float, float]:
    """The picture cut short on one side, `gap` pixels from the place; and the place in it."""
    left, top = (
        max(0, min(int(at - gap), n - 1)) for at, n in zip((x, y), image.shape[1::-1], strict=True)
    )
    right, bottom = max(1, int(x + gap)), max(1, int(y + gap))
    return (
        (image[:, left:], x - left, y),
        (image[top:], x, y - top),
        (image[:, :right], x, y),
        (image[:bottom], x, y),
    )[rng.integers(4)]


def for_judge(scene: LabelledPicture, rng: Rng, span: float = 1) -> tuple[Array, Array] | None:
    """A crop, and its face, cover, steepness, offset, log size, tilt and pips; or None."""
    turn, matrix = _distortion(scene, rng.uniform(0, 2 * np.pi), rng)
    pips = np.full(PIP_MAP**2, np.nan)
    if rng.random() < 0.36 or not len(scene.dice):
        x, y, size = _decoy(scene, rng)
        if not is_clear_of_dice(scene, x, y, size):
            return None
        truth = [NOT_A_DIE, *[np.nan] * 7]
        gap = rng.uniform(-0.1, 0.7) if rng.random() < 0.15 else None
    else:
        row = scene.dice[rng.integers(len(scene.dice))]
        margin = min(*row[:2], *(scene.image.shape[1::-1] - row[:2])) / row[SIZE]
        if np.isnan(row[FACE]) or margin < -0.1:
            return None
        tilt = row[[TILT_X, TILT_Y]]
        lean = np.degrees(np.hypot(*tilt))
        if 1 < lean < WIDEST_VIEW and rng.random() < 0.4:
            matrix = _off_axis(tilt) @ matrix
        offset = (0.07 * rng.standard_t(3, 2)).clip(-OFF_CENTRE, OFF_CENTRE)
        growth = rng.normal(0, 0.14)
        size = row[SIZE] * np.exp(growth)
        x, y = row[:2] - matrix @ offset * size
        covered = 1 if row[COVERED] > 0.25 else 0 if row[COVERED] < 0.08 else np.nan
        steep = 1 if lean > 35 else 0 if lean < 28 else np.nan
        truth = [row[FACE], covered, steep, *offset, -growth, *(turn.T @ tilt)]
        gap = rng.uniform(0.3, 0.8) if rng.random() < 0.04 else None
        if scene.pips is not None and gap is None:
            pips = cv2.resize(cut(scene.pips, x, y, size * span, matrix), (PIP_MAP,) * 2) / 255
    image = scene.image
    if gap is not None:  # without decoys there, anything at the picture's edge is half a die
        image, x, y = _near_edge(image, x, y, gap * size, rng)
    crop = _recolour(cut(image, x, y, size * span, matrix), rng)
    return crop, np.hstack([truth, pips.ravel()], dtype="f")


def _out_of_focus(rng: Rng) -> Array:
    """The spot over which a lens spreads each point."""
    shape = rng.choice([cv2.MORPH_ELLIPSE, cv2.MORPH_RECT])
    return cv2.getStructuringElement(int(shape), (2 * int(rng.integers(2, 6)) + 1,) * 2)


def _streak(rng: Rng) -> Array:
    """The line along which a shaken camera spreads each point: up to two thirds of a die."""
    angle, reach = rng.uniform(0, np.pi), rng.uniform(2, 10)
    step = reach * np.array([np.cos(angle), np.sin(angle)])
    start, end = np.round([10 - step, 10 + step]).astype(int).tolist()
    return cv2.line(np.zeros((21, 21), np.uint8), start, end, (255,), 1, cv2.LINE_AA)


def for_counter(scene: LabelledPicture, rng: Rng) -> tuple[Array, Array] | None:
    """A closer crop of an uncovered die, with its face and pips alone. Most are hard to read."""
    if not (example := for_judge(scene, rng, CLOSER)):
        return None
    crop, truth = example
    face, covered = truth[:2]
    if face == NOT_A_DIE or covered == 1:
        return None
    truth[1:8], pips = np.nan, truth[8:].reshape(PIP_MAP, PIP_MAP)
    if rng.random() < 0.5 and not np.isnan(pips).any():  # marbling, which spares the pips
        swirls = noise(rng, CROP, CROP, rng.uniform(4.5, 10)) * (1 - cv2.resize(pips, (CROP,) * 2))
        depth = rng.uniform(0.2, 1.1) * crop[8:-8, 8:-8].std((0, 1)).mean()
        crop = crop + swirls[..., None] * depth * (0.3 + any_colour(rng))
    crop = crop.clip(0, 255).astype(np.float32)
    if rng.random() < 0.3:
        spot = _streak(rng) if rng.random() < 0.4 else _out_of_focus(rng)
        crop = cv2.filter2D(crop, -1, spot / spot.sum())
    crop += noise(rng, CROP, CROP, rng.uniform(1, 3))[..., None] * log_uniform(rng, 0.3, 3)
    return crop.clip(0, 255).astype(np.uint8), truth
