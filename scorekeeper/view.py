"""A game as JSON: the STATE that pages and scripts receive, and the full score sheet."""

from math import ceil
from typing import Any

from scorekeeper.checks import STEP, Dice
from scorekeeper.game import could_hand_over
from scorekeeper.moves import Bank, SetAside, Throw
from scorekeeper.news import news
from scorekeeper.rules import LAST_DIE_BONUS, Rules
from scorekeeper.saved import Saved
from scorekeeper.scoring import Keep, dice_after, keeps
from scorekeeper.state import Game, Roll, Turn


def _keep(dice: Dice, keep: Keep) -> dict[str, Any]:
    return {
        "dice": list(keep.dice),
        "points": keep.points,
        "next": dice_after(dice, keep),
        "combinations": [
            {"name": each.name, "dice": list(each.dice), "points": each.points}
            for each in keep.combinations
        ],
    }


def throw_worth(dice: Dice, rules: Rules) -> dict[str, Any]:
    """The best points and every keep of one throw."""
    options = keeps(dice, rules)
    return {
        "dice": list(dice),
        "points": options[0].points if options else 0,
        "keeps": [_keep(dice, keep) for keep in options],
    }


def _roll(roll: Roll, rules: Rules) -> dict[str, Any]:
    counted = (roll.kept or keeps(roll.dice, rules)[0]) if roll.outcome == "scored" else None
    return {
        "id": roll.id,
        "dice": list(roll.dice),
        "outcome": roll.outcome,
        "bonus": roll.bonus,
        "kept": list(roll.kept.dice) if roll.kept else None,
        "scored": _keep(roll.dice, counted) if counted else None,
    }


def _turn(game: Game, turn: Turn) -> dict[str, Any]:
    return {
        "id": turn.id,
        "player": turn.player.id,
        "name": game.name_of(turn.player),
        "throws": [_roll(roll, game.rules) for roll in turn.rolls],
        "stolen": turn.stolen,
        "ending": turn.ending,
        "points": turn.points,
        "penalty": turn.penalty,
        "lost": turn.rolls[-1].carried if turn.ending == "zero" and len(turn.rolls) > 1 else 0,
    }


def describe(saved: Saved) -> dict[str, Any]:
    game = saved.game
    roll, latest = game.open_roll, game.latest_turn
    chasing = game.last_round and game.winner is None
    to_win = ceil(max(game.lead_needed, game.opening_needed, 1) / STEP) * STEP
    return {
        "id": saved.id,
        "started": saved.started,
        "rules": game.rules.to_json(),
        "players": [vars(player).copy() for player in game.players],
        "current": game.current,
        "turn_points": game.turn_points,
        "winner": game.winner,
        "turn": _turn(game, latest) if latest else None,
        "keeps": throw_worth(roll.dice, game.rules)["keeps"] if roll else [],
        "next_dice": sorted(game.next_sizes),
        "can_bank": game.can_bank,
        "can_undo": saved.record.can_undo,
        "amendments": sum(not isinstance(m, Throw | SetAside | Bank) for m in saved.record.moves),
        "can_hand_over": could_hand_over(game),
        "opening_needed": game.opening_needed,
        "needs_to_win": to_win if chasing else None,
        "offer": vars(game.offer).copy() if game.offer else None,
        "next_bonus": LAST_DIE_BONUS * (game.bonuses + 1) if game.rules.last_die_bonus else None,
        "news": news(saved.record),
    }


def sheet(saved: Saved) -> dict[str, Any]:
    """STATE's fields, and every turn with the player's total after it."""
    game = saved.game
    turns = [{**_turn(game, turn), "total": total} for turn, total in game.running_totals()]
    return {**describe(saved), "turns": turns}
