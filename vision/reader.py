"""Reads the dice in one picture: propose places, judge each, then weigh the doubts."""

import math
import threading
from pathlib import Path

import numpy as np

from vision.nets import MODELS, Nets, Verdicts, shrink
from vision.reading import Array, Die, Doubt, Reading

SEARCH_PIXELS = 416 * 320  # the picture is scaled to this area for the finder
FINDER_RANGE = (9, 64)  # die widths, in its own pixels, that the finder is good at
MAX_PLACES = 60  # bounds the time spent on a picture full of look-alikes
ONE_PLACE = 0.55  # die widths; two top faces cannot be closer than this

# Chances, tuned on the benchmark's photos apart from the sources held aside (docs/reader.md).
DECIDED = 0.97  # a first look this clear needs no second
IS_DIE, SUSPECT = 0.5, 0.25
SURE = 0.8
COVERED = 0.7
STEEP = 0.5
SIZE_SPREAD = 1.6  # dice of one throw are within this factor of their median width

CUT_OFF = 0.4  # die widths from a face's centre to the picture's edge
UNLIKE = math.radians(20)  # between the tilts of two dice that lie on one table
TWO_FACES = 0.8  # die widths; faces this close belong to one die, unless the view is oblique


def _apart(places: Array, nested: bool = False) -> list[int]:
    """Indexes of the places that no earlier one overlaps. `nested` spares those of another size."""
    gaps = np.hypot(*(places[:, None, :2] - places[None, :, :2]).transpose(2, 0, 1))
    smaller = np.minimum(places[:, None, 2], places[None, :, 2])
    larger = np.maximum(places[:, None, 2], places[None, :, 2])
    close = (gaps < ONE_PLACE * larger) & ~(nested & (larger > smaller * SIZE_SPREAD))
    chosen: list[int] = []
    for index in range(len(places)):
        if not close[index, chosen].any():
            chosen.append(index)
    return chosen


def _is_cocked(verdicts: Verdicts, index: int, others: Array) -> bool:
    """A steep face is cocked unless another die leans the same way: then the camera does."""
    alike = np.hypot(*(verdicts.tilts[others] - verdicts.tilts[index]).T) < UNLIKE
    leaning = verdicts.steep[others] > STEEP / 3
    return bool(verdicts.steep[index] > STEEP and not (alike & leaning).any())


def _side_faces(verdicts: Verdicts, order: Array) -> dict[int, int]:
    """Which places are a second face of a likelier one, and of which."""
    sides: dict[int, int] = {}
    for rank, index in enumerate(order):
        for top in order[:rank]:
            gap = math.dist(verdicts.places[index, :2], verdicts.places[top, :2])
            oblique = min(verdicts.steep[[index, top]]) > STEEP and (
                math.dist(verdicts.tilts[index], verdicts.tilts[top]) < UNLIKE
            )
            if top not in sides and gap < TWO_FACES * verdicts.places[top, 2] and not oblique:
                sides[index] = top
    return sides


class Reader:
    """Finds and reads dice with no calibration. Threads that share one take turns."""

    def __init__(self, models: Path = MODELS) -> None:
        self._nets = Nets(models)
        self._turn = threading.Lock()

    def read(self, image: Array) -> Reading:
        """Read an 8-bit BGR picture of any size."""
        if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8 or not image.size:
            raise ValueError("The reader needs a picture of 8-bit blue, green and red pixels.")
        with self._turn:
            return self._weigh(image, self._propose(image))

    def read_again(self, image: Array, dice: list[Die]) -> list[Die | None]:
        """Another look at known dice, at a fraction of the cost. None where a die has gone."""
        with self._turn:
            verdicts = self._nets.judge(image, np.array([[d.x, d.y, d.size] for d in dice]))
        return [
            Die(int(chances[1:].argmax()) + 1, x, y, size, float(chances[1:].max()))
            if chances[0] < 1 - SUSPECT
            else None
            for chances, (x, y, size) in zip(
                verdicts.chances, verdicts.places.tolist(), strict=True
            )
        ]

    def _search(self, image: Array, pixels: float) -> tuple[Array, Array, float]:
        """Places in the image's own pixels, the scaled picture, and the scale."""
        sides = np.array(image.shape[1::-1])
        scale = min(1.0, math.sqrt(pixels / sides.prod()))
        width, height = (np.round(sides * scale / 16).clip(1, 128).astype(int) * 16).tolist()
        small = shrink(image, width, height)
        return self._nets.find(small) * [*(sides / [width, height]), 1 / scale, 1], small, scale

    def _propose(self, image: Array) -> Array:
        found, small, scale = self._search(image, SEARCH_PIXELS)
        smallest, largest = (width / scale for width in FINDER_RANGE)
        strong = found[found[:, 3] > 0.25]
        if len(strong) and np.median(strong[:, 2]) < smallest:
            found = self._search(image, SEARCH_PIXELS * 3)[0]
        large = self._search(small, small.shape[0] * small.shape[1] / 14)[0]
        large *= [image.shape[1] / small.shape[1], image.shape[0] / small.shape[0], 1 / scale, 1]
        places = np.vstack([found, large[large[:, 2] > largest * 0.7]])
        places = places[np.argsort(-places[:, 3])][:MAX_PLACES]
        return places[_apart(places, nested=True)]

    def _judge(self, image: Array, places: Array) -> Verdicts:
        """One look at each place; two more, better centred, where the first left any doubt."""
        first = self._nets.judge(image, places)
        shift = np.abs(first.places - places[:, :3]).max(1) / places[:, 2]
        is_die = first.chances[:, 0] < DECIDED
        again = (first.chances.max(1) < DECIDED) | is_die & ((shift > 0.2) | (first.covered > 0.3))
        if again.any():
            second = self._nets.judge(image, first.places[again], mirror=True)
            third = self._nets.judge(image, second.places)
            for name, values in vars(first).items():
                values[again] = (getattr(second, name) + getattr(third, name)) / 2
        return first

    def _weigh(self, image: Array, places: Array) -> Reading:
        if not len(places):
            return Reading()
        verdicts = self._judge(image, places)
        presence = _presence(verdicts, places[:, 3])
        order = np.argsort(-presence)[: (presence > SUSPECT).sum()]
        order = order[_apart(verdicts.places[order])]
        sides = _side_faces(verdicts, order)
        on_edge = {top for side, top in sides.items() if presence[side] > SURE}
        order = order[~np.isin(order, list(sides))]
        real = order[presence[order] > IS_DIE]
        dice, suspects = list[Die](), list[Die]()
        for index in order:
            x, y, size = map(float, verdicts.places[index])
            faces = verdicts.chances[index, 1:]
            confidence = float(presence[index] * faces.max() / faces.sum())
            doubt: Doubt | None = None
            if min(x, y, image.shape[1] - x, image.shape[0] - y) < CUT_OFF * size:
                doubt = "cut off"
            elif verdicts.covered[index] > COVERED:
                doubt = "covered"
            elif index in on_edge or _is_cocked(verdicts, index, real[real != index]):
                doubt = "cocked"
            elif confidence < SURE:
                doubt = "unclear"
            die = Die(int(faces.argmax()) + 1, x, y, size, confidence, doubt)
            (dice if index in real else suspects).append(die)
        return Reading(tuple(sorted(dice, key=lambda die: (die.face, die.x))), tuple(suspects))


def _presence(verdicts: Verdicts, scores: Array) -> Array:
    """The chance that each place is a die, from both nets and from the size of the others."""
    nothing = verdicts.chances[:, 0].clip(1e-4, 1 - 1e-4)
    odds = (1 - nothing) / nothing * (scores / 0.4) ** 2
    # The usual size is the one with the most evidence behind it. A round tray that holds two
    # dice looks like a huge 2, and a large pip like a small 1; the real dice outweigh both.
    sizes = np.log(verdicts.places[:, 2])
    unlike = np.abs(sizes[:, None] - sizes) / math.log(SIZE_SPREAD)
    support = np.exp(-(unlike**2)) @ np.log(odds).clip(0) ** 2
    if support.max() > 0:
        odds = odds * np.exp(-3 * unlike[support.argmax()] ** 3)
    presence: Array = odds / (1 + odds)
    return presence
