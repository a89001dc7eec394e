"""Which calls an event gives, and which of them must never be lost."""

from dataclasses import dataclass

from scorekeeper.calls.phrases import Phrases, joined
from scorekeeper.calls.style import CallStyle
from scorekeeper.game.state import Game, Turn
from scorekeeper.table import events
from scorekeeper.table.snapshot import Question, Snapshot, Status
from scorekeeper.view.doubts import question_text, way_out
from scorekeeper.view.undone import undone
from scorekeeper.wording import say

TAUGHT = 2  # questions, with which the table is told how to say no


@dataclass(frozen=True)
class Call:
    """The calls of a later event replace this one, even in mid-word, unless it is lasting."""

    text: str
    lasting: bool = False
    aloud: bool = True  # False when the family wants less said; a screen reader still gets it


def _lasting(*sentences: str) -> Call:
    return Call(joined(*sentences), lasting=True)


def _passing(*sentences: str, aloud: bool = True) -> Call:
    return Call(joined(*sentences), aloud=aloud)


def calls(event: events.Event, style: CallStyle, before: Status | None = None) -> tuple[Call, ...]:
    """In the order to say them. `before` is the table's status at the event before.

    What lasts is kept short, because the next throw's call has to wait for it.
    """
    if not (game := event.snapshot.game):
        return (Call(event.text),) if isinstance(event, events.Refused) else ()
    words = Phrases(game, style)
    found = [*_about_play(event, game, words, style.detail != "turns")]
    if before and game.winner is None and not isinstance(event, events.Started):
        found += _about_status(event, before, words)
    return tuple(call for call in found if call.text)


def recap(snapshot: Snapshot, style: CallStyle) -> tuple[Call, ...]:
    """How a game in play stands, for a speaker that has just come on."""
    game, status = snapshot.game, snapshot.status
    if not game or game.winner is not None:
        return ()
    words = Phrases(game, style)
    asked = status.question
    question = joined(_question(asked, words), way_out(asked)) if asked else ""
    return (_passing(words.whose_turn(), say("calls.paused") if status.paused else "", question),)


def _about_play(event: events.Event, game: Game, words: Phrases, routine: bool) -> list[Call]:
    match event:
        case events.Started(resumed=False):
            return [_passing(say("calls.new_game"), words.whose_turn())]
        case events.Started():
            return [_passing(say("calls.resumed"), words.whose_turn() or words.win())]
        case events.Thrown():
            return _about_throw(event, words, routine)
        case events.Kept(dice=dice):
            return [_passing(say("calls.kept", faces=words.faces(dice)), aloud=routine)]
        case events.Banked(turn=turn, unpressed=unpressed):
            if routine and not unpressed and (brief := words.brief_bank(turn)):
                return [_lasting(brief), *_end_of_turn(event, turn, words)]
            return [
                _lasting(words.bank(turn, unpressed)),
                _passing(words.total(turn)),
                *_end_of_turn(event, turn, words),
            ]
        case events.Marked(verdict=verdict):
            late = say("calls.late_press") if verdict.explanation.why == "late_press" else ""
            return [_lasting(words.seat(verdict), late)]
        case events.Undone(move=move, before=before):
            what = words.borrowed(undone(move, before))
            return [_lasting(what), _passing(words.whose_turn(), words.changed_totals(before))]
        case events.Amended(revised=Game() as revised, before=before):
            return _correction(before, Phrases(revised, words.style), game)
        case events.Amended():
            return _about_amendment(event, game, words)
        case events.TurnGiven():
            return [_passing(say("calls.turn_given"), words.whose_turn())]
        case events.Skipped(player=player):
            skipped = say("calls.skipped", name=words.name(player))
            return [_lasting(skipped), _passing(words.whose_turn())]
        case events.Prompted(prompt=prompt):
            return [_passing(*_prompt(prompt, words))]
        case events.Reseated():
            return [_passing(say("calls.reseated"), words.whose_turn())]
        case events.Won(in_doubt=in_doubt):
            return [_lasting(words.win(), say("calls.win_in_doubt") if in_doubt else "")]
        case events.Asked(Snapshot(status=Status(question=Question() as question) as status)):
            how = say("calls.hold_for_no") if status.questions <= TAUGHT else ""
            return [_passing(_question(question, words)), _passing(way_out(question), how)]
        case events.Refused(text=text):
            return [_passing(words.borrowed(text))]
    return []


def _about_throw(event: events.Thrown, words: Phrases, routine: bool) -> list[Call]:
    turn, throw = event.turn, event.throw
    kept, called, seat = (
        words.kept(turn, throw),
        words.throw(turn, throw),
        words.seat(event.assumed),
    )
    if event.heard:
        kept = called = ""
    if throw.outcome not in ("scored", "miss"):
        return [
            _lasting(kept, called, words.forfeit(turn)),
            _passing("" if event.heard else words.loss(turn)),
            _lasting(seat),
            *_end_of_turn(event, turn, words),
        ]
    # The next throw may be called at once, and its sum would then come from nowhere.
    overtaken = words.game.open_throw != throw and routine
    parts = kept, called, "" if event.heard else words.cheer(throw), words.outlook(throw)
    return [*(Call(part, overtaken, routine) for part in parts), _lasting(seat)]


def _end_of_turn(event: events.Event, turn: Turn, words: Phrases) -> list[Call]:
    """A mark is mentioned only if it outlasts its turn."""
    marked = any(mark.turn == turn.id for mark in event.snapshot.require().log.marks)
    return [_lasting(say("calls.marked") if marked else ""), _passing(words.after(turn))]


def _question(question: Question, words: Phrases) -> str:
    return words.borrowed(question_text(question, words.style.zero))


def _correction(before: Game, words: Phrases, now: Game) -> list[Call]:
    """The scores that the table has heard and that the referee has since changed, and no others.

    `words` are about the game as revised. Play may have gone on from there, with calls of its own.
    """
    revised, totals = words.game, words.changed_totals(before)
    moved = _position(before) != _position(revised)
    if not moved and not totals:
        return []
    going_on = [turn.id for turn in now.all_turns[-1:] if turn.ending in (None, "zero")]
    same_turn = revised.turn and revised.turn.id in going_on  # a zero's loss is said next
    position = words.whose_turn() if moved and (same_turn or revised == now) else ""
    last = before.turns[-1] if before.turns else None
    if last and last.ending == "banked" and revised.turn and revised.turn.id == last.id:
        return [_lasting(say("calls.taken_back")), _lasting(position)]
    return [_lasting(say("calls.amended.revised"), totals), _lasting(position)]


def _prompt(prompt: events.Prompt, words: Phrases) -> list[str]:
    if prompt.about == "bank":
        return [words.still_needed(), words.borrowed(prompt.text)]
    offer = words.borrowed(prompt.text) if prompt.about == "skip" else ""
    return [words.whose_turn(), words.standings(), offer]


def _about_amendment(event: events.Amended, game: Game, words: Phrases) -> list[Call]:
    before, turn = event.before, event.turn
    opening = say(f"calls.amended.{event.how.replace(' ', '_')}")
    if event.how == "confirmed":
        return [_passing(opening, words.whose_turn())]
    play_moved = _position(before) != _position(game)
    totals = words.changed_totals(before, besides=turn)
    in_play = turn is not None and turn.ending is None
    return [
        _lasting(opening, words.turn(turn) if turn else "", totals),
        _passing(words.whose_turn() if play_moved and not in_play else ""),
    ]


def _position(game: Game) -> tuple[object, ...]:
    """All that tells the table what to do next."""
    return game.player.id, game.turn_points, game.needs_to_win, game.offer, game.winner


def _about_status(event: events.Event, before: Status, words: Phrases) -> list[Call]:
    """With no screen, nothing else tells the table that its dice have stopped counting."""
    now = event.snapshot.status
    if now.paused and not before.paused:
        return [_passing(words.whose_turn(), say("calls.paused"))]
    if before.paused and not now.paused and not isinstance(event, events.GameChanged):
        return [_passing(say("calls.unpaused"), words.whose_turn())]
    if now.camera_fault and now.camera_fault.expected and not before.camera_fault:
        return [_passing(say("calls.camera_lost"))]
    if before.camera_fault and before.camera_fault.expected and not now.camera_fault:
        return [_passing(say("calls.camera_back"))]
    return []
