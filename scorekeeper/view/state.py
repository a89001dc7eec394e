"""A game as JSON: the STATE that pages and scripts receive, and the full score sheet."""

from typing import Any, TypedDict

from scorekeeper.game.moves import Bank, KeepDice, ThrowDice, Verdict
from scorekeeper.game.play import can_hand_over
from scorekeeper.game.saved import SavedGame
from scorekeeper.game.state import Adjustment, Ending, Game, Player, Turn
from scorekeeper.rules.dice import Dice
from scorekeeper.rules.house import Rules
from scorekeeper.rules.keeps import Keep, keeps
from scorekeeper.rules.turn import Outcome
from scorekeeper.table.snapshot import Snapshot
from scorekeeper.view.doubts import MarkJson, marks_json
from scorekeeper.view.news import News, news, story, word_for_zero
from scorekeeper.view.undone import just_undone
from scorekeeper.wording import say


class CombinationJson(TypedDict):
    code: str
    name: str
    dice: list[int]
    points: int


class KeepJson(TypedDict):
    dice: list[int]
    points: int
    next: int
    combinations: list[CombinationJson]


class WorthJson(TypedDict):
    dice: list[int]
    points: int
    keeps: list[KeepJson]


class ThrowJson(TypedDict):
    id: int
    dice: list[int]
    outcome: Outcome
    bonus: int
    kept: list[int] | None
    scored: KeepJson | None
    can_hand_over: bool


class TurnJson(TypedDict):
    id: int
    player: int
    name: str
    throws: list[ThrowJson]
    stolen: int
    offer: str | None  # the kind that it opened with
    ending: Ending | None
    points: int
    penalty: int
    story: str


class PlayerJson(TypedDict):
    id: int
    name: str
    total: int
    opened: bool
    first_zeros: int
    computer: str | None
    has_played: bool  # so that another name may be a new spelling, or somebody else


class OfferJson(TypedDict):
    dice: int
    points: int
    kind: str


class GameJson(TypedDict):
    id: str
    started: str
    rules: dict[str, Any]
    players: list[PlayerJson]
    current: int
    turn_points: int
    winner: int | None
    win_in_doubt: bool
    turn: TurnJson | None
    keeps: list[KeepJson]
    next_dice: list[int]
    can_bank: bool
    can_undo: bool
    undone: str | None  # what the last move reversed, if it was an undo
    amendments: int
    adjusted: int  # how many times
    can_hand_over: bool
    opening_needed: int
    needs_to_win: int | None
    offer: OfferJson | None
    marks: list[MarkJson]
    news: News
    zero: str  # what this family calls one


class StateJson(GameJson):
    version: int


class SheetTurnJson(TurnJson):
    change: int
    total: int


class AdjustmentJson(TypedDict):
    id: int
    player: int
    name: str
    place: int  # how many turns come before it
    change: int
    total: int


class SheetJson(StateJson):
    turns: list[SheetTurnJson]
    adjustments: list[AdjustmentJson]
    departed: list[PlayerJson]


def _keep(keep: Keep) -> KeepJson:
    return {
        "dice": list(keep.dice),
        "points": keep.points,
        "next": keep.next,
        "combinations": [
            {"code": each.code, "name": each.name, "dice": list(each.dice), "points": each.points}
            for each in keep.combinations
        ],
    }


def throw_worth(dice: Dice, rules: Rules) -> WorthJson:
    """The best points and every keep of one throw."""
    options = keeps(dice, rules)
    points = options[0].points if options else 0
    return {"dice": list(dice), "points": points, "keeps": list(map(_keep, options))}


def _throw(game: Game, turn: Turn, place: int) -> ThrowJson:
    throw = turn.throws[place]
    return {
        "id": throw.id,
        "dice": list(throw.dice),
        "outcome": throw.outcome,
        "bonus": throw.bonus,
        "kept": list(throw.kept.dice) if throw.kept else None,
        "scored": _keep(throw.kept or throw.keeps[0]) if throw.keeps else None,
        "can_hand_over": can_hand_over(game, turn, place),
    }


def _turn(game: Game, turn: Turn, zero: str) -> TurnJson:
    return {
        "id": turn.id,
        "player": turn.player.id,
        "name": game.name_of(turn.player),
        "throws": [_throw(game, turn, place) for place in range(len(turn.throws))],
        "stolen": turn.stolen,
        "offer": turn.offer.kind if turn.offer and turn.stolen else None,
        "ending": turn.ending,
        "points": turn.points,
        "penalty": turn.penalty,
        "story": story(turn, zero),
    }


def _adjustment(game: Game, adjustment: Adjustment, total: int) -> AdjustmentJson:
    return {
        "id": adjustment.id,
        "player": adjustment.player.id,
        "name": game.name_of(adjustment.player),
        "place": adjustment.place,
        "change": adjustment.points,
        "total": total,
    }


def _player(game: Game, player: Player) -> PlayerJson:
    thrown_by = ((turn.player.id, len(turn.player.earlier)) for turn in game.turns)
    return {
        "id": player.id,
        "name": player.name,
        "total": player.total,
        "opened": player.opened,
        "first_zeros": player.first_zeros,
        "computer": player.computer,
        "has_played": (player.id, len(player.earlier)) in thrown_by,
    }


def _game(saved: SavedGame, zero: str) -> GameJson:
    game, log = saved.game, saved.log
    latest, offer = game.latest_turn, game.offer
    plain = ThrowDice | KeepDice | Bank | Verdict
    return {
        "id": saved.id,
        "started": saved.started,
        "rules": game.rules.to_json(),
        "players": [_player(game, each) for each in game.players],
        "current": game.current,
        "turn_points": game.turn_points,
        "winner": game.winner,
        "win_in_doubt": log.win_in_doubt,
        "turn": _turn(game, latest, zero) if latest else None,
        "keeps": list(map(_keep, game.keeps)),
        "next_dice": sorted(game.next_sizes),
        "can_bank": game.can_bank,
        "can_undo": log.last_step is not None,
        "undone": just_undone(log),
        "amendments": len([move for move in log.moves if not isinstance(move, plain)]),
        "adjusted": len(game.adjustments),
        "can_hand_over": bool(latest and can_hand_over(game, latest, len(latest.throws) - 1)),
        "opening_needed": game.opening_needed,
        "needs_to_win": game.needs_to_win,
        "offer": {"dice": offer.dice, "points": offer.points, "kind": offer.kind}
        if offer
        else None,
        "marks": marks_json(log, zero),
        "news": news(log, zero),
        "zero": say("story.ending.zero", word=word_for_zero(zero)),
    }


def state(snapshot: Snapshot, zero: str = "") -> StateJson:
    """STATE, as the routes give it. `zero` is the family's word for one, if it has any."""
    return {"version": snapshot.version, **_game(snapshot.require(), zero)}


def sheet(saved: SavedGame, version: int = 0, zero: str = "") -> SheetJson:
    """STATE's fields, and every turn and adjustment with the player's total after it."""
    game = saved.game
    turns: list[SheetTurnJson] = []
    adjustments: list[AdjustmentJson] = []
    for entry, change, total in game.lines():
        if isinstance(entry, Adjustment):
            adjustments.append(_adjustment(game, entry, total))
        else:
            turns.append({**_turn(game, entry, zero), "change": change, "total": total})
    on_sheet = {line["player"] for line in turns} | {line["player"] for line in adjustments}
    departed = [_player(game, each) for each in game.departed if each.id in on_sheet]
    return {
        "version": version,
        **_game(saved, zero),
        "turns": turns,
        "adjustments": adjustments,
        "departed": departed,
    }
