"""What a log asks to be played: its moves without those undone, and with each edit in place.

An edit is a statement about a throw or a turn. It is put where that throw or turn is, however much
later it was made, so it holds whatever else is edited.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from scorekeeper.game.moves import (
    Amendment,
    Bank,
    Correct,
    Explanation,
    HandOver,
    Move,
    Pick,
    SetScore,
    SetTurn,
    Step,
    Stray,
    ThrowDice,
    Undo,
    Verdict,
)

Numbered = tuple[int, Move]  # a move's id is its place in the log, from 1


class Given(NamedTuple):
    player: int
    move_id: int  # of the edit that gave the turn


@dataclass
class Plan:
    """All by the id of a move. A turn has the id of the move that began it."""

    entries: dict[int, Step | Verdict] = field(default_factory=dict)
    changed: set[int] = field(default_factory=set)  # the entries that were amended or revised
    given: dict[int, Given] = field(default_factory=dict)  # turns that people gave to a player
    scores: dict[int, int] = field(default_factory=dict)  # set scores that count in their turns
    breaks: set[int] = field(default_factory=set)  # any turn in play is over before these moves
    named: set[int] = field(default_factory=set)  # turns that stand even if no throw of them does
    shortened: set[int] = field(default_factory=set)  # the moves of turns that lost a stray


def is_revision(move: Move) -> bool:
    """A verdict on an earlier move is no step of its own: it is undone with the move before it."""
    return isinstance(move, Verdict) and move.throw is not None


def not_undone(moves: tuple[Move, ...]) -> list[Numbered]:
    stack: list[Numbered] = []
    for entry in enumerate(moves, 1):
        if not isinstance(entry[1], Undo):
            stack.append(entry)
            continue
        while stack and is_revision(stack.pop()[1]):
            pass
    return stack


def as_explanation(entry: Step | Verdict) -> Explanation:
    if isinstance(entry, Verdict):
        return entry.explanation
    if isinstance(entry, ThrowDice):
        return Explanation("throw", entry.dice, entry.kept)
    return Explanation("bank", banks=isinstance(entry, Bank))


def plan_of(moves: tuple[Move, ...]) -> Plan:
    plan, last_throw = Plan(), 0
    entries = plan.entries
    for move_id, move in not_undone(moves):
        if isinstance(move, Amendment):
            if (target := move.throw or last_throw) in entries:
                entries[target] = _amended(entries[target], move)
                plan.changed.add(target)
                if isinstance(move, Stray):
                    _note_stray(plan, move, move_id)
        elif isinstance(move, Verdict) and move.throw is not None:
            if move.throw in entries:
                entries[move.throw] = move
                plan.changed.add(move.throw)
                if move.explanation.dice:
                    last_throw = max(last_throw, move.throw)
        elif isinstance(move, SetTurn) and move.turn is not None:
            if move.turn in entries:
                entries[move.turn] = _owner_settled(entries[move.turn])
            plan.given[move.turn] = Given(move.player, move_id)
            plan.breaks.add(move.turn)
        elif not isinstance(move, Undo):
            if isinstance(move, SetScore):
                _note_score(plan, move, move_id)
            entries[move_id] = move
            if as_explanation(move).dice:
                last_throw = move_id
    return plan


def _amended(entry: Step | Verdict, move: Amendment) -> Step | Verdict:
    old = as_explanation(entry)
    match move:
        case Pick(_, answer):
            if isinstance(entry, Verdict) and answer < len(entry.explanations):
                return replace(entry, taken=answer, standing="confirmed")
            return entry
        case Correct(dice):
            new = replace(old, dice=dice, face=None)
        case HandOver():
            new = replace(old, why="next_player", passes=True, kept=None, player=None)
        case Stray():
            new = Explanation("no_throw")
    return Verdict((new,), standing="confirmed")


def _owner_settled(entry: Step | Verdict) -> Step | Verdict:
    """Saying whose turn it was answers a mark about that, but not a mark about its dice."""
    if not isinstance(entry, Verdict) or entry.standing == "asked":
        return entry
    owners = {(each.passes, each.player) for each in entry.explanations if each.dice}
    if len(owners) > 1 or entry.explanation.player is not None:
        return replace(entry, standing="confirmed")
    return entry


def _note_stray(plan: Plan, move: Stray, move_id: int) -> None:
    if move.turn is not None:
        plan.breaks.add(move.turn)
    if move.turn is not None and move.last is not None:
        end = min(move.last + 1, move_id)
        plan.breaks.add(end)
        plan.shortened.update(range(move.turn, end))


def _note_score(plan: Plan, move: SetScore, move_id: int) -> None:
    if move.last is not None:
        plan.breaks.add(min(move.last + 1, move_id))
    if move.turn is None:
        return
    if move.last is not None:
        plan.breaks.add(move.turn)
        plan.named.add(move.turn)
    if move.in_turn:
        plan.scores[move.turn] = move.points
        # Scores that were set for this turn before give way, or they would decide the game first.
        for earlier, entry in plan.entries.items():
            if isinstance(entry, SetScore) and move.turn in (entry.turn, entry.ends):
                plan.entries[earlier] = replace(entry, points=move.points)
