"""Teaches a net from a stream of examples, on a GPU if there is one, and exports it."""

import math
import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from vision.training import weights
from vision.training.networks import Net

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
WIDER = 4 if DEVICE == "cuda" else 1  # times the batch: a GPU's step takes no longer for it
HALVED = DEVICE == "cpu" and torch.cpu._is_avx512_bf16_supported()  # elsewhere 16 bits are slower
RATE, WARM_UP = 5e-3, 0.03  # the learning rate's peak, and the share of training that leads to it
REMEMBERED = 250  # lessons, from which each batch is drawn

Lesson = list[Tensor]  # pictures with their channels last, and the truth about each


class Loss(nn.Module):
    """A net's loss as a module, which is the form that a CUDA graph takes."""

    def __init__(self, net: Net) -> None:
        super().__init__()
        self.net = net

    def forward(self, pictures: Tensor, truths: Tensor) -> Tensor:
        with torch.autocast("cpu", torch.bfloat16, enabled=HALVED):
            return self.net.loss(pictures.permute(0, 3, 1, 2).float(), truths)


class Pupil:
    """One net in training. Making examples is slow, so it remembers them and uses them again."""

    def __init__(self, net: Net) -> None:
        self._net = net.to(DEVICE, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._loss, self._batch = Loss(net), net.batch * WIDER
        self._optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.04, fused=True)
        self._memory: Lesson = []
        self._given = 0

    def learn(self, lesson: Lesson, steps: int, progress: float) -> Tensor:
        """Gives the steps' mean loss. `progress` goes from 0 to 1 over the whole of training."""
        self._remember(lesson)
        rate = RATE * min(progress / WARM_UP, (1 + math.cos(math.pi * progress)) / 2)
        self._optimiser.param_groups[0]["lr"] = rate
        known, total = min(self._given, len(self._memory[0])), torch.zeros((), device=DEVICE)
        for batch in torch.randint(known, (steps, self._batch), device=DEVICE):
            loss = self._loss(*(memory[batch] for memory in self._memory))
            self._optimiser.zero_grad()
            loss.backward()
            self._optimiser.step()
            total += loss.detach()
        return total / steps

    def _remember(self, lesson: Lesson) -> None:
        if not self._memory:
            room = REMEMBERED * len(lesson[0])
            self._memory = [each.new_empty((room, *each.shape[1:]), device=DEVICE) for each in lesson]
            if DEVICE == "cuda":  # without a graph, it mostly waits for Python to start each layer
                rows = torch.arange(self._batch) % len(lesson[0])
                batch = tuple(each[rows].to(DEVICE) for each in lesson)
                torch.cuda.make_graphed_callables(self._loss, batch)
        slots = (self._given + torch.arange(len(lesson[0]), device=DEVICE)) % len(self._memory[0])
        for memory, each in zip(self._memory, lesson, strict=True):
            memory[slots] = each.to(DEVICE)
        self._given += len(slots)

    def export(self, file: Path) -> None:
        with warnings.catch_warnings(action="ignore"):  # this older exporter suits OpenCV 4
            torch.onnx.export(
                self._net,
                (torch.zeros(self._net.example, device=DEVICE),),
                file,
                dynamo=False,
                opset_version=11,
                input_names=["input"],
                dynamic_axes={"input": self._net.varying},
            )
        weights.halve(file)
