"""Solves a turn for any stakes, by dynamic programming over the dice left and the points at risk.

Points count in steps of 50. The table has a row for each number of steps at risk, a slot for each
thing that can be done with them, and a column for each set of stakes, so that many are solved at
once.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorekeeper.coach.cases import cases
from scorekeeper.rules import turn
from scorekeeper.rules.dice import ALL_DICE, STEP
from scorekeeper.rules.house import Rules

Array = NDArray[Any]
NEVER = -1e15  # the worth of a bank that is not allowed
NO_LIMIT = 10**12
SIZES = ALL_DICE + 1  # a slot for each number of dice
THROW = 2 + 3 * SIZES  # the throws come last, once for each layer
SLOTS = {
    "wipe": 0,
    "win": 1,
    "zero": 2,
    "bank": 2 + SIZES,
    "landing": THROW - SIZES,
    "throw": THROW,
}

# These bound the time and memory of any solve.
MOST_LINES = 6000  # rows times layers, though never fewer than FEWEST_ROWS rows
FEWEST_ROWS = 400
MOST_BONUS = 100_000  # points for a last die that is still to be thrown
MOST_WINS = 6  # of last dice in one turn, after which the bonus stops growing
MOST_LEVELS = 10  # of the steps still needed to confirm a score; more steps are rounded to these
ROUGH_GAIN = 400  # steps for one throw, in a rough solve


@dataclass(frozen=True)
class Stakes:
    """What each end of a turn is worth, by column, and which banks are allowed.

    `bank` and `zero` take steps, shaped (rows, 1, 1), and give (rows, dice, columns) or anything
    that broadcasts to it. The dice are those that were lost, or that a bank leaves to take over.
    """

    bank: Callable[[Array], Any]
    zero: Callable[[Array], Any] = np.zeros_like
    wipe: Any = 0
    win: Any = 0
    floor: Any = 0  # the fewest steps that may be banked
    room: Any = None  # the steps to an exact target


class _Moves:
    """The cases as arrays, by option, layer and case.

    A layer is what else the turn remembers: the last dice won in it, and the steps that it
    still needs to confirm a score, as one of a few levels.
    """

    def __init__(self, rules: Rules, bonuses: int, rough: bool) -> None:
        found = cases(rules)
        self.chances = np.zeros((SIZES, len(found)))
        self.chances[[case.dice for case in found], range(len(found))] = list(found.values())
        width = max(len(case.options) for case in found)
        padded = [(case.options + case.options[-1:] * width)[:width] for case in found]
        gains, slots, to_confirm = np.array(
            [[(o.steps, SLOTS[o.kind] + o.dice, o.to_confirm) for o in each] for each in padded]
        ).T[:, :, None]
        self.levels = levels = 0 if rough else min(to_confirm.max(), MOST_LEVELS)
        wins = 1
        if turn.bonus(1, rules, 0):
            wins = 2 if rough or levels else MOST_WINS
        self.layers = wins * (levels + 1)
        won, level = np.divmod(np.arange(self.layers)[:, None], levels + 1)
        bonus = (
            np.array(
                [[turn.bonus(case.dice, rules, bonuses + n) for case in found] for n in range(wins)]
            )[won[:, 0]].clip(max=MOST_BONUS)
            // STEP
        )
        gains = np.where(gains > 0, gains + bonus, 0)
        self.gains = np.minimum(gains, ROUGH_GAIN) if rough else gains
        left = (level - self.gains * levels / max(to_confirm.max(), 1)).round().clip(0).astype(int)
        won = np.where(bonus > 0, np.minimum(won + 1, wins - 1), won)
        next_layer = won * (levels + 1) + np.where(to_confirm, levels, left)
        banks = (SLOTS["bank"] <= slots) & (slots < SLOTS["landing"])
        # Until a score is confirmed, a bank is allowed only if it lands on an exact target.
        ends = np.where(banks & (left > 0), slots + SIZES, slots)
        self.slots = np.where(slots >= THROW, slots + SIZES * next_layer, ends)
        self.least, self.most = (np.array([c.room for c in found]).T[:, None] + bonus)[..., None]


_moves = lru_cache(maxsize=4)(_Moves)


@lru_cache(maxsize=4)
def reach(rules: Rules, bonuses: int = 0) -> int:
    """Steps that one turn adds less than once in a million tries, however it is played."""
    moves = _moves(rules, bonuses, False)
    gains = moves.gains[0, 0]
    usual = moves.chances[rules.dice] @ np.where(np.isinf(moves.most[0, :, 0]), gains, 0)
    wanted = 50 * usual + 3 * gains.max() + 8 * gains[moves.chances[1] > 0].max()
    return int(min(wanted, max(MOST_LINES // moves.layers, FEWEST_ROWS)))


def _first_best(options: Array) -> Array:
    """As `argmax(0)`, which is several times slower along a short first axis."""
    from_last = np.arange(len(options), dtype=np.uint8)[::-1, None, None, None]
    return np.asarray(len(options) - 1 - ((options == options.max(0)) * from_last).max(0), int)


class Solution:
    """The worth of every position from `start` steps at risk to `rows` steps further.

    A turn that gets past those is taken to stop there. A `rough` solve has few layers. One that
    is `following` another, of the same size, makes that one's choices instead of its own best.
    """

    def __init__(
        self,
        rules: Rules,
        stakes: Stakes,
        rows: int,
        *,
        start: int = 0,
        bonuses: int = 0,
        rough: bool = False,
        following: "Solution | None" = None,
    ) -> None:
        self._moves = moves = _moves(rules, bonuses, rough)
        room = np.asarray(NO_LIMIT if stakes.room is None else stakes.room)
        self._room = None if turn.room(rules, 0) is None else room - start
        self._rows = rows = min(rows, max(room.max() - start, 0) + 1)
        self._dice = rules.dice
        steps = start + np.arange(rows + moves.gains.max())[:, None, None]
        bank, zero = stakes.bank(steps), stakes.zero(steps)
        lands = steps == room
        allowed = lands | ((steps >= stakes.floor) & (steps * STEP % turn.bank_step(rules) == 0))
        columns = np.broadcast(bank, zero, allowed).shape[-1]
        width = THROW + moves.layers * SIZES
        self._table = table = np.empty((len(steps), width, columns))
        self._slots("zero")[:] = zero
        self._slots("bank")[:] = np.where(allowed, bank, NEVER)
        self._slots("landing")[:] = np.where(lands, bank, NEVER)
        table[:, SLOTS["wipe"]], table[:, SLOTS["win"]] = stakes.wipe, stakes.win
        table[rows:, THROW:] = np.maximum(self._slots("bank"), self._slots("zero"))[rows:, :1]
        # In any other memory order, numpy would copy these indexes for each row.
        self._after = np.ascontiguousarray(moves.gains * width + moves.slots)
        for row in reversed(range(rows)):
            options = self._options(row)
            if following:
                best = np.take_along_axis(options, _first_best(following._options(row))[None], 0)[0]
            else:
                best = options.max(0)
            table[row, THROW:] = (moves.chances @ self._fitting(best, row)).reshape(-1, columns)

    def _slots(self, kind: str) -> Array:
        return self._table[:, SLOTS[kind] : SLOTS[kind] + SIZES]

    def _options(self, row: int) -> Array:
        later = self._table[row:].reshape(-1, self._table.shape[-1])
        return np.asarray(later.take(self._after, axis=0))

    def _fitting(self, by_case: Array, row: int) -> Array:
        if self._room is None:
            return by_case
        room = self._room - row
        return np.where((self._moves.least <= room) & (room < self._moves.most), by_case, 0)

    @property
    def throw(self) -> Array:
        """By row, dice and column: the worth of throwing."""
        return self._table[:, THROW : THROW + SIZES]

    @property
    def unconfirmed(self) -> Array:
        """The same, straight after a keep that must be followed by more steps."""
        first = THROW + self._moves.levels * SIZES
        return self._table[:, first : first + SIZES]

    @property
    def bank(self) -> Array:
        return self._slots("bank")

    @property
    def zero(self) -> Array:
        return self._slots("zero")

    def endings(self) -> tuple[Array, Array, Array]:
        """How the best play ends a turn: by the steps banked (0 is a zero), in a wipe, in a win."""
        flow, rows = np.zeros(self._table.shape), self._rows
        columns = flow.shape[-1]
        flow[0, THROW + self._dice] = 1
        after, place = self._after.ravel(), np.arange(self._after[0].size)
        for row in range(rows):
            arriving = flow[row, THROW:].reshape(-1, SIZES, columns)
            shares = self._fitting(self._moves.chances.T @ arriving, row).reshape(-1, columns)
            chosen = _first_best(self._options(row)).reshape(-1, columns)
            targets = after[chosen * place.size + place[:, None]] * columns + np.arange(columns)
            np.add.at(flow[row:].reshape(-1), targets.ravel(), shares.ravel())
        banked = flow[:, SLOTS["bank"] : THROW].sum(1)
        stopped = flow[rows:, THROW:].sum(1)
        can_bank = self.bank[rows:, 0] > NEVER
        banked[rows:] += np.where(can_bank, stopped, 0)
        banked[0] = flow[:, SLOTS["zero"] : SLOTS["bank"]].sum((0, 1))
        banked[0] += stopped.sum(0, where=~can_bank)
        return banked, flow[:, SLOTS["wipe"]].sum(0), flow[:, SLOTS["win"]].sum(0)
