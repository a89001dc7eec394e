"""Draws what dice are thrown on: felt, wood, carpet, printed cloth and tiles."""

import cv2
import numpy as np

from vision.reading import Array
from vision.render.paint import Rng, any_colour, blur, log_uniform, noise


def _mix(rng: Rng, amount: Array, contrast: float) -> Array:
    first = any_colour(rng)
    second = first * rng.uniform(0.1, 0.7) if rng.random() < 0.5 else any_colour(rng)
    ends = np.stack([(second - first) * contrast, first], axis=1)
    return cv2.transform(amount.astype(np.float32), ends)


def felt(rng: Rng, side: int) -> Array:
    grain = noise(rng, side, side, log_uniform(rng, 1, 5)) + noise(rng, side, side, 40)
    return _mix(rng, grain, rng.uniform(0, 0.08))


def wood(rng: Rng, side: int) -> Array:
    rings = np.sin(noise(rng, side, side, rng.uniform(20, 70), 6) * rng.uniform(3, 14))
    fibres = noise(rng, side, side, rng.uniform(1, 3), rng.uniform(5, 30))
    return _mix(rng, 0.5 + 0.3 * rings + 0.3 * fibres, rng.uniform(0.1, 0.7))


def carpet(rng: Rng, side: int) -> Array:
    tufts = noise(rng, side, side, log_uniform(rng, 1.5, 12), rng.uniform(1, 2.5))
    tufts = (tufts - rng.uniform(-0.5, 1.2)) * log_uniform(rng, 0.3, 5) + 0.5
    return _mix(rng, tufts.clip(0, 1), rng.uniform(0.3, 1))


def weave(rng: Rng, side: int) -> Array:
    """Stripes, checks, tiles or polka dots, a little rumpled."""
    y, x = np.mgrid[:side, :side].astype(np.float32) * (2 * np.pi / log_uniform(rng, 4, 60))
    rumple = rng.uniform(0, 1) ** 2
    across = np.sin(x + rumple * noise(rng, side, side, 25))
    down = np.sin(y * rng.uniform(0.7, 1.4) + rumple * noise(rng, side, side, 25))
    patterns = (across, across * down, np.maximum(across, down), across + down - 0.6)
    pattern = (patterns[rng.integers(4)] - rng.uniform(0, 0.9)) * rng.uniform(1, 8) + 0.5
    return _mix(rng, pattern.clip(0, 1), rng.uniform(0.2, 1))


def printed(rng: Rng, side: int) -> Array:
    """Overlapping leaves, spots and strokes of every size, as on a patterned cloth."""
    palette = [(any_colour(rng) * 255).tolist() for _ in range(rng.integers(2, 6))]
    cloth = np.full((side, side, 3), palette[0], np.uint8)
    largest, thin = log_uniform(rng, 5, 70), rng.uniform(0.08, 1)
    for x, y, length, angle, ink in rng.random((int(log_uniform(rng, 20, 400)), 5)):
        radius = 1.5 + largest * length**2
        axes = (int(radius), int(radius * thin) + 1)
        cv2.ellipse(
            cloth,
            (int(x * side), int(y * side)),
            axes,
            angle * 180,
            0,
            360,
            palette[int(ink * len(palette))],
            -1,
            cv2.LINE_AA,
        )
    return blur(cloth.astype(np.float32) / 255, rng.uniform(0, 1))


def creased(rng: Rng, side: int) -> Array:
    """A quilt or a rumpled cloth, lit from one side."""
    y, x = np.mgrid[:side, :side].astype(np.float32) * (np.pi / log_uniform(rng, 25, 110))
    x += 0.15 * noise(rng, side, side, 40) + y * rng.uniform(-0.6, 0.6)
    height = np.sqrt(np.abs(np.sin(x) * np.sin(y))) * rng.uniform(0, 3)
    height += np.abs(noise(rng, side, side, log_uniform(rng, 6, 40), 2.5)) * rng.uniform(0.1, 1)
    shade = 1 + np.tanh(np.gradient(height, axis=0) * rng.uniform(1, 5)) * 0.5
    return felt(rng, side) * shade[..., None].astype(np.float32)


def any_surface(rng: Rng, side: int) -> Array:
    draw = (felt, felt, felt, wood, wood, carpet, carpet, weave, printed, creased)[rng.integers(10)]
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 1)
    return cv2.warpAffine(draw(rng, side), turn, (side, side), borderMode=cv2.BORDER_REFLECT)
