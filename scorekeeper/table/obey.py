"""What each command does to the table's state. Pure: the table stores the result."""

from dataclasses import replace
from math import inf

from scorekeeper.errors import Illegal
from scorekeeper.game.moves import Undo
from scorekeeper.referee import people, referee
from scorekeeper.table import button
from scorekeeper.table.commands import CameraNews, Command, Hold, Pause, Play, Press, See
from scorekeeper.table.state import Result, TableState, ruled, undo
from scorekeeper.wording import say


def obey(state: TableState, command: Command, now: float) -> Result:
    """Only `Play` raises when it is refused, since only its sender can be answered."""
    result = _timed(state, _result(state, command, now), now)
    return _timed(result.state, button.between_turns(result), now)


def _timed(before: TableState, result: Result, now: float) -> Result:
    """The button's waits all begin again when the game changes."""
    old, state = before.log, result.state
    if not old or not state.log or state.log is old or state.log.game == old.game:
        return result
    game = state.log.game
    state = replace(state, changed_at=now, skip_until=-inf)
    state = replace(state, remind_at=button.reminder_time(game, now))
    if old.game.winner is None and game.winner is not None:
        state = replace(state, won_at=now)
    return replace(result, state=state)


def _result(state: TableState, command: Command, now: float) -> Result:
    log, memory = state.log, state.memory
    match command:
        case Play(move):
            if not log or not memory:
                raise Illegal(say("table.start_first"))
            ruling = undo(memory, log) if move == Undo() else people.obey(memory, log, move)
            result = ruled(replace(state, restarted=False), ruling)
            press_waits = ruling.memory.press is not None and state.phase == "waiting"
            return _release(result.state) if press_waits else result
        case See(phase, None) if phase == state.phase and now >= state.remind_at:
            return button.remind(state, now)
        case See(phase, sighting):
            state = replace(state, phase=phase)
            result = Result(state)
            if log and memory and sighting and not state.paused:
                result = ruled(state, referee.see(memory, log, sighting))
            return _release(result.state) if phase == "waiting" and not result.refusal else result
        case Press():
            return button.press(state, now)
        case Hold():
            return button.hold(state)
        case Pause(paused):
            return _release(_settled(replace(state, paused=paused, restarted=False)))
        case CameraNews(fault):
            state = replace(state, camera_fault=fault, phase="waiting")
            if state.restarted and not fault:
                state = replace(state, paused=True, restarted=False)
            return _release(_settled(state))


def _settled(state: TableState) -> TableState:
    """The camera will show no more of these dice, so a ruling that was put off is made now."""
    if not state.log or not state.memory:
        return state
    memory, log = referee.settle(state.memory, state.log, may_ask=True)
    return replace(state, memory=memory, log=log)


def _release(state: TableState) -> Result:
    """The dice will not come to rest again, so a press that waited for them counts now."""
    log, memory = state.log, state.memory
    return ruled(state, people.release(memory, log)) if log and memory else Result(state)
