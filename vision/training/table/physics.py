"""Rolls dice with MuJoCo."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import mujoco
import numpy as np

from vision.reading import Array
from vision.render.paint import Rng
from vision.training.table.scene import FPS, Cube, Rig

GRAVITY = 613  # die widths a second squared, for dice of 16 mm
STEPS = 40  # of the simulation, to a frame
STILL = 0.02  # die widths that a corner may move in a frame
LONGEST = 4  # seconds, after which a die that still trembles is taken to lie still


def _walls(rig: Rig) -> str:
    if rig.tray == "none":
        return ""
    sides = 4 if rig.tray == "square" else 20
    walls = ""
    for angle in np.arange(sides) * 2 * np.pi / sides:
        x, y = (rig.floor + 0.5) * [np.cos(angle), np.sin(angle)]
        length = rig.floor.max() * np.tan(np.pi / sides) + 0.5
        walls += f'<geom type="box" size="0.5 {length} {rig.wall}" pos="{x} {y} 0" '
        walls += f'euler="0 0 {angle}"/>'
    return walls


def _die(rounding: float) -> str:
    """Round corners touch the table, and a plain box touches other dice."""
    corners = "".join(
        f'<geom size="{rounding}" pos="{x} {y} {z}" mass="0" contype="0" conaffinity="1"/>'
        for x, y, z in product((rounding - 0.5, 0.5 - rounding), repeat=3)
    )
    box = '<geom type="box" size="0.49 0.49 0.49" mass="1" contype="2" conaffinity="2"/>'
    return f'<body><joint type="free" damping="0.03"/>{box}{corners}</body>'


class Physics:
    def __init__(self, rig: Rig, rng: Rng, dice: int) -> None:
        self._rng, self._steps = rng, round(STEPS * rig.tempo)
        self._model = mujoco.MjModel.from_xml_string(f"""
            <mujoco>
              <compiler angle="radian"/>
              <option timestep="{1 / FPS / STEPS}" gravity="0 0 {-GRAVITY}" iterations="15"/>
              <default>
                <geom friction="{rng.uniform(0.3, 0.8)}" conaffinity="0"
                      solref="-150000 {-rng.uniform(90, 280)}"/>
              </default>
              <worldbody>
                <geom type="plane" size="0 0 1"/>{_walls(rig)}{_die(rng.uniform(0.1, 0.27)) * dice}
              </worldbody>
            </mujoco>""")

    def roll(
        self, cubes: Sequence[Cube], speeds: dict[int, Array], spin: float
    ) -> Iterator[list[Cube]]:
        """The dice in each frame until all lie still. `speeds` are the thrown ones', by number."""
        data, cubes = mujoco.MjData(self._model), list(cubes)
        poses, motions = data.qpos.reshape(-1, 7), data.qvel.reshape(-1, 6)
        poses[:, :3] = [(1000 + 5 * number, 0, 0.5) for number in range(len(poses))]  # out of play
        for cube in cubes:
            poses[cube.number, :3] = cube.place
            mujoco.mju_mat2Quat(poses[cube.number, 3:], cube.turn.astype(float).ravel())
        for number, speed in speeds.items():
            motions[number] = [*speed, *self._rng.normal(0, spin, 3)]
        for frame in range(LONGEST * FPS, -1, -1):
            mujoco.mj_step(self._model, data, self._steps)
            for index, cube in enumerate(cubes):
                place = data.xpos[cube.number + 1].copy()
                turn = data.xmat[cube.number + 1].reshape(3, 3).copy()
                moved = np.abs(place - cube.place).max() + np.abs(turn - cube.turn).max() / 2
                if frame and moved > (STILL if cube.state == "rolling" else 4 * STILL):
                    came = "thrown" if cube.number in speeds else "knocked"
                    cubes[index] = Cube(cube.number, place, turn, "rolling", came)  # type: ignore[arg-type]
                elif cube.state != "lying":
                    cubes[index] = replace(cube, state="lying")
            yield list(cubes)
            if all(cube.state == "lying" for cube in cubes):
                return
