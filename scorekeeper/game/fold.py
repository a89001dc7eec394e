"""Plays a log's plan through the rules, to give the game.

A fold never fails. Once an early throw is amended, a later move may no longer fit; it is then
played as the table would have meant it, or else left out and marked.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Self

from scorekeeper.errors import Illegal
from scorekeeper.game.moves import (
    Bank,
    Explanation,
    KeepDice,
    Move,
    Pass,
    Seat,
    SetScore,
    SetTurn,
    Skip,
    Step,
    ThrowDice,
    Verdict,
)
from scorekeeper.game.overrule import open_turn_for
from scorekeeper.game.plan import Plan, as_explanation, plan_of
from scorekeeper.game.play import apply, find_keep
from scorekeeper.game.rounds import begin_turn
from scorekeeper.game.state import Game


@dataclass
class Fold:
    """What a fold found besides the game, all by the id of the move."""

    verdicts: dict[int, Verdict] = field(default_factory=dict)
    doubted: dict[int, int | None] = field(default_factory=dict)  # and the turn that each is in
    refused: dict[int, str] = field(default_factory=dict)  # and why each was refused
    left_out: set[int] = field(default_factory=set)
    asked: int | None = None
    before: dict[int, Game] = field(default_factory=dict)  # each move that is marked or asked
    ended_by: dict[int, int] = field(default_factory=dict)  # each turn, and the move that ended it


@dataclass(frozen=True)
class Played:
    """How a game began, every move since, and where that leads. Nothing here checks an edit."""

    start: Game
    moves: tuple[Move, ...]
    game: Game
    found: Fold = field(default_factory=Fold, compare=False, repr=False)

    def replay(self, moves: Iterable[Move]) -> Self:
        """This game's beginning, followed by these moves. None is refused and none is dropped."""
        moves = tuple(moves)
        game, found = fold(self.start, plan_of(moves))
        return replace(self, moves=moves, game=game, found=found)

    def then(self, *moves: Move) -> Self:
        """These moves as well."""
        return self.replay((*self.moves, *moves))

    def stepped(self, step: Step) -> Self:
        """One more step of play, which needs no new fold."""
        moves = (*self.moves, step)
        return replace(self, moves=moves, game=apply(self.game, step, len(moves)))


def _as_meant(game: Game, step: Step, move_id: int) -> Game | None:
    """The nearest thing to a step that was refused. None when nothing comes near."""
    with suppress(Illegal):
        match step:
            case ThrowDice(dice) if len(dice) in game.next_sizes:
                return apply(game, ThrowDice(dice), move_id)
            case ThrowDice(dice) if game.turn and not game.player.computer:
                passed = apply(game, Pass(), move_id)
                return None if passed.player.computer else apply(passed, ThrowDice(dice), move_id)
            case Bank():
                return apply(game, Pass(), move_id)
    return None if isinstance(step, ThrowDice | SetScore) and game.winner is None else game


def explained(game: Game, explanation: Explanation, move_id: int) -> Game:
    """The game after an explanation, exactly as a fold would play it."""
    for step in explanation.steps:
        game = _play(game, step, move_id, Fold())
    return game


def _play(game: Game, step: Step, move_id: int, found: Fold) -> Game:
    if isinstance(step, ThrowDice) and step.virtual != bool(game.player.computer):
        if not step.virtual and game.winner is None:  # a computer's own dice can just be dropped
            found.left_out.add(move_id)
        return game
    try:
        return apply(game, step, move_id)
    except Illegal as refusal:
        found.refused[move_id] = str(refusal)
    if not (meant := _as_meant(game, step, move_id)):
        found.left_out.add(move_id)
    return meant or game


def _without_stale_keep(game: Game, step: Step, changed: set[int]) -> Step | None:
    """A keep named from misread faces gives way to the ruling on sizes."""
    if game.open_throw and game.open_throw.id in changed:
        if isinstance(step, KeepDice) and not find_keep(game, step.dice):
            return None
        if isinstance(step, ThrowDice) and step.kept and not find_keep(game, step.kept):
            return replace(step, kept=None)
    return step


def _steps(game: Game, plan: Plan, move_id: int) -> tuple[Step, ...]:
    """Where people have given a turn to a player, nothing said earlier moves it again."""
    if not (entry := plan.entries.get(move_id)):
        return ()
    if isinstance(entry, SetTurn) and game.turn and game.turn.id in plan.given:
        return () if plan.given[game.turn.id].move_id > move_id else (entry,)
    if not isinstance(entry, Verdict):
        return (entry,)
    steps = () if entry.standing == "asked" else entry.explanation.steps
    return tuple(step for step in steps if not (move_id in plan.given and isinstance(step, Skip)))


def _with_latecomer(game: Game, plan: Plan, turn: int) -> Game:
    """Whoever had a turn was at the table by then, so later changes of seats are brought forward.

    Those that are made here are taken out of the plan.
    """
    player, seated = plan.given[turn].player, game
    if game.seat_of(player) is not None:
        return game
    changes = [(n, each) for n, each in plan.entries.items() if n > turn and isinstance(each, Seat)]
    for count, (move_id, change) in enumerate(changes, 1):
        seated = _play(seated, change, move_id, Fold())
        if seated.seat_of(player) is not None:
            for made, _ in changes[:count]:
                del plan.entries[made]
            return seated
    return game


def _begun(game: Game, turn_id: int) -> Game:
    """With a turn in play, though it may have no throw."""
    if game.turn or game.winner is not None:
        return game
    return replace(game, turn=begin_turn(game, turn_id))


def _play_entry(game: Game, plan: Plan, move_id: int, found: Fold) -> Game:
    """One move, with all that people have said of the turn that ends or begins at it."""
    if move_id in plan.breaks and game.turn:
        game = _play(game, Pass(), move_id, found)
    if move_id in plan.given:
        game = open_turn_for(_with_latecomer(game, plan, move_id), plan.given[move_id].player)
    steps = list(_steps(game, plan, move_id))
    while steps and isinstance(steps[0], Pass | Skip):
        game = _play(game, steps.pop(0), move_id, found)
    if move_id in plan.named:
        game = _begun(game, move_id)
    for step in steps:
        if current := _without_stale_keep(game, step, plan.changed):
            game = _play(game, current, move_id, found)
    if move_id in plan.shortened and move_id in found.left_out:
        game = _begun(game, move_id)  # it was somebody's turn, so the later ones do not move up
    return game


def fold(game: Game, plan: Plan) -> tuple[Game, Fold]:
    found, too_late = Fold(), []
    game = replace(game, set_scores=plan.scores)
    for move_id in sorted(plan.entries.keys() | plan.breaks):
        before, game = game, _play_entry(game, plan, move_id, found)
        for ended in game.turns[len(before.turns) :]:
            found.ended_by[ended.id] = move_id
        certainty = "clear"
        if isinstance(entry := plan.entries.get(move_id), Verdict):
            found.verdicts[move_id], certainty = entry, entry.standing
        if before.winner is not None:
            if entry and as_explanation(entry).dice:
                too_late.append(move_id)
            if game.winner is None:  # it goes on after all, but without those throws
                found.left_out.update(too_late)
                found.doubted |= dict.fromkeys(too_late)
            continue
        if certainty in ("marked", "asked"):
            found.before[move_id] = replace(before, set_scores={})
        if certainty == "asked":
            found.asked = move_id
        elif certainty == "marked" or move_id in found.left_out:
            turn = game.latest_turn if game is not before else game.turn
            found.doubted[move_id] = turn.id if turn else None
    if game.winner is not None:
        found.asked = None
    return replace(game, set_scores={}), found
