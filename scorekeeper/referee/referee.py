"""The referee: from a sighting or a press, the log as it should now be.

It is pure. It lists how each hypothesis might go on, keeps the cheapest, and writes down the best
with whatever doubt is left. Each function gives the referee's next memory with the next log.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import NamedTuple

from scorekeeper.game.log import Log
from scorekeeper.game.moves import Doubt, Explanation, Move, SetTurn, Skip, ThrowDice, Verdict
from scorekeeper.game.play import why_not_bank
from scorekeeper.game.state import Game
from scorekeeper.referee import answers, costs, groups, presses, throws, verdicts
from scorekeeper.referee.beam import (
    Beam,
    Candidate,
    Evidence,
    Explain,
    Hypothesis,
    advance,
    ranked,
    takes_real_dice,
)
from scorekeeper.referee.seats import Seats
from scorekeeper.referee.sighting import Sighting, faces_of
from scorekeeper.referee.verdicts import OpenMove, rivals

WINDOW = 40  # moves that stay open to revision: about two rounds of six players
WIDTH = 16  # hypotheses that are kept
A_HAND = 0.05  # of the table
# In seconds.
MOMENT = 2.5  # for which a hand at work may hold up a call that is not clear
TO_NOTICE = 4.0  # of an idle table, in which people may see by themselves that a die is amiss
TO_FETCH = 8.0  # the same, if it has left the view


@dataclass(frozen=True)
class Memory:
    """What the referee knows besides the log."""

    beam: Beam
    open: tuple[OpenMove, ...] = ()  # in step with each hypothesis's explanations
    last: Sighting = field(default_factory=lambda: Sighting(-inf, ()))  # of those that were news
    put_off: Sighting | None = None  # with dice that have yet to be ruled on
    sides: Mapping[int, float | None] = field(default_factory=dict)  # by the id of the move
    arrived_at: float = -inf  # when dice last came to rest
    press: float | None = None  # when a press was made that waits for the dice


class Ruling(NamedTuple):
    memory: Memory
    log: Log
    refusal: str | None = None  # for the whole table to hear


class Step(NamedTuple):
    """One step of the search, which may yet be put off."""

    candidates: list[Candidate]
    beam: Beam
    taken: Explanation
    move: OpenMove

    @classmethod
    def of(cls, explain: Explain, facts: Doubt, memory: Memory, log: Log) -> "Step":
        candidates, move_id = explain(memory.beam), len(log.moves) + 1
        beam = advance(candidates, move_id)
        taken = beam[0].explanations[-1]
        before = next(each.parent for each in candidates if each.explanation is taken)
        move = OpenMove(move_id, facts, before, explain, waited=taken.why in verdicts.WAITS)
        return cls(candidates, beam, taken, move)


def await_dice(memory: Memory, time: float) -> Memory:
    """A press while something moves counts once all is still."""
    waits = memory.press is not None and memory.press >= memory.arrived_at
    return memory if waits else replace(memory, press=time)


def see(memory: Memory, log: Log, sighting: Sighting) -> Ruling:
    if _were_typed(memory, log, sighting):
        sighting = sighting.again()
    soon = sighting.time - memory.arrived_at < groups.SOON
    if memory.put_off and _playing_on(memory.put_off, sighting, soon):
        hand = 0 if soon else A_HAND  # a fingertip is enough, if it takes them again at once
        memory, log = settle(memory, log, snatched=memory.put_off.cover > hand)
    if _changes_nothing(memory, log, sighting):
        return Ruling(memory, log)
    in_doubt = log.game.winner is not None and _may_go_on(memory, log.game.winner)
    if not (takes_real_dice(log.game) or soon or in_doubt or memory.put_off):
        refusal = log.game.computers_turn if sighting.thrown else None
        return Ruling(replace(memory, press=None, last=sighting.again()), log, refusal)
    if sighting.thrown:
        memory = replace(memory, arrived_at=sighting.time)
    whole = memory.put_off.then(sighting) if memory.put_off else sighting
    ready, step = _search(memory, log, whole)
    if whole.new and _can_wait(step.beam, whole, sighting.time - whole.time):
        return Ruling(replace(memory, put_off=whole), log)
    dice = memory.beam[0].whereabouts.dice
    lifted = any(whole.has_gone(die.placing) for die in dice if die.placing in memory.last.lying)
    return Ruling(*rule(ready, log, step, still_asking=not lifted))


def _may_go_on(memory: Memory, winner: int) -> bool:
    """Is the game's end in doubt, or may the press with which somebody lost be a stray one?"""
    losing = any(h.game.winner is None and h.game.current != winner for h in memory.beam)
    return losing or bool(rivals(memory.beam, memory.open))


def _changes_nothing(memory: Memory, log: Log, sighting: Sighting) -> bool:
    """Most sightings only show a hand pass, or dice go."""
    if sighting.new or memory.put_off or log.asked:
        return False
    waiting = (each.unfinished for each in memory.beam if each.unfinished)
    before = {each.id: each.looks for each in memory.last.placings}
    return (
        all(before.get(each.id) == each.looks for each in sighting.lying.values())
        and not any(sighting.cover < each.cover for each in waiting)
        and not any(each.unknown(sighting) for each in memory.beam)
    )


def _were_typed(memory: Memory, log: Log, sighting: Sighting) -> bool:
    """Has somebody typed these very dice, while the camera was still waiting to read them?"""
    step, throw = log.last_step, log.game.last_throw
    typed = isinstance(step, ThrowDice) and not step.virtual and not memory.open
    if not typed or not throw or throw.id == memory.beam[0].throw or len(throw.dice) == 1:
        return False
    return faces_of(sighting.thrown) == tuple(sorted(throw.dice))


def _playing_on(put_off: Sighting, sighting: Sighting, soon: bool) -> bool:
    """Have people taken up dice that were lying when the ruling was put off?

    A die that is only hidden, or was amiss, says so once others have come in its place.
    """
    away = [each for each in sighting.taken(put_off.lying.values()) if each.is_on_the_table]
    if sighting.new and not soon:
        return bool(away)
    return any(sighting.has_gone(each.id) and not each.doubt for each in away)


def settle(
    memory: Memory, log: Log, may_ask: bool = False, snatched: bool = False
) -> tuple[Memory, Log]:
    """Make the ruling that was put off. If people have gone on, it is too late to ask them."""
    if not memory.put_off:
        return memory, log
    memory, step = _search(memory, log, memory.put_off, snatched)
    return rule(memory, log, step, may_ask)


def press(memory: Memory, log: Log, time: float | None) -> Ruling:
    """With no time, it is a page's Bank. No ruling may be put off."""
    memory = replace(memory, press=None)
    if memory.beam[0].unfinished and memory.open:  # the die that it waited for may yet show
        memory = _unresolved(memory, [len(memory.open) - 1])
    explain = partial(presses.explain, delay=None if time is None else time - memory.arrived_at)
    step = Step.of(explain, Doubt(""), memory, log)
    memory, log = rule(memory, log, step)
    return Ruling(memory, log, None if step.taken.banks else why_not_bank(log.game))


def _search(
    memory: Memory, log: Log, sighting: Sighting, snatched: bool = False
) -> tuple[Memory, Step]:
    """The step that explains these dice, and the memory with which to take it."""
    if sighting.thrown and isinstance(log.last_step, SetTurn | Skip) and not log.game.turn:
        memory, sighting = _as_named(memory, log.game, sighting), replace(sighting, side=None)
    settled = (each.explanation for each in log.verdicts.values() if not each.is_open)
    evidence = Evidence(
        sighting,
        memory.last,
        pressed=memory.press is not None,
        steady=memory.beam[0].seats.between_turns.steady,
        forgetful=any(each.passes for each in settled),
        snatched=snatched,
    )
    step = Step.of(
        partial(throws.explain, evidence=evidence), _facts(memory, sighting), memory, log
    )
    if sighting.thrown:
        memory = replace(memory, sides={**memory.sides, step.move.id: sighting.side})
        if step.taken.why != "tidied" and min(each.total for each in step.candidates) > costs.ODD:
            step = step._replace(move=replace(step.move, unresolved=True))
    return replace(memory, last=sighting.again(), put_off=None), step


def _can_wait(beam: Beam, sighting: Sighting, waited: float) -> bool:
    """Will the next moments say more about these dice, with nobody asked?"""
    best = beam[0]
    if throw := best.unfinished:
        return sighting.idle < (TO_FETCH if throw.lacks_dice else TO_NOTICE)
    if sighting.idle >= TO_NOTICE:
        return False
    close = [
        each
        for each in beam
        if each.cost < costs.CLEAR and (each.unfinished or each.score != best.score)
    ]
    if not close or not any(h.unfinished or h.explanations[-1].steps for h in (best, *close)):
        return False
    may_come = close[0].unfinished and close[0].cost < costs.LIKELY
    at_work = sighting.moving or sighting.cover > A_HAND
    return bool(may_come or (at_work and waited < MOMENT))


def _as_named(memory: Memory, game: Game, sighting: Sighting) -> Memory:
    """People have said whose turn it is. Seats that do not bear that out are learnt anew."""
    seats = memory.beam[0].seats
    agrees = sighting.side is None or seats.other_than(game.player.id, sighting.side) is None
    if agrees and seats.steady >= Seats().steady:
        return memory
    beam = tuple(replace(each, seats=Seats()) for each in memory.beam)
    return replace(memory, beam=beam, sides={})


def _facts(memory: Memory, sighting: Sighting) -> Doubt:
    """What a question or a mark may need to say about these dice."""
    game, waiting = memory.beam[0].game, memory.beam[0].unfinished
    ids = {each.id for each in (*(waiting.placings if waiting else ()), *sighting.thrown)}
    dice = [each for each in sighting.lying.values() if each.id in ids] or sighting.new
    trouble, where = "obscured" if sighting.cover else "", ""
    if doubtful := [each for each in dice if each.doubt or each.at_edge]:
        worst = min(doubtful, key=lambda each: (not each.doubt, max(each.chances)))
        trouble, where = (worst.doubt or "cut off").replace(" ", "_"), worst.where
    return Doubt(
        trouble, min(len(dice), 2 * game.rules.dice), tuple(sorted(game.next_sizes)), where
    )


def rule(
    memory: Memory, log: Log, step: Step, may_ask: bool = True, still_asking: bool = False
) -> tuple[Memory, Log]:
    """Take a step, and write it down if it may have counted.

    With `still_asking`, nobody has played on, so a question stays open while it has rivals.
    """
    if step.move.before:
        memory = _overtaken(memory, step.move.before)
    moves = (*memory.open, step.move)
    own_rivals = rivals(step.beam, moves).get(len(memory.open), [])
    entry = verdicts.first(
        step.taken, own_rivals, step.candidates, step.move, memory.press is not None
    )
    if isinstance(entry, Verdict) and entry.standing == "asked" and not may_ask:
        entry = replace(entry, standing="marked")
    may_count = any(each.explanations[-1].steps for each in step.beam if each.cost < costs.OPEN)
    if may_count or (isinstance(entry, Verdict) and entry.is_open):
        return write(replace(memory, beam=step.beam, open=moves), log, [entry])
    memory = replace(memory, beam=_with_no_entry(step.beam))
    still_open = memory.beam[0].unfinished or (still_asking and rivals(memory.beam, memory.open))
    return (memory, log) if log.asked and still_open else write(memory, log, [])


def _overtaken(memory: Memory, leader: Hypothesis) -> Memory:
    """While the new leader was behind, its own rivals may have been dropped. So marks stay."""
    parting = leader.parts_from(memory.beam[0])
    if parting is None and leader.cost <= costs.CLEAR:
        return memory
    close = tuple(each for each in memory.beam if each.cost < costs.CLEAR)
    agreed = range(len(memory.open))[:parting]
    return _unresolved(memory, rivals(close, memory.open).keys() & agreed)


def _with_no_entry(beam: Beam) -> Beam:
    """The log will say nothing of the last step, so no hypothesis may say that it counted."""
    agreeing = (each for each in beam if not each.explanations[-1].steps)
    return ranked(replace(each, explanations=each.explanations[:-1]) for each in agreeing)


def write(memory: Memory, log: Log, entries: list[Move]) -> tuple[Memory, Log]:
    """Add the entries, and bring every earlier open move into line with the best hypothesis."""
    best, revisions = memory.beam[0], []
    close = rivals(memory.beam, memory.open)
    for place, move in enumerate(memory.open):
        if move.id <= len(log.moves):
            old, taken = log.verdict_on(move.id), best.explanations[place]
            others = [each.explanations[place] for each in close.get(place, [])]
            if revision := verdicts.revised(old, taken, others, move):
                revisions.append(revision)
    if revisions:
        log = answers.kept_legal(log.then(*entries, *revisions))
    elif entries:
        log = log.play(*entries)
    return (memory if log.asked else _pruned(memory)), log


def _pruned(memory: Memory) -> Memory:
    """Keep one hypothesis for each future, and close the moves that have left the window."""
    best, closed = memory.beam[0], max(len(memory.open) - WINDOW, 0)
    agreeing = (each for each in memory.beam if each.parts_from(best) not in range(closed))
    kept = ranked(agreeing, lambda each: each.future)[:WIDTH]
    close, left = rivals(memory.beam, memory.open), rivals(kept, memory.open)
    memory = _unresolved(memory, (n for n in close if len(left[n]) < len(close[n])))
    beam = tuple(replace(each, explanations=each.explanations[closed:]) for each in kept)
    return replace(memory, beam=beam, open=memory.open[closed:])


def _unresolved(memory: Memory, places: Iterable[int]) -> Memory:
    moves = list(memory.open)
    for place in places:
        moves[place] = replace(moves[place], unresolved=True)
    return replace(memory, open=tuple(moves))
