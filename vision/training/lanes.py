"""Plays takes to the watcher in training: many side by side, and each in a new guise every time."""

from collections.abc import Iterator, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from vision.render.paint import Rng
from vision.tracker.watcher import AGES, CELL, planes
from vision.training.footage import CANVAS

STEPS = 32  # shots at a time. The net's memory goes on from one batch to the next.
Parts = Sequence[Tensor]  # of a `Take`


def _refilmed(shots: Tensor, rng: Rng) -> Tensor:
    """With other colours, another lens and other light. Levels are logarithms, so light adds."""
    if rng.random() < 0.25:  # not skin alone
        shots = shots.roll(int(rng.integers(3)), 1).flip([1] * int(rng.integers(2)))
    grey = shots.mean(1, keepdim=True)
    shots = grey.lerp(shots, rng.uniform(0, 1.4) if rng.random() < 0.4 else 1)
    shots = shots.mean().lerp(shots, rng.uniform(0.5, 1.3)) + rng.normal(0, 15)
    if rng.random() < 0.3:
        blurred = functional.avg_pool2d(shots, 3, 1, 1, count_include_pad=False)
        shots = shots.lerp(blurred, rng.uniform(-0.8, 0.9))
    if rng.random() < 0.2:  # the ghost of the shot before
        shots[1:] = shots[1:].lerp(shots[:-1], rng.uniform(0, 0.3))
    if rng.random() < 0.3:
        shots += torch.randn_like(shots) * rng.uniform(0, 4)
    if rng.random() < 0.3:  # lamps are switched, and the camera's gain jumps
        light = torch.randn_like(shots[:, :1, :1, :1])
        light = (light * (torch.rand_like(light) < 0.02)).cumsum(0) + light * rng.uniform(0, 0.1)
        shots += light.tanh() * rng.uniform(0, 60)
    return shots


def _before_a_jolt(shot: Tensor, rng: Rng) -> Tensor:
    """The same table before the light came on, or before the camera was knocked."""
    if rng.random() < 0.5:
        return shot * rng.random()
    return shot.roll(rng.integers(-8, 9, 2).tolist(), (1, 2))


def _guise(take: Parts, jolted: bool, rng: Rng) -> Parts:
    """The net's input and the truth, on the `CANVAS`. Places run from -1 to 1 across it."""
    shots, pauses, maps, places, throws = (
        part.to(torch.float16 if part.dim() == 4 else torch.float32, copy=True) for part in take
    )
    if shots.shape[3] <= CANVAS[0] and rng.random() < 0.5:
        shots, maps = shots.mT.contiguous(), maps.mT
        places[..., :2], throws[:, 1:] = places[..., :2].flip(-1), throws[:, 1:].flip(-1)
    mirrored = [axis for axis in (0, 1) if rng.random() < 0.5]
    for axis in (0, 1):
        sign = -1 if axis in mirrored else 1
        places[..., axis] = sign * (2 * places[..., axis] / CANVAS[1 - axis] - 1)
        throws[:, 1 + axis] *= sign

    def laid_out(pictures: Tensor, cell: int) -> Tensor:
        spare = [CANVAS[1 - axis] // cell - pictures.shape[3 - axis] for axis in (0, 1)]
        left, top = (spare[axis] * (axis in mirrored) for axis in (0, 1))
        return functional.pad(pictures, (left, spare[0] - left, top, spare[1] - top))

    shots, maps = (each.flip([3 - axis for axis in mirrored]) for each in (shots, maps))
    shots = _refilmed(shots, rng)
    before = _before_a_jolt(shots[0], rng) if jolted else shots[0]
    past = torch.cat([before.expand(AGES[-1], -1, -1, -1), shots])
    older = torch.stack([past[AGES[-1] - age : -age] for age in AGES], 1)
    pauses = (pauses[:, None, None, None] * rng.uniform(0.8, 1.25)).half()
    seen = torch.cat(planes(shots, older, pauses), 1)
    return laid_out(seen, 1), laid_out(maps / 255, CELL), places, throws


def _lane(takes: Sequence[Parts], rng: Rng) -> Iterator[Parts]:
    """Take after take. The last part says whether the net remembers what came before."""
    while True:
        take, jolted = takes[int(rng.integers(len(takes)))], rng.random() < 0.25
        parts = _guise(take, jolted, rng)
        for start in range(0, len(take[0]) - STEPS + 1, STEPS):
            remembers = parts[-1].new_full((1, 1, 1), jolted or start > 0)
            yield *(part[start : start + STEPS] for part in parts), remembers


def batches(takes: Sequence[Parts], lanes: int, rng: Rng) -> Iterator[Parts]:
    """Each part has time as its first axis, and the lanes as its second. `takes` may grow."""
    for pieces in zip(*(_lane(takes, rng) for _ in range(lanes)), strict=True):
        yield [torch.stack(part, 1) for part in zip(*pieces, strict=True)]
