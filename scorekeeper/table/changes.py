"""Works out the events that a game's newest moves amount to."""

from collections.abc import Iterator
from dataclasses import replace

from scorekeeper.game.log import Log
from scorekeeper.game.moves import (
    Adjust,
    Bank,
    ChangeRules,
    Correct,
    HandOver,
    KeepDice,
    Move,
    Pick,
    Seat,
    SetScore,
    SetTurn,
    Skip,
    Stray,
    ThrowDice,
    Undo,
    Verdict,
)
from scorekeeper.game.plan import is_revision
from scorekeeper.game.state import Game, Turn
from scorekeeper.referee.readings import offered, readings
from scorekeeper.table import events
from scorekeeper.table.events import Event
from scorekeeper.table.snapshot import Snapshot

_AMENDED: dict[type, events.HowAmended] = {
    Correct: "corrected",
    HandOver: "handed over",
    Stray: "removed",
}


def events_since(before: Log, snapshot: Snapshot) -> Iterator[Event]:
    """In the order of play: what was revised comes before the throw that revised it."""
    after = snapshot.require().log
    new = list(enumerate(after.moves, 1))[len(before.moves) :]
    revised = {m.throw for _, m in new if isinstance(m, Verdict) and m.throw is not None}
    revised -= {move.throw for _, move in new if isinstance(move, Stray)}  # that has its own event
    earlier = sorted(n for n in revised if n <= len(before.moves) and n != before.asked)
    revisions = list(_revisions(before, snapshot, earlier))
    # The referee may only have moved a throw to a later place in the log, which is no news.
    heard = bool(revisions) and _standing(before.game) == _standing(after.game)
    yield from (each for each in revisions if not (heard and isinstance(each, events.Amended)))
    if before.asked and before.asked in revised:
        yield from _played_on(before, snapshot, before.asked)
    for move_id, move in new:
        if not is_revision(move):
            yield from _made(before, snapshot, move_id, move, heard)
    if after.game.winner not in (None, before.game.winner):
        yield events.Won(snapshot, after.win_in_doubt)


def _standing(game: Game) -> tuple[object, ...]:
    return game.players, game.current, len(game.turns), game.turn_points


def pictured_moves(before: Log, after: Log) -> list[int]:
    """The ids of the new moves that a picture of the dice belongs to."""
    new = enumerate(after.moves[len(before.moves) :], len(before.moves) + 1)
    return [n for n, move in new if isinstance(move, Verdict | ThrowDice) and not is_revision(move)]


def _turn_at(game: Game, move_id: int) -> Turn | None:
    """The last turn that had begun by then."""
    return next((turn for turn in reversed(game.all_turns) if turn.id <= move_id), None)


def _made(
    before: Log, snapshot: Snapshot, move_id: int, move: Move, heard: bool
) -> Iterator[Event]:
    after = snapshot.require().log
    match move:
        case ThrowDice() | Bank() | Verdict():
            yield from _counted(snapshot, move_id, after.verdict_on(move_id), heard)
        case KeepDice(dice):
            yield events.Kept(snapshot, dice)
        case Undo() if move_id == len(after.moves):  # of several, the last reaches a person's move
            if (earlier := after.before_undo) and earlier.last_step:
                yield events.Undone(snapshot, earlier.last_step, earlier.game)
        case Pick(throw):
            yield from _picked(before, snapshot, throw)
        case Correct(throw=throw) | HandOver(throw) | Stray(throw):
            turn = None if isinstance(move, Stray) else _turn_at(after.game, throw or move_id)
            yield events.Amended(snapshot, _AMENDED[type(move)], turn, before.game)
        case SetScore(turn=turn_id):
            turn = _turn_at(after.game, turn_id or move_id)
            yield events.Amended(snapshot, "score set", turn, before.game)
        case SetTurn(turn=turn_id) if any(turn.id == turn_id for turn in before.game.turns):
            yield events.Amended(
                snapshot, "turn given", after.game.turn_of(turn_id or 0), before.game
            )
        case SetTurn():
            yield events.TurnGiven(snapshot)
        case Skip():
            yield events.Skipped(snapshot, before.game.player)
        case Adjust():
            yield events.Amended(snapshot, "adjusted", None, before.game)
        case ChangeRules():
            turn = before.game.turn and after.game.turn_of(before.game.turn.id)
            yield events.Amended(snapshot, "rules changed", turn, before.game)
        case Seat():
            yield events.Reseated(snapshot)


def _counted(
    snapshot: Snapshot, move_id: int, entry: Verdict, heard: bool = False
) -> Iterator[Event]:
    game, taken = snapshot.require().game, entry.explanation
    if entry.standing == "asked":
        return
    assumed = entry if entry.standing == "marked" else None
    if taken.passes and (passed := _turn_at(game, move_id - 1)):
        yield events.Banked(snapshot, passed, unpressed=True)
    turn = _turn_at(game, move_id)
    throw = turn and next((each for each in turn.throws if each.id == move_id), None)
    if turn and throw:
        yield events.Thrown(snapshot, throw, turn, assumed, heard)
    if turn and taken.banks and turn.ending == "banked":
        yield events.Banked(snapshot, turn)
    if assumed and not throw:
        yield events.Marked(snapshot, assumed)


def _played_on(before: Log, snapshot: Snapshot, asked: int) -> Iterator[Event]:
    """A question that nobody answered has been settled by what came next."""
    verdict, game = snapshot.require().log.verdicts[asked], before.before(asked)
    said = offered(before.verdicts[asked], game, asked)[0]
    heard = said.counts and readings(verdict, game, asked)[verdict.taken].worth == said.worth
    yield from _counted(snapshot, asked, verdict, heard)


def _picked(before: Log, snapshot: Snapshot, move_id: int) -> Iterator[Event]:
    after = snapshot.require().log
    verdict = after.verdicts[move_id]
    if move_id != before.asked:
        changed = before.verdict_on(move_id).explanation.steps != verdict.explanation.steps
        turn = _turn_at(after.game, move_id)
        yield events.Amended(snapshot, "picked" if changed else "confirmed", turn, before.game)
    elif verdict.explanation.steps:
        yield from _counted(snapshot, move_id, verdict)
    else:
        yield events.Amended(snapshot, "picked", None, before.game)


def _revisions(before: Log, snapshot: Snapshot, move_ids: list[int]) -> Iterator[Event]:
    """However many moves the referee has changed its mind about, that is one amendment."""
    after, changed = snapshot.require().log, []
    for move_id in move_ids:
        was, verdict = before.verdict_on(move_id), after.verdicts[move_id]
        taken = verdict.explanation
        if is_changed := was.explanation.steps != taken.steps:
            changed.append(replace(verdict, throw=move_id))
        about_the_player = verdict.doubt and verdict.doubt.kind in ("whose", "seat")
        newly_marked = about_the_player and (was.standing, verdict.standing) == ("clear", "marked")
        moves_turns = is_changed and (taken.why == "stray_press" or taken.player is not None)
        if verdict.doubt and (newly_marked or moves_turns):
            yield events.Marked(snapshot, verdict)
    if changed:
        turn = _turn_at(after.game, changed[0].throw or 0)
        yield events.Amended(snapshot, "revised", turn, before.game, before.then(*changed).game)
