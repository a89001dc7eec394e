"""The rules of play: a game and a move give the next game, or a refusal."""

from dataclasses import replace
from typing import NamedTuple

from scorekeeper.errors import Illegal
from scorekeeper.game.moves import (
    Adjust,
    Bank,
    ChangeRules,
    KeepDice,
    Pass,
    Seat,
    SetScore,
    SetTurn,
    Skip,
    Step,
    ThrowDice,
)
from scorekeeper.game.names import check_players
from scorekeeper.game.overrule import adjust, give_turn, rescore, reseat, set_score
from scorekeeper.game.rounds import begin_turn, end_turn, offered, skip, with_player
from scorekeeper.game.state import RULINGS, Game, Player, Throw, Turn
from scorekeeper.rules.dice import Dice
from scorekeeper.rules.house import Rules
from scorekeeper.rules.keeps import Keep, Sets, sets_after
from scorekeeper.rules.turn import (
    count_zeros,
    floor_after,
    judge,
    offer_after_bank,
    offer_after_zero,
    zero_penalty,
)
from scorekeeper.wording import say


def new_game(given: object, rules: Rules, rulings: int = RULINGS) -> Game:
    seats = check_players(given)
    players = (Player(n, seat.name, computer=seat.computer) for n, seat in enumerate(seats))
    return Game(rules, tuple(players), rulings=rulings)


def apply(game: Game, move: Step, move_id: int) -> Game:
    """`move_id` becomes the id of any throw or turn that the move begins."""
    if isinstance(move, SetScore) and (ended := _ended_turn(game, move)) is not None:
        return rescore(game, replace(move, turn=ended))
    if isinstance(move, Adjust):
        return adjust(game, move, move_id)
    if game.winner is not None:
        raise Illegal(say("play.over", name=game.players[game.winner].name))
    match move:
        case ThrowDice(dice, kept):
            return _throw(_keep(game, kept) if kept else game, dice, move_id)
        case KeepDice(dice):
            return _keep(game, dice)
        case Bank():
            return _bank(game)
        case Pass():
            if game.can_bank:
                return _bank(game)
            return end_turn(game, game.turn, "passed") if game.turn else game
        case Skip(to):
            return skip(game, to)
        case SetScore(points):
            return set_score(game, points, move_id)
        case SetTurn(player):
            return give_turn(game, player)
        case Seat():
            return reseat(game, move)
        case ChangeRules(rules):
            return _change_rules(game, rules)


def _ended_turn(game: Game, move: SetScore) -> int | None:
    """The id of the turn that a score is for, unless that is the one in play."""
    if game.turn:
        return None if move.turn == game.turn.id else move.turn
    return move.ends if game.turns and game.turns[-1].id == move.ends else move.turn


def find_keep(game: Game, dice: Dice) -> Keep | None:
    return next((keep for keep in game.keeps if keep.dice == tuple(sorted(dice))), None)


def why_not_bank(game: Game) -> str | None:
    """The sentence with which a bank would be refused now."""
    if not game.no_bank:
        return None
    floor, missing = game.bank_floor, game.bank_floor - game.turn_points
    return say(f"play.no_bank.{game.no_bank}", name=game.player.name, floor=floor, missing=missing)


def _keeping(turn: Turn, keep: Keep) -> Turn:
    return replace(turn, throws=(*turn.throws[:-1], replace(turn.throws[-1], kept=keep)))


def _keep(game: Game, dice: Dice) -> Game:
    if not game.turn or not game.turn.throws:
        raise Illegal(say("play.nothing_to_keep", name=game.player.name))
    if not game.keeps:
        raise Illegal(say("play.no_bank.another_try", name=game.player.name))
    if not (keep := find_keep(game, dice)):
        sentence = "play.no_keep" if game.room is None else "play.no_keep_exact"
        raise Illegal(say(sentence, kept=dice, dice=game.turn.throws[-1].dice))
    return replace(game, turn=_keeping(game.turn, keep))


def _bank(game: Game) -> Game:
    if not game.turn or not game.can_bank:
        raise Illegal(str(why_not_bank(game)), why=game.no_bank)
    keep, points = game.turn.throws[-1].banked(game.player, game.rules), game.turn_points
    offer = offer_after_bank(keep, points, game.rules)
    turn = _keeping(game.turn, keep)
    if game.rules.three_zeros_any_throw:
        game = with_player(game, first_zeros=0)
    return end_turn(game, turn, "banked", points, offer)


class _Carried(NamedTuple):
    """A turn as its next dice are thrown."""

    turn: Turn
    points: int  # that ride on them
    floor: int = 0  # what it must reach
    sets: Sets = ()


def _carry(game: Game, size: int, throw_id: int) -> _Carried:
    turn = game.turn or begin_turn(game, throw_id)
    if not turn.throws:
        stolen = game.offer.points if game.offer and game.offer.dice == size else 0
        return _Carried(replace(turn, stolen=stolen) if stolen else turn, stolen)
    last = turn.throws[-1]
    if last.outcome == "miss":
        return _Carried(turn, last.carried, last.floor, last.sets)
    keep = last.kept or _best_keep(last, size)
    points = last.held + keep.points
    floor = max(last.floor, floor_after(keep, points, game.rules))
    return _Carried(_keeping(turn, keep), points, floor, sets_after(last.sets, keep, game.rules))


def _best_keep(throw: Throw, size: int) -> Keep:
    """Of those after which `size` dice are thrown."""
    return next(keep for keep in throw.keeps if keep.next == size)


def _throw(game: Game, dice: Dice, throw_id: int) -> Game:
    rules, player = game.rules, game.player
    if len(dice) not in game.next_sizes:
        raise Illegal(say("play.size", name=player.name, sizes=game.next_sizes, count=len(dice)))
    turn, carried, floor, sets = _carry(game, len(dice), throw_id)
    first = not turn.throws
    result = judge(
        dice,
        rules,
        total=player.total,
        carried=carried,
        bonuses=game.bonuses,
        first=first,
        misses=turn.misses,
        sets=sets,
    )
    outcome = result.outcome
    zeros, third = count_zeros(player.first_zeros, outcome, rules, first)
    throw = Throw(throw_id, dice, outcome, carried, result.bonus, None, result.keeps, floor, sets)
    turn = replace(turn, throws=(*turn.throws, throw))
    bonuses = game.bonuses + 1 if result.bonus else game.bonuses
    game = replace(game, turn=turn, offer=None, bonuses=bonuses)
    if zeros != player.first_zeros:
        game = with_player(game, first_zeros=zeros)
    if outcome == "scored" or outcome == "miss":
        return game
    if outcome != "zero":
        return end_turn(game, turn, outcome)
    opening = first and len(dice) == rules.dice
    if (penalty := zero_penalty(rules, player.total, third=third, opening=opening)) or third:
        turn = replace(turn, penalty=penalty, third_zero=third)
    return end_turn(game, turn, outcome, offer=offer_after_zero(len(dice), carried, rules, first))


def _change_rules(game: Game, rules: Rules) -> Game:
    """The turn in play is taken back, and thrown again under the new rules."""
    ahead = max(game.players, key=lambda player: player.total)
    same_end = (rules.target, rules.ending) == (game.rules.target, game.rules.ending)
    if ahead.total >= rules.target and not same_end:
        raise Illegal(say("play.target_reached", name=ahead.name, target=rules.target))
    turn, after = game.turn, replace(game, rules=rules)
    if turn:
        after = replace(after, turn=None, offer=turn.offer, bonuses=turn.bonuses_before)
        after = with_player(after, first_zeros=turn.player.first_zeros)
    if not rules.three_zeros_penalty:
        after = replace(after, players=tuple(replace(p, first_zeros=0) for p in after.players))
    offer = after.offer
    stands = offer and getattr(rules, offer.kind) and rules.dice == game.rules.dice
    after = offered(after, offer if stands else None)
    return _thrown_again(after, turn) if turn else after


def _thrown_again(game: Game, turn: Turn) -> Game:
    """A keep stands if it was chosen over a better one. Otherwise the next throw's size decides."""
    game, kept = replace(game, turn=begin_turn(game, turn.id)), None
    for throw in turn.throws:
        if not game.turn or len(throw.dice) not in game.next_sizes:
            raise Illegal(say("play.rules_misfit", name=turn.player.name, dice=throw.dice))
        if kept and kept.next == len(throw.dice):
            game = _keep(game, kept.dice)
        game = _throw(game, throw.dice, throw.id)
        chosen = throw.kept and throw.kept != _best_keep(throw, throw.kept.next)
        named = throw.kept and (chosen or throw is turn.throws[-1])
        kept = find_keep(game, throw.kept.dice) if throw.kept and named else None
    return _keep(game, kept.dice) if kept else game


def can_hand_over(game: Game, turn: Turn, place: int) -> bool:
    """Could the turn have been banked before its throw at `place`, and the next begun with that?"""
    if place < 1 or len(game.players) < 2 or turn.player.computer:
        return False
    before, size, rules = turn.throws[place - 1], len(turn.throws[place].dice), turn.rules
    if not before.keeps or before.why_no_bank(turn.player, rules):
        return False
    taken_over = rules.take_over and size == before.banked(turn.player, rules).next
    return size == rules.dice or taken_over
