"""The table at one moment. It never changes, so it is read without a lock."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal
from zlib import crc32

from scorekeeper.errors import NotFound
from scorekeeper.game.moves import MAX_ID, Verdict
from scorekeeper.game.saved import SavedGame
from scorekeeper.game.state import Game
from scorekeeper.referee.readings import Reading, offered
from scorekeeper.wording import say

Phase = Literal["waiting", "rolling", "reading"]
Activity = Phase | Literal["asking", "paused", "no camera"]


@dataclass(frozen=True)
class CameraFault:
    text: Annotated[str, lambda value, _: str(value)]
    expected: bool = True  # False when there is no camera by choice, or has been none all along


NO_CAMERA = CameraFault(say("table.no_camera"), expected=False)


@dataclass(frozen=True)
class Question:
    id: int
    throw: int  # the id of its verdict in the log
    verdict: Verdict
    before: Game  # without the dice in question

    @property
    def offered(self) -> list[Reading]:
        return offered(self.verdict, self.before, self.throw)


def question_id(game_id: str, throw: int) -> int:
    """It follows from the game and the move, so it outlasts a restart and fits no other game."""
    return (crc32(game_id.encode()) % 2000 + 1) * MAX_ID + throw


@dataclass(frozen=True)
class Status:
    """What the table is doing. None of it changes the version."""

    phase: Phase = "waiting"
    camera_fault: CameraFault | None = NO_CAMERA
    paused: bool = False
    question: Question | None = None
    questions: int = 0  # asked so far
    press_waits: bool = False
    refusal: str | None = None  # or prompt, after the button's or the camera's last move
    refusals: int = 0
    pictures: tuple[int, ...] = ()  # the throws that have one

    def saying(self, text: str) -> "Status":
        return replace(self, refusal=text, refusals=self.refusals + 1)

    @property
    def activity(self) -> Activity:
        if self.question:
            return "asking"
        if self.paused:
            return "paused"
        return "no camera" if self.camera_fault else self.phase


@dataclass(frozen=True)
class Snapshot:
    version: int
    saved: SavedGame | None
    status: Status = Status()

    @property
    def game(self) -> Game | None:
        return self.saved.game if self.saved else None

    def require(self) -> SavedGame:
        if not self.saved:
            raise NotFound(say("table.no_game"))
        return self.saved
