"""Advice for the open throw: the choice for the best average, and the one most likely to win."""

from functools import partial
from typing import NotRequired, TypedDict

from scorekeeper.coach.chances import are_reliable, can_advise
from scorekeeper.coach.choices import (
    Action,
    Choice,
    choices,
    for_average,
    for_points,
    for_winning,
    openings,
    risk,
)
from scorekeeper.errors import Illegal
from scorekeeper.game.moves import Bank
from scorekeeper.game.play import apply
from scorekeeper.game.state import Game
from scorekeeper.rules.house import Rules
from scorekeeper.wording import formatted, joined, say

DECIMALS = 3  # of a percentage in a reason, at most
# For the reasons that are followed by the chances of winning: the sentence that gives them.
COMPARISONS = {
    "bank": "bank",
    "ahead": "bank",
    "sets_target": "bank",
    "throw": "throw",
    "behind": "throw",
    "margin": "throw",
    "chase": "chase",
    "take": "take",
    "decline": "decline",
}


class ForAverage(TypedDict):
    action: Action
    keep: list[int]
    points: int
    dice: int
    zero_chance: float
    expected: float
    lead_chance: NotRequired[float]
    win_chance: NotRequired[float]


class ForWinning(TypedDict):
    action: Action
    keep: list[int]
    points: int
    dice: int
    chance: float
    reliable: bool  # if not, the reason gives no chance of winning, and nor should a page
    why: str  # the code of the reason
    reason: str


class Advice(ForAverage):
    throw: int
    choices: list[ForAverage]
    win: ForWinning


def wins_now(game: Game) -> bool:
    return game.can_bank and apply(game, Bank(), 0).winner == game.current


def ranked(game: Game, *, to_win: bool) -> list[Choice]:
    """The choices after a throw or before a turn, the best first. A bank that wins is best."""
    aim = for_winning if to_win else for_average
    if not game.turn:
        return openings(game, aim)
    won = wins_now(game)
    return sorted(choices(game, aim), key=lambda choice: not (won and choice.action == "bank"))


def chance(game: Game, choice: Choice) -> float:
    """Of winning, after a choice that was ranked for it. A player alone always wins."""
    return min(max(round(choice.worth, 9), 0), 1) if len(game.players) > 1 else 1.0


def _why(game: Game, best: Choice, other: Choice | None, usual: Choice) -> str:
    """`other` is the best choice of the other action, and `usual` the one for the average."""
    banks = best.action == "bank"
    if banks and wins_now(game):
        return "wins"
    if not other:
        return game.no_bank or "throw"
    if len(game.players) == 1:
        return "solo_bank" if banks else "solo_throw"
    if game.last_round and game.turn_points < game.lead_needed:
        return "chase"
    if abs(chance(game, best) - chance(game, other)) < 10 ** -(DECIMALS + 2):
        return "close"
    if game.player.total + game.turn_points >= game.rules.target:
        return "sets_target" if banks else "margin"
    lead = game.turn_points - game.lead_needed
    if best.action != usual.action and banks == (lead > 0):
        return "ahead" if banks else "behind"
    return best.action


def _percent(share: float, other: float = -1) -> str:
    """With decimals where a whole number would hide a difference, or claim a certainty."""
    for digits in range(DECIMALS):
        unlike = [other] if share in (0, 1) else [other, 0, 1]
        if all(f"{share:.{digits}%}" != f"{each:.{digits}%}" for each in unlike):
            return formatted(share, f".{digits}%")
    return formatted(share, f".{DECIMALS}%")


def _explained(game: Game, why: str, best: Choice, other: Choice | None) -> ForWinning:
    chances = chance(game, best), chance(game, other or best)
    thrown = other if other and best.action == "bank" else best
    reason = say(
        f"coach.why.{why}",
        zero=_percent(risk(game, thrown)),
        points=game.turn_points if game.turn else max(best.points, (other or best).points),
        floor=game.bank_floor,
        needs=game.needs_to_win or 0,
    )
    reliable = are_reliable(game.rules, len(game.players))
    if reliable and why in COMPARISONS:
        own, others = _percent(*chances), _percent(*reversed(chances))
        compared = say(f"coach.wins.{COMPARISONS[why]}", chance=own, other=others)
        reason = joined([reason, compared])
    return {
        "action": best.action,
        "keep": list(best.keep),
        "points": best.points,
        "dice": best.dice,
        "chance": chances[0],
        "reliable": reliable,
        "why": why,
        "reason": reason,
    }


def check_rules(rules: Rules) -> None:
    if not can_advise(rules):
        raise Illegal(say("coach.cannot"), cannot=True)


def advise(game: Game) -> Advice:
    check_rules(game.rules)
    if not (throw := game.open_throw):
        raise Illegal(say("coach.no_throw"))
    usual, winning = ranked(game, to_win=False), ranked(game, to_win=True)
    chances = {choice: chance(game, choice) for choice in winning}
    by_points = choices(game, partial(for_points, chasing=game.last_round))
    averages = {choice: choice.worth for choice in by_points}

    def described(choice: Choice) -> ForAverage:
        found: ForAverage = {
            "action": choice.action,
            "keep": list(choice.keep),
            "points": choice.points,
            "dice": choice.dice,
            "zero_chance": risk(game, choice),
            "expected": averages[choice],
        }
        if game.last_round:
            found["lead_chance"] = choice.worth
        if len(game.players) > 1:
            found["win_chance"] = chances[choice]
        return found

    best = winning[0]
    other = next((choice for choice in winning if choice.action != best.action), None)
    return {
        **described(usual[0]),
        "throw": throw.id,
        "choices": list(map(described, usual)),
        "win": _explained(game, _why(game, best, other, usual[0]), best, other),
    }


def advise_on_offer(game: Game) -> ForWinning:
    """Whether to open the turn with the dice that the last player left."""
    check_rules(game.rules)
    if not game.offer:
        raise Illegal(say("coach.no_offer"))
    best, *others = ranked(game, to_win=True)
    why = "must_take" if not others else "take" if best.points else "decline"
    return _explained(game, why, best, next(iter(others), None))
