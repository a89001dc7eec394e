"""Checks each move against a log, and writes an edit as a statement about a named turn or throw.

An edit means the same whether its turn is in play or long over.
"""

from dataclasses import replace

from scorekeeper.errors import Illegal
from scorekeeper.game.fold import Played
from scorekeeper.game.moves import (
    Adjust,
    ChangeRules,
    Correct,
    Doubt,
    Explanation,
    HandOver,
    Move,
    Pick,
    Seat,
    SetScore,
    SetTurn,
    Step,
    Stray,
    ThrowDice,
    Verdict,
)
from scorekeeper.game.names import name_key
from scorekeeper.game.play import apply, can_hand_over
from scorekeeper.game.state import Game, Turn
from scorekeeper.wording import say


def play(log: Played, move: Move) -> Played:
    match move:
        case ThrowDice():
            return log.stepped(replace(move, virtual=bool(log.game.player.computer)))
        case Seat():
            return _reseat(log, move)
        case SetScore(points, turn):
            return _set_score(log, points, turn)
        case SetTurn(player, turn):
            after = _give_turn(log, player, turn)
        case Correct(dice, throw):
            after = _correct(log, Correct(dice, _real_throw(log, throw)))
        case HandOver(throw):
            after = _hand_over(log, _real_throw(log, throw))
        case Stray(throw) if throw in log.found.left_out:
            after = log.then(Stray(throw))
        case Stray(throw):
            after = _strike_out(log, _real_throw(log, throw))
        case Adjust():
            return log.stepped(move).then()  # it may reopen the game, and so bring marks
        case Pick():
            after = _pick(log, move)
        case ChangeRules() if log.found.asked:
            raise Illegal(say("log.answer_first"))
        case _:
            return log.stepped(move) if isinstance(move, Step) else log.then(move)
    if reason := _contradiction(log, after):
        raise Illegal(say("log.contradicts", reason=reason))
    return after


def _contradiction(before: Played, after: Played) -> str | None:
    """Why a score, an adjustment or a change of rules would no longer hold, if one would not."""
    game = after.game
    for player in game.everyone:
        if game.room is not None and player.total > game.rules.target:
            return say("play.past_target", name=player.name, target=game.rules.target)
    # What comes after the game's end drops out, whatever it is.
    end = len(after.moves)
    if game.winner is not None and game.turns:
        end = after.found.ended_by[game.turns[-1].id]
    for move_id, reason in after.found.refused.items():
        move = after.moves[move_id - 1]
        in_game = move_id <= end or isinstance(move, Adjust)
        is_new = move_id not in before.found.refused
        if in_game and is_new and isinstance(move, SetScore | Adjust | ChangeRules):
            return reason
    return None


def _pick(log: Played, move: Pick) -> Played:
    verdict = log.found.verdicts.get(move.throw)
    if not verdict or verdict.standing == "confirmed":
        raise Illegal(say("log.settled"))
    if move.answer >= len(verdict.explanations):
        raise Illegal(say("log.no_such_answer"))
    return log.then(move)


def _named_turn(game: Game, wanted: int | None) -> Turn | None:
    """The turn in play, unless one is named. None if that one has not begun."""
    if wanted is None:
        return game.turn
    if not (turn := game.turn_of(wanted)) or turn.id != wanted:
        raise Illegal(say("play.no_such_turn"))
    return turn


def _last_move(log: Played, turn: Turn) -> int:
    """The id of the last move that belongs to a turn, so far."""
    if not turn.ending:
        return len(log.moves)
    ender = log.then().found.ended_by[turn.id]  # a step of play does not bring `found` up to date
    begins_next = ender != turn.id and any(each.id == ender for each in log.game.all_turns)
    return ender - 1 if begins_next or turn.ending == "left" else ender


def _real_throw(log: Played, wanted: int | None) -> int:
    """The id of a person's throw: the last one of the game, unless one is named."""
    throws = [throw.id for turn in log.game.all_turns for throw in turn.throws]
    if not throws or wanted not in (None, *throws):
        raise Illegal(say("log.no_such_throw"))
    throw = wanted or throws[-1]
    if isinstance(move := log.moves[throw - 1], ThrowDice) and move.virtual:
        raise Illegal(say("log.computers_dice"))
    return throw


def _set_score(log: Played, points: int, wanted: int | None) -> Played:
    """The score counts as if it had been banked in its turn, so the game may end sooner.

    Where the turns since could not have gone as they did, such as near an exact target, they are
    left as they were played, and the score counts from now.
    """
    if not (turn := _named_turn(log.game, wanted)):
        return log.stepped(SetScore(points, last=len(log.moves)))
    move = SetScore(points, turn.id, _last_move(log, turn))
    after = log.then(replace(move, in_turn=True))
    old, new = _as_played(log.game, besides=turn.id), _as_played(after.game, besides=turn.id)
    as_before = new[: len(old)] == old or (after.game.winner is not None and old[: len(new)] == new)
    if as_before and not _contradiction(log, after):
        return after
    apply(log.game, move, 0)  # which refuses a score that would pass an exact target
    return log.then(move)


def _as_played(game: Game, besides: int | None) -> list[object]:
    others = (turn for turn in game.all_turns if turn.id != besides)
    return [(turn.player.id, turn.move_ids, turn.points) for turn in others]


def _give_turn(log: Played, player_id: int, wanted: int | None) -> Played:
    game = log.game
    turn = _named_turn(game, wanted)
    if not turn and game.winner is not None:
        raise Illegal(say("play.over", name=game.players[game.winner].name))
    if not (player := next((each for each in game.everyone if each.id == player_id), None)):
        raise Illegal(say("play.no_such_player"))
    if turn and bool(turn.player.computer) != bool(player.computer):
        raise Illegal(say("log.dice_stay"))
    if (turn.player if turn else game.player).id == player_id:
        raise Illegal(say(f"{'log' if wanted else 'play'}.turn_already", name=player.name))
    # Dice that are still in question will begin the turn, if they count.
    after = log.then(SetTurn(player_id, turn.id if turn else log.found.asked or len(log.moves) + 1))
    given = after.game.turn_of(turn.id) if turn else None
    if turn and not (given and (given.id, given.player.id) == (turn.id, player_id)):
        raise Illegal(say("log.cannot_give", name=player.name))
    if turn and given and game.room is not None and _scoring(given) < _scoring(turn):
        raise Illegal(say("play.past_target", name=player.name, target=game.rules.target))
    if not turn and after.game.player.id != player_id:
        raise Illegal(say("play.no_such_player"))
    return after


def _scoring(turn: Turn) -> int:
    return sum(throw.outcome == "scored" for throw in turn.throws)


def _reseat(log: Played, move: Seat) -> Played:
    """Someone who has left keeps their column on the score sheet, and so their name.

    Unless people say that it is a new spelling, a new name is a new person.
    """
    answered = (replace(seat, same_person=bool(seat.same_person)) for seat in move.players)
    after = log.stepped(Seat(tuple(answered)))
    old = {player.id: name_key(player.name) for player in log.game.everyone}
    played = {turn.player.id for turn in after.game.turns}
    taken = {name_key(each.name): each.name for each in after.game.departed if each.id in played}
    for player in after.game.players:
        if (key := name_key(player.name)) in taken and key != old.get(player.id):
            raise Illegal(say("log.leavers_name", name=taken[key]), field="players")
    return after


def _hand_over(log: Played, throw: int) -> Played:
    turn = _turn_of(log.game, throw)
    if not can_hand_over(log.game, turn, [each.id for each in turn.throws].index(throw)):
        raise Illegal(say("log.cannot_hand_over"))
    return log.then(HandOver(throw))


def _strike_out(log: Played, throw: int) -> Played:
    """A turn that went on after the stray begins and ends where it did.

    If the stray had ended a turn, the next turn must not slide into that one unnoticed. Nobody
    could press for a turn that seemed to be over. So it is banked, with a mark that offers the
    other reading: that the same player threw on.
    """
    turn = _turn_of(log.game, throw)
    if throw != turn.throws[-1].id:
        return log.then(Stray(throw, turn.id, _last_move(log, turn) if turn.ending else None))
    plain, before = log.then(Stray(throw)), _owners(log.game)
    last = max((each for each in before if each < throw), default=None)
    following = min((each for each in before if each > throw), default=None)
    if not last or not following or before[last] == before[following]:
        return plain
    if following in {turn.id for turn in plain.game.all_turns}:
        return plain
    readings = (Explanation("no_throw", passes=True), Explanation("no_throw"))
    mark = Verdict(readings, 0, "marked", Doubt("removed"), close=(1,), throw=throw)
    banked = plain.then(mark)
    ended = banked.game.turn_of(last)
    opens_turn = following in {turn.id for turn in banked.game.all_turns}
    return banked if opens_turn and ended and ended.ending != "passed" else plain


def _correct(log: Played, move: Correct) -> Played:
    """A correction never moves a later throw or score to another turn."""
    turn, after = _turn_of(log.game, move.throw or 0), log.then(move)
    before, owners = _owners(log.game), _owners(after.game)
    refused = after.found.refused.keys() - log.found.refused.keys()
    moved = {move_id for move_id, owner in before.items() if owners.get(move_id) != owner}
    new = owners.keys() - before.keys() - log.found.refused.keys()
    moved |= {move_id for move_id in new if isinstance(log.moves[move_id - 1], SetScore)}
    if not (first := min(refused | moved, default=None)):
        return after
    # Only the first thing to go wrong is a reason; all the rest follows from it.
    if after.game.winner is not None and first > max(owners):
        reason = say("log.over_sooner")
    elif first not in refused:
        reason = say("log.another_player")
    else:
        reason = say("log.throw_refused" if first in before else "log.bank_refused")
    way_out = say("log.set_open_turn" if turn is log.game.turn else "log.set_turn")
    text = say("log.cannot_correct", dice=move.dice, reason=reason, way_out=way_out)
    raise Illegal(text, turn=turn.id)


def _turn_of(game: Game, throw: int) -> Turn:
    turn = game.turn_of(throw)
    assert turn
    return turn


def _owners(game: Game) -> dict[int, tuple[int, int]]:
    """The turn and the player that each throw, and each turn set with no throw, belongs to."""
    return {
        move_id: (turn.id, turn.player.id) for turn in game.all_turns for move_id in turn.move_ids
    }
