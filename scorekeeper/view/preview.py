"""What an edit would change, so that people see the new totals before they make it."""

from typing import TypedDict

from scorekeeper.game.moves import Amendment, Move, SetScore, SetTurn
from scorekeeper.game.state import Game, Turn


class TotalJson(TypedDict):
    id: int
    name: str
    before: int
    after: int


class PreviewJson(TypedDict):
    version: int  # sent with the edit, this makes sure that it does just what is shown here
    totals: list[TotalJson]
    other_turns: list[int]  # the ids of the turns that change, come or go, besides the edited one
    changes_banked: bool  # a total changes, and not just by the score given to the turn in play
    winner_changes: bool
    winner: str | None
    next: str | None  # whose turn it then is


def _edited(game: Game, move: Move) -> Turn | None:
    if isinstance(move, Amendment):
        last = game.last_throw
        return game.turn_of(move.throw or (last.id if last else 0))
    if isinstance(move, SetScore | SetTurn) and move.turn is not None:
        return game.turn_of(move.turn)
    return game.turn


def _sheet(game: Game) -> dict[int, object]:
    return {
        turn.id: (turn.player.id, turn.move_ids, turn.ending, turn.points, turn.penalty)
        for turn in game.all_turns
    }


def _other_turns(before: Game, after: Game, move: Move) -> list[int]:
    old, new = _sheet(before), _sheet(after)
    changed = {turn for turn in old | new if old.get(turn) != new.get(turn)}
    if edited := _edited(before, move):
        changed -= {edited.id, *edited.move_ids}
    elif isinstance(move, SetScore):  # it makes a turn of its own
        changed &= old.keys()
    return sorted(changed)


def _winner(game: Game) -> int | None:
    return None if game.winner is None else game.players[game.winner].id


def preview(before: Game, after: Game, move: Move, version: int) -> PreviewJson:
    old = {player.id: player.total for player in before.everyone}
    played = {turn.player.id for turn in before.turns + after.turns}
    listed = after.players + tuple(each for each in after.departed if each.id in played)
    edited = _edited(before, move)
    ends_turn = isinstance(move, SetScore) and not (edited and edited.ending)
    return {
        "version": version,
        "totals": [
            {"id": each.id, "name": each.name, "before": old.get(each.id, 0), "after": each.total}
            for each in listed
        ],
        "other_turns": _other_turns(before, after, move),
        "changes_banked": not ends_turn and any(p.total != old.get(p.id, 0) for p in listed),
        "winner_changes": _winner(before) != _winner(after),
        "winner": None if after.winner is None else after.players[after.winner].name,
        "next": after.player.name if after.winner is None else None,
    }
