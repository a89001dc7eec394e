"""How turns begin and end, who throws next, and when the game is over."""

from dataclasses import replace
from typing import Any

from scorekeeper.errors import Illegal
from scorekeeper.game.state import Ending, Game, Turn
from scorekeeper.rules.turn import Offer, may_take
from scorekeeper.wording import say


def with_player(game: Game, **changes: Any) -> Game:
    changed = replace(game.player, **changes)
    return replace(game, players=tuple(changed if p is game.player else p for p in game.players))


def begin_turn(game: Game, turn_id: int) -> Turn:
    return Turn(
        turn_id,
        game.player,
        bonuses_before=game.bonuses,
        offer=game.offer,
        played=game.played,
        rules=game.rules,
    )


def end_turn(
    game: Game, turn: Turn, ending: Ending, points: int = 0, offer: Offer | None = None
) -> Game:
    if (set_by_hand := game.set_scores.get(turn.id)) is not None:
        ending, points = "set", set_by_hand
        game, turn = with_player(game, first_zeros=0), replace(turn, penalty=0, third_zero=False)
    turn = replace(turn, ending=ending, points=points)
    before, player = game, game.player
    game = with_player(
        game, total=turn.total_after(player.total), opened=player.opened or points > 0
    )
    played = frozenset() if begins_extra_round(before, game) else game.played
    game = replace(
        game, turn=None, offer=None, turns=(*game.turns, turn), played=played | {player.id}
    )
    if ending == "win":
        return replace(game, winner=game.current)
    return offered(pass_dice(game, game.current + 1), offer)


def begins_extra_round(before: Game, after: Game) -> bool:
    """Has a total just reached the target, so that everyone else has one more turn?"""
    return after.rules.ending == "one_more_turn" and after.last_round and not before.last_round


def offered(game: Game, offer: Offer | None) -> Game:
    """The game with this offer, if the current player can take it."""
    has_rival = game.winner is None and len(game.players) > 1
    if offer and not (has_rival and may_take(offer, game.rules, game.player.opened)):
        offer = None
    return game if offer is game.offer else replace(game, offer=offer)


def is_won_on_the_spot(game: Game) -> bool:
    return game.rules.ending in ("first", "exact") and game.last_round


def pass_dice(game: Game, seat: int) -> Game:
    """Give the turn to `seat`; in the last round, to the next who has yet to play.

    A round ends when the dice come back to someone, so it need not begin at the first seat.
    """
    count = len(game.players)
    if not is_won_on_the_spot(game):
        for step in range(seat, seat + (count if game.last_round else 1)):
            if game.players[step % count].id not in game.played:
                return replace(game, current=step % count)
    game = replace(game, current=seat % count, played=frozenset())
    return crown(game) if game.last_round else game


def skip(game: Game, to: int | None) -> Game:
    """Pass over the current player, or over everyone before the player `to`.

    Whoever is skipped has had their turn in this round, so a skip can end the game.
    """
    if game.turn:
        raise Illegal(say("play.has_thrown", name=game.player.name))
    if to is None:
        game = _skip_one(game)
    elif game.seat_of(to) is None:
        raise Illegal(say("play.no_such_player"))
    else:
        while game.winner is None and game.player.id != to:
            game = _skip_one(game)
    return without_own_offer(game)


def without_own_offer(game: Game) -> Game:
    """Nobody may steal or take over their own points."""
    own_offer = game.offer and game.turns[-1].player.id == game.player.id
    return offered(game, None if own_offer else game.offer)


def _skip_one(game: Game) -> Game:
    return pass_dice(replace(game, played=game.played | {game.player.id}), game.current + 1)


def crown(game: Game) -> Game:
    return replace(game, winner=game.seat_of(game.leader.id))
