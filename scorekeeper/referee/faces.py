"""Which faces a throw's dice show, when the camera may be wrong about one."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from scorekeeper.referee import costs
from scorekeeper.referee.sighting import Placing, Sighting, faces_of
from scorekeeper.referee.whereabouts import NOWHERE, Whereabouts
from scorekeeper.rules.dice import FACES
from scorekeeper.rules.keeps import SINGLES

# How often the camera's chances say nothing about a die with this trouble.
BLIND = {None: 0.0, "unclear": 0.05, "cut off": 0.3, "covered": 0.3, "cocked": 0.4}


class Guess(NamedTuple):
    dice: tuple[tuple[int, int], ...]  # each one's placing and face
    cost: float
    why: str | None = None
    face: int | None = None  # the one face that it had to guess


def _chance(placing: Placing, face: int) -> float:
    blind = BLIND[placing.doubt]
    return (1 - blind) * placing.chances[face - 1] + blind / len(FACES)


def _cost(placing: Placing, face: int) -> float:
    """That people count this die, and with this face."""
    played_on = costs.PLAYED_ON if placing.doubt == "cocked" else 0
    return costs.of(_chance(placing, face), costs.BEAM) + played_on


def is_amiss(placing: Placing) -> bool:
    """As people can tell. They do not see a blur, so it counts only if the box has to ask."""
    if placing.doubt != "unclear":
        return bool(placing.doubt)
    *_, second, best = sorted(placing.chances)
    return costs.of(second) - costs.of(best) < costs.LIKELY


def thrown_again(placing: Placing) -> float:
    """The cost that people will throw this die again, or uncover it."""
    if placing.doubt in ("cocked", "cut off", "covered"):
        return 0
    if placing.doubt:
        return costs.UNCLEAR + costs.of(1 - max(placing.chances))
    return costs.AT_EDGE if placing.at_edge else costs.AGAIN


def reread(whereabouts: Whereabouts, before: Sighting, now: Sighting) -> float:
    """What a better look at the last throw adds to the cost of its faces, or takes off."""
    return sum(
        _cost(now.lying[die.placing], die.face) - _cost(old, die.face)
        for die in whereabouts.dice
        for old in before.placings
        if old.id == die.placing and die.placing in now.lying and not (die.kept or die.moved)
    )


def guesses(placings: Sequence[Placing], size: int) -> Iterator[Guess]:
    """The faces as they were read, and with one of them changed or one die added."""
    read = tuple((each.id, each.face) for each in placings)
    cost = sum(_cost(each, each.face) for each in placings)
    if len(placings) == size - 1:
        seen = faces_of(placings)  # of equal guesses the first is taken, so the plainest come first
        for face in sorted(FACES, key=lambda face: (face in SINGLES, seen.count(face))):
            yield Guess((*read, (NOWHERE, face)), cost + costs.UNSEEN_DIE, "lost", face)
    if len(placings) != size:
        return
    doubtful = [p for p in placings if p.doubt or costs.of(sorted(p.chances)[-2]) < costs.CLEAR]
    one = len(doubtful) == 1  # then its face alone names each answer
    yield Guess(read, cost, "face" if doubtful else None, doubtful[0].face if one else None)
    for placing in doubtful:
        for face in (face for face in FACES if face != placing.face):
            changed = tuple((id, face if id == placing.id else own) for id, own in read)
            misread = _cost(placing, face) - _cost(placing, placing.face)
            yield Guess(changed, cost + misread, "face", face if one else None)
