"""Lists the explanations of one press: a bank, a late press for the turn before, or a mistake."""

from collections.abc import Iterator

from scorekeeper.game.moves import Bank, Explanation
from scorekeeper.game.play import apply
from scorekeeper.game.state import Game
from scorekeeper.referee import costs
from scorekeeper.referee.beam import Beam, Candidate, Hypothesis

BANK = Explanation("bank", banks=True)
LATE = 5.0  # seconds after the scorekeeper has banked, in which a press is the forgotten one


def explain(beam: Beam, delay: float | None) -> list[Candidate]:
    """`delay` is the seconds since the last throw came to rest: less than 0 while it rolled.

    It is None for the Bank of a page, which is neither late nor a mistake.
    """
    return [each for hypothesis in beam for each in _candidates(hypothesis, delay)]


def _wins(game: Game) -> bool:
    """Would a bank win the game now? Then it does not matter who pressed."""
    return game.can_bank and apply(game, Bank(), 0).winner == game.current


def _candidates(hypothesis: Hypothesis, delay: float | None) -> Iterator[Candidate]:
    last = hypothesis.explanations[-1] if hypothesis.explanations else Explanation("no_throw")

    def candidate(explanation: Explanation, cost: float) -> Candidate:
        if hypothesis.unfinished:  # nobody presses before their throw is finished
            cost += costs.STRAY
        return Candidate(hypothesis, explanation, cost, {"unfinished": None})

    if last.passes and delay is not None and delay < (0 if _wins(hypothesis.game) else LATE):
        yield candidate(Explanation("late_press"), 0)
        if hypothesis.game.can_bank and delay >= 0:
            yield candidate(BANK, costs.QUICK_BANK)
    elif hypothesis.game.can_bank:
        yield candidate(BANK, 0)
        if delay is not None:
            yield candidate(Explanation("stray_press"), costs.STRAY_PRESS)
    else:
        cost = costs.PRESS_AFTER_ZERO if last.dice else costs.IDLE_PRESS
        yield candidate(Explanation("no_bank"), cost)
