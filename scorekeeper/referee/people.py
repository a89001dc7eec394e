"""People have the last word: how the referee follows their moves, answers and edits."""

from contextlib import suppress
from dataclasses import replace
from math import inf

from scorekeeper.errors import Illegal
from scorekeeper.game.log import Log
from scorekeeper.game.moves import (
    Bank,
    Doubt,
    Explanation,
    KeepDice,
    Move,
    Pick,
    Seat,
    SetScore,
    ThrowDice,
    Undo,
    Verdict,
)
from scorekeeper.game.state import Game
from scorekeeper.referee import answers, costs, presses, referee, verdicts
from scorekeeper.referee.beam import Hypothesis, Unfinished, advance, ranked, takes_real_dice
from scorekeeper.referee.readings import offered
from scorekeeper.referee.referee import Memory, Ruling, Step, rule, settle, write
from scorekeeper.referee.seats import Seats
from scorekeeper.referee.sighting import Placing, certainly
from scorekeeper.referee.verdicts import OpenMove
from scorekeeper.referee.whereabouts import NOWHERE, Whereabouts
from scorekeeper.rules.dice import without


def begin(log: Log) -> Memory:
    """If the last move is a bank, the next throw may yet show that its press was a mistake."""
    first = Hypothesis(log.game, Whereabouts.unknown(log.game))
    memory = _following(Memory((first,)), log)
    if log.moves[-1:] != (Bank(),) or log.asked:
        return memory
    before = replace(first, game=log.replay(log.moves[:-1]).game)
    if not before.game.can_bank:  # an edit has since made that bank impossible
        return memory
    beam = advance(presses.explain((before,), delay=inf), len(log.moves))
    return replace(memory, beam=beam, open=(OpenMove(len(log.moves), Doubt("")),))


def obey(memory: Memory, log: Log, move: Move) -> Ruling:
    """Nothing that came before their move is revised afterwards."""
    if isinstance(move, Bank):
        ruling = press(memory, log, None)
        if ruling.log is log:
            raise Illegal(ruling.refusal or "")
        return ruling
    if isinstance(move, ThrowDice) or _scores_the_turn(move, log.game):
        memory = replace(memory, put_off=None)  # it stands for those dice
    if isinstance(move, Pick):
        memory, after = _pick(memory, log, move)
    else:
        after = _over_question(log, log.asked, move) if log.asked else log.play(move)
    if not isinstance(move, Undo | ThrowDice | KeepDice):
        after = answers.kept_legal(after)
    if isinstance(move, Seat):
        memory = replace(memory, sides={})
    was, now = log.game, after.game
    same_turn = (now.current, len(now.turns)) == (was.current, len(was.turns))
    if isinstance(move, Undo) or not same_turn:
        memory = replace(memory, press=None)
    if after.asked and after.asked == log.asked and now.next_sizes != was.next_sizes:
        return _look_again(memory, after, after.asked)
    return Ruling(_following(memory, after), after)


def _scores_the_turn(move: Move, game: Game) -> bool:
    return isinstance(move, SetScore) and move.turn in (None, game.turn and game.turn.id)


def press(memory: Memory, log: Log, time: float | None) -> Ruling:
    """While a question is open, it banks the points that were said, whatever else is likelier."""
    memory, log = settle(memory, log)
    ruling = referee.press(memory, log, time)
    if not (asked := log.asked):
        return ruling
    taken = _taken_as_said(log, asked)
    if not taken.explanation.steps and not log.game.can_bank:  # no points were said
        return ruling
    if not ruling.log.asked and ruling.log.verdicts[asked].explanation == taken.explanation:
        return ruling
    log = log.play(taken)
    return referee.press(_following(memory, log), log, time)


def release(memory: Memory, log: Log) -> Ruling:
    """All is still, so a press that waited counts, unless its own throw is still open."""
    waits = memory.press is None or (
        (log.asked or memory.put_off) and memory.press < memory.arrived_at
    )
    return Ruling(memory, log) if waits else press(memory, log, memory.press)


def say_no(memory: Memory, log: Log, asked: int) -> Ruling:
    """Brings the question's next reading. After the last, the dice were no throw."""
    verdict = log.verdicts[asked]
    _, *others = offered(verdict, log.before(asked), asked)
    if not others and log.last_step == verdict:
        return obey(memory, log, Undo())
    if not others:  # an undo would reverse the edit that has been made since
        return obey(memory, log, Pick(asked, _dropped(log, asked).taken))
    order = tuple(each.number for each in others)
    taken = verdict.taken if verdict.explanation.why in verdicts.WAITS else order[0]
    log = log.play(replace(verdict, taken=taken, order=order, throw=asked))
    return Ruling(_following(replace(memory, press=None), log), log)


def _taken_as_said(log: Log, asked: int) -> Verdict:
    verdict = log.verdicts[asked]
    said = offered(verdict, log.before(asked), asked)[0].number
    close = {verdict.taken, *verdict.close} - {said}
    return Verdict(verdict.explanations, said, "marked", verdict.doubt, tuple(sorted(close)), asked)


def _pick(memory: Memory, log: Log, move: Pick) -> tuple[Memory, Log]:
    """The play since an answered move is explained anew, in the light of the answer."""
    after = log.play(move)
    chosen = after.verdicts[move.throw].explanation
    place = next((n for n, each in enumerate(memory.open) if each.id == move.throw), None)
    old = log.verdicts[move.throw]
    changes = old.standing == "asked" or (old.standing == "marked" and old.taken != move.answer)
    if place is None or after.asked or not changes:
        return memory, after
    answered, *later = memory.open[place:]
    known = answered.before or memory.beam[0]
    start = replace(_restarted(known, log.before(move.throw), memory), unfinished=known.unfinished)
    candidates = [c for c in answered.explain((start,)) if c.explanation.steps == chosen.steps]
    if not candidates:
        return memory, after
    beam = advance(candidates, answered.id)
    for each in later:
        beam = advance(each.explain(beam), each.id)
    # A throw that is now taken to lack a die can no longer be asked about, so it is marked.
    moves = (answered, *(replace(each, unresolved=bool(beam[0].unfinished)) for each in later))
    return write(replace(memory, beam=beam, open=moves), after, [])


def _dropped(log: Log, asked: int) -> Verdict:
    verdict = log.verdicts[asked]
    nothing = [bool(each.steps) for each in verdict.explanations].index(False)
    return replace(verdict, taken=nothing, standing="clear", throw=asked)


def _over_question(log: Log, asked: int, move: Move) -> Log:
    """A typed throw or score stands for the dice in question; failing that, it follows them."""
    if _scores_the_turn(move, log.game) or isinstance(move, ThrowDice | KeepDice):
        dropped = _dropped(log, asked)
        likeliest = _taken_as_said(log, asked)
        for settled in (likeliest,) if isinstance(move, KeepDice) else (dropped, likeliest):
            with suppress(Illegal):
                checked = log.play(settled).play(move).moves[-1]
                return log.then(checked, settled)
    return log.play(move)


def _look_again(memory: Memory, log: Log, asked: int) -> Ruling:
    """When an edit has changed what may be thrown, the dice in question are explained anew."""
    question = memory.open[-1]
    if not question.before:
        return Ruling(_following(memory, log), log)
    log = log.play(_dropped(log, asked))
    sides = {**memory.sides, len(log.moves) + 1: memory.sides.get(asked)}
    memory = _following(replace(memory, beam=(question.before,), sides=sides), log)
    memory = replace(memory, beam=(replace(memory.beam[0], unfinished=question.before.unfinished),))
    facts = replace(question.facts, expected=tuple(sorted(log.game.next_sizes)))
    return Ruling(*rule(memory, log, Step.of(question.explain, facts, memory, log)))


def _restarted(known: Hypothesis, game: Game, memory: Memory) -> Hypothesis:
    """A hypothesis with no past, which knows what this one did about the dice on the table."""
    dice, seats = known.whereabouts.following(game, known.throw), Seats.of(game, memory.sides)
    return Hypothesis(game, dice, throw=known.throw, seats=seats)


def _following(memory: Memory, log: Log) -> Memory:
    """Start again from the log as it is: with one hypothesis, or one for each open answer."""
    if not takes_real_dice(log.game):
        memory = replace(memory, put_off=None)
    if not log.asked:
        return replace(memory, beam=(_restarted(memory.beam[0], log.game, memory),), open=())
    verdict, beam = log.verdicts[log.asked], []
    said = offered(verdict, log.before(log.asked), log.asked)[0].number
    for number, answer in enumerate(verdict.explanations):
        if answer.steps and verdict.order and number not in verdict.order:
            continue  # people have said no to it
        answered = _restarted(memory.beam[0], log.then(Pick(log.asked, number)).game, memory)
        cost = {said: costs.LIKELY / 4, verdict.taken: 0}.get(number, costs.LIKELY / 2)
        waiting = _unfinished(verdict, answer, memory.beam[0].unfinished)
        beam.append(replace(answered, cost=cost, explanations=(answer,), unfinished=waiting))
    question = OpenMove(log.asked, verdict.doubt or Doubt(""))
    return replace(memory, beam=ranked(beam), open=(question,))


def _unfinished(
    verdict: Verdict, answer: Explanation, seen: Unfinished | None
) -> Unfinished | None:
    """A throw that waits for a die: as it was `seen`, or else with the other faces in the log."""
    if seen and answer.why in verdicts.WAITS:
        return seen._replace(paid=0, trouble=0)
    guess = next((each for each in verdict.explanations if each.face), None)
    if answer.why not in verdicts.WAITS or not guess or not guess.face or not guess.dice:
        return None
    known = without(guess.dice, (guess.face,))
    placings = tuple(Placing(NOWHERE, certainly(face)) for face in known)
    return Unfinished(placings, len(guess.dice))
