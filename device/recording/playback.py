"""A table in memory, on a clock of its own, that notes what becomes of its commands."""

from contextlib import suppress
from typing import TypedDict

from scorekeeper.calls.listening import TimedCall, transcript
from scorekeeper.errors import Malformed, Refusal
from scorekeeper.game.moves import MAX_ID
from scorekeeper.table import recording
from scorekeeper.table.commands import Command, Pause, Press
from scorekeeper.table.events import Commanded, Event
from scorekeeper.table.table import Table
from scorekeeper.view.doubts import QuestionJson, question_json
from scorekeeper.view.state import StateJson, state
from scorekeeper.wording import say


class ThrowJson(TypedDict):
    t: float
    player: int | None  # the seat; None for someone who has left
    dice: list[int]


class ResultJson(TypedDict):
    throws: list[ThrowJson]
    questions: int
    question: QuestionJson | None
    calls: list[TimedCall]
    state: StateJson


class Playback:
    def __init__(self) -> None:
        self.time = 0.0
        self.table = Table(clock=lambda: self.time)
        self.recorded: recording.Score | None = None  # where a recording says that the game stood
        self._times: dict[int, float] = {}  # of each move, by its id
        self._began = (MAX_ID, 0.0)  # the moves before the latest command, and its time
        self._zero = 0.0  # a recording's clock at its opening
        self.table.subscribe(self._note)
        self.calls = transcript(self.table, lambda: self.time - self._zero)

    def _note(self, event: Event) -> None:
        if not (saved := event.snapshot.saved):
            return
        if isinstance(event, Commanded):
            self._began = (len(saved.log.moves), event.time - self._zero)
        known, time = self._began
        self._times |= dict.fromkeys(range(known + 1, len(saved.log.moves) + 1), time)

    def enter(self, entry: recording.Line) -> None:
        """Do again what one line of a recording says."""
        table, what = self.table, entry.what
        self.time = entry.time
        if isinstance(what, recording.Opening):
            table.archive.save(what.game, None)
            self._zero = entry.time
            table.resume(what.game.id)
        elif not (game := table.snapshot.game):
            raise Malformed(say("recording.no_opening"))
        elif isinstance(what, recording.Score):
            self.recorded = what
        elif isinstance(what, Command):
            if isinstance(what, Press) and game.winner is not None:
                what = Pause(False)  # it may have begun a rematch, which has a recording of its own
            with suppress(Refusal):
                table.command(what)

    @property
    def throws(self) -> list[ThrowJson]:
        """As they now stand."""
        game = self.table.snapshot.require().game
        return [
            {
                "t": round(self._times[throw.id], 3),
                "player": game.seat_of(turn.player.id),
                "dice": list(throw.dice),
            }
            for turn in game.all_turns
            for throw in turn.throws
            if throw.id in self._times
        ]

    def result(self) -> ResultJson:
        snapshot = self.table.snapshot
        return {
            "throws": self.throws,
            "questions": snapshot.status.questions,
            "question": question_json(snapshot.status.question),
            "calls": self.calls,
            "state": state(snapshot),
        }
