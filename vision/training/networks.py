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
from vision.tracker import history, segmenter
from vision.training.samples import WINDOW

MISTAKES = (  # a kind, and what the segmenter may take it for
    ("rolling", ["lying"]),
    ("rolling", ["held", "touch"]),
    ("knocked", ["held", "touch"]),
    ("held", ["rolling"]),
    ("raised", ["rolling"]),
    ("raised", ["lying"]),
)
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
    """For each cell: what is there? The coarsest scale sees a whole hand, and the finest a die."""

    name, example = "segmenter", (1, 3 * len(segmenter.AGES), 80, 80)

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_layer(self.example[1], 32, 2, 2), _halving(32, 32))
        self.middle = _halving(32, 32, 32)
        self.coarse = _halving(32, 48, 48, 32)
        self.rise = _layer(32, 32, 3)
        last = nn.Conv2d(32, len(segmenter.KINDS), 1)
        nn.init.constant_(last.bias[1:], -4)  # type: ignore[index]
        self.head = nn.Sequential(_layer(32, 32, 3), last)

    def loss(self, pictures: Tensor, maps: Tensor) -> Tensor:
        weights = torch.tensor([1 if kind == "hand" else 4 for kind in segmenter.KINDS])
        logits = self(pictures).float()
        return functional.binary_cross_entropy_with_logits(logits, maps, weights[:, None, None])


def _in_time(inputs: int, outputs: int, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, (1, 3), (1, stride), (0, 1), bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _at_times(chance: float, *shape: int) -> Tensor:
    """Shares from 0 to 1 with this chance, and otherwise 0."""
    return torch.rand(shape) * (torch.rand(shape) < chance)


def _varied(traces: Tensor) -> Tensor:
    """As at a table unlike ours: the segmenter errs, more dice lie about, and the light jumps."""
    count, kinds, number = len(traces), len(segmenter.KINDS), segmenter.KINDS.index
    sums = traces[:, :-2].expm1().reshape(count, -1, len(history.RADII), history.STEPS)
    maps, changes, in_view = sums[:, :kinds], sums[:, kinds:-1], sums[:, -1:]
    shares = torch.zeros(count, kinds, kinds)  # of each column's kind, that is taken for each row's
    for kind, others in MISTAKES:
        shares[:, list(map(number, others)), number(kind)] += _at_times(0.2, count, 1)
    shares += (1 - shares.amax(1) - 1.5 * _at_times(0.12, count, kinds)).clamp(0).diag_embed()
    maps[:] = (shares @ maps.flatten(2)).reshape(maps.shape)
    away = (1.2 + 6 * torch.rand(count, 5, 1)) / torch.tensor(history.RADII)
    crowd = (3 * torch.exp(-(away**2) / 2)).sum(1) * _at_times(0.6, count, 1)
    maps[:, number("lying")] += crowd[..., None]
    maps[:, :1] += in_view * (torch.rand(count, 1, 1, 1) < 0.015)  # a hand everywhere
    changes *= torch.exp(0.4 * torch.randn(count, 1, 1, 1))
    changes += 0.15 * in_view * _at_times(0.1, count, 1, 1, history.STEPS)
    traces = torch.cat([sums.log1p().reshape(count, -1, 1, history.STEPS), traces[:, -2:]], 1)
    return traces * (1 + 0.15 * torch.randn(*traces.shape[:2], 1, 1))


class History(Net):
    """For the traces at one place: how did a die come, is there none, and was one knocked away?"""

    name, example = "history", (1, history.TRACES, 1, history.STEPS)
    varying, decay = {0: "places"}, 0.1

    def __init__(self) -> None:
        super().__init__()
        self.body = nn.Sequential(
            nn.BatchNorm2d(history.TRACES),
            _layer(history.TRACES, 96, 1),
            _in_time(96, 64, 2),
            _in_time(64, 64),
            _in_time(64, 64),
            _in_time(64, 64, 2),
            _in_time(64, 96, 2),
            _in_time(96, 96, 2),
            nn.Dropout(0.15),
            nn.Conv2d(96, 96, (1, history.STEPS // 16)),
            nn.ReLU(inplace=True),
            nn.Conv2d(96, len(history.WAYS) + 2, 1),
        )

    def loss(self, traces: Tensor, truth: Tensor) -> Tensor:
        out = self(_varied(traces)).flatten(1).float()
        way = functional.cross_entropy(out[:, :-1], truth[:, 0])
        return way + functional.binary_cross_entropy_with_logits(out[:, -1], truth[:, 1].float())
