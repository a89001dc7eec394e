"""A computer's next move. It follows from the game alone, so no undo or restart alters it."""

import random

from scorekeeper.coach.advice import ranked, wins_now
from scorekeeper.coach.chances import can_advise
from scorekeeper.game.moves import Bank, KeepDice, Step, ThrowDice
from scorekeeper.game.state import Game
from scorekeeper.rules.dice import FACES, Dice

CONTENT = 300  # points with which the easy player stops


def _dice(game: Game, game_id: str, count: int) -> Dice:
    """Fair dice that are fixed for each throw of each turn, by the game's random id."""
    turns = sum(turn.player.id == game.player.id for turn in game.turns)
    throws = len(game.turn.throws) if game.turn else 0
    rng = random.Random(f"{game_id} {game.player.id} {turns} {throws}")
    return tuple(rng.choices(FACES, k=count))


def _easy(game: Game) -> tuple[Dice, int]:
    """Keeps all that scores and stops early, even on hot dice, but not on a total that has lost."""
    if not game.keeps:
        return (), max(game.next_sizes)
    enough = game.can_bank and game.turn_points >= (game.needs_to_win or CONTENT)
    stops = wins_now(game) or enough or (game.can_bank and (game.room or CONTENT) < CONTENT)
    return game.keeps[0].dice, 0 if stops else game.keeps[0].next


def _decision(game: Game) -> tuple[Dice, int]:
    """The dice to keep, and how many to throw next: none, to bank."""
    if game.player.computer == "easy" or not can_advise(game.rules):
        return _easy(game)
    best = ranked(game, to_win=game.player.computer == "best")[0]
    return best.keep, best.dice


def next_move(game: Game, game_id: str) -> Step:
    """A keep is a move of its own where there was a choice, so that the table can follow it."""
    keep, count = _decision(game)
    if not count:
        return Bank()
    if len(game.keeps) > 1 and game.open_throw and not game.open_throw.kept:
        return KeepDice(keep)
    return ThrowDice(_dice(game, game_id, count), keep or None)
