"""Board games: a glossy pawn from above is like a 1, and a printed circle of pawns like a 4."""

import cv2
import numpy as np

from vision.reading import Array
from vision.render import material
from vision.render.die import Light
from vision.render.paint import BLACK, WHITE, Rng, any_colour, blur, colour, log_uniform, paste

Place = tuple[float, float, float]  # x, y and width, in pixels
HOME = np.array([(-1, -1), (1, 1), (-1, 1), (1, -1)])  # where four pawns wait to start


def _any_paint(rng: Rng) -> Array:
    if rng.random() < 0.25:
        return any_colour(rng)
    return colour(rng.random(), rng.uniform(0.6, 1), rng.uniform(0.3, 1))


def _disc(side: int, centre: Array, radius: float) -> Array:
    line = np.arange(side, dtype=np.float32) + 0.5
    reach = np.hypot(line - centre[0], line[:, None] - centre[1])
    disc: Array = (radius - reach + 0.5).clip(0, 1).astype(np.float32)
    return disc


def _ball(
    canvas: Array, centre: Array, radius: float, paint: Array, light: Light, gloss: float
) -> None:
    left, top = (centre - radius - 1).astype(int)
    side, middle = int(2 * radius) + 4, centre - (left, top)
    line = np.arange(side, dtype=np.float32) + 0.5
    x, y = np.meshgrid((line - middle[0]) / radius, (line - middle[1]) / radius)
    normal = np.dstack([x, y, np.sqrt((1 - x * x - y * y).clip(0))])
    halfway = light.direction + (0, 0, 1)
    lit = light.ambient * 0.7 + (1.1 - light.ambient * 0.7) * (normal @ light.direction).clip(0)
    glint = (normal @ halfway / np.linalg.norm(halfway)).clip(0, 1) ** (20 + 60 / (1 + gloss))
    shaded = lit[..., None] * paint + gloss * glint[..., None]
    paste(canvas, shaded.astype(np.float32), _disc(side, middle, radius), left, top)


def _pawn(
    canvas: Array, foot: Array, width: float, rise: Array, paint: Array, light: Light, gloss: float
) -> None:
    """A cone with a ball for its head. `rise` goes from foot to head, in widths of the foot."""
    shadow = np.zeros(canvas.shape[:2], np.float32)
    fall = foot - light.direction[:2] / light.direction[2] * width
    start, end = np.array([foot, fall]).astype(int).tolist()
    cv2.line(shadow, start, end, (light.shadow,), int(width * 0.8) + 1)
    paste(canvas, BLACK, blur(shadow, width * light.softness))
    for height in (0, 0.25, 0.5):
        radius = width * (0.5 - 0.4 * height)
        _ball(canvas, foot + rise * width * height, radius, paint * 0.85, light, 0)
    _ball(canvas, foot + rise * width, width * 0.34, paint, light, gloss)


def drop_pawn(canvas: Array, width: float, light: Light, rng: Rng) -> Place:
    """Stand a pawn somewhere, or lay a bead, and say where it is most like a top face."""
    foot, rise = rng.uniform(0.1, 0.9, 2) * len(canvas), rng.normal(0, 0.35, 2)
    paint, gloss = _any_paint(rng), rng.uniform(0.2, 1.6)
    if rng.random() < 0.25:
        _ball(canvas, foot, width / 2, paint, light, gloss)
    else:
        _pawn(canvas, foot, width, rise, paint, light, gloss)
        foot = foot + rise * width * rng.uniform(0.4, 1)
    return foot[0], foot[1], width * rng.uniform(0.8, 1.2)


def drop_home(canvas: Array, light: Light, rng: Rng) -> Place:
    """Print the corner of a board where up to four pawns stand on their spots, and say where."""
    side = len(canvas)
    width, centre = log_uniform(rng, 0.25, 0.6) * side, rng.uniform(0.3, 0.7, 2) * side
    team, paper, angle = _any_paint(rng), WHITE * rng.uniform(0.7, 1), rng.uniform(0, 90)
    outer, inner = (team, paper) if rng.random() < 0.6 else (paper, team)
    if rng.random() < 0.6:
        square = (centre.tolist(), (width * rng.uniform(1.05, 1.6),) * 2, angle)
        cv2.fillPoly(canvas, [cv2.boxPoints(square).astype(np.int32)], outer.tolist())
    ink, line = (BLACK, team)[rng.integers(2)], width * rng.uniform(0, 0.025)
    paste(canvas, ink, _disc(side, centre, width / 2 + line))
    paste(canvas, inner, _disc(side, centre, width / 2))
    turn = cv2.getRotationMatrix2D((0, 0), -angle, width * rng.uniform(0.15, 0.23))[:, :2]
    spots, radius = centre + HOME @ turn.T, width * rng.uniform(0.09, 0.14)
    fill = (outer, inner)[rng.integers(2)]
    for spot in spots:
        paste(canvas, ink, _disc(side, spot, radius + line))
        paste(canvas, fill, _disc(side, spot, radius))
    rise, gloss, pawn = rng.normal(0, 0.3, 2), rng.uniform(0, 1.2), radius * rng.uniform(1.4, 2.1)
    for spot in spots[: rng.choice([2, 3, 4, 4, 4])]:
        foot = spot + rng.normal(0, radius / 4, 2)
        _pawn(canvas, foot, pawn, rise, team * rng.uniform(0.6, 0.9), light, gloss)
    return centre[0], centre[1], width * rng.uniform(0.8, 1)


def drop_board(canvas: Array, width: float, rng: Rng) -> list[Place]:
    """Print rows of a board's squares, with their words, signs and bands, and say where."""
    side, rows = material.STAMP, int(rng.integers(1, 4))
    board = np.tile(
        (WHITE * 2 + any_colour(rng)) * rng.uniform(0.2, 0.33), (rows * side, 6 * side, 1)
    )
    corners = [
        (left, top) for left in range(0, 6 * side, side) for top in range(0, len(board), side)
    ]
    for left, top in corners:
        sign = material.logo(rng) if rng.random() < 0.4 else material.serial_number(2, rng)
        paste(board, _any_paint(rng) * rng.integers(2), sign, left, top)
        if rng.random() < 0.4:
            board[top : top + side // 4, left : left + side] = _any_paint(rng)
        cv2.rectangle(board, (left, top), (left + side, top + side), (0.1,) * 3, 1)
    warp = cv2.getRotationMatrix2D((0, 0), rng.uniform(0, 360), width / side)
    warp[:, 2] = rng.uniform(0, len(canvas), 2) - warp[:, :2] @ board.shape[1::-1] / 2
    paint = cv2.warpAffine(blur(board, 0.4 * side / width), warp, canvas.shape[:2])
    paste(canvas, paint, cv2.warpAffine(np.ones_like(board[..., 0]), warp, canvas.shape[:2]))
    middles = (np.array(corners) + side / 2) @ warp[:, :2].T + warp[:, 2]
    return [(x, y, width) for x, y in middles if 0 < min(x, y) < max(x, y) < len(canvas)][:4]
