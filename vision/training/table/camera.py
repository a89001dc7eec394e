"""Films the physics table. MuJoCo's own drawing takes thirty times as long with no GPU."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import cv2
import numpy as np

from vision.reading import Array
from vision.render import die
from vision.render.hand import any_skin
from vision.render.paint import Rng, any_colour, blur, noise, paste, to_bytes
from vision.render.surface import any_surface, felt, wood
from vision.training.clutter import drop_thing, furnish
from vision.training.table.arm import PALM, arm_sprite, palm_width
from vision.training.table.scene import Arm, Cube, Cup, Rig, Scene

SHADOW = 3  # pixels to a cell of the map of shadows
FINE = 4  # bits after the point in the corners of a polygon


def _smeared(layer: Array, by: Array) -> Array:
    """Motion blur, as a box that is as wide and as tall as the movement."""
    return cv2.blur(layer, (np.abs(by).clip(0, 40).astype(int) // 2 * 2 + 1).tolist())


def _rims(cup: Cup) -> tuple[Array, Array]:
    """Points around its base and around its mouth."""
    angles = np.linspace(0, 2 * np.pi, 15)[:, None]
    across = np.cross(cup.axis, [0.6, 0.8, 0.01])
    across /= np.linalg.norm(across)
    ring = np.cos(angles) * across + np.sin(angles) * np.cross(cup.axis, across)
    radius, half = 2 + cup.person % 11 / 9, cup.axis * Cup.HEIGHT / 2
    return cup.place - half + ring * radius * 0.85, cup.place + half + ring * radius


class Camera:
    """After each `film`, `hands` is a mask of the arms and of all that they hold or push."""

    def __init__(
        self, rig: Rig, rng: Rng, width: int, busy: float = 0.3, photos: Sequence[Path] = ()
    ) -> None:
        """`busy` is the chance of a patterned cloth, of clutter, and of harsh light.

        With `photos` of hands, some people's hands are cut from those, and some match the cloth.
        """
        self._rig, self._rng, self.shape = rig, rng, (width * 3 // 4, width)
        self.scale = width / 2 / rig.view[0]  # pixels to a die width, on the table
        self._style, self._light = die.any_style(rng), die.any_light(rng)
        if rng.random() < busy:  # a low lamp, and long, deep shadows
            way = np.array([*rng.normal(0, 1.6, 2), 1], np.float32)
            self._light = replace(self._light, direction=way / np.linalg.norm(way), shadow=1.1)
        self._shutter = rng.uniform(0.05, 0.8)  # of the time between frames
        self._table = self._furnished(busy)
        self._photos, self._tint, self._haze, self._bulk = photos, None, 3.0, 1.0
        if photos:
            self._haze, self._bulk = rng.choice([0.2, 1, 3]), rng.choice([1, 1, 1.2, 1.45, 1.8])
            middle = self._table[self.shape[0] // 3 : -self.shape[0] // 3, width // 3 : -width // 3]
            like_the_cloth = middle.mean((0, 1)) / 255 * rng.uniform(0.85, 1.3)
            self._tint = tuple(like_the_cloth) if rng.random() < 0.25 else None
        self._sprites: dict[int, tuple[Cube, Array, Array]] = {}  # the last of each die
        self._still = lru_cache(1)(self._draw_still)
        self.hands: Array = np.zeros(self.shape, np.uint8)

    def pixel(self, places: Array) -> Array:
        lens = self._rig.lens
        on_table = lens[:2] + (places[..., :2] - lens[:2]) * lens[2] / (lens[2] - places[..., 2:])
        on_table = on_table / (1 - on_table @ self._rig.slant).clip(0.5)[..., None]
        return (on_table + self._rig.view) * self.scale

    def size(self, place: Array) -> float:
        """Pixels to a die width there."""
        nearness = 1 / max(1 - float(place[:2] @ self._rig.slant), 0.5)
        return float(self.scale * nearness * self._rig.lens[2] / (self._rig.lens[2] - place[2]))

    def _outline(self, places: Array, shrink: int = 1) -> Array:
        return cv2.convexHull((self.pixel(places) / shrink * 2**FINE).astype(np.int32))

    def _furnished(self, busy: float) -> Array:
        rng, rig, (height, width) = self._rng, self._rig, self.shape

        def surface() -> Array:
            if rng.random() < busy:
                return any_surface(rng, width)
            cloth = (felt if rng.random() < 0.7 else wood)(rng, width)
            if rng.random() < 0.25:  # much like skin
                return (cloth - cloth.mean((0, 1))) * 0.4 + any_skin(rng)
            return cloth

        def lay(paint: Array, places: Array) -> None:
            mask = np.zeros(self.shape, np.uint8)
            cv2.fillConvexPoly(mask, self._outline(places), (255,), cv2.LINE_AA, FINE)
            paste(table, paint, mask / np.float32(255))

        table = surface()
        while rng.random() < busy:
            furnish(table, rng)
            drop_thing(table, self.scale * rng.uniform(1, 3), rng)
        table = table[:height].copy()
        if rig.tray != "none":
            edge, rim = rig.outline, surface()
            lay(rim, edge * [*rig.floor + 1, rig.wall])
            lay(rim * rng.uniform(0.3, 0.9), edge * [*rig.floor, rig.wall])
            lay(surface(), edge * [*rig.floor, 0])
        if rig.tower is not None:
            middle = [*rig.tower * (1 + 1.2 / rig.floor[0]), 3]
            lay(any_colour(rng), die.CORNERS * [1.2, 1.8, 3] + middle)
        table *= 1 + rng.uniform(0, 0.15) * noise(rng, height, width, width)[..., None]
        return to_bytes(table)

    def _sprite(self, cube: Cube) -> tuple[Array, Array]:
        """Tracing is slow, so a die that is only carried along keeps its looks."""
        last = self._sprites[cube.number][0] if cube.number in self._sprites else None
        carried = last and last.turn is cube.turn and abs(last.place[2] - cube.place[2]) < 1
        if last is not cube and not (carried and cube.state == "held"):
            self._sprites[cube.number] = (cube, *self._trace(cube))
        return self._sprites[cube.number][1:]

    def _trace(self, cube: Cube) -> tuple[Array, Array]:
        lens, light = self._rig.lens, self._light
        tilt = np.arctan((cube.place - lens)[:2] / (lens[2] - cube.place[2]))
        pose, size = (die.lean(tilt) @ cube.turn).astype(np.float32), self.size(cube.place)
        rng, up = np.random.default_rng(cube.number), cube.turn[2].astype(np.float32)
        lamp = die.lean(tilt) @ light.direction
        sprite = die.trace(self._style, 1, pose, lamp, light.ambient, size, rng, up)
        return to_bytes(sprite.paint), sprite.alpha

    def _fallen(self, places: Array) -> Array:
        """Where the shadows of these places fall."""
        return places - places[..., 2:] * self._light.direction / self._light.direction[2]

    def _arm(self, arm: Arm, place: Array, shrink: int = 1) -> Array:
        real = self._photos and arm.person % 7 < 2 and arm.grip != "cup"
        photo = self._photos[(arm.person + len(arm.grip)) % len(self._photos)] if real else None
        sprite, gripped = arm_sprite(arm.person, arm.grip, photo, self._tint)
        scale = self.size(place) * self._bulk * palm_width(arm.person) / PALM / shrink
        warp: Array = cv2.getRotationMatrix2D(gripped.tolist(), -np.degrees(arm.heading), scale)
        warp[:, 2] += self.pixel(place) / shrink - gripped
        return cv2.warpAffine(sprite, warp, (self.shape[1] // shrink, self.shape[0] // shrink))

    def _shade(self, picture: Array, scene: Scene) -> Array:
        shadows, arms = np.zeros(np.array(self.shape) // SHADOW, np.uint8), scene.arms
        solids = [die.CORNERS * 0.47 @ cube.turn.T + cube.place for cube in scene.cubes]
        for corners in solids + ([np.vstack(_rims(scene.cup))] if scene.cup else []):
            outline = self._outline(self._fallen(corners), SHADOW)
            cv2.fillConvexPoly(shadows, outline, (255,), cv2.LINE_AA, FINE)
        for arm in arms:
            layer = self._arm(arm, self._fallen(arm.place + [0, 0, 1.5]), SHADOW)
            shadows = cv2.max(shadows, cv2.extractChannel(layer, 3))
        softness = self._light.softness * self.scale / SHADOW * (self._haze if arms else 1)
        light = cv2.convertScaleAbs(blur(shadows, softness), None, -0.8 * self._light.shadow, 255)
        light = cv2.resize(cv2.merge([light] * 3), self.shape[::-1])
        return cv2.multiply(picture, light, scale=1 / 255)

    def _draw_cube(self, picture: Array, cube: Cube, earlier: tuple[Cube, ...] = ()) -> None:
        paint, cover = self._sprite(cube)
        middle = self.pixel(cube.place)
        before = next((each for each in earlier if each.number == cube.number), cube)
        if cube.state != "lying":
            step = (middle - self.pixel(before.place)) * self._shutter
            pad = int(min(np.abs(step).max(), 40) / 2)
            layer = np.dstack([paint * cover[..., None], cover])
            layer = _smeared(np.pad(layer, ((pad, pad), (pad, pad), (0, 0))), step)
            paint, cover = layer[..., :3] / (layer[..., 3:] + 1e-3), layer[..., 3]
        paste(picture, paint, cover, *(middle - len(cover) / 2).round().astype(int))
        if cube.state == "held":
            radius = int(self.size(cube.place) * 0.6)
            cv2.circle(self.hands, middle.astype(int).tolist(), radius, (255,), -1)

    def _draw_arm(self, picture: Array, arm: Arm, earlier: tuple[Arm, ...]) -> None:
        before = next((each for each in earlier if each.person == arm.person), arm)
        step = (self.pixel(arm.place) - self.pixel(before.place)) * self._shutter
        layer = _smeared(self._arm(arm, arm.place), step)
        cover = cv2.extractChannel(layer, 3)
        behind = cv2.multiply(picture, cv2.merge([255 - cover] * 3), scale=1 / 255)
        cv2.add(behind, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR), picture)
        self.hands = cv2.max(self.hands, cover)

    def _draw_cup(self, picture: Array, cup: Cup) -> None:
        """Its wall is drawn in strips, the furthest first, each lit by the way that it faces."""
        colour, (base, mouth) = any_colour(np.random.default_rng([cup.person, 3])), _rims(cup)
        strips = np.stack([base[:-1], base[1:], mouth[1:], mouth[:-1]], 1)
        sides = [*strips, base]
        for side in sorted(sides, key=lambda each: -np.linalg.norm(each.mean(0) - self._rig.lens)):
            facing = side.mean(0) - cup.place
            lit = 0.7 + 0.3 * facing @ self._light.direction / np.linalg.norm(facing)
            outline = self._outline(side)
            cv2.fillConvexPoly(picture, outline, (colour * lit * 255).tolist(), cv2.LINE_8, FINE)
            cv2.fillConvexPoly(self.hands, outline, (255,), cv2.LINE_8, FINE)

    def _draw_still(self, cubes: tuple[Cube, ...]) -> Array:
        picture = self._shade(self._table, Scene(cubes, ()))
        for cube in sorted(cubes, key=lambda each: -np.linalg.norm(each.place - self._rig.lens)):
            self._draw_cube(picture, cube)
        return picture

    def film(self, scene: Scene, before: Scene) -> Array:
        """Whatever has moved since the scene before is blurred."""
        bounds = [*self._rig.view + 1, self._rig.lens[2] * 0.6]
        seen = [cube for cube in scene.cubes if (np.abs(cube.place) < bounds).all()]
        moving = tuple(cube for cube in seen if cube.state != "lying")
        picture = self._still(tuple(cube for cube in seen if cube.state == "lying"))
        self.hands = np.zeros(self.shape, np.uint8)
        if moving or scene.arms:
            picture = self._shade(picture, replace(scene, cubes=moving))
        things: list[Arm | Cube | Cup] = [*moving, *scene.arms, *filter(None, [scene.cup])]
        for thing in sorted(things, key=lambda each: each.place[2]):
            if isinstance(thing, Arm):
                self._draw_arm(picture, thing, before.arms)
            elif isinstance(thing, Cup):
                self._draw_cup(picture, thing)
            else:
                self._draw_cube(picture, thing, before.cubes)
        return picture
