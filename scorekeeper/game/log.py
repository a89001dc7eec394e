"""A game as its log of moves. Undo and amendments are new entries, and the state is a fold."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from scorekeeper.errors import Illegal
from scorekeeper.game import edits
from scorekeeper.game.fold import Played
from scorekeeper.game.moves import (
    HandOver,
    Move,
    Pick,
    SetScore,
    SetTurn,
    Step,
    Stray,
    Undo,
    Verdict,
)
from scorekeeper.game.plan import as_explanation, is_revision, not_undone
from scorekeeper.game.play import new_game
from scorekeeper.game.state import RULINGS, Game
from scorekeeper.rules.house import Rules
from scorekeeper.wording import say

MOST_TRIED = 32  # explanations that are played out to clear a win of doubt


@dataclass(frozen=True)
class Mark:
    """An open doubt. With no verdict, it is a move that no longer fits and is left out."""

    throw: int
    turn: int | None  # None when it came between two turns, and the second has not begun
    verdict: Verdict | None


@dataclass(frozen=True)
class Log(Played):
    """One game, with its marks and its open question. Each new move is checked."""

    @classmethod
    def begin(cls, players: object, rules: Rules | None = None, rulings: int = RULINGS) -> "Log":
        game = new_game(players, rules or Rules(), rulings)
        return cls(game, (), game)

    @property
    def verdicts(self) -> Mapping[int, Verdict]:
        """By the id of the move: how each throw that was ever in doubt or amended now stands."""
        return self.found.verdicts

    @property
    def refused(self) -> Mapping[int, str]:
        """Why each move cannot be played, where nothing in the log accounts for that."""
        last_shift = max((n for n, m in enumerate(self.moves, 1) if _may_shift(m)), default=0)
        return {n: why for n, why in self.found.refused.items() if n > last_shift}

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        """Oldest first. Setting a turn's score settles its doubts, but not a throw left out."""
        turns = {turn.id: turn for turn in self.game.all_turns}
        marks = []
        for throw, turn in self.found.doubted.items():
            turn = turn or next((each for each in turns if each > throw), None)
            if throw in self.found.left_out:
                marks.append(Mark(throw, turn, None))
            elif turn is None or turns[turn].ending != "set":
                marks.append(Mark(throw, turn, self.verdicts[throw]))
        return tuple(marks)

    @property
    def asked(self) -> int | None:
        """The id of the verdict that waits for an answer."""
        return self.found.asked

    def before(self, move_id: int) -> Game:
        """The game just before a move that is marked or asked."""
        return self.found.before[move_id]

    def verdict_on(self, move_id: int) -> Verdict:
        """How a throw or a bank stands, even if it was clear from the start."""
        move = self.moves[move_id - 1]
        assert isinstance(move, Step | Verdict)
        return self.verdicts.get(move_id) or Verdict((as_explanation(move),))

    @cached_property
    def last_step(self) -> Move | None:
        """The move that an undo would reverse, as it now stands."""
        steps = (each for each in reversed(not_undone(self.moves)) if not is_revision(each[1]))
        return next((self.verdicts.get(move_id, move) for move_id, move in steps), None)

    @cached_property
    def before_undo(self) -> "Log | None":
        """If the last move was an undo, the log with what it reversed still in it."""
        return self.replay(self.moves[:-1]) if self.moves[-1:] == (Undo(),) else None

    @cached_property
    def win_in_doubt(self) -> bool:
        """Could another explanation of a marked move leave the game unwon, or won by another?"""
        if self.game.winner is None:
            return False
        others: list[Pick] = []
        for mark in self.marks:
            if not mark.verdict:
                return True
            others += [Pick(mark.throw, answer) for answer in mark.verdict.close]
        if len(others) > MOST_TRIED:
            return True
        tried = (self.then(pick).game for pick in others)
        return any(game.winner != self.game.winner for game in tried)

    def play(self, move: Move) -> "Log":
        """One more move, if it is legal now."""
        if isinstance(move, Undo) and not self.last_step:
            raise Illegal(say("log.nothing_to_undo"))
        after = edits.play(self, move)
        return Log(after.start, after.moves, after.game, after.found)


def _may_shift(move: Move) -> bool:
    """Can it change which of the earlier moves fit?"""
    if isinstance(move, SetScore):
        return move.turn is not None and (move.in_turn or move.last is not None)
    if isinstance(move, SetTurn):
        return move.turn is not None
    return isinstance(move, Verdict | Pick | Stray | HandOver)
