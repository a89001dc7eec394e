"""Films the physics table as the tracker would keep it, with the truth about hands and dice."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import cv2
import numpy as np

from vision.reading import Array
from vision.render.paint import Rng
from vision.render.room import ROOMS, Room
from vision.tracker.motion import Motion
from vision.tracker.segmenter import CELL, DIE, KINDS, in_cells, scaled
from vision.training.table.camera import Camera
from vision.training.table.manners import any_manners
from vision.training.table.people import PhysicsTable, any_play
from vision.training.table.scene import FPS, Cube, Scene, any_rig, slanted
from vision.training.table.throwing import DICE

THROWS = 4  # at each table
LOW = 1.4  # die widths above the table, at which a hand touches it


@dataclass
class Lying:
    """One die in one place. Its times are numbers of shots."""

    place: Array  # in the pixels of a shot
    way: str
    came: int
    went: int | None = None
    struck: bool = False  # it went because it was knocked away


@dataclass
class Take:
    """One table's shots: the thumbnails that `Motion` keeps, as the segmenter sees them."""

    shots: list[Array] = field(default_factory=list)  # as JPEG, which also adds a stream's flaws
    times: list[float] = field(default_factory=list)
    maps: list[Array] = field(default_factory=list)  # the true ones, from 0 to 255
    dice: list[Lying] = field(default_factory=list)


def _things(scene: Scene) -> Iterator[tuple[str, Array, float]]:
    """The kind, place and radius of all that is mapped as a spot."""
    for cube in scene.cubes:
        yield "raised" if cube.came == "raised" else cube.state, cube.place, 0.45
        if (cube.state, cube.came) == ("rolling", "knocked"):
            yield "knocked", cube.place, 0.45
    if scene.cup:
        yield "cup", scene.cup.place, 1.5
    for arm in scene.arms:
        if arm.grip == "cup":
            yield "cup", arm.place, 1.5
        elif arm.place[2] < LOW and not scene.cup:
            yield "touch", arm.place, 0.7


def _true_maps(scene: Scene, camera: Camera, hands: Array, zoom: float) -> Array:
    hands = in_cells(hands)
    maps = {kind: np.zeros(hands.shape) for kind in KINDS} | {"hand": hands}
    rows, columns = (CELL * (np.arange(side) + 0.5) for side in hands.shape)
    for kind, place, radius in _things(scene):
        x, y = camera.pixel(place) * zoom
        away = ((rows[:, None] - y) ** 2 + (columns - x) ** 2) / (radius * DIE) ** 2
        in_sight = 255 - hands if kind in ("lying", "rolling", "knocked") else 255
        maps[kind] = np.maximum(maps[kind], np.exp(-away / 2) * in_sight)
    return np.array(list(maps.values()), np.uint8)


def _frames_used(rng: Rng) -> Iterator[bool]:
    """A slow camera gives every other frame, and a slow computer loses some in a row."""
    halved, losing = rng.random() < 0.08, rng.random() < 0.25
    while True:
        yield from [True, *[False] * halved] * rng.integers(3, 14)
        yield from [False] * losing * rng.integers(1, 6)


def film(seed: int, photos: Sequence[Path]) -> Take:
    rng = np.random.default_rng(seed)
    rig = any_rig(rng, 5.5, 34) if rng.random() < 0.2 else any_rig(rng, 13, 26)
    rig = slanted(rig, rng) if rng.random() < 0.5 else rig
    manners = any_manners(rng, rng.uniform(0, 7), rates=rng.choice([0, 1.5, 3, 3]))
    manners = replace(manners, clumsy=rng.random() < 0.35)
    if rng.random() < 0.2:  # more of those that are hardest to tell from a throw or a handful
        manners = replace(manners, throw=str(rng.choice(["slam", "slam", "palm"])))
    table = PhysicsTable(rig, rng, manners)
    camera = Camera(rig, rng, 320 if rig.view[0] > 10 else 240, 0.25, photos)
    room = Room(rng.choice(ROOMS, rng.choice([0, 0, 0, 1, 2]), replace=False), seed)
    before = Scene((), ())
    motion, take = Motion(room.film(camera.film(before, before), 0), 0), Take()
    width = camera.scale * 160 / camera.shape[1] * rng.uniform(0.85, 1.25)  # of a die, as read
    zoom = DIE / width * 160 / camera.shape[1]
    lying: dict[int, tuple[Cube, Lying]] = {}
    play = any_play(table, rng, THROWS, min(DICE, int(rig.view[0])))
    for frame, (scene, used) in enumerate(zip(play, _frames_used(rng), strict=False), 1):
        now, time, cubes = len(take.shots), frame / FPS, {each.number: each for each in scene.cubes}
        for number, (old, each) in list(lying.items()):
            if (new := cubes.get(number)) is old:
                continue
            if not new or np.linalg.norm(new.place - old.place) > 0.45 or new.face != old.face:
                each.went, each.struck = now, bool(new and new.came == "knocked")
                del lying[number]
        for number, cube in cubes.items():
            at_rest = cube.state == "lying" or cube.came == "raised"
            if number not in lying and at_rest and rig.holds(cube.place, -1):
                way = "rolled" if cube.came == "thrown" else cube.came
                lying[number] = cube, Lying(camera.pixel(cube.place) * zoom, way, now)
                take.dice.append(lying[number][1])
        if used:
            motion.add(room.film(camera.film(scene, before), time), time)
        if motion.kept[-1][0] == time:
            thumbnail, quality = motion.now.thumbnail, [cv2.IMWRITE_JPEG_QUALITY, 90 + seed % 9]
            hands = scaled(cv2.resize(camera.hands, thumbnail.shape[1::-1]), width)
            take.shots.append(cv2.imencode(".jpg", scaled(thumbnail, width), quality)[1])
            take.times.append(time)
            take.maps.append(_true_maps(scene, camera, hands, zoom))
        before = scene
    return take
