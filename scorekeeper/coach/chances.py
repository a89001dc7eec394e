"""The chances of winning between two turns, from the model that suits the position."""

import math

import numpy as np

from scorekeeper.coach import duel, last_round
from scorekeeper.coach.position import Position
from scorekeeper.coach.race import race
from scorekeeper.coach.solver import Array
from scorekeeper.rules.house import Rules

MOST_PLAYERS = 6  # with more, the leader's chance is overstated


def can_advise(rules: Rules) -> bool:
    """The solver knows how many dice are left, but not which triples they could be added to."""
    return not rules.add_to_triples


def are_reliable(rules: Rules, players: int) -> bool:
    """Do the chances come true within 3 points? If not, no page shows one. See docs/coach.md."""
    if rules.take_over or rules.last_die_bonus or rules.ending in ("first", "exact"):
        return False
    wipes = rules.three_zeros_penalty and rules.three_zeros_wipe
    if wipes or rules.nothing_costs or rules.bank_whole_hundreds or not can_advise(rules):
        return False
    return players <= MOST_PLAYERS


def _racing(position: Position, place: int, to_go: Array, opened: bool, zeros: Array) -> Array:
    """One place's chance while nobody has reached the target, for each score that it may have."""
    rules = position.rules
    both_opened = position.players == 2 and opened and position.scores[1 - place].opened
    if both_opened and duel.serves(rules):
        seat, rival = position.to_play % 2, position.scores[1 - place].to_go
        return 1 - duel.chance(seat, rival, to_go) if place else duel.chance(seat, to_go, rival)
    # Later last dice will pay more. Few counts are told apart, so that models are shared.
    bonuses = 2 ** round(math.log2(position.bonuses + 2)) if rules.last_die_bonus else 0
    return race(rules, bonuses).chance(position, place, to_go, opened, zeros)


def after_turn(position: Position, to_go: Array, opened: bool, zeros: Array) -> Array:
    """The chance of the last place, whose turn has just ended, for each score that it may have."""
    others_at_target = any(score.to_go <= 0 for score in position.scores[:-1])
    if others_at_target:
        return last_round.holds_on(position, to_go)
    racing = _racing(position, position.players - 1, to_go, opened, zeros)
    if to_go.min() > 0:
        return racing
    finished = last_round.holds_on(position, to_go) if position.players > 1 else 0
    return np.where(to_go <= 0, finished, racing)


def shared_out(known: float, others: list[float]) -> list[float]:
    """The other players' chances, scaled to fill what one player's chance leaves."""
    weights = [chance + 1e-12 for chance in others]
    return [(1 - known) * weight / sum(weights) for weight in weights]


def chances(position: Position) -> list[float]:
    """Each place's chance.

    The estimates do not quite add up to 1. The last place keeps its own, since that is the figure
    which the advice gave for the turn that it has just ended.
    """
    if position.least_to_go <= 0:
        return last_round.shares(position)
    *others, last = (
        float(_racing(position, place, np.array(score.to_go), score.opened, np.array(score.zeros)))
        for place, score in enumerate(position.scores)
    )
    last = min(last, 1)
    return [*shared_out(last, others), last]
