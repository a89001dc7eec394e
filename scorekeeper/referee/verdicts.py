"""Turns the beam into what the log should say of each move: clear, marked or asked about."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from scorekeeper.game.moves import Bank, Doubt, Explanation, Move, ThrowDice, Verdict
from scorekeeper.referee import costs
from scorekeeper.referee.beam import Beam, Candidate, Explain, Hypothesis

MOST_ANSWERS = 16
NOTHING = Explanation("no_throw")
WAITS = ("again", "fetch")  # for a die, so that there is nothing to score yet
SURPRISES = ("stray", "leftover")  # never pass in silence, rival or not
# What a doubt is about, by the first of these that the best explanation or its rival assumes.
KINDS = {
    "knock": "knock",
    "face": "unclear",
    "again": "unclear",
    "lost": "missing",
    "fetch": "missing",
    "some_lifted": "missing",
    "leftover": "leftover",
    "phantom": "count",
    "set_down": "set_down",
    "tidied": "unseen",
    "raised": "unseen",
    "fumble": "stray",
    "late_press": "press",
    "stray_press": "press",
    "no_bank": "press",
    "stray": "stray",
}


@dataclass(frozen=True)
class OpenMove:
    """A move that later play may still revise."""

    id: int
    facts: Doubt  # what was seen; its kind is the trouble that the camera reported, if any
    before: Hypothesis | None = None  # that the best came from; None if it came before a restart
    explain: Explain = lambda _: []
    waited: bool = False  # at first it was a throw that waited for a die
    # Its mark stays: nothing explained it well, or a rival has left the beam without being refuted.
    unresolved: bool = False


def rivals(beam: Beam, moves: Sequence[OpenMove]) -> dict[int, list[Hypothesis]]:
    """The close hypotheses that give another score, by the place where each parts from the best."""
    best, found = beam[0], defaultdict(list)
    for each in beam:
        if each.cost >= costs.VERY_CLEAR or each.score == best.score:
            continue
        place = each.parts_from(best) or 0
        taken, other = best.explanations[place], each.explanations[place]
        turn = best.game.turn_of(moves[place].id)
        saves_a_turn = other.passes and not taken.passes and turn and turn.ending == "zero"
        if each.cost < costs.CLEAR or saves_a_turn or "knock" in (taken.why, other.why):
            found[place].append(each)
    return found


def _doubt(best: Explanation, others: Sequence[Explanation], facts: Doubt) -> Doubt:
    rival = others[0] if others else best
    whys = (best.why, rival.why)
    kind = next((kind for why, kind in KINDS.items() if why in whys), "again")
    if best.dice and best.dice == rival.dice and best.why not in SURPRISES:
        if best.player != rival.player:
            kind = "seat"
        elif best.passes != rival.passes:
            kind = "whose"
    if kind == "stray" and facts.seen not in facts.expected:
        kind = "count"
    if kind == ("missing" if facts.kind == "obscured" else "unclear"):
        kind = facts.kind or kind
    return replace(facts, kind=kind)


def _position(answers: Sequence[Explanation], wanted: Explanation) -> int | None:
    return next((n for n, each in enumerate(answers) if each.steps == wanted.steps), None)


def _positions(answers: Sequence[Explanation], wanted: Sequence[Explanation]) -> tuple[int, ...]:
    return tuple(dict.fromkeys(n for each in wanted if (n := _position(answers, each)) is not None))


def _extended(answers: Sequence[Explanation], more: Sequence[Explanation]) -> list[Explanation]:
    """With those of `more` that differ from them, as far as there is room."""
    extended = list(answers)
    for each in more:
        if len(extended) < MOST_ANSWERS and _position(extended, each) is None:
            extended.append(each)
    return extended


def _answers(shown: list[Explanation], candidates: list[Candidate]) -> list[Explanation]:
    """These, a way to count the dice, every face of a die that is guessed at, and "nothing"."""
    tried = [each.explanation for each in sorted(candidates, key=lambda each: each.cost)]
    shown = shown + [each for each in tried if each.steps][:1]
    if any(each.why in WAITS for each in shown):
        shown += [each for each in tried if each.face][:1]
    guessed = {(each.why, each.passes, each.player) for each in shown if each.face}
    faces: dict[object, Explanation] = {}
    for each in shown + tried:
        if each.face and (kind := (each.why, each.passes, each.player)) in guessed:
            faces.setdefault((kind, each.face), each)
    answers = _extended(shown[:1], [NOTHING, *shown, *faces.values()])
    return sorted(answers, key=lambda each: (not each.steps, each.why, each.face or 0))


def first(
    taken: Explanation,
    close: list[Hypothesis],
    candidates: list[Candidate],
    move: OpenMove,
    press_waits: bool,
) -> Move:
    """The entry for the latest sighting or press. `candidates` are all that were tried."""
    others = [each.explanations[-1] for each in close]
    if not (others or move.unresolved or taken.why in WAITS + SURPRISES):
        step, *more = taken.steps or (None,)
        return step if isinstance(step, ThrowDice | Bank) and not more else Verdict((taken,))
    answers = _answers(
        [taken, *others], [each for each in candidates if each.parent is move.before]
    )
    doubt = _doubt(taken, others, move.facts)
    # Whose throw it is can wait for later play, unless a press would bank it first.
    can_wait = doubt.kind in ("press", "seat") or (doubt.kind == "whose" and not press_waits)
    # Which die was knocked is hard for people to say too, so only an even chance is asked about.
    lead = costs.LIKELY / 2 if doubt.kind == "knock" else costs.LIKELY
    toss_up = bool(close) and close[0].cost < lead and not can_wait
    asks = toss_up or taken.why in WAITS + SURPRISES
    order: tuple[int, ...] = ()
    if asks:
        best_first = sorted(candidates, key=lambda each: each.total)
        order = _positions(answers, [taken, *(each.explanation for each in best_first)])
    return Verdict(
        tuple(answers),
        answers.index(taken),
        "asked" if asks else "marked",
        doubt,
        tuple(sorted(_positions(answers, others))),
        order=order,
    )


def revised(
    old: Verdict, taken: Explanation, others: list[Explanation], move: OpenMove
) -> Verdict | None:
    """The entry that brings the log up to date on an earlier move, if it is behind."""
    disowned = move.waited and move.facts.seen > 1 and taken.why == "tidied"
    marked = bool(others) or move.unresolved or taken.why in SURPRISES or disowned
    standing: Literal["marked", "clear"] = "marked" if marked else "clear"
    answers = _extended(old.explanations, [*others, NOTHING] if marked else [])
    close = set(_positions(answers, others))
    if move.unresolved:
        close |= set(old.close)
    as_written = (old.standing, old.explanation.steps, set(old.close))
    if old.standing == "confirmed" or (standing, taken.steps, close) == as_written:
        return None
    if (number := _position(answers, taken)) is None:
        number = len(answers)
    answers[number : number + 1] = [taken]
    doubt = old.doubt if old.doubt and not others else _doubt(taken, others, move.facts)
    return Verdict(tuple(answers), number, standing, doubt, tuple(sorted(close)), move.id)
