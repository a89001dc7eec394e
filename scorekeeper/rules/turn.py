"""What a throw does, and when a bank is allowed: the account that the game and the coach share."""

from dataclasses import dataclass
from typing import Literal

from scorekeeper.rules.dice import STEP, Dice
from scorekeeper.rules.house import LAST_DIE_BONUS, ZEROS_FOR_PENALTY, Rules
from scorekeeper.rules.keeps import Keep, Sets, keeps, wins_outright, wipes

Outcome = Literal["scored", "zero", "miss", "wipe", "win"]
NoBank = Literal["opening", "minimum", "confirm", "must_throw", "hundreds"]
TO_CONFIRM = ("run", "three_pairs", "four_plus_pair")


@dataclass(frozen=True)
class Effect:
    """What a throw does. A "miss" is a try at the last die that leaves another."""

    outcome: Outcome
    keeps: tuple[Keep, ...] = ()  # the best first
    bonus: int = 0  # on top of any keep


@dataclass(frozen=True)
class Offer:
    """Dice that the next player may open with, and the points that then ride on them."""

    dice: int
    points: int
    kind: Literal["steal", "take_over"] = "steal"


def room(rules: Rules, total: int) -> int | None:
    """The most that a turn may hold. None when there is no limit."""
    return rules.target - total if rules.ending == "exact" else None


def _is_last_die(size: int, first: bool) -> bool:
    return size == 1 and not first


def tries(size: int, rules: Rules, first: bool = False) -> int:
    """How often this many dice may be thrown before it is a zero. `first` opens the turn."""
    most = max(rules.last_die_tries, 2 if rules.last_die_bonus else 1)
    return most if _is_last_die(size, first) else 1


def bonus(size: int, rules: Rules, bonuses: int, first: bool = False) -> int:
    """What a scoring throw of this many dice wins besides, after `bonuses` others in the game."""
    won = rules.last_die_bonus and _is_last_die(size, first)
    return LAST_DIE_BONUS * (bonuses + 1) if won else 0


def judge(
    dice: Dice,
    rules: Rules,
    *,
    total: int = 0,
    carried: int = 0,
    bonuses: int = 0,
    first: bool = False,
    misses: int = 0,
    sets: Sets = (),
) -> Effect:
    """`carried` is the turn's points before the throw, and `misses` its tries at this last die."""
    if wins_outright(dice, rules):
        return Effect("win")
    if wipes(dice, rules):
        return Effect("wipe")
    extra, options = bonus(len(dice), rules, bonuses, first), keeps(dice, rules, sets)
    if (most := room(rules, total)) is not None:
        options = tuple(keep for keep in options if carried + extra + keep.points <= most)
    if options:
        return Effect("scored", options, extra)
    return Effect("miss" if misses + 1 < tries(len(dice), rules, first) else "zero")


def bank_floor(rules: Rules, opened: bool) -> int:
    """The fewest points that may be banked."""
    return max(rules.minimum_bank, 0 if opened else rules.opening_score)


def floor_after(keep: Keep, points: int, rules: Rules) -> int:
    """What a turn must reach once this keep has brought it to `points`. 0 when nothing is owed."""
    owed = rules.confirm_score and keep.combinations[0].code in TO_CONFIRM
    return points + rules.confirm_score if owed else 0


def must_throw(best: Keep, rules: Rules) -> bool:
    """Does a throw with this best keep have to be followed by another, whatever the points?"""
    hot = rules.must_throw_hot_dice and best.next == rules.dice
    return hot or floor_after(best, 0, rules) > 0


def why_no_bank(
    best: Keep, points: int, rules: Rules, *, total: int = 0, opened: bool = False, floor: int = 0
) -> NoBank | None:
    """None when `points` may be banked after a throw with this `best` keep.

    `floor` is the greatest `floor_after` of the turn's earlier keeps.
    """
    if points == room(rules, total):
        return None
    if must_throw(best, rules):
        return "must_throw"
    least = max(floor, bank_floor(rules, opened))
    if points >= least:
        return "hundreds" if points % bank_step(rules) else None
    return "minimum" if least == rules.minimum_bank else "confirm" if least == floor else "opening"


def bank_step(rules: Rules) -> int:
    """Every bank is a multiple of this."""
    return 100 if rules.bank_whole_hundreds else STEP


def banked_keep(options: tuple[Keep, ...], rules: Rules, held: int = 0, total: int = 0) -> Keep:
    """The keep that a bank takes, when the turn has `held` points without it.

    Where its other dice can be taken over, a tie leaves the most.
    """
    if rules.bank_whole_hundreds and held + options[0].points != room(rules, total):
        options = tuple(k for k in options if not (held + k.points) % bank_step(rules)) or options
    if not rules.take_over:
        return options[0]
    return [keep for keep in options if keep.points == options[0].points][-1]


def offer_after_bank(keep: Keep, points: int, rules: Rules) -> Offer | None:
    leaves_dice = keep.next < rules.dice
    return Offer(keep.next, points, "take_over") if rules.take_over and leaves_dice else None


def offer_after_zero(size: int, lost: int, rules: Rules, first: bool = False) -> Offer | None:
    """Points that only rode on a turn's first throw were never the player's to lose."""
    return Offer(size, lost) if rules.steal and not first else None


def may_take(offer: Offer, rules: Rules, opened: bool) -> bool:
    barred = offer.kind == "take_over" and rules.take_over_once_opened and rules.opening_score
    return opened or not barred


def count_zeros(zeros: int, outcome: Outcome, rules: Rules, first: bool) -> tuple[int, bool]:
    """A player's zeros in a row after a throw, and whether it was the third. A bank leaves 0."""
    if not rules.three_zeros_penalty:
        return 0, False
    if outcome == "zero" and (first or rules.three_zeros_any_throw):
        return (0, True) if zeros + 1 == ZEROS_FOR_PENALTY else (zeros + 1, False)
    return 0 if first and not rules.three_zeros_any_throw else zeros, False


def zero_penalty(rules: Rules, total: int, *, third: bool, opening: bool) -> int:
    """What a zero takes off a total. An `opening` one is a turn's first throw, of all the dice."""
    penalty = rules.nothing_costs if opening and not rules.points.nothing else 0
    if third:
        penalty += max(total, 0) if rules.three_zeros_wipe else rules.three_zeros_cost
    return penalty
