"""Whose throw can so many dice be: the same player's, the next one's, or someone's further on?"""

from collections.abc import Iterator
from math import log
from typing import NamedTuple

from scorekeeper.game.moves import Pass, Skip
from scorekeeper.game.play import apply
from scorekeeper.game.state import Game
from scorekeeper.referee import costs
from scorekeeper.referee.beam import Evidence, Hypothesis, takes_real_dice
from scorekeeper.referee.seats import AT_THE_SEAT, Seats

# By the dice that are left to throw: the points with which people stop as often as they go on.
STOP_AT = {1: 200, 2: 250, 3: 400, 4: 800, 5: 1500}


class Thrower(NamedTuple):
    game: Game  # just before the throw
    seats: Seats  # just after it
    cost: float
    passes: bool = False  # the turn in play had ended, with no press
    player: int | None = None  # whose turn it is, if anyone was skipped


def throwers(
    hypothesis: Hypothesis, evidence: Evidence, side: float | None, size: int
) -> Iterator[Thrower]:
    game, seats = hypothesis.game, hypothesis.seats

    def thrower(before: Game, cost: float, passes: bool, player: int | None = None) -> Thrower:
        after = seats.throwing(before.player.id, side, opens=not before.turn)
        arm = after.cost(evidence.steady) - (seats.cost(evidence.steady) if before.turn else 0)
        arm += evidence.steady * AT_THE_SEAT * (side is not None)  # so that no throw gains by it
        return Thrower(before, after, cost + arm, passes, player)

    if size in game.next_sizes:
        keeps_some = game.turn and size < game.rules.dice  # so the dice were not passed on
        waived = min(hypothesis.whereabouts.waived, costs.TAKEN_BACK)
        yield thrower(game, waived if keeps_some else 0, passes=False)
    between, cost, passes = game, 0.0, game.turn is not None
    if passes:
        if (passing := _passing(hypothesis, size, evidence)) is None:
            return
        between, cost = apply(game, Pass(), 0), passing
        # All the dice may also be thrown by mistake, when the game is over or a computer is next.
        if size == game.rules.dice or (takes_real_dice(between) and size in between.next_sizes):
            yield thrower(between, cost, passes)
    for later, skipping in _skips(between, seats, side):
        if size in later.next_sizes:
            yield thrower(later, cost + skipping, passes, later.player.id)


def _passing(hypothesis: Hypothesis, size: int, evidence: Evidence) -> float | None:
    """What it costs that the turn ended before these dice. None if it cannot have."""
    game = hypothesis.game
    could_go_on = size in game.next_sizes
    if could_go_on and not game.can_bank:
        return None
    if size < game.rules.dice and not game.rules.take_over:
        return None
    cost = 0.0 if size == game.rules.dice else costs.TOOK_OVER
    if evidence.pressed:
        return cost
    cost += costs.FORGOT_AGAIN if evidence.forgetful else costs.FORGOT
    if game.can_bank and not game.needs_to_win and game.keeps[0].next < game.rules.dice:
        short = log(STOP_AT[game.keeps[0].next] / max(game.turn_points, 1))
        cost += costs.TIMID * min(max(short, 0), 1)
    return cost + costs.COULD_GO_ON if could_go_on else cost


def _skips(game: Game, seats: Seats, side: float | None) -> Iterator[tuple[Game, float]]:
    """The game if the turn had gone to the player whose seat the arm came from, and the cost.

    Until the player who is due has been seen to throw, it may also have gone to the one after.
    """
    if side is None or not takes_real_dice(game):
        return
    due = game.player.id
    reaching = seats.other_than(due, side)
    is_new = due not in seats.between_turns.earlier
    for skipped in range(1, len(game.players) if reaching is not None or is_new else 0):
        game = apply(game, Skip(), 0)
        if not takes_real_dice(game):
            return
        if game.player.id == reaching:
            usual = skipped == 1 and len(game.players) > 2
            yield game, costs.SKIPPED if usual else costs.SKIPPED_ODDLY
            return
        if is_new and skipped == 1:
            yield game, costs.SKIPPED_ODDLY
