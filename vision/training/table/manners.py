"""The ways in which people throw, keep and fidget at the physics table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from vision.render.paint import Rng

HABITS = ("lift", "leave", "slide", "set down")
THROWS = ("fist", "shake", "palm", "pour", "cup")
TALL_CUPS = ("tip", "slam")  # "pour" and "cup" are the same with a round bowl
FIDGETS = ("point", "sort", "hover", "reach across", "turn over")
# Kept out of training, so that measuring shows how the tracker meets manners that are new to it.
UNSEEN_THROWS = ("two hands", "drop")
UNSEEN_FIDGETS = ("wave",)
# How often a family does each thing, where a throw or a turn gives the chance.
RATES = {
    "gentle": 0.1,  # the dice are dropped from just above the cloth
    "fumble": 0.04,  # one slips out before the throw, and is picked up again
    "undecided": 0.06,  # one is carried aside, and then thrown after all
    "kibitz": 0.1,  # a neighbour points at the dice
    "rest": 0.15,  # a neighbour leaves a hand in view
    "heap": 0.3,  # the dice are set down all at once before the next player
    "trouble": 0.05,  # a die is knocked, cocked or lost
}


@dataclass(frozen=True)
class Manners:
    """One person's ways."""

    person: int  # seeds their looks
    side: float  # of their seat, in radians clockwise from the picture's right
    throw: str
    fidgets: Sequence[str]
    pace: float  # stretches all that they do
    force: float  # of their throws, in die widths a second
    stays: float  # the chance that their hand stays in view between two actions
    tremor: float = 0.012  # of their hand, in die widths
    rates: float = 0  # times a family's `RATES`. With 0, they throw with no care at all.
    spread: float = 1  # times the usual gaps between the dice on their open hand
    ahead: float = 0  # die widths by which those lie toward the fingertips
    clumsy: bool = False  # they knock a keeper whenever they can, for a net to learn from

    def inclined(self, manner: str, rng: Rng) -> bool:
        return bool(self.rates and rng.random() < self.rates * RATES[manner])


def any_manners(rng: Rng, side: float, unseen: bool = False, rates: float = 0) -> Manners:
    throws = THROWS[:3] + THROWS + (UNSEEN_THROWS if unseen else ())
    manners = Manners(
        person=int(rng.integers(2**30)),
        side=side,
        throw=str(rng.choice(throws + (TALL_CUPS + ("slam",) if rates else ()))),
        fidgets=FIDGETS + (UNSEEN_FIDGETS if unseen else ()),
        pace=rng.uniform(0.7, 1.3),
        force=rng.uniform(15, 60),
        stays=rng.choice([0, 0.5, 0.9]),
    )
    return replace(manners, tremor=rng.choice([0, 0.012, 0.03]), rates=rates) if rates else manners
