"""Teaches a net from batches of examples for a set time, and exports it."""

import time
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import onnx
import torch
from torch import Tensor

from vision.reading import Array
from vision.training.networks import Net

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
HALVED = DEVICE == "cuda" or torch.cpu._is_avx512_bf16_supported()  # elsewhere 16 bits are slower
RATE, PLAIN_RATE = 0.01, 0.004  # of learning at its peak: for wide filters, and for all else
DECAY = 0.04  # of those filters
WARM_UP, COOL_DOWN = 0.02, 0.6  # the shares of training in which the rates rise, and fall

Batch = Sequence[Array]  # inputs with their channels first, and the truth about each


def stacked(examples: Iterable[tuple[Array, Array | int]]) -> Batch:
    return [np.stack(part) for part in zip(*examples, strict=True)]


def _as_matrix(filters: Tensor) -> Tensor:
    """With a row for each filter, and sharing their memory."""
    return filters.permute(0, 2, 3, 1).view(len(filters), -1)


class Pupil:
    """One net in training. Its learning rate goes by the clock, which starts at once."""

    def __init__(self, net: Net, minutes: float) -> None:
        """Muon teaches the wide filters, in about half as many steps as Adam takes."""
        self._net = net.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
        wide = [each for each in net.parameters() if each.dim() == 4 and len(each) >= 32]
        self._wide = {each: _as_matrix(each.data) for each in wide}
        others = [each for each in net.parameters() if each not in self._wide]
        self._optimisers = {
            torch.optim.Muon(list(self._wide.values()), weight_decay=DECAY): RATE,
            torch.optim.Adam(others, betas=(0.9, 0.98), fused=True): PLAIN_RATE,
        }
        self._began, self._seconds = time.monotonic(), 60 * minutes
        self._losses: list[Tensor] = []

    @property
    def progress(self) -> float:
        return (time.monotonic() - self._began) / self._seconds

    def learn(self, batch: Batch | Sequence[Tensor]) -> None:
        with torch.autocast(DEVICE, torch.bfloat16, enabled=HALVED):
            loss = self._net.loss(*(torch.as_tensor(part, device=DEVICE) for part in batch))
        self._net.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self._net.parameters(), 1)
        for filters, matrix in self._wide.items():
            matrix.grad = _as_matrix(filters.grad)  # type: ignore[arg-type]
        share = min(self.progress / WARM_UP, 1, max(1 - self.progress, 0) / COOL_DOWN)
        for optimiser, rate in self._optimisers.items():
            optimiser.param_groups[0]["lr"] = rate * share
            optimiser.step()
        self._losses.append(loss.detach())
        if len(self._losses) % 2000 == 0:
            mean = torch.stack(self._losses[-2000:]).mean()
            print(f"{self._net.name}: {self.progress:.0%}, loss {mean:.3f}", flush=True)

    def export(self, folder: Path) -> None:
        file = folder / f"{self._net.name}.onnx"
        with warnings.catch_warnings(action="ignore"):  # this older exporter suits OpenCV 4
            torch.onnx.export(
                self._net,
                tuple(torch.zeros(shape, device=DEVICE) for shape in self._net.example.values()),
                file,
                dynamo=False,
                opset_version=11,
                input_names=list(self._net.example),
                output_names=list(self._net.outputs),
                dynamic_axes=dict.fromkeys(self._net.example, self._net.varying),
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
