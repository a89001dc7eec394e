"""All that the table holds between two commands, and what one command comes to."""

from dataclasses import dataclass, replace
from math import inf

from scorekeeper.game.log import Log
from scorekeeper.game.moves import Playing, Undo
from scorekeeper.referee import people, referee
from scorekeeper.referee.referee import Memory
from scorekeeper.table.commands import Command, See
from scorekeeper.table.events import Prompt
from scorekeeper.table.snapshot import NO_CAMERA, CameraFault, Phase


@dataclass(frozen=True)
class TableState:
    """`log` and `memory` are None before the first game. Times are on the table's clock."""

    log: Log | None = None
    memory: Memory | None = None
    phase: Phase = "waiting"
    camera_fault: CameraFault | None = NO_CAMERA
    paused: bool = False
    restarted: bool = False  # in mid-game, so it pauses as soon as there is a camera
    pressed_at: float = -inf
    changed_at: float = -inf  # when the game last changed
    won_at: float = -inf
    skip_until: float = -inf  # a press with nothing to bank skips a player until then
    remind_at: float = inf  # when to remind a player who has enough to win

    def with_game(self, log: Log | None, now: float) -> "TableState":
        return TableState(
            log,
            people.begin(log) if log else None,
            self.phase,
            self.camera_fault,
            self.paused,
            pressed_at=self.pressed_at,
            changed_at=now,
        )

    def after_failed(self, command: Command) -> "TableState":
        """After a command whose moves could not be stored. Its press must not bank other dice."""
        memory = self.memory and replace(self.memory, press=None)
        phase = command.phase if isinstance(command, See) else self.phase
        return replace(self, memory=memory, phase=phase)


@dataclass(frozen=True)
class Result:
    state: TableState
    refusal: str | None = None  # for the whole table to hear
    prompt: Prompt | None = None
    rematch: bool = False


def ruled(state: TableState, ruling: referee.Ruling) -> Result:
    return Result(replace(state, memory=ruling.memory, log=ruling.log), ruling.refusal)


def undo(memory: Memory, log: Log) -> referee.Ruling:
    """Takes back a person's move, and with it all that computers have done since."""
    has_people = not all(player.computer for player in log.game.everyone)
    while True:
        was_play = isinstance(log.last_step, Playing)
        ruling = people.obey(memory, log, Undo())
        memory, log = ruling.memory, ruling.log
        if not (has_people and was_play and log.game.player.computer and log.last_step):
            return ruling
