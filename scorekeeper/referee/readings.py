"""What each explanation of a doubt comes to, and the order in which people are offered them."""

from typing import NamedTuple

from scorekeeper.game.fold import explained
from scorekeeper.game.moves import Explanation, Verdict
from scorekeeper.game.state import Game, Throw, Turn
from scorekeeper.referee.verdicts import WAITS


class Reading(NamedTuple):
    """One answer to a doubt."""

    number: int  # among the verdict's explanations
    explanation: Explanation
    name: str  # of the player whose turn it bears on
    points: int  # that the turn then stands at
    turn: Turn | None
    throw: Throw | None

    @property
    def worth(self) -> tuple[object, ...]:
        """All that tells it from another by ear."""
        return self.name, self.points, self.turn and (self.turn.id, self.turn.ending)

    @property
    def counts(self) -> bool:
        return bool(self.explanation.steps)


def readings(verdict: Verdict, before: Game, move_id: int) -> list[Reading]:
    """One for each explanation. `before` is the game without the move."""
    found = []
    for number, each in enumerate(verdict.explanations):
        game = explained(before, each, move_id)
        turn = game.latest_turn if each.steps else game.turn
        throw = turn.throws[-1] if turn and turn.throws and each.dice else None
        name = game.name_of(turn.player if turn else game.player)
        points = turn.points if turn and turn.ending else game.turn_points
        found.append(Reading(number, each, name, points, turn, throw))
    return found


def offered(verdict: Verdict, before: Game, move_id: int) -> list[Reading]:
    """The reading that an open question puts, and then those that each "no" would bring.

    No two are worth the same. "No throw" is listed only if it is the best, since it always ends
    the list. While a throw waits for a die, its best reading is the best guess at that die.
    """
    every = readings(verdict, before, move_id)
    order = verdict.order or (verdict.taken, *verdict.close, *range(len(every)))
    first, *others = [every[n] for n in order if n < len(every)] or [every[verdict.taken]]
    by_worth = {} if first.explanation.why in WAITS else {(first.counts, first.worth): first}
    for each in others:
        if each.counts:
            by_worth.setdefault((True, each.worth), each)
    return list(by_worth.values()) or [first]
