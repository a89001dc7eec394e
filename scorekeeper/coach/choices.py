"""What the player may do now, and what each choice is worth for the average or for winning."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import Literal

from scorekeeper.coach import stakes
from scorekeeper.coach.cases import cases, onward, steps, unlike_throws, zero_chance
from scorekeeper.coach.position import Position, position_of
from scorekeeper.coach.solver import NEVER, Array, Solution, Stakes, reach
from scorekeeper.game.moves import ThrowDice
from scorekeeper.game.play import apply
from scorekeeper.game.state import Game
from scorekeeper.rules import turn
from scorekeeper.rules.dice import STEP, Dice
from scorekeeper.rules.house import Rules

WINDOW = 50  # steps at risk that one solve serves; a longer turn is solved again from further on
# A solve for winning looks this many steps past its window, and at least this many past the leader.
AHEAD, MARGIN = 150, 80
Action = Literal["bank", "throw"]


@dataclass(frozen=True)
class Choice:
    action: Action
    keep: Dice
    points: int  # the turn's points once the keep is taken
    dice: int  # thrown next
    worth: float = field(compare=False)  # in points or as a chance, by what it was ranked for


@dataclass(frozen=True, eq=False)
class Worths:
    """The rows of a solve that a throw within its window can lead to, by dice."""

    start: int
    throw: Array
    unconfirmed: Array
    bank: Array
    zero: Array
    wipe: float
    win: float


def _solve(
    rules: Rules, at_stake: Stakes, start: int, bonuses: int, ahead: int, aim: Stakes | None = None
) -> Worths:
    """What the choices are worth if the best play follows, or else the play for another `aim`."""
    solve = partial(Solution, rules, rows=WINDOW + ahead, start=start, bonuses=bonuses)
    solved = solve(at_stake, following=solve(aim) if aim else None)
    rows = WINDOW + max(case.options[0].steps for case in cases(rules))
    tables = (solved.throw, solved.unconfirmed, solved.bank, solved.zero)
    throw, unconfirmed, bank, zero = (each[:rows, :, 0].copy() for each in tables)
    return Worths(start, throw, unconfirmed, bank, zero, at_stake.wipe, at_stake.win)


@lru_cache(maxsize=16)  # under four 2s, each player's total has a solve of its own
def _for_points(
    rules: Rules, total: int, zeros: int, floor: int, chasing: bool, start: int, bonuses: int
) -> Worths:
    at_stake = stakes.for_points(rules, total, zeros, floor)
    aim = stakes.for_lead(floor) if chasing else None
    return _solve(rules, at_stake, start, bonuses, reach(rules, bonuses), aim)


@lru_cache(maxsize=4)
def _for_lead(rules: Rules, floor: int, start: int, bonuses: int) -> Worths:
    return _solve(rules, stakes.for_lead(floor), start, bonuses, reach(rules, bonuses))


@lru_cache(maxsize=4)
def _for_winning(position: Position, floor: int, start: int) -> Worths:
    rules, bonuses = position.rules, position.bonuses
    behind = position.scores[0].to_go - position.least_to_go
    ahead = min(max(AHEAD, behind + MARGIN, steps(floor) + MARGIN), reach(rules, bonuses))
    return _solve(rules, stakes.for_winning(position, floor), start, bonuses, ahead)


def _start(game: Game) -> int:
    throw = game.open_throw
    return throw.held // STEP // WINDOW * WINDOW if throw else 0


def _bonuses(game: Game) -> int:
    return game.bonuses if game.rules.last_die_bonus else 0


def _floor_for_lead(game: Game) -> int:
    return max(game.bank_floor, game.lead_needed)


def for_points(game: Game, chasing: bool = False) -> Worths:
    """The turn's average: under the best play for that, or while `chasing` the lead."""
    rules, player = game.rules, game.player
    total_matters = rules.four_twos_wipe or rules.three_zeros_wipe or game.room is not None
    total = player.total if total_matters else 0
    floor = _floor_for_lead(game) if chasing else game.bank_floor
    zeros = player.first_zeros
    return _for_points(rules, total, zeros, floor, chasing, _start(game), _bonuses(game))


def for_average(game: Game) -> Worths:
    """For points, and in the last round for the chance of the lead."""
    if not game.last_round:
        return for_points(game)
    return _for_lead(game.rules, _floor_for_lead(game), _start(game), _bonuses(game))


def for_winning(game: Game) -> Worths:
    return _for_winning(position_of(game), game.bank_floor, _start(game))


Aim = Callable[[Game], Worths]


def _miss(game: Game, dice: int, points: int) -> float:
    """The chance that one try with these dice, and these points at risk, has no keep."""
    if game.room is None:
        return zero_chance(dice, game.rules)
    carried = points + turn.bonus(dice, game.rules, game.bonuses)
    return zero_chance(dice, game.rules, game.player.total, carried)


def _tries_left(game: Game, dice: int) -> int:
    return turn.tries(dice, game.rules, not game.turn) - (game.turn.misses if game.turn else 0)


def risk(game: Game, choice: Choice) -> float:
    """The chance that the throw which follows a choice ends the turn with a zero."""
    if not choice.dice:
        return 0.0
    return _miss(game, choice.dice, choice.points) ** _tries_left(game, choice.dice)


def _another_try(game: Game, worths: Worths, points: int) -> float:
    """The table holds the worth of all the tries at a last die, and this is of those left."""
    row, miss = points // STEP - worths.start, _miss(game, 1, points)
    left, whole = (
        sum(miss**n for n in range(tries))
        for tries in (_tries_left(game, 1), turn.tries(1, game.rules))
    )
    return float(worths.zero[row, 1] + (worths.throw[row, 1] - worths.zero[row, 1]) * left / whole)


def choices(game: Game, aim: Aim) -> list[Choice]:
    """All that may follow the open throw, the best first. Banking wins a tie."""
    throw, rules, worths = game.open_throw, game.rules, aim(game)
    assert throw
    carried = throw.held
    row = carried // STEP - worths.start
    if not throw.keeps:
        return [Choice("throw", (), carried, 1, _another_try(game, worths, carried))]
    found = []
    if game.can_bank:
        best = throw.banked(game.player, rules)
        offer = turn.offer_after_bank(best, game.turn_points, rules)
        worth = float(worths.bank[row + best.points // STEP, offer.dice if offer else 0])
        if worth > NEVER:
            found.append(Choice("bank", best.dice, game.turn_points, 0, worth))
    for keep in throw.keeps:
        option = onward(keep, rules)
        table = worths.unconfirmed if option.to_confirm else worths.throw
        worth = float(table[row + option.steps, keep.next])
        found.append(Choice("throw", keep.dice, carried + keep.points, keep.next, worth))
    return sorted(found, key=lambda choice: -choice.worth)


def worth_after(before: Game, choice: Choice, after: Game, aim: Aim) -> float:
    """What a choice to throw has come to, now that the dice have fallen."""
    if after.turn:
        return choices(after, aim)[0].worth
    worths, ending = aim(before), after.turns[-1].ending
    if ending != "zero":
        return worths.win if ending == "win" else worths.wipe
    risked = choice.points // STEP - worths.start if before.turn else 0
    return float(worths.zero[risked, choice.dice])


def openings(game: Game, aim: Aim) -> list[Choice]:
    """The ways to begin a turn, the best first: with all the dice, or with any that are offered."""
    worths, count, offer = aim(game), game.rules.dice, game.offer
    fresh = Choice("throw", (), 0, count, float(worths.throw[0, count]))
    if not offer:
        return [fresh]
    taken = Choice("throw", (), offer.points, offer.dice, 0)
    ways = [] if offer.dice == count else [fresh]  # a throw of all the dice takes such an offer
    worth = sum(
        chance * worth_after(game, taken, apply(game, ThrowDice(dice), 0), aim)
        for dice, chance in unlike_throws(offer.dice, game.rules).items()
    )
    return sorted([*ways, replace(taken, worth=worth)], key=lambda choice: -choice.worth)
