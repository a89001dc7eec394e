"""Two players under the standard rules, solved. Run this module to rebuild `duel.npz`.

The table is indexed by the seat of the player to move, their steps to go, and the other's. A
position depends only on those nearer the end and, after a zero, on the same totals with the other
player to move. So those two are solved together, as a pair.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from scorekeeper.coach import strategies
from scorekeeper.coach.solver import Array, Solution, Stakes
from scorekeeper.coach.strategies import ALL_OR_NOTHING, SPAN
from scorekeeper.rules.house import Rules

FILE = Path(__file__).with_name("duel.npz")
SOLVED = 200  # steps to go up to which the shipped table solves every choice, and stores every cell
FURTHEST = 2000
KNOTS = np.concatenate([np.arange(SOLVED), np.geomspace(SOLVED, FURTHEST, 60).round().astype(int)])
UNIT = 2**-15  # of the log odds that are stored
MOST_ODDS = 24
OVERSHOOT = 110  # steps past the target from which nobody throws on
BATCH = 64
RULES = Rules()
# Rules that make no difference to the table once both players have opened, or while another is off.
IDLE = (
    "opening_score",
    "target",
    "three_zeros_cost",
    "three_zeros_wipe",
    "only_ones_win",
    "three_zeros_any_throw",
    "take_over_once_opened",
)


def serves(rules: Rules) -> bool:
    return replace(rules, **{key: getattr(RULES, key) for key in IDLE}) == RULES


def _settle(banks: Array, zeros: Array) -> tuple[Array, Array]:
    """By seat and pair: the chance of winning and that of a zero, under the best strategy.

    `banks` is what each strategy's banks are worth, and `zeros` its chance of a zero.
    """
    chance, (seat, pair) = np.full(banks.shape[:2], 0.5), np.indices(banks.shape[:2])
    for _ in range(4):
        best = (banks + zeros * (1 - chance[::-1, :, None])).argmax(2)
        bank, zero = banks[seat, pair, best], zeros[seat, pair, best]
        chance = (bank + zero * (1 - bank - zero)[::-1]) / np.maximum(1 - zero * zero[::-1], 1e-12)
    return chance, zero


def _best_turns(banked: Array, zero: Array, to_go: Array) -> Array:
    """Each position's chance, with every choice solved, given what banks and a zero are worth."""

    def solve(part: slice) -> Array:
        stakes = Stakes(
            lambda steps: banked[part].T.take(steps[..., 0], axis=0, mode="clip"),
            lambda _: zero[part],
        )
        solution = Solution(RULES, stakes, to_go[part].max() + OVERSHOOT)
        return np.array(solution.throw[0, RULES.dice])

    return np.concatenate([solve(slice(n, n + BATCH)) for n in range(0, len(zero), BATCH)])


def build(size: int, solved: int) -> Array:
    """Up to `solved` steps to go each, every choice is solved. Beyond, turns follow strategies."""
    table, spreads = np.zeros((2, size + 1, size + 1)), _every_strategy()
    # By seat, the other's steps to go, and one's own counted down from `size`: a bank's worth.
    after = np.ones((2, size + 1, size + SPAN + 1))
    need = np.arange(size + 1)[:, None] + np.arange(SPAN + 1) + 1
    after[0, :, size:] -= strategies.chase(RULES, 0, need)  # the second seat has a turn left
    windows, seats = sliding_window_view(after, SPAN + 1, axis=2), np.array([[0], [1]])
    for both in range(2, 2 * size + 1):
        first = np.arange(max(1, both - size), min(size, both - 1) + 1)
        own = np.array([first, both - first])
        banked = windows[seats, own[::-1], size - own]
        banks = banked[..., 1:] @ spreads[:, 1:].T
        chance, zero = _settle(banks, np.broadcast_to(spreads[:, 0], banks.shape))
        near = own.max(0) <= solved
        for _ in range(2 if near.any() else 0):  # Newton's method, with the best strategy's slope
            lost, slope = 1 - chance[::-1, near], zero[:, near]
            best = [_best_turns(banked[s, near], lost[s], own[s, near]) for s in (0, 1)]
            chance[:, near], _ = _settle((best - slope * lost)[..., None], slope[..., None])
        table[seats, own, own[::-1]] = chance
        after[1 - seats, own, size - own[::-1]] = 1 - chance
    return table


def _every_strategy() -> Array:
    """Enough that the best of them is within a hair of the best play, far from the end."""
    boldness = np.concatenate([-np.geomspace(0.0003, 0.3, 20), np.geomspace(0.0003, 0.03, 16)])
    goals = np.unique(np.geomspace(1, SPAN, 36).round().astype(int))
    return np.vstack(
        [
            strategies.by_boldness(RULES, 0, boldness),
            strategies.by_goal(RULES, 0, goals, ALL_OR_NOTHING),
            strategies.by_goal(RULES, 0, goals[goals < 100], 10),
        ]
    )


def rebuild() -> None:
    """The file holds differences between neighbouring log odds, which are small and pack well."""
    table = build(FURTHEST, SOLVED)[:, KNOTS][:, :, KNOTS]
    least = np.exp(-MOST_ODDS)
    odds = np.log(np.maximum(table, least) / np.maximum(1 - table, least))
    units = (odds / UNIT).round().astype(np.int32)
    np.savez_compressed(FILE, np.diff(np.diff(units, axis=1, prepend=0), axis=2, prepend=0))


@cache
def _odds() -> Array:
    with np.load(FILE) as file:
        odds: Array = file["arr_0"].cumsum(1).cumsum(2) * UNIT
    return odds


def chance(seat: int, own: Array | int, other: Array | int) -> Array:
    """Of the player to move, by the steps that each has to go."""
    places = (np.interp(each, KNOTS, np.arange(len(KNOTS))) for each in (own, other))
    (row, down), (column, across) = (
        divmod(np.minimum(p, len(KNOTS) - 1.000001), 1) for p in places
    )
    odds = sum(
        _odds()[seat, row.astype(int) + n, column.astype(int) + m] * high * wide
        for n, high in enumerate((1 - down, down))
        for m, wide in enumerate((1 - across, across))
    )
    return np.asarray(1 / (1 + np.exp(-odds)))


if __name__ == "__main__":
    rebuild()
