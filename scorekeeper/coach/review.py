"""Splits each player's points into best play, luck and choices, and finds the costliest choice."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NotRequired, TypedDict

from scorekeeper.coach.advice import ranked
from scorekeeper.coach.chances import are_reliable, can_advise
from scorekeeper.coach.choices import Action, Choice, for_points
from scorekeeper.coach.hindsight import MOST_TURNS, before_each_turn
from scorekeeper.game.state import Adjustment, Game, Turn

Unjudged = Literal["set", "last_round", "cut_short", "early", "rules", "adjusted"]
NOTICEABLE = 0.0005  # of the chance of winning, or of a turn in a solo game


class Made(TypedDict):
    action: Action
    keep: list[int]
    offer: NotRequired[Literal["taken", "declined"]]  # for the choice that opens a turn


class Slip(TypedDict):
    throw: int
    turn: int  # its id
    round: int  # the player's turns so far, with this one
    dice: list[int]  # none, for an offer
    at_risk: int  # what a bank would have taken, or what was on offer
    cost: int  # in points, on average
    chance: float | None  # of winning, that it gave away; None in a solo game
    reliable: bool  # if not, a page leaves the chance out
    chose: Made
    best: Made


class LeftOut(TypedDict):
    why: Unjudged
    turns: int  # or adjustments
    points: int


class Review(TypedDict):
    """points = par + luck - cost, and total = points + all that is left out.

    Each person who had a seat has their own, and its total is their share of the seat's.
    """

    name: str
    total: int
    turns: int
    points: int
    par: int
    luck: int
    cost: int
    costliest: Slip | None
    left_out: list[LeftOut]


@dataclass
class _Account:
    rounds: int = 0
    total: int = 0
    turns: int = 0
    points: int = 0
    par: float = 0
    cost: float = 0
    worst: float = NOTICEABLE
    costliest: Slip | None = None
    left_out: dict[Unjudged, LeftOut] = field(default_factory=dict)

    def leave_out(self, why: Unjudged, points: int) -> None:
        left_out = self.left_out.setdefault(why, {"why": why, "turns": 0, "points": 0})
        left_out["turns"] += 1
        left_out["points"] += points


def _decisions(then: Game, turn: Turn) -> Iterator[tuple[Game, Made]]:
    """The game at each moment of a turn when there was a choice, and what was chosen."""
    if then.offer and turn.throws:
        taken = len(turn.throws[0].dice) == then.offer.dice
        yield then, {"action": "throw", "keep": [], "offer": "taken" if taken else "declined"}
    game = replace(then, offer=None)
    for count, throw in enumerate(turn.throws, 1):
        if throw.bonus:
            game = replace(game, bonuses=game.bonuses + 1)
        banked = count == len(turn.throws)
        if throw.kept and (turn.ending == "banked" or not banked):
            game = replace(game, turn=replace(turn, throws=turn.throws[:count]))
            yield game, {"action": "bank" if banked else "throw", "keep": list(throw.kept.dice)}


def _made(game: Game, choice: Choice) -> Made:
    made: Made = {"action": choice.action, "keep": list(choice.keep)}
    if game.offer:
        made["offer"] = "taken" if choice.dice == game.offer.dice else "declined"
    return made


def _loss(game: Game, options: list[Choice], made: Made) -> float:
    """A choice that a correction has since ruled out loses nothing."""
    chosen = next((each for each in options if _made(game, each) == made), options[0])
    return max(options[0].worth - chosen.worth, 0)


def _judge(account: _Account, then: Game, turn: Turn, for_par: bool) -> None:
    for game, made in _decisions(then, turn):
        winning = ranked(game, to_win=True)
        if _made(game, winning[0]) == made:
            continue
        finishes = game.player.total + game.turn_points >= game.rules.target
        cost = _loss(game, ranked(game, to_win=False), made) if for_par and not finishes else 0
        account.cost += cost
        if (loss := _loss(game, winning, made)) > account.worst:
            throw = game.open_throw
            account.worst = loss
            account.costliest = {
                "throw": (throw or turn.throws[0]).id,
                "turn": turn.id,
                "round": account.rounds,
                "dice": list(throw.dice) if throw else [],
                "at_risk": game.offer.points if game.offer else game.turn_points,
                "cost": round(cost),
                "chance": loss if len(game.players) > 1 else None,
                "reliable": are_reliable(game.rules, len(game.players)),
                "chose": made,
                "best": _made(game, winning[0]),
            }


def _unjudged(then: Game, turn: Turn) -> Unjudged | None:
    if turn.ending == "set":
        return "set"
    if not can_advise(then.rules):
        return "rules"
    if then.last_round:
        return "last_round"
    return None if turn.ending in ("banked", "zero", "wipe") else "cut_short"


def _summary(name: str, account: _Account) -> Review:
    par, cost = round(account.par), round(account.cost)
    return {
        "name": name,
        "total": account.total,
        "turns": account.turns,
        "points": account.points,
        "par": par,
        "luck": account.points - par + cost,
        "cost": cost,
        "costliest": account.costliest,
        "left_out": list(account.left_out.values()),
    }


def review(game: Game) -> list[Review]:
    """A choice that was the best for winning costs nothing, whatever it does to the average."""
    accounts: dict[tuple[int, int], _Account] = defaultdict(_Account)  # by seat, and person in it
    for entry, change, _ in game.lines():
        account = accounts[entry.player.id, len(entry.player.earlier)]
        account.total += change
        if isinstance(entry, Adjustment):
            account.leave_out("adjusted", change)
    for index, (then, turn) in enumerate(before_each_turn(game)):
        account, total = accounts[turn.player.id, len(turn.player.earlier)], then.player.total
        account.rounds += 1
        points = turn.total_after(total) - total
        why = "early" if index < len(game.turns) - MOST_TURNS else _unjudged(then, turn)
        if why:
            account.leave_out(why, points)
        else:
            account.turns += 1
            account.points += points
            account.par += for_points(then).throw[0, then.rules.dice]
        if why not in ("set", "early", "rules"):
            _judge(account, then, turn, for_par=not why)
    return [
        _summary(name, accounts[player.id, person])
        for player in game.players
        for person, name in enumerate((*player.earlier, player.name))
        if person == len(player.earlier) or (player.id, person) in accounts
    ]
