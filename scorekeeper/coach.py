"""Advice for the open throw, and a review of a game's choices."""

from dataclasses import dataclass
from typing import Any

from scorekeeper.checks import ALL_DICE, Dice
from scorekeeper.errors import Illegal
from scorekeeper.game import apply
from scorekeeper.moves import Bank
from scorekeeper.rules import Rules
from scorekeeper.scoring import dice_after, keeps
from scorekeeper.solver import Solution, solve, zero_chance
from scorekeeper.state import Game, Player, Roll, Turn


@dataclass(frozen=True)
class Choice:
    action: str  # "bank" or "throw"
    keep: Dice
    points: int  # the turn's points once the keep is taken
    dice: int  # thrown next
    worth: complex  # see `Solution`


def _solution(rules: Rules, player: Player, bonuses: int, lead: int | None = None) -> Solution:
    return solve(rules, total=player.total, opened=player.opened, bonuses=bonuses, lead=lead)


def _choices(roll: Roll, rules: Rules, solution: Solution) -> list[Choice]:
    """Everything that the player may do, the best first. Banking wins a tie."""
    if roll.outcome == "miss":
        return [Choice("throw", (), roll.carried, 1, solution.second_try(roll.carried))]
    carried, choices = roll.carried + roll.bonus, []
    best = keeps(roll.dice, rules)[0]
    if (worth := solution.bank(carried + best.points)) is not None:
        choices.append(Choice("bank", best.dice, carried + best.points, 0, worth))
    for keep in keeps(roll.dice, rules):
        points, dice = carried + keep.points, dice_after(roll.dice, keep)
        choices.append(Choice("throw", keep.dice, points, dice, solution.throw(dice, points)))
    return sorted(choices, key=lambda choice: -choice.worth.real)


def advise(game: Game) -> dict[str, Any]:
    roll = game.open_roll
    if not roll:
        raise Illegal("There is no open throw to give advice on.")
    lead = game.lead_needed if game.last_round else None
    choices = _choices(roll, game.rules, _solution(game.rules, game.player, game.bonuses, lead))
    if game.can_bank and apply(game, Bank(), 0).winner == game.current:
        choices.sort(key=lambda choice: choice.action != "bank")

    def described(choice: Choice) -> dict[str, Any]:
        two_tries = game.rules.last_die_bonus and choice.dice == 1 and roll.outcome != "miss"
        zero = zero_chance(choice.dice, game.rules) ** (1 + two_tries) if choice.dice else 0
        return {
            "action": choice.action,
            "keep": list(choice.keep),
            "points": choice.points,
            "dice": choice.dice,
            "zero_chance": float(zero),
            "expected": choice.worth.imag,
            **({} if lead is None else {"lead_chance": choice.worth.real}),
        }

    return {**described(choices[0]), "throw": roll.id, "choices": list(map(described, choices))}


def _slips(turn: Turn, rules: Rules) -> list[dict[str, Any]]:
    """Each choice of a turn, with its cost against the best play."""
    slips, bonuses = [], turn.bonuses_before
    for roll in turn.rolls:
        bonuses += roll.bonus > 0
        banked = roll is turn.rolls[-1]
        if not roll.kept or (banked and turn.player.total + turn.points >= rules.target):
            continue
        choices = _choices(roll, rules, _solution(rules, turn.player, bonuses))
        made = ("bank" if banked else "throw", roll.kept.dice)
        if chosen := next((c for c in choices if (c.action, c.keep) == made), None):
            slips.append(
                {
                    "throw": roll.id,
                    "dice": list(roll.dice),
                    "cost": choices[0].worth.real - chosen.worth.real,
                    "chose": {"action": chosen.action, "keep": list(chosen.keep)},
                    "best": {"action": choices[0].action, "keep": list(choices[0].keep)},
                }
            )
    return slips


def review(game: Game) -> list[dict[str, Any]]:
    """For each player: points = what the best play averages + luck - the cost of their choices.

    The last round is left out, since it is played for the lead; so are turns set by hand.
    """
    reviews = []
    for player in game.players:
        turns = [
            turn
            for turn in game.turns
            if turn.player.id == player.id
            and turn.ending in ("banked", "zero", "wipe")
            and not turn.in_last_round
        ]
        par, slips = 0.0, []
        for turn in turns:
            par += _solution(game.rules, turn.player, turn.bonuses_before).throw(ALL_DICE, 0).real
            slips += _slips(turn, game.rules)
        points = sum(turn.total_after(turn.player.total) - turn.player.total for turn in turns)
        cost = sum(slip["cost"] for slip in slips)
        worst = max(slips, key=lambda slip: slip["cost"], default=None)
        reviews.append(
            {
                "name": player.name,
                "turns": len(turns),
                "points": points,
                "par": par,
                "luck": points - par + cost,
                "cost": cost,
                "costliest": worst if worst and worst["cost"] >= 0.5 else None,
            }
        )
    return reviews
