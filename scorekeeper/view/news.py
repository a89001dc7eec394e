"""The story of a turn in the words that the screens show. No script tells it a second time."""

from collections import Counter
from typing import Literal, TypedDict

from scorekeeper.game.log import Log
from scorekeeper.game.state import Game, Throw, Turn
from scorekeeper.rules import turn as rulings
from scorekeeper.rules.keeps import Combination
from scorekeeper.wording import joined, say

Kind = Literal[
    "start",
    "throw",
    "second-try",
    "last-die",
    "steal",
    "hot-dice",
    "bank",
    "zero",
    "penalty",
    "wipe",
    "win",
]
Moment = tuple[Kind, str, str]  # with its title and text


class WinnerJson(TypedDict):
    """How the winner's game went."""

    text: str
    dice: list[int]  # that scored in the best throw of their best turn


class News(TypedDict):
    """What has just happened, and what the current player can do. Any sentence may be empty."""

    kind: Kind
    title: str
    text: str
    next: str
    banner: str  # about the end of the game
    winner: WinnerJson | None


def word_for_zero(own: str) -> str:
    return own or say("calls.zero_word")


def _part(combination: Combination, count: int) -> str:
    key = "once" if count == 1 else "singles" if combination.code == "single" else "twice"
    face, points = combination.dice[0], combination.points * count
    return say(f"story.part.{key}", name=combination.name, count=count, face=face, points=points)


def _why(throw: Throw) -> str:
    """For example "three 4s: 400 · two 1s: 200"."""
    counted = Counter((throw.kept or throw.keeps[0]).combinations)
    parts = [_part(combination, count) for combination, count in counted.items()]
    bonus = [say("story.part.bonus", points=throw.bonus)] if throw.bonus else []
    return joined(parts + bonus, say("story.joint"))


def _offer_taken(turn: Turn) -> str | None:
    return turn.offer.kind if turn.offer and turn.stolen else None


def _lost(turn: Turn) -> int:
    """Points that only rode on the first throw were never the player's."""
    return turn.throws[-1].carried if len(turn.throws) > 1 else 0


def _about_throw(game: Game, turn: Turn) -> Moment:
    throw = turn.throws[-1]
    if throw.outcome == "miss":
        return "second-try", say("story.second_try"), say("story.rides", points=throw.carried)
    why = _why(throw)
    if throw.bonus:
        return "last-die", say("story.last_die", points=throw.bonus), why
    if (offer := _offer_taken(turn)) and len(turn.throws) == 1:
        return "steal", say(f"story.{offer}.won", name=game.player.name, points=turn.stolen), why
    if game.rules.dice in game.next_sizes:
        return "hot-dice", say("story.hot_dice"), why
    return "throw", "", why


def _about_turn(game: Game, turn: Turn, zero: str) -> Moment:
    name = game.name_of(turn.player)
    if turn.ending == "wipe":
        return "wipe", say("story.wipe"), say("story.loses_all", name=name)
    if turn.penalty:
        return (
            "penalty",
            say("story.penalty" if turn.third_zero else "story.nothing"),
            say("story.loses", name=name, points=turn.penalty),
        )
    if turn.ending == "zero":
        offer, lost = _offer_taken(turn), _lost(turn)
        failed = offer and len(turn.throws) == 1
        title = say(
            f"story.{offer}.failed" if failed else "story.zero", name=name, word=word_for_zero(zero)
        )
        return "zero", title, say("story.lost" if lost else "story.no_points", points=lost)
    if turn.ending == "left":
        return "start", "", say("story.left", name=name)
    if turn.ending == "passed":
        return "bank", say("story.passed", name=name), say("story.no_points")
    key = "story.set" if turn.ending == "set" else "story.banks"
    return "bank", say(key, name=name, points=turn.points), ""


def _about_win(game: Game, seat: int) -> Moment:
    winner, last = game.players[seat], game.turns[-1] if game.turns else None
    if last and last.ending == "win":
        how = say("story.outright", count=game.rules.dice)
    else:
        how = say("story.final", points=winner.total)
    return "win", say("story.wins", name=winner.name), how


def _winners_game(game: Game) -> WinnerJson | None:
    winner = None if game.winner is None else game.players[game.winner].id
    if not (turns := [turn for turn in game.turns if turn.player.id == winner]):
        return None
    if turns[-1].ending == "win":
        return {"text": "", "dice": list(turns[-1].throws[-1].dice)}
    best = max(turns, key=lambda turn: turn.points)
    keeps = [throw.kept or throw.keeps[0] for throw in best.throws if throw.keeps]
    dice = max(keeps, key=lambda keep: keep.points).dice if keeps else ()
    text = say("story.winners_game", count=len(turns), points=best.points)
    return {"text": text, "dice": list(dice)}


def _moment(game: Game, zero: str) -> Moment:
    if game.winner is not None:
        return _about_win(game, game.winner)
    if game.turn:
        return _about_throw(game, game.turn)
    if game.turns:
        return _about_turn(game, game.turns[-1], zero)
    return "start", "", say("story.target", points=game.rules.target)


def _opening(game: Game) -> str:
    offer, count = game.offer, game.rules.dice
    if not offer:
        return say("story.next.throw", count=count)
    key = "offer" if offer.dice < count else "offer_all"
    return say(f"story.{offer.kind}.{key}", size=offer.dice, points=offer.points, count=count)


def _next(game: Game) -> str:
    if game.winner is not None:
        return ""
    if not game.turn:
        return _opening(game)
    behind = (game.needs_to_win or 0) > game.turn_points
    reason = game.no_bank or ("behind" if behind else "free")
    missing = game.bank_floor - game.turn_points
    most = max(game.next_sizes)
    is_plain = len(game.next_sizes) == 1 or most == game.rules.dice
    dice = say("story.next.dice", count=most) if is_plain else say("story.next.rest")
    text = say(f"story.next.{reason}", dice=dice, missing=missing)
    bonus = rulings.bonus(min(game.next_sizes), game.rules, game.bonuses)
    return joined([text, say("story.next.bonus", points=bonus)]) if bonus else text


def _banner(game: Game) -> str:
    name = game.player.name
    if game.winner is not None:
        return ""
    if game.needs_to_win:
        return say("story.banner.needs", name=name, points=game.needs_to_win)
    if game.last_round:
        return say("story.banner.leads", name=name)
    if game.room is not None and game.room * 2 <= game.rules.target:
        return say("story.banner.exact", name=name, points=game.room)
    return ""


def news(log: Log, zero: str = "") -> News:
    kind, title, text = _moment(game := log.game, zero)
    return News(
        kind=kind,
        title=title,
        text=text,
        next=_next(game),
        banner=_banner(game),
        winner=_winners_game(game),
    )


def story(turn: Turn, zero: str = "") -> str:
    """One line for the score sheet, such as "Stole 300 · Banked 850"."""
    lost = _lost(turn) if turn.ending == "zero" else 0
    ending = "lost" if lost else turn.ending or "open"
    parts = [say(f"story.ending.{ending}", points=turn.points, lost=lost, word=word_for_zero(zero))]
    if offer := _offer_taken(turn):
        won = len(turn.throws) > 1 or turn.throws[0].outcome == "scored"
        parts.insert(0, say(f"story.{offer}.{'took' if won else 'tried'}", points=turn.stolen))
    if turn.penalty:
        parts.append(say("story.ending.penalty", points=turn.penalty))
    return joined(parts, say("story.joint"))
