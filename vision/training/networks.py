"""The reader's and the tracker's nets in PyTorch, and their losses.

In OpenCV, widths that are multiples of 16 are quickest, and so is a first layer whose patches do
not overlap. A finder with such a layer and half the width saved a third of its time, but took
far more clutter for dice.
"""

from itertools import pairwise

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.reader.nets import CROP, centred, standardised
from vision.tracker import arrival, segmenter
from vision.training.samples import WINDOW

SMOOTHING = 0.002  # no chance is learned as 0 or 1, for real dice can differ from rendered ones


def _layer(inputs: int, outputs: int, kernel: int, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, kernel, stride, padding=int(kernel == 3), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _halving(*widths: int) -> nn.Sequential:
    steps = enumerate(pairwise(widths))
    return nn.Sequential(*(_layer(*pair, 3, stride=1 if index else 2) for index, pair in steps))


def _doubled(maps: Tensor) -> Tensor:
    doubled: Tensor = functional.interpolate(maps, scale_factor=2.0)
    return doubled


class Net(nn.Module):
    name: str  # of its file
    example: tuple[int, ...]  # the shape of an input
    varying = {2: "height", 3: "width"}  # those of its sides that may have any length
    decay = 0.04  # of its weights, in training
    body: nn.Module

    def forward(self, inputs: Tensor) -> Tensor:
        out: Tensor = self.body(inputs)
        return out

    def loss(self, inputs: Tensor, truth: Tensor, /) -> Tensor:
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

    name, example = "finder", (1, 3, WINDOW, WINDOW)

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_halving(3, 16), _halving(16, 16, 16))
        self.middle = _halving(16, 32, 32)
        self.coarse = nn.Sequential(_halving(32, 64, 64, 64), nn.Conv2d(64, 32, 1))
        self.rise = nn.Sequential(_layer(32, 32, 3), nn.Conv2d(32, 16, 1))
        last = nn.Conv2d(16, 4, 1)
        nn.init.constant_(last.bias[:1], -4)  # type: ignore[index]
        self.head = nn.Sequential(_layer(16, 16, 3), last)

    def loss(self, pictures: Tensor, maps: Tensor) -> Tensor:
        out = self(centred(pictures)).float()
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

    name, example, varying = "judge", (1, 3, CROP, CROP), {0: "crops"}

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _layer(3, 16, 2, 2),
            _layer(16, 16, 3),
            _halving(16, 32, 32, 32),
            _halving(32, 64, 64, 64),
            _layer(64, 128, 5),
            _layer(128, 128, 1),
            nn.Conv2d(128, 14, 1),
        )

    def loss(self, crops: Tensor, truth: Tensor) -> Tensor:
        out, known = self(standardised(crops)).flatten(1).float(), ~truth[:, 1:].isnan()
        rest = truth[:, 1:].nan_to_num()
        face = functional.cross_entropy(
            out[:, :7], truth[:, 0].long(), reduction="none", label_smoothing=SMOOTHING
        )
        flags = functional.binary_cross_entropy_with_logits(
            out[:, 7:9], rest[:, :2], known[:, :2] * 2.0
        )
        shape = functional.smooth_l1_loss(out[:, 9:], rest[:, 2:], reduction="none", beta=0.04)
        return face.mean() + flags + 1.2 * (shape * known[:, 2:]).sum(1).mean()


class Segmenter(UNet):
    """For each cell: is it a hand? The coarsest scale sees a whole one, and the finest a finger."""

    name, example, decay = "segmenter", (1, 3 * len(segmenter.AGES), 80, 80), 0.1

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_halving(self.example[1], 16), _halving(16, 24))
        self.middle = _halving(24, 32, 32)
        self.coarse = _halving(32, 40, 40, 32)
        self.rise = _layer(32, 24, 3)
        self.head = nn.Sequential(_layer(24, 16, 3), nn.Conv2d(16, 1, 1))

    def loss(self, pictures: Tensor, masks: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(self(pictures).float(), masks)


class Arrival(Net):
    """For a clip around one die: in which way did it come?"""

    name, example = "arrival", (1, 3 + 4 * len(arrival.STEPS), arrival.SIDE, arrival.SIDE)
    varying, decay = {0: "clips"}, 0.1

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            _layer(self.example[1], 32, 2, 2),
            _halving(32, 48, 48),
            _halving(48, 64, 64),
            _halving(64, 64),
            nn.Dropout(0.2),
            nn.Conv2d(64, len(arrival.WAYS), arrival.SIDE // 16),
        )

    def loss(self, clips: Tensor, ways: Tensor) -> Tensor:
        return functional.cross_entropy(self(clips).flatten(1).float(), ways)
