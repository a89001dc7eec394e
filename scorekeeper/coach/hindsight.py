"""A game as it stood before each of its turns, counted with every correction made since."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from scorekeeper.coach.advice import chance, ranked
from scorekeeper.coach.chances import chances, shared_out
from scorekeeper.coach.position import order, position_of
from scorekeeper.game.state import Game, Player, Turn

MOST_TURNS = 300  # that are charted or judged, counting back from the last


def _seated(game: Game, index: int) -> list[int]:
    """The players' ids in the order that they threw from this turn on."""
    round_ = len(game.players) + len(game.departed)
    ids = [turn.player.id for turn in game.turns[index : index + round_]]
    if index + round_ > len(game.turns) or len(set(ids)) == 1:
        last = game.seat_of(ids[-1]) or 0
        ids += [player.id for player in game.players[last:] + game.players[:last]]
    return list(dict.fromkeys(ids))


def before_each_turn(game: Game) -> Iterator[tuple[Game, Turn]]:
    known = {each.id: Player(each.id, each.name) for each in game.everyone}
    index = 0
    for entry, _, total in game.lines():
        player = known[entry.player.id]
        if isinstance(entry, Turn) and entry.ending:
            known[player.id] = replace(player, first_zeros=entry.player.first_zeros)
            players = tuple(known[each] for each in _seated(game, index))
            then = Game(entry.rules, players, played=entry.played, bonuses=entry.bonuses_before)
            yield replace(then, offer=entry.offer), entry
            player, index = replace(player, opened=player.opened or entry.points > 0), index + 1
        known[player.id] = replace(player, total=total)


def chances_by_id(game: Game) -> dict[int, float]:
    """Each player's chance of winning, if all play their best from here."""
    if game.winner is not None:
        return {player.id: 0.0 for player in game.players} | {game.players[game.winner].id: 1.0}
    if len(game.players) == 1:
        return {game.player.id: 1.0}
    shares = chances(position_of(game))
    if game.turn or game.offer:
        own = chance(game, ranked(game, to_win=True)[0])
        shares = [own, *shared_out(own, shares[1:])]
    return {game.players[seat].id: share for seat, share in zip(order(game), shares, strict=True)}


_earlier_chances = lru_cache(2 * MOST_TURNS)(chances_by_id)  # the chart is redrawn at every move


def chances_by_turn(game: Game) -> list[dict[int, float]]:
    """Before each turn that has ended, and now."""
    earlier = deque((then for then, _ in before_each_turn(game)), MOST_TURNS)
    return [*map(_earlier_chances, earlier), chances_by_id(game)]
