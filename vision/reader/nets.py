"""Runs the nets: the finder proposes top faces, the judge reads each, and the counter hard ones."""

import math
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from vision.reading import Array

MODELS = Path(__file__).parent / "models"
STRIDE = 4  # pixels for each cell of the finder's map
TILE = 16  # the finder and the watcher take pictures whose sides are multiples of this
CROP = 40  # pixels across the judge's crop
CROP_SPAN = 1.75  # die widths across the judge's crop: the face, its sides and some table
CLOSER = 0.78  # times that, for the counter's crop: little more than the face
# Further looks at a die that is in doubt: each is turned, and every other one mirrored.
LOOKS = [cv2.getRotationMatrix2D((0, 0), 112 * n, 1)[:, :2] * [(-1) ** n, 1] for n in range(4)]
FAINT = 0.12  # the least finder score that is reported


def load(model: Path) -> cv2.dnn.Net:
    net = cv2.dnn.readNetFromONNX(np.fromfile(model, np.uint8))
    net.enableWinograd(False)  # on layers this thin it costs memory and saves no time
    return net


def shrink(image: Array, width: int, height: int) -> Array:
    """Resize at a cost that depends on the result's size alone, with four samples a pixel."""
    double = cv2.resize(image, (width * 2, height * 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(double, (width, height), interpolation=cv2.INTER_AREA)


def cut(image: Array, x: float, y: float, size: float, turn: Array | None = None) -> Array:
    """The judge's crop around a die. `turn` is a 2x2 matrix that rotates or mirrors it."""
    matrix = (np.eye(2) if turn is None else turn) * (size * CROP_SPAN / CROP / 2)
    origin = np.array([x, y]) - 0.5 - matrix.sum(1) * (CROP - 0.5)
    double = cv2.warpAffine(
        image,
        np.column_stack([matrix, origin]),
        (CROP * 2, CROP * 2),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
    )
    return cv2.resize(double, (CROP, CROP), interpolation=cv2.INTER_AREA)


def _planes(pictures: Array) -> Array:
    return np.asarray(pictures.transpose(0, 3, 1, 2), np.float32, order="C")


def centred(pictures: Any) -> Any:
    """The finder's input, made in place. This and `standardised` take PyTorch's tensors too."""
    pictures *= 1 / 64
    pictures -= 2
    return pictures


def standardised(crops: Any) -> Any:
    """The judge's input: each crop with its own brightness and contrast taken out."""
    crops = crops - crops.mean((1, 2, 3), keepdims=True)
    return crops / ((crops * crops).mean((1, 2, 3), keepdims=True) ** 0.5 + 4)


def _run(net: cv2.dnn.Net, crops: Array) -> Array:
    """The judge's or the counter's output, with a row for each crop."""
    net.setInput(standardised(_planes(crops)))
    return net.forward().reshape(len(crops), -1)


def _look_around(net: cv2.dnn.Net, image: Array, places: Array) -> Array:
    """Its output by place, and by each of the `LOOKS`."""
    crops = [cut(image, x, y, size, turn) for x, y, size in places for turn in LOOKS]
    return _run(net, np.stack(crops)).reshape(len(places), len(LOOKS), -1)


def _sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(logits / 2)


def softmax(logits: Array) -> Array:
    odds = np.exp(logits - logits.max(-1, keepdims=True))
    chances: Array = odds / odds.sum(-1, keepdims=True)
    return chances


def sharpness(crops: Array) -> Array:
    """The share of each face's contrast that a pip's edge climbs in one pixel of its crop.

    The softest of four directions counts, since a shake blurs in one direction alone.
    """
    faces = crops[:, 10:-10, 10:-10] @ np.ones(3, np.float32)
    down, across = np.gradient(faces, axis=(1, 2))
    slopes = np.abs([down, across, (down + across) / 2**0.5, (down - across) / 2**0.5])
    steepest = np.sort(slopes.reshape(4, len(crops), -1))[..., -4]  # the top three may be noise
    shares: Array = steepest.min(0) / np.ptp(faces, axis=(1, 2)).clip(1)
    return shares


@dataclass(frozen=True)
class Judgements:
    """The judge's view of several places, one row each."""

    chances: Array  # of no die, then of faces 1 to 6
    covered: Array  # the chance that something hides part of the face
    steep: Array  # the chance that the face leans more than about 30 degrees from the camera
    places: Array  # x, y and size, corrected
    tilts: Array  # how far the face leans from the camera, as x and y in radians
    crops: Array

    def __add__(self, more: "Judgements") -> "Judgements":
        pairs = ([getattr(self, each.name), getattr(more, each.name)] for each in fields(self))
        return Judgements(*map(np.concatenate, pairs))

    @cached_property
    def sharpness(self) -> Array:
        return sharpness(self.crops)


class Nets:
    """The nets, loaded. One thread may use an instance at a time."""

    def __init__(self, folder: Path = MODELS) -> None:
        self._finder, self._judge, self._counter = (
            load(folder / f"{name}.onnx") for name in ("finder", "judge", "counter")
        )

    def find(self, image: Array, scale: float) -> Array:
        """Search the image at this scale. Gives rows of x, y, size and score, in its own pixels."""
        sides = np.array(image.shape[1::-1])
        tiles = np.round(sides * scale / TILE).clip(1, 128).astype(int)
        width, height = (tiles * TILE).tolist()
        self._finder.setInput(centred(_planes(shrink(image, width, height)[None])))
        logits, right, down, log_size = self._finder.forward()[0]
        highest = logits >= cv2.dilate(logits, np.ones((3, 3), np.uint8))
        rows, columns = peaks = np.nonzero(highest & (logits > math.log(FAINT / (1 - FAINT))))
        x, y = (columns + 0.5 + right[peaks]) * STRIDE, (rows + 0.5 + down[peaks]) * STRIDE
        places = np.column_stack([x, y, np.exp(log_size[peaks]) * 16, _sigmoid(logits[peaks])])
        scaled: Array = places * [*(sides / [width, height]), 1 / scale, 1]
        return scaled

    def judge(self, image: Array, places: Array, mirror: bool = False) -> Judgements:
        """Read the crop at each x, y and size. There must be at least one."""
        flip = np.array([-1.0 if mirror else 1.0, 1.0])
        crops = np.stack([cut(image, x, y, size, np.diag(flip)) for x, y, size in places[:, :3]])
        out, sizes = _run(self._judge, crops), places[:, 2:3]
        centres = places[:, :2] + out[:, 9:11] * flip * sizes
        return Judgements(
            chances=softmax(out[:, :7]),
            covered=_sigmoid(out[:, 7]),
            steep=_sigmoid(out[:, 8]),
            places=np.hstack([centres, sizes * np.exp(out[:, 11:12].clip(-0.5, 0.5))]),
            tilts=out[:, 12:14] * flip,
            crops=crops,
        )

    def count(self, image: Array, places: Array) -> Array:
        """For the die at each x, y and size: the logarithm of the odds of each face."""
        logits: Array = _look_around(self._counter, image, places * [1, 1, CLOSER]).mean(1)
        return logits[:, 1:7]

    def tilts(self, image: Array, places: Array) -> Array:
        """As the judge gives them, but from all the `LOOKS`."""
        turned = _look_around(self._judge, image, places)[..., 12:14]
        tilts: Array = np.einsum("lij,plj->pi", LOOKS, turned) / len(LOOKS)
        return tilts
