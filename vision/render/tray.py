"""Draws the simulated table's frames: a tray, the dice in it, and hands above."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from vision.reading import Array
from vision.render import die
from vision.render.hand import PALM, PALM_AT, any_skin, arm_sprite
from vision.render.paint import Rng, any_colour, blur, colour, noise, paste, to_bytes
from vision.render.surface import wood

WIDTH, HEIGHT = 640, 480
CENTRE = np.array([WIDTH / 2, HEIGHT / 2])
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
    person: int = 0  # each has a skin of their own, and the odd ones wear sleeves
    cup: float = 0  # the radius in pixels of a cup that it holds

    @property
    def cup_centre(self) -> Array:
        centre: Array = (
            self.place + np.array([np.cos(self.heading), np.sin(self.heading)]) * self.cup
        )
        return centre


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
        self._skins: dict[int, Array] = {}
        self._arms: dict[tuple[int, bool], Array] = {}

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

    def _arm(self, hand: Hand) -> Array:
        if hand.person not in self._skins:
            self._skins[hand.person] = any_skin(self._rng)
        key = (hand.person, hand.open)
        if key not in self._arms:
            looks = np.random.default_rng([hand.person, *to_bytes(self._skins[hand.person]).flat])
            sleeve = any_colour(looks) if hand.person % 2 else None
            self._arms[key] = arm_sprite(self._skins[hand.person], hand.open, sleeve, looks)
        return self._arms[key]

    def _draw_cup(self, frame: Array, centre: Array, radius: float) -> None:
        """Leather, seen from above: a rim, a wall and a base."""
        middle = centre.astype(int).tolist()
        for share, shade in ((1, 0.35), (0.95, 0.8), (0.8, 0.55), (0.76, 1)):
            paint = (colour(0.06, 0.7, 0.4) * shade * 255).tolist()
            cv2.circle(frame, middle, int(radius * share), paint, -1, cv2.LINE_AA)

    def draw_hand(self, frame: Array, hand: Hand) -> None:
        if hand.cup:
            self._draw_cup(frame, hand.cup_centre, hand.cup)
        sprite = self._arm(hand)
        warp: Array = cv2.getRotationMatrix2D(
            PALM_AT, -np.degrees(hand.heading), self.size * 3.6 / PALM
        )
        warp[:, 2] += hand.place - PALM_AT
        tall, wide = sprite.shape[:2]
        corners = np.array([[0, 0, 1], [wide, 0, 1], [0, tall, 1], [wide, tall, 1]]) @ warp.T
        (left, top), (right, bottom) = (
            bound.clip(0, [WIDTH, HEIGHT]).astype(int) for bound in (corners.min(0), corners.max(0))
        )
        if (under := frame[top:bottom, left:right]).size:
            warp[:, 2] -= (left, top)
            layer = cv2.warpAffine(sprite, warp, under.shape[1::-1], borderValue=(0, 0, 0, 255))
            through = cv2.cvtColor(cv2.extractChannel(layer, 3), cv2.COLOR_GRAY2BGR)
            own = cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR)
            under[:] = cv2.add(cv2.multiply(under, through, scale=1 / 255), own)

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

    def draw(self, pieces: list[Piece], rolling: list[Array], hands: list[Hand]) -> Array:
        """A frame with these dice at rest, and tumbling dice at those places."""
        frame = self._at_rest(pieces).copy()
        for place in rolling:
            paint, alpha = self._tumbling[self._rng.integers(len(self._tumbling))]
            paste(frame, paint, alpha, *(place - len(alpha) / 2).astype(int))
        for hand in hands:
            self.draw_hand(frame, hand)
        if self.shift.any():
            frame = np.roll(frame, self.shift[::-1], (0, 1))
        grain = self._grain[self._rng.integers(8) :][:HEIGHT]
        return cv2.addWeighted(frame, self.exposure, grain, 1, -2)
