"""Turns judgements into a reading: which places are dice, and what is in doubt."""

import math
from collections.abc import Sequence

import numpy as np

from vision.reader import camera
from vision.reader.nets import Judgements
from vision.reading import Array, Die, Flaw, Reading

# Chances. They were set by looking at the misses among the benchmark's photos (docs/reader.md).
IS_DIE, SUSPECT = 0.5, 0.25
PLAIN_SUSPECT = 0.1  # for a place that is whole, flat and uncovered, as a real die mostly is
SURE, FIRM = 0.8, 0.97
COVERED = 0.12
STEEP, VERY_STEEP = 0.5, 0.85

PROMISING = 0.45  # a finder's score that speaks neither for a die nor against one
STRONG = 0.7  # one that few things but dice reach
SUSPECT_ODDS = 0.9  # just short of even, so that a place is a suspect and not a die
FAINT_ODDS = 0.15  # enough for a suspect only where the place is whole, flat and uncovered
LOOKS_REAL = 9  # odds of a die, before its size is compared with the others'
CLEAR_EVIDENCE = 4.5  # the logarithm of such odds, for a die that sets the size of the rest
TOO_BLURRED = 0.17  # a sharpness, below which other dice of the picture may be missed altogether

SIZE_SPREAD = 1.6  # dice of one throw are within this factor of each other in width
TINY = 14  # pixels; nothing this small can be read
ONE_PLACE = 0.55  # die widths; two top faces cannot be closer than this
TWO_FACES = 0.8  # die widths; faces this close belong to one die, unless the view is oblique
TOUCHING = 0.9  # die widths; flat dice are further apart, allowing for error in the width
CUT_OFF = 0.4  # die widths from a face's centre to the picture's edge
PIPS_CUT_OFF = 0.25  # the same; with pips outside the picture, a face is at most a suspect
UNLIKE = math.radians(20)  # between the tilts of two dice that lie on one table
COCKED = math.radians(22)  # a lean that the judge's error in a tilt rarely reaches


def distances(places: Array, others: Array) -> Array:
    """Between centres, in pixels: a row for each place, and a column for each of the others."""
    gaps: Array = np.hypot(places[:, :1] - others[:, 0], places[:, 1:2] - others[:, 1])
    return gaps


def apart(places: Array, nested: bool = False) -> list[int]:
    """Indexes of the places that no earlier one overlaps. `nested` spares those of another size."""
    gaps = distances(places, places)
    smaller = np.minimum(places[:, None, 2], places[None, :, 2])
    larger = np.maximum(places[:, None, 2], places[None, :, 2])
    close = (gaps < ONE_PLACE * larger) & ~(nested & (larger > smaller * SIZE_SPREAD))
    chosen: list[int] = []
    for index, row in enumerate(close.tolist()):
        if not any(row[earlier] for earlier in chosen):
            chosen.append(index)
    return chosen


def _side_faces(judgements: Judgements, order: Array, widths: Array) -> list[int]:
    """The places that are a second face of a likelier one. `order` has the likeliest first."""
    places, steep, tilts = (
        judgements.places[order],
        judgements.steep[order],
        judgements.tilts[order],
    )
    close = np.tril(distances(places, places) < TWO_FACES * widths[order], -1)
    sides: list[int] = []
    for rank, top in zip(*np.nonzero(close), strict=True):
        alike = math.dist(tilts[rank], tilts[top]) < UNLIKE
        oblique = alike and min(np.median(steep), steep[rank], steep[top]) > STEEP
        if order[top] not in sides and not oblique:
            sides.append(order[rank])
    return sides


def _sides_of_flat_dice(judgements: Judgements, presence: Array, frame: Array) -> Array:
    """Which places are a side that a die near the picture's edge shows to the lens."""
    places = judgements.places
    close = distances(places, places) < TOUCHING * places[:, 2:3]
    leans_outward = ((places[:, :2] - frame / 2) * judgements.tilts).sum(1) > 0
    tops = (presence > SURE) & leans_outward
    pairs = close & camera.faces_the_lens(places[:, :2], frame) & tops[:, None]
    sides: Array = pairs.any(0) & ~leans_outward
    return sides


def _on_edge(judgements: Judgements, scores: Array, presence: Array) -> Array:
    """A die on its edge shows two faces, closer together than two flat dice can lie."""
    places = judgements.places
    gaps = distances(places, places) / places[:, 2:3]
    level = np.hypot(*judgements.tilts.T) < UNLIKE
    opposed = judgements.tilts @ judgements.tilts.T < 0
    two_tops = (presence > SURE) & (opposed | level & level[:, None])
    two_leaning = (scores > 0.35) & (judgements.steep > VERY_STEEP) & opposed
    on_edge: Array = ((gaps > ONE_PLACE) & (gaps < TOUCHING) & (two_tops | two_leaning)).any(1)
    return on_edge


def _odds(chances: Array, scores: Array) -> Array:
    """The judge's chances, moved by the finder's scores. Few real dice get a low score."""
    chances = chances.clip(1e-4, 1 - 1e-4)
    weights = (scores / PROMISING) ** np.where(scores < PROMISING, 4, 2)
    odds: Array = chances / (1 - chances) * weights
    return odds


def _size_gap(sizes: Array, size: Array | float) -> Array:
    """0 for the same size, and 1 for sizes that are `SIZE_SPREAD` times apart."""
    gap: Array = np.abs(np.log(sizes / size)) / math.log(SIZE_SPREAD)
    return gap


def about_as_wide(places: Array, size: float) -> Array:
    return _size_gap(places[:, 2], size) < 1.2


def usual_size(judgements: Judgements, scores: Array, clearly: bool = False) -> float | None:
    """The width with the most evidence behind it.

    A round tray that holds two dice looks like a huge 2, and a tuft of carpet like a small 1. One
    clear die outweighs many of those.
    """
    sizes = judgements.places[:, 2]
    odds = _odds(judgements.chances[:, 1:].max(1), scores)
    evidence = np.where(sizes > TINY, np.log(odds).clip(0), 0)
    if evidence.max() <= (CLEAR_EVIDENCE if clearly else 0):
        return None
    support = np.exp(-(_size_gap(sizes[:, None], sizes) ** 2)) @ evidence**4
    return float(sizes[np.where(evidence > 0, support, 0).argmax()])


def _presence(judgements: Judgements, scores: Array, margins: Array, usual: float | None) -> Array:
    """The chance that each place is a die. `margins` are die widths to the picture's edge."""
    sizes = judgements.places[:, 2]
    odds = np.where(sizes > TINY, _odds(1 - judgements.chances[:, 0], scores), 0)
    odds = np.where(margins < CUT_OFF, odds / 5, odds)
    # No die may vanish on one kind of evidence. A clear one of an odd size stays a suspect, and so
    # does a place of the usual size that the finder is sure of, or likes short of a firm "no die".
    gap = _size_gap(sizes, usual or sizes)
    liked = scores > np.where(judgements.chances[:, 0] < FIRM, PROMISING, STRONG)
    liked &= (gap < 1) & (sizes > TINY)
    least = np.where(odds > LOOKS_REAL, SUSPECT_ODDS, np.where(liked, FAINT_ODDS, 0))
    odds = np.maximum(odds * np.exp(-np.minimum(3 * gap**4, 3.5 * gap)), least)
    # Much can be taken for half a die, so one that is covered needs more to count as real.
    only_suspect = odds.clip(max=SUSPECT_ODDS)
    odds = np.maximum(odds / (1 + 4 * judgements.covered), only_suspect)
    odds = np.where(margins < PIPS_CUT_OFF, only_suspect, odds)
    presence: Array = odds / (1 + odds)
    return presence


def decide(
    judgements: Judgements, scores: Array, shape: tuple[int, ...], earlier: Sequence[Die] = ()
) -> Reading:
    centres, sizes = judgements.places[:, :2], judgements.places[:, 2]
    frame = np.array(shape[1::-1])
    margins = np.minimum(centres, frame - centres).min(1) / sizes
    usual = usual_size(judgements, scores)
    presence = _presence(judgements, scores, margins, usual)
    sides = _sides_of_flat_dice(judgements, presence, frame)
    presence, scores = np.where(sides, 0, presence), np.where(sides, 0, scores)
    cut_off, covered = margins < CUT_OFF, judgements.covered > COVERED
    steep, on_edge = judgements.steep > STEEP, _on_edge(judgements, scores, presence)

    least = np.where(cut_off | covered | steep, SUSPECT, PLAIN_SUSPECT)
    order = np.argsort(-presence)
    order = order[(presence > least)[order]]
    order = order[apart(judgements.places[order])]
    # A leaning face looks narrower than its die is.
    widths = np.where(on_edge | steep, sizes.clip(usual or 0), sizes)
    order = order[~np.isin(order, _side_faces(judgements, order, widths))]
    real = order[presence[order] > IS_DIE]
    cocked = real[camera.leans(centres[real], judgements.tilts[real], frame, earlier) > COCKED]

    dice, suspects = list[Die](), list[Die]()
    for index in order:
        faces = judgements.chances[index, 1:] / judgements.chances[index, 1:].sum()
        confidence = float(presence[index] * faces.max())
        doubt: Flaw | None = None
        if cut_off[index]:
            doubt = "cut off"
        elif covered[index]:
            doubt = "covered"
        elif on_edge[index] or index in cocked:
            doubt = "cocked"
        elif confidence < SURE or judgements.sharpness[index] < TOO_BLURRED:
            doubt = "unclear"
        x, y, size = judgements.places[index].tolist()
        chances, tilt = tuple(faces.tolist()), tuple(judgements.tilts[index].tolist())
        die = Die(int(faces.argmax()) + 1, x, y, size, confidence, doubt, chances, tilt)
        (dice if index in real else suspects).append(die)
    return Reading(tuple(sorted(dice, key=lambda die: (die.face, die.x))), tuple(suspects))
