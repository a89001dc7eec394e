"""The reader's nets and the tracker's in PyTorch, and their losses.

In OpenCV, widths that are multiples of 16 are quickest, and so is a first layer whose patches do
not overlap. But with such a layer and half the width, a finder takes far more clutter for dice,
and a judge misreads more marbled ones.
"""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.reader.nets import CROP, centred, standardised
from vision.tracker.watcher import CELL, HAND, LOST, MAPS, MEMORY, PLANES, WAYS
from vision.training.footage import KINDS
from vision.training.samples import WINDOW

RARE = 3  # times as much does a knock count, as few throws have one
SMOOTHING = 0.002  # no chance is learned as 0 or 1, for real dice can differ from rendered ones
_surprise = functional.binary_cross_entropy_with_logits


def _layer(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding=int(kernel == 3), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _halving(*widths: int) -> nn.Sequential:
    steps = enumerate(pairwise(widths))
    return nn.Sequential(*(_layer(*pair, 3, stride=1 if index else 2) for index, pair in steps))


def _doubled(maps: Tensor) -> Tensor:
    doubled: Tensor = functional.interpolate(maps, scale_factor=2.0)
    return doubled


def _packed(pictures: Tensor) -> Tensor:
    """In the order in which filters run quickest."""
    return pictures.to(torch.float32, memory_format=torch.channels_last)


class Net(nn.Module):
    name: str  # of its file
    example: dict[str, tuple[int, ...]]  # the shape of each input
    outputs: tuple[str, ...] = ("maps",)
    varying = {2: "height", 3: "width"}  # those of its sides that may have any length

    def loss(self, *batch: Tensor) -> Tensor:
        raise NotImplementedError


class UNet(Net):
    """It looks at three scales, and gives maps at the finest."""

    fine: nn.Module
    middle: nn.Module
    coarse: nn.Module
    rise: nn.Module
    head: nn.Module

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures)
        middle = self.middle(fine)
        middle = middle + _doubled(self.coarse(middle))
        maps: Tensor = self.head(fine + _doubled(self.rise(middle)))
        return maps


class Finder(UNet):
    """For each cell: is a top face centred here, exactly where, and how wide?"""

    name, example = "finder", {"input": (1, 3, WINDOW, WINDOW)}

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_halving(3, 16), _halving(16, 16, 16))
        self.middle = _halving(16, 32, 32)
        self.coarse = nn.Sequential(_halving(32, 64, 64, 64), nn.Conv2d(64, 32, 1))
        self.rise = nn.Sequential(_layer(32, 32, 3), nn.Conv2d(32, 16, 1))
        last = nn.Conv2d(16, 4, 1)
        nn.init.constant_(last.bias[:1], -4)  # type: ignore[index]
        self.head = nn.Sequential(_layer(16, 16, 3), last)

    def loss(self, *batch: Tensor) -> Tensor:
        pictures, maps = batch
        out = self(centred(_packed(pictures))).float()
        logits, heat = out[:, 0], maps[:, 0]
        chance, centre = logits.sigmoid(), heat == 1
        focal = torch.where(
            centre,
            -((1 - chance) ** 2) * functional.logsigmoid(logits),
            -(chance**2) * (1 - heat) ** 4 * functional.logsigmoid(-logits) * maps[:, 5],
        )
        error = (out[:, 1:] - maps[:, 1:4]).abs()
        place = (error[:, 0] + error[:, 1]) * 0.5 / maps[:, 3].exp() + 2 * error[:, 2]
        loss: Tensor = (focal.sum() + (place * maps[:, 4]).sum()) / centre.sum().clamp(min=1)
        return loss


class Judge(Net):
    """For a crop: which face if any, is it covered or steep, a better centre and size, its tilt."""

    name, example, varying = "judge", {"input": (1, 3, CROP, CROP)}, {0: "crops"}

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_halving(3, 32, 32), _halving(32, 48, 48, 48))
        self.head = nn.Sequential(
            _halving(48, 64, 64), _layer(64, 128, 5), _layer(128, 128, 1), nn.Conv2d(128, 14, 1)
        )
        # It also learns to point out each pip, which teaches it sooner what is not one.
        pips = nn.Conv2d(48, 4, 1)
        nn.init.constant_(pips.bias, -3)  # type: ignore[arg-type]
        self.pips = nn.Sequential(pips, nn.PixelShuffle(2), nn.Flatten())

    def forward(self, crops: Tensor) -> Tensor:
        out: Tensor = self.head(self.fine(crops))
        return out

    def loss(self, *batch: Tensor) -> Tensor:
        crops, truth = batch
        fine = self.fine(standardised(_packed(crops)))
        out = self.head(fine).flatten(1).float()
        true, known = truth.nan_to_num(), (~truth.isnan()).float()
        face = functional.cross_entropy(out[:, :7], true[:, 0].long(), label_smoothing=SMOOTHING)
        flags = _surprise(out[:, 7:9], true[:, 1:3], known[:, 1:3])
        shape = functional.smooth_l1_loss(out[:, 9:], true[:, 3:8], reduction="none", beta=0.04)
        pips = _surprise(self.pips(fine).float(), true[:, 8:], known[:, 8:])
        return face + 2 * flags + 1.2 * (shape * known[:, 3:8]).sum(1).mean() + 15 * pips


class Counter(Judge):
    """A judge that is taught nothing but the faces of dice that are hard to read."""

    name = "counter"


class Watcher(UNet):
    """For each cell of a picture, given its memory of those before: the maps, and a new memory."""

    name, outputs = "watcher", ("maps", "remembered")
    example = {"input": (1, PLANES, 80, 80), "memory": (1, MEMORY, 20, 20)}
    varying = {}  # OpenCV 4 cannot load it otherwise, and takes any size all the same

    def __init__(self) -> None:
        super().__init__()
        self.eye = nn.Sequential(_layer(PLANES, 32, 2, 2), _layer(32, 32, 2, 2))
        self.fine = nn.Sequential(_layer(32 + MEMORY, 32, 1), _layer(32, 32, 3))
        self.middle = _halving(32, 48, 48)
        self.coarse = nn.Sequential(_halving(48, 64, 64), _layer(64, 48, 1))
        self.rise = _layer(48, 32, 3)
        self.head = _layer(32, 32, 3)
        self.news, self.gate = nn.Conv2d(32, MEMORY, 1), nn.Conv2d(32, MEMORY, 1)
        self.gate.bias = nn.Parameter(torch.linspace(-3, 1, MEMORY))  # long and short memories
        self.maps = nn.Sequential(_layer(32 + MEMORY, 32, 1), nn.Conv2d(32, len(MAPS), 1))
        self.hints = nn.Conv2d(32 + MEMORY, len(KINDS) - 1, 1)  # the other `KINDS` than hands
        nn.init.constant_(self.hints.bias, -4)  # type: ignore[arg-type]
        self._memory: Tensor = nn.Buffer(torch.zeros(1, MEMORY, 1, 1), persistent=False)

    def _step(self, seen: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        thoughts = super().forward(torch.cat([seen, memory], 1))
        memory = memory + self.gate(thoughts).sigmoid() * (self.news(thoughts).tanh() - memory)
        return torch.cat([thoughts, memory], 1), memory

    def forward(self, pictures: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:  # type: ignore[override]
        known, memory = self._step(self.eye(pictures), memory)
        return self.maps(known), memory

    def loss(self, *batch: Tensor) -> Tensor:
        """Over shot after shot in each lane, with the memory that the last batch left."""
        pictures, kinds, places, throws = (part.flatten(0, 1) for part in batch[:-1])
        remembers, steps = batch[-1].view(-1, 1, 1, 1), []
        memory = _packed(remembers * self._memory.expand(len(remembers), -1, *kinds.shape[2:]))
        for seen in self.eye(_packed(pictures)).split(len(memory)):
            known, memory = self._step(seen, memory)
            steps.append(known)
        self._memory, known = memory.detach(), torch.cat(steps)
        maps, inside = self.maps(known).float(), functional.max_pool2d(pictures[:, 3:4], CELL) > 0
        return (
            _loss_at_places(maps[:, :HAND], places)
            + _loss_of_throws(maps[:, LOST:], inside, throws)
            + 0.5 * _surprise(maps[:, HAND], kinds[:, 0].float())
            + 12 * _surprise(self.hints(known).float(), kinds[:, 1:].float())
        )


def _loss_at_places(maps: Tensor, places: Tensor) -> Tensor:
    """A knock counts for more, and its odds are raised to match, so that they stay true."""
    there = functional.grid_sample(maps, places[:, None, :, :2], "bilinear", "border", False)
    way, struck, weights = places[..., 2:].unbind(-1)
    rare = there.new_tensor([name in ("knocked", "struck") for name in MAPS[:HAND]])
    odds = there[:, :, 0] + math.log(RARE) * rare[:, None]
    weights = weights * RARE ** torch.maximum(struck, way == WAYS.index("knocked"))
    loss = functional.cross_entropy(
        odds[:, :-1], way.long(), reduction="none", label_smoothing=SMOOTHING
    )
    loss = loss + _surprise(odds[:, -1], struck, reduction="none")
    return (loss * weights).sum() / weights.sum()


def _loss_of_throws(maps: Tensor, inside: Tensor, throws: Tensor) -> Tensor:
    """Of the cells `inside` the picture, odds add up, and directions are averaged."""
    lost = (maps[:, :1] + inside.log()).logsumexp((2, 3))
    side = (maps[:, 1:] * inside).sum((2, 3)) / inside.sum((2, 3))
    error = (side - throws[:, 1:]).square().sum(1) * throws[:, 1:].norm(dim=1)
    loss: Tensor = 0.25 * _surprise(lost, throws[:, :1]) + 0.2 * error.mean()
    return loss
