"""Trains the tracker's two nets on footage of the physics table, and replaces their models.

HANDS is a folder of photos, each of a raised hand on a pale ground.
"""

# It is checked whether or not PyTorch is installed.
# mypy: disallow-subclassing-any=False, warn-unused-ignores=False

import warnings
from collections.abc import Callable
from functools import partial
from multiprocessing import Pool
from pathlib import Path

import click
import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.reading import Array
from vision.tracker import arrival, segmenter
from vision.training import examples, footage
from vision.training.footage import Take

BATCH = 64


def _conv(inputs: int, outputs: int, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class SegmenterNet(nn.Module):
    """A U-Net. Its coarsest level sees a whole hand, and its finest a finger."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(_conv(3 * len(segmenter.AGES), 16, 2), _conv(16, 24, 2))
        self.middle = nn.Sequential(_conv(24, 32, 2), _conv(32, 32))
        self.coarse = nn.Sequential(_conv(32, 40, 2), _conv(40, 40), _conv(40, 32))
        self.rise = _conv(32, 24)
        self.head = nn.Sequential(_conv(24, 16), nn.Conv2d(16, 1, 1))

    def forward(self, pictures: Tensor) -> Tensor:
        fine = self.fine(pictures)
        middle = self.middle(fine)
        middle = middle + functional.interpolate(self.coarse(middle), scale_factor=2.0)
        mask: Tensor = self.head(fine + functional.interpolate(self.rise(middle), scale_factor=2.0))
        return mask


def arrival_net() -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(3 + 4 * len(arrival.STEPS), 32, 2, 2, bias=False),
        nn.BatchNorm2d(32),
        nn.ReLU(inplace=True),
        *(_conv(32, 48, 2), _conv(48, 48), _conv(48, 64, 2), _conv(64, 64), _conv(64, 64, 2)),
        nn.Flatten(),
        nn.Dropout(0.2),
        nn.Linear(64 * (arrival.SIDE // 16) ** 2, len(arrival.WAYS)),
    )


def _tensor(inputs: list[Array]) -> Tensor:
    return torch.from_numpy(np.stack(inputs)).contiguous(memory_format=torch.channels_last)


def _train(net: nn.Module, loss_of_a_batch: Callable[[], Tensor], steps: int) -> nn.Module:
    net.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimiser, losses = torch.optim.AdamW(net.parameters(), weight_decay=0.1), []
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, steps, pct_start=0.08)
    for step in range(1, steps + 1):
        loss = loss_of_a_batch()
        optimiser.zero_grad()
        loss.backward()  # type: ignore[no-untyped-call]
        optimiser.step()
        schedule.step()
        losses.append(loss.item())
        if step % 500 == 0:
            print(f"step {step} of {steps}, loss {np.mean(losses[-500:]):.4f}", flush=True)
    return net.eval()


def train_segmenter(takes: list[Take], steps: int) -> nn.Module:
    torch.manual_seed(0)
    rng, net = np.random.default_rng(0), SegmenterNet()

    def loss() -> Tensor:
        batch = [examples.hands(takes[n], rng) for n in rng.integers(len(takes), size=BATCH // 2)]
        inputs, truth = (_tensor(list(each)) for each in zip(*batch, strict=True))
        return functional.binary_cross_entropy_with_logits(net(inputs), truth)

    return _train(net, loss, steps)


def train_arrival(takes: list[Take], steps: int) -> nn.Module:
    torch.manual_seed(0)
    rng, net = np.random.default_rng(0), arrival_net()
    clips = [each for take in takes for each in examples.clips(take, rng)]

    def varied(clip: Array) -> Array:
        """Mirrored, in other light, and at times in other colours."""
        light = (np.arange(256) - 128) * rng.uniform(0.6, 1.3) + rng.normal(128, 25)
        clip = cv2.LUT(clip.reshape(len(clip), -1), light.clip(0, 255).astype(np.uint8)).reshape(
            clip.shape
        )
        clip = clip[:, rng.permutation(3)] if rng.random() < 0.25 else clip
        clip = clip.swapaxes(2, 3) if rng.random() < 0.5 else clip
        return np.ascontiguousarray(clip[:, :, :: rng.choice([1, -1])])

    def loss() -> Tensor:
        batch = [clips[n] for n in rng.integers(len(clips), size=BATCH)]
        odds = net(_tensor([arrival.net_input(varied(clip)) for clip, _ in batch]))
        return functional.cross_entropy(odds, torch.tensor([way for _, way in batch]))

    return _train(net, loss, steps)


def export(net: nn.Module, name: str, side: int) -> None:
    channels = next(net.parameters()).shape[1]
    with warnings.catch_warnings(action="ignore"):  # the older exporter writes what OpenCV 4 reads
        torch.onnx.export(
            net,
            (torch.zeros(1, channels, side, side),),
            segmenter.MODELS / f"{name}.onnx",
            dynamo=False,
            opset_version=11,
            input_names=["input"],
            dynamic_axes={"input": {2: "height", 3: "width"}} if name == "segmenter" else None,
        )


@click.command(help=__doc__)
@click.argument("hands", type=click.Path(exists=True, path_type=Path))
@click.option("--tables", default=2000)
@click.option("--steps", default=30_000, help="For the arrival net. The segmenter gets a sixth.")
def main(hands: Path, tables: int, steps: int) -> None:
    cv2.setNumThreads(0)
    with Pool() as pool:
        takes = pool.map(partial(footage.film, photos=sorted(hands.glob("*.jpg"))), range(tables))
    export(train_segmenter(takes, steps // 6), "segmenter", examples.SIDE)
    export(train_arrival(takes, steps), "arrival", arrival.SIDE)


if __name__ == "__main__":
    main()
