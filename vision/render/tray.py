"""Draws the simulated table's frames: a tray, the dice in it, and a hand above."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.reading import Array
from vision.render import die
from vision.render.hand import any_skin, draw_hand
from vision.render.paint import Rng, blur, colour, noise, paste, to_bytes
from vision.render.surface import wood

WIDTH, HEIGHT = 640, 480
CENTRE = np.array([WIDTH / 2, HEIGHT / 2])
PALM = 48  # pixels across the palm in the hand's sprite, which is scaled to the dice
WIDE_ANGLE = 0.5 / WIDTH  # radians a pixel that dice seem to lean, away from the centre


@dataclass(eq=False)
class Piece:
    """A die on the simulated table."""

    face: int
    place: Array
    yaw: float
    cocked: bool = False
    sprite: die.Sprite | None = None


@dataclass(frozen=True)
class Hand:
    place: Array  # of the palm
    heading: float
    open: bool = False


class Tray:
    """One camera over one tray. `size` is a die's width in pixels: the camera's height."""

    def __init__(self, rng: Rng, size: float = 46, style: die.Style = die.PLAIN) -> None:
        self._rng, self.size, self._style = rng, size, style
        self._light = die.Light(np.array([-0.35, -0.3, 0.89], np.float32), 0.75, 0.35, 0.1)
        self.exposure = 1.0
        self.shift = np.zeros(2, int)  # of the whole view, by bumps
        self._table = wood(rng, WIDTH)[:HEIGHT] * 0.3 + colour(0.08, 0.5, 0.4)
        felt = colour(rng.uniform(0.3, 0.65), rng.uniform(0.5, 0.8), rng.uniform(0.3, 0.55))
        cv2.rectangle(self._table, (14, 10), (WIDTH - 14, HEIGHT - 10), (felt * 0.45).tolist(), -1)
        self._table[20:-20, 24:-24] = felt
        self._table *= 1 + 0.015 * noise(rng, HEIGHT, WIDTH, 2)[..., None]
        self._grain = rng.integers(0, 6, (HEIGHT + 8, WIDTH, 3), np.uint8)
        self._layout: object = None

    def _sprite(self, piece: Piece) -> die.Sprite:
        if piece.sprite is None:
            tilt = (piece.place - CENTRE) * WIDE_ANGLE
            if piece.cocked:
                tilt = np.radians(43) * np.array([np.cos(piece.yaw), np.sin(piece.yaw)])
            pose = die.lean(tilt) @ die.spin(piece.yaw)
            piece.sprite = die.trace(
                self._style,
                piece.face,
                pose,
                self._light.direction,
                self._light.ambient,
                self.size,
                self._rng,
            )
        return piece.sprite

    @cached_property
    def _tumbling(self) -> list[tuple[Array, Array]]:
        pieces = (Piece(n % 6 + 1, CENTRE, n * 0.9, cocked=n % 2 == 0) for n in range(11))
        return [
            (to_bytes(blur(sprite.paint, self.size / 20)), blur(sprite.alpha, self.size / 25))
            for sprite in map(self._sprite, pieces)
        ]

    @cached_property
    def _hands(self) -> list[tuple[Array, Array]]:
        """A fist and an open hand, each as its own colour and the light that it lets through."""
        skin, sprites = any_skin(self._rng), []
        for spread in (0.25, 1):
            black, white = (np.full((PALM * 3, PALM * 12, 3), v, np.float32) for v in (0, 1))
            for canvas in (black, white):
                draw_hand(
                    canvas,
                    np.array([PALM * 10, PALM * 1.5]),
                    0,
                    PALM,
                    skin,
                    spread,
                    np.random.default_rng(0),
                )
            sprites.append((to_bytes(black), to_bytes(white - black)))
        return sprites

    def _at_rest(self, pieces: list[Piece]) -> Array:
        layout = [(piece.face, *piece.place, piece.yaw, piece.cocked) for piece in pieces]
        if layout != self._layout:
            canvas = self._table.copy()
            for piece in pieces:
                view = die.lean((piece.place - CENTRE) * WIDE_ANGLE)
                die.cast_shadow(canvas, piece.place, self.size, piece.yaw, view, self._light)
            for piece in pieces:
                sprite = self._sprite(piece)
                corner = (piece.place - len(sprite.alpha) / 2).astype(int)
                paste(canvas, sprite.paint, sprite.alpha, *corner)
            self._layout, self._picture = layout, to_bytes(canvas)
        return self._picture

    def draw(self, pieces: list[Piece], rolling: list[Array], hand: Hand | None) -> Array:
        """A frame with these dice at rest, and tumbling dice at those places."""
        frame = self._at_rest(pieces).copy()
        for place in rolling:
            paint, alpha = self._tumbling[self._rng.integers(len(self._tumbling))]
            paste(frame, paint, alpha, *(place - len(alpha) / 2).astype(int))
        if hand:
            anchor = (PALM * 10, PALM * 1.5)
            warp: Array = cv2.getRotationMatrix2D(
                anchor, -np.degrees(hand.heading), self.size * 3.6 / PALM
            )
            warp[:, 2] += hand.place - anchor
            own, through = (
                cv2.warpAffine(layer, warp, (WIDTH, HEIGHT), borderValue=(outside,) * 3)
                for layer, outside in zip(self._hands[hand.open], (0, 255), strict=True)
            )
            frame = cv2.add(cv2.multiply(frame, through, scale=1 / 255), own)
        if self.shift.any():
            frame = np.roll(frame, self.shift[::-1], (0, 1))
        grain = self._grain[self._rng.integers(8) :][:HEIGHT]
        return cv2.addWeighted(frame, self.exposure, grain, 1, -2)
