"""Things on a table that are not dice, above all those that look a little like them."""

import string

import cv2
import numpy as np

from vision.reading import Array
from vision.render.paint import BLACK, WHITE, Rng, any_colour, blur, log_uniform, paste
from vision.render.surface import any_surface

AA = cv2.LINE_AA
INK = (255,)


def _ink(rng: Rng) -> Array:
    return (WHITE * rng.uniform(0.7, 1), BLACK + rng.uniform(0, 0.15), any_colour(rng))[
        rng.integers(3)
    ]


def _words(rng: Rng, count: int) -> str:
    return "".join(rng.choice(list(string.ascii_letters + string.digits * 2 + "%&@#+ "), count))


def _box(mask: Array, centre: tuple[float, float], wide: float, tall: float, corner: float) -> None:
    points = cv2.boxPoints((centre, (wide - corner, tall - corner), 0)).astype(np.int32)
    cv2.fillPoly(mask, [points], INK, AA)
    cv2.polylines(mask, [points], True, INK, max(1, int(corner)), AA)


def _thing(rng: Rng, size: int) -> tuple[Array, Array]:
    """An object about `size` pixels wide in a picture three times that: its body and its marks."""
    body, marks = np.zeros((2, size * 3, size * 3), np.uint8)
    middle, half = size * 3 // 2, size // 2
    centre = (middle, middle)
    kind = rng.integers(9)
    if kind == 0:  # a coin, a cap, a washer or a screw
        cv2.circle(body, centre, half, INK, -1, AA)
        for radius in rng.uniform(0.5, 1, rng.integers(3)):
            cv2.circle(marks, centre, int(half * radius), INK, int(rng.integers(1, 4)), AA)
        if rng.random() < 0.4:
            cv2.line(marks, (middle - half, middle), (middle + half, middle), INK, 2, AA)
    elif kind == 1:  # a key, a tile or a label
        _box(body, centre, size * rng.uniform(1, 1.6), size, size * rng.uniform(0, 0.4))
        cv2.putText(
            marks,
            _words(rng, int(rng.integers(0, 3))),
            (middle - half // 2, middle + half // 2),
            int(rng.integers(8)),
            size / rng.uniform(40, 90),
            INK,
            size // 20 + 1,
            AA,
        )
    elif kind == 2:  # a remote control, a grille or a strip of lamps
        step, rows = max(3, int(size * rng.uniform(0.2, 0.4))), int(rng.integers(1, 6))
        _box(body, centre, size * 2.8, step * (rows + 0.6), 3)
        radius = int(step * rng.uniform(0.2, 0.4))
        for x in range(step, size * 3 - step, step):
            for row in range(rows):
                cv2.circle(
                    marks, (x, int(middle + (row - (rows - 1) / 2) * step)), radius, INK, -1, AA
                )
    elif kind == 3:  # bare spots: holes, crumbs, knots and glints
        for x, y, radius in rng.random((rng.integers(1, 7), 3)):
            axes = (int(size * (0.04 + 0.14 * radius)) + 1, int(size * rng.uniform(0.04, 0.18)) + 1)
            spot = (int(half + x * size * 2), int(half + y * size * 2))
            cv2.ellipse(body, spot, axes, 0, 0, 360, INK, -1, AA)
    elif kind == 4:  # something crumpled
        corners = (rng.normal(middle, size * 0.4, (rng.integers(3, 9), 2))).astype(np.int32)
        cv2.fillConvexPoly(body, cv2.convexHull(corners), INK, AA)
        cv2.polylines(marks, [corners], False, INK, int(rng.integers(1, 4)), AA)
    elif kind == 5:  # a keyboard
        for x in (half, middle, middle + size):
            for y in (half, middle, middle + size):
                _box(body, (x, y), size * 0.82, size * 0.82, size * 0.15)
                cv2.putText(
                    marks, _words(rng, 1), (x - size // 8, y + size // 8), 0, size / 80, INK, 1, AA
                )
    elif kind == 6:  # a pen, or a plug with a hole near its end
        _box(body, centre, size * 2.7, size * rng.uniform(0.2, 0.8), size * 0.15)
        cv2.circle(marks, (middle + size, middle), size // 9, INK, -1, AA)
    elif kind == 7:  # a counter or a sweet, with a highlight
        cv2.ellipse(body, centre, (half, int(half * rng.uniform(0.6, 1))), 0, 0, 360, INK, -1, AA)
        cv2.ellipse(
            marks, (middle + half // 2, middle), (size // 14 + 1, size // 6), 0, 0, 360, INK, -1, AA
        )
    else:  # a cog or a star
        angles = np.linspace(0, 2 * np.pi, 2 * rng.integers(5, 14), endpoint=False)
        radii = size * np.resize([1.2, rng.uniform(0.4, 1)], len(angles))
        teeth = middle + radii * np.array([np.cos(angles), np.sin(angles)])
        cv2.fillPoly(body, [teeth.T.astype(np.int32)], INK, AA)
    return body, marks


def drop_thing(canvas: Array, size: float, rng: Rng) -> tuple[float, float]:
    """Put one small object somewhere on the canvas, and say where."""
    body, marks = _thing(rng, max(8, int(size)))
    side = len(body)
    turn = cv2.getRotationMatrix2D((side / 2, side / 2), rng.uniform(0, 360), 1)
    body, marks = (
        cv2.warpAffine(m, turn, (side, side)).astype(np.float32) / 255 for m in (body, marks)
    )
    x, y = rng.uniform(0, len(canvas), 2)
    left, top = int(x - side / 2), int(y - side / 2)
    if rng.random() < 0.6:
        dx, dy = rng.normal(0, size / 9, 2).astype(int)
        paste(canvas, BLACK, blur(body, size / 14) * rng.uniform(0.2, 0.8), left + dx, top + dy)
    dome = 1 - rng.uniform(0, 0.8) * (1 - blur(body, size / 8))
    paste(canvas, dome[..., None] * _ink(rng), body, left, top)
    paste(canvas, _ink(rng), marks * body, left, top)
    return x, y


def lay_tray(canvas: Array, width: float, rng: Rng) -> None:
    """A round or square tray in the middle of the canvas."""
    mask = np.zeros(canvas.shape[:2], np.uint8)
    _box(mask, (len(canvas) / 2,) * 2, width, width, width * rng.choice([0.05, 0.2, 0.99]))
    paste(canvas, _ink(rng), mask.astype(np.float32) / 255)
    rim = cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, np.ones((7, 7), np.uint8))
    paste(canvas, _ink(rng), rim * np.float32(rng.random() / 255))


def perforate(canvas: Array, rng: Rng) -> None:
    """Cover the canvas in holes or studs, like a grille or a rubber mat."""
    y, x = np.mgrid[: len(canvas), : len(canvas)].astype(np.float32) / log_uniform(rng, 4, 26)
    turn = rng.uniform(0, np.pi)
    x, y = x * np.cos(turn) + y * np.sin(turn), y * np.cos(turn) - x * np.sin(turn)
    x += np.floor(y) * rng.choice([0, 0.5])
    holes = np.hypot(x % 1 - 0.5, y % 1 - 0.5) < rng.uniform(0.15, 0.45)
    paste(canvas, _ink(rng), blur(holes.astype(np.float32), 0.6))


def furnish(canvas: Array, rng: Rng) -> None:
    """Add one large feature: the edge of a tray or book, a cable, cracks or print."""
    side = len(canvas)
    mask: Array = np.zeros((side, side), np.uint8)
    kind = rng.integers(5)
    if kind < 2:
        centre, sizes = rng.uniform(-0.3, 1.3, 2) * side, rng.uniform(0.3, 1.6, 2) * side
        box = (centre.tolist(), sizes.tolist(), rng.uniform(0, 180))
        if kind:
            cv2.ellipse(mask, box, INK, -1, AA)
        else:
            cv2.fillPoly(mask, [cv2.boxPoints(box).astype(np.int32)], INK, AA)
        paste(canvas, any_surface(rng, side), mask.astype(np.float32) / 255)
        rim = np.ones((int(log_uniform(rng, 2, 24)),) * 2, np.uint8)
        mask = cv2.morphologyEx(mask, cv2.MORPH_GRADIENT, rim)
    elif kind == 2:
        along = np.linspace(-1, 1, 40)[:, None] ** np.arange(4)
        cable = along @ rng.normal(0, side * 0.45, (4, 2)) + side / 2
        cv2.polylines(mask, [cable.astype(np.int32)], False, INK, int(log_uniform(rng, 1, 16)), AA)
    elif kind == 3:
        hub = rng.integers(0, side, 2).tolist()
        for end in rng.integers(-side, 2 * side, (rng.integers(2, 7), 2)).tolist():
            cv2.line(mask, hub, end, INK, int(rng.integers(1, 5)), AA)
    else:
        scale, font = log_uniform(rng, 0.3, 2.5), int(rng.integers(8))
        x, y = rng.integers(-20, side - 40, 2).tolist()
        for row in range(rng.integers(1, 7)):
            cv2.putText(
                mask,
                _words(rng, 14),
                (x, y + int(row * scale * 34)),
                font,
                scale,
                INK,
                int(scale * rng.uniform(1, 4)) + 1,
                AA,
            )
    paste(canvas, _ink(rng), blur(mask.astype(np.float32) / 255, rng.uniform(0, 1.5)))
