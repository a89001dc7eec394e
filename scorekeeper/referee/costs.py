"""What each assumption costs. The hypothesis whose assumptions cost least is the likeliest.

A cost is minus the natural logarithm of a chance: 0.7 is one in 2, 2.3 one in 10, 4.6 one in 100
and 6.9 one in 1,000. `tests/benchmarks/fit.py` fits them to labelled games.
"""

from collections.abc import Sequence
from math import exp, log

# How far the best hypothesis must lead another that gives a different score.
LIKELY = 1.5  # to be scored with a mark, and no question
CLEAR = 4.0  # to be scored with no mark
VERY_CLEAR = 5.2  # instead, if a die was knocked, or the rival saves a turn from a zero
OPEN = 7.0  # for dice to be no throw for good, with nothing in the log
BEAM = 9.5  # for the other to be dropped

ODD = 7.0  # if even the best explanation costs more, the true one may not have been thought of

# The camera.
WRONG = 6.4  # it is wrong, however sure it was
APART = 0.22  # not a cost: how much each further die that came at once counts as a witness
UNSEEN_ROLL = 6.0  # at the most, for dice that rolled wholly under a hand

# Dice that come and are no throw.
PUT = 0.5  # dice were pushed or set down
INTERRUPTED = 1.2  # on top, in the middle of a throw
SORTED = 0.5  # on top, in the middle of a turn, if it cannot be kept
TURNED = 2.4  # it shows another face
SHAKEN = 0.7  # instead, once for a handful that is passed on, however many sightings show it
UNPRESSED = 1.5  # on top of that, if nobody has pressed yet
TAKEN_BACK = 3.3  # on top, at the most, if the player then keeps some of it and throws on
PHANTOM = 1.5  # something is no die, on top of what the camera says
ROLLED_IN = 3.0  # on top of that, at the most, if it was seen to come with a throw
EXTRA = 7.0  # there is a die too many
SPARE = 1.5  # instead, if it has never been thrown
STRAY = 9.0  # dice rolled, but were not part of the game
AFTER_THE_END = 3.0  # instead, once the game is won
FUMBLE = 4.6  # instead, one slipped from the hand
ROLL_OFF = 0.8  # instead, before the first turn, times the square of how many land at once

# Dice that are a throw.
LEFTOVER = 8.0  # a die that cannot have been kept lies untouched
SMALLER_KEEP = 1.4  # less was kept than could have been
NO_HOT_DICE = 3.0  # instead, if all the dice could have been
MIXED_UP = 1.0  # a keeper that was moved has been taken for another die
MIND_CHANGED = 2.0  # a die was set aside, and then thrown after all
SOME_LIFTED = 5.5  # some keepers were left in view, and others lifted
TOO_SOON = 6.0  # the dice before had only just stopped
SNATCHED = 4.0  # they were taken up again before the hand had ever left
PLAYED_ON = 1.0  # people count a die that is cocked
UNSEEN_DIE = 4.0  # they count one that is out of view, and it has a certain face

# A throw that is not finished.
LOST = 4.3  # a die is out of view, though none was seen to roll out
MORE_LOST = 0.7  # each further one
HIDDEN = 0.2  # instead, they are under a hand, on top of the share of the table that it covers
AGAIN = 6.1  # a die that seems to lie well will be thrown again
AT_EDGE = 2.5  # instead, if it is at the edge of the picture or the play area
UNCLEAR = 2.0  # instead, if it is hard to read, on top of the chance that it is misread
MORE_AGAIN = 2.4  # each further one
ALL_AGAIN = 1.3  # instead, once for them all, if one was amiss
RETRY = 2.0  # by which LOST and AGAIN are lower, once a die of this throw has been thrown again
LATE = 0.1  # instead of all those, if the last die comes just after the others
TOPPLED = 4.5  # on top, for each second past settling, if it had seemed to stop already
FETCHED = 2.0  # a die joins it without rolling
LIFTED_EARLY = 4.1  # some of its dice had been picked up by the time the last one came
STILL_HIDDEN = 1.5  # instead, if they were under a hand, or another was amiss

# Whose throw it is.
FORGOT = 2.5  # the last player did not press
FORGOT_AGAIN = 1.1  # instead, once that has happened in this game
TIMID = 1.5  # on top, at the most, if they stopped with few points and many dice
COULD_GO_ON = 2.0  # on top, if these dice could as well be that player's own next throw
TOOK_OVER = 1.0  # on top, if they are just the dice that the last player left
SKIPPED = 5.0  # the turn passed over a player
SKIPPED_ODDLY = 7.5  # over several, over the only opponent, or with nothing to show it yet

# A press.
STRAY_PRESS = 4.2  # it was a mistake, and the turn goes on
IDLE_PRESS = 3.8  # with nothing to bank
PRESS_AFTER_ZERO = 1.5  # instead, just after a throw that cannot be banked
QUICK_BANK = 1.5  # a press just after a forgotten one is not late, but the next player's own


def of(chance: float, most: float | None = None) -> float:
    """Of something to which the camera gives this chance."""
    return -log(min(max(chance, exp(-(most or WRONG))), 1))


def together(costs: Sequence[float]) -> float:
    """Of what the camera says of several dice. When it is wrong, it is often wrong of them all."""
    return (1 - APART) * max(costs) + APART * sum(costs) if costs else 0
