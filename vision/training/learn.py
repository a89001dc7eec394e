"""Teaches a net from batches of examples for a set time, and exports it."""

import math
import time
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch

from vision.reading import Array
from vision.training.networks import Net

HALVED = torch.cpu._is_avx512_bf16_supported()  # on other processors, 16 bits are slower
RATE, WARM_UP = 5e-3, 0.03  # the learning rate's peak, and the share of training that leads to it

Batch = Sequence[Array]  # inputs with their channels first, and the truth about each


def stacked(examples: Iterable[tuple[Array, Array | int]]) -> Batch:
    return [np.stack(part) for part in zip(*examples, strict=True)]


class Pupil:
    """One net in training. Its learning rate goes by the clock, which starts at once."""

    def __init__(self, net: Net, minutes: float) -> None:
        self._net = net.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._optimiser = torch.optim.AdamW(net.parameters(), weight_decay=net.decay, fused=True)
        self._began, self._seconds = time.monotonic(), 60 * minutes
        self._losses: list[float] = []

    @property
    def progress(self) -> float:
        return (time.monotonic() - self._began) / self._seconds

    def learn(self, batch: Batch) -> None:
        rate = RATE * min(self.progress / WARM_UP, (1 + math.cos(math.pi * self.progress)) / 2)
        self._optimiser.param_groups[0]["lr"] = rate
        inputs, truth = map(torch.from_numpy, batch)
        with torch.autocast("cpu", torch.bfloat16, enabled=HALVED):
            loss = self._net.loss(
                inputs.to(torch.float32, memory_format=torch.channels_last), truth
            )
        self._optimiser.zero_grad()
        loss.backward()
        self._optimiser.step()
        self._losses.append(loss.item())
        if len(self._losses) % 2000 == 0:
            mean = np.mean(self._losses[-2000:])
            print(f"{self._net.name}: {self.progress:.0%}, loss {mean:.3f}", flush=True)

    def export(self, folder: Path) -> None:
        file = folder / f"{self._net.name}.onnx"
        with warnings.catch_warnings(action="ignore"):  # this older exporter suits OpenCV 4
            torch.onnx.export(
                self._net,
                (torch.zeros(self._net.example),),
                file,
                dynamo=False,
                opset_version=11,
                input_names=["input"],
                dynamic_axes={"input": self._net.varying},
            )
        _halve(file)


def _halve(file: Path) -> None:
    """Store the filters in 16 bits. The net still computes in 32."""
    model = onnx.load(file)
    for tensor in model.graph.initializer:
        if len(tensor.dims) == 4 and tensor.data_type == onnx.TensorProto.FLOAT:
            name, values = tensor.name, onnx.numpy_helper.to_array(tensor).astype(np.float16)
            tensor.CopyFrom(onnx.numpy_helper.from_array(values, f"{name}.half"))
            cast = onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, cast)
    onnx.save(model, file)
