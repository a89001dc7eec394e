"""Reads the dice in one picture: propose places, judge each, then decide."""

import math
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from vision.reader import camera
from vision.reader.decision import (
    COVERED,
    IS_DIE,
    PROMISING,
    STRONG,
    SURE,
    SUSPECT,
    about_as_wide,
    apart,
    decide,
    distances,
    usual_size,
)
from vision.reader.nets import FAINT, MODELS, Judgements, Nets, softmax
from vision.reading import Array, Die, Reading

SEARCH_PIXELS = 352 * 256  # the picture is scaled to this area for the finder
COARSE = 0.68  # times that scale, for a first search that is enough when the dice are large
CLOSE_UP = 0.27  # times the coarse scale, for dice too large for the finder to see whole
FINE = 1.8  # times that scale, for a last search when the dice are small or absent
# Die widths in the finder's own pixels. It was trained on 7 to 70.
SMALL, AMPLE, LARGE = 11, 16, 42
WEAK = 0.22  # a finder's score; real dice are rarely below 0.4
MAX_PLACES = 60  # bounds the time spent on a picture full of look-alikes
DECIDED = 0.95  # a judgement this clear needs no closer look
CERTAIN = 0.99  # the chance of a face, below which the counter is asked
BLURRED = 0.21  # a sharpness, likewise: the judge can be certain that a blurred 5 is a 4
WHOLE = 0.9  # the least chance of a die that the counter is asked about, unless it is blurred
COUNTER, JUDGE = 0.7, 0.25  # the say of each: less than 1 in all, as both can be too sure
SLIGHTLY = math.radians(16)  # a lean, beyond which a die's tilt is measured with more care
LARGE_PIP = (0.3, 0.7)  # of a die's width: the finder can take such a 1 for a whole die


def _best(*searches: Array, least: float = WEAK) -> Array:
    """The places worth judging, likeliest first, each of them once."""
    places = np.vstack(searches)
    places = places[places[:, 3] > least]
    places = places[np.argsort(-places[:, 3])][: 2 * MAX_PLACES]
    return places[apart(places, nested=True)[:MAX_PLACES]]


def _places_of(dice: Sequence[Die]) -> Array:
    return np.array([(die.x, die.y, die.size, STRONG) for die in dice]).reshape(-1, 4)


class Reader:
    """Finds and reads dice with no calibration. Threads that share one take turns."""

    def __init__(self, models: Path = MODELS) -> None:
        self._models, self._nets = models, Nets(models)
        self._lock = threading.Lock()

    def free_memory(self) -> None:
        """A net keeps the buffers of its largest search: some 20 MB, if it had no size to go by."""
        with self._lock:
            self._nets = Nets(self._models)

    def read(self, image: Array, size: float | None = None, earlier: Sequence[Die] = ()) -> Reading:
        """Read an 8-bit BGR picture. Knowing a die's width in pixels, roughly, makes it quicker.

        With that, some `earlier` dice under the same camera show its slant, which is no die's lean.
        """
        if image.ndim != 3 or image.shape[2] != 3 or image.dtype != np.uint8 or not image.size:
            raise ValueError("The reader needs a picture of 8-bit blue, green and red pixels.")
        scale = min(1.0, math.sqrt(SEARCH_PIXELS / image.shape[0] / image.shape[1]))
        fine = min(1.0, scale * FINE)
        with self._lock:
            if size:
                found = self._nets.find(image, min(fine, AMPLE / size))
                return self._read_places(image, _best(found, least=FAINT), earlier)
            proposed = self._first_search(image, scale * COARSE)
            if reading := self._read_large_dice(image, proposed, scale * COARSE):
                return reading
            proposed = _best(proposed, self._nets.find(image, scale))
            reading = self._read_places(image, proposed)
            small = all(die.size * scale < SMALL for die in reading.dice)
            unclear = all(die.confidence < SURE for die in reading.dice)
            if fine > scale and (small or unclear):
                found = _places_of(reading.dice)  # a finer search adds to these, and loses none
                return self._read_places(
                    image, _best(found, proposed, self._nets.find(image, fine))
                )
            return reading

    def _first_search(self, image: Array, scale: float) -> Array:
        places = self._nets.find(image, scale)
        if ((places[:, 3] > STRONG) & (places[:, 2] * scale < LARGE)).sum() < 2:
            large = self._nets.find(image, scale * CLOSE_UP)
            places = np.vstack([places, large[large[:, 2] * scale > LARGE]])
        return _best(places)

    def _read_large_dice(self, image: Array, proposed: Array, scale: float) -> Reading | None:
        """The reading, if the dice are wide enough for a coarse search and none is in doubt.

        It takes two, since one large look-alike could hide a real die that is too small to see.
        """
        likely = proposed[proposed[:, 3] > PROMISING]
        if len(likely) < 2 or np.median(likely[:, 2]) * scale < AMPLE:
            return None
        reading = self._read_places(image, proposed)
        clear = all(die.confidence > DECIDED and die.size * scale > SMALL for die in reading.dice)
        return reading if len(reading.dice) >= 2 and reading.sure and clear else None

    def _read_places(self, image: Array, proposed: Array, earlier: Sequence[Die] = ()) -> Reading:
        """The likeliest places come first; their size then rules most of the others out."""
        if not len(proposed):
            return Reading()
        first = max(1, (proposed[:, 3] > PROMISING).sum())
        places, others = proposed[:first], proposed[first:]
        judgements = self._judge(image, places)
        if usual := usual_size(judgements, places[:, 3], clearly=True):
            shares = proposed[:, 2] / usual
            pips = proposed[(shares > LARGE_PIP[0]) & (shares < LARGE_PIP[1])]
            pips[:, 2] = usual
            others = np.vstack([others[about_as_wide(others, usual)], pips])
            dice = judgements.places[
                (judgements.chances[:, 0] < SUSPECT) & about_as_wide(judgements.places, usual)
            ]
            others = others[~(distances(others, dice) < usual / 3).any(1)]
        if len(others):
            places = np.vstack([places, others])
            judgements += self._judge(image, others)
        self._count(image, judgements)
        self._measure_tilts(image, judgements, earlier)
        return decide(judgements, places[:, 3], image.shape, earlier)

    def _judge(self, image: Array, places: Array) -> Judgements:
        judgements = self._nets.judge(image, places)
        self._look_again(image, places, judgements)
        return judgements

    def _count(self, image: Array, judgements: Judgements) -> None:
        """Ask the counter about each uncovered die whose face is in doubt.

        It knows only whole dice, and would take a 2 that is half hidden for a sure 1.
        """
        faces, dice = judgements.chances[:, 1:], 1 - judgements.chances[:, 0]
        unsure = (faces.max(1) < CERTAIN * dice) & (dice > WHOLE)
        blurred = (judgements.sharpness < BLURRED) & (dice > IS_DIE)
        if (hard := (unsure | blurred) & (judgements.covered < COVERED)).any():
            counted = self._nets.count(image, judgements.places[hard])
            both = softmax(COUNTER * counted + JUDGE * np.log(faces[hard] + 1e-9))
            faces[hard] = both * dice[hard, None]

    def _measure_tilts(self, image: Array, judgements: Judgements, earlier: Sequence[Die]) -> None:
        """One look can be far out, so a die that seems to lean gets four more."""
        places, tilts, frame = judgements.places, judgements.tilts, np.array(image.shape[1::-1])
        dice = np.flatnonzero((judgements.chances[:, 0] < IS_DIE) & (judgements.covered < COVERED))
        leaning = dice[camera.leans(places[dice, :2], tilts[dice], frame, earlier) > SLIGHTLY]
        if len(leaning):
            tilts[leaning] = self._nets.tilts(image, places[leaning])

    def _look_again(self, image: Array, places: Array, judgements: Judgements) -> None:
        """One more look, better centred and mirrored, where the first left any doubt.

        One look alone cannot dismiss a place that the finder likes. A faint place is dismissed if
        it is more likely no die than a die.
        """
        shift = np.abs(judgements.places - places[:, :3]).max(1) / places[:, 2]
        unsettled = (judgements.chances.max(1) < DECIDED) | (shift > 0.2)
        unsettled |= judgements.covered > COVERED
        dismissed = judgements.chances[:, 0] > np.where(places[:, 3] < WEAK, IS_DIE, DECIDED)
        again = np.where(dismissed, places[:, 3] > PROMISING, unsettled)
        if again.any():
            closer = self._nets.judge(image, judgements.places[again], mirror=True)
            judgements.chances[again] = (judgements.chances[again] + closer.chances) / 2
            judgements.places[again], judgements.tilts[again] = closer.places, closer.tilts
            judgements.steep[again] = closer.steep
            # A look that is centred on the visible half of a face can miss what covers the rest.
            judgements.covered[again] = np.maximum(judgements.covered[again], closer.covered)
