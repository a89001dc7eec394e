"""Runs the nets: the finder proposes top faces, and a judge reads a crop of each."""

import math
from dataclasses import dataclass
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


def _sigmoid(logits: Array) -> Array:
    return 0.5 + 0.5 * np.tanh(logits / 2)


@dataclass(frozen=True)
class Judgements:
    """The judge's view of several places, one row each."""

    chances: Array  # of no die, then of faces 1 to 6
    covered: Array  # the chance that something hides part of the face
    steep: Array  # the chance that the face leans more than about 30 degrees from the camera
    places: Array  # x, y and size, corrected
    tilts: Array  # how far the face leans from the camera, as x and y in radians

    def __add__(self, more: "Judgements") -> "Judgements":
        return Judgements(
            *map(np.concatenate, zip(vars(self).values(), vars(more).values(), strict=True))
        )


class Nets:
    """The nets, loaded. One thread may use an instance at a time."""

    def __init__(self, folder: Path = MODELS) -> None:
        self._finder, self._judge = load(folder / "finder.onnx"), load(folder / "judge.onnx")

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
        self._judge.setInput(standardised(_planes(crops)))
        out = self._judge.forward().reshape(len(crops), -1)
        odds = np.exp(out[:, :7] - out[:, :7].max(1, keepdims=True))
        sizes = places[:, 2:3]
        centres = places[:, :2] + out[:, 9:11] * flip * sizes
        return Judgements(
            chances=odds / odds.sum(1, keepdims=True),
            covered=_sigmoid(out[:, 7]),
            steep=_sigmoid(out[:, 8]),
            places=np.hstack([centres, sizes * np.exp(out[:, 11:12].clip(-0.5, 0.5))]),
            tilts=out[:, 12:14] * flip,
        )
