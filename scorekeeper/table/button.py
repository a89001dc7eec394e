"""What the button does: bank, say no, undo, tell the standings, skip a player, and rematch."""

from dataclasses import replace
from math import inf

from scorekeeper.errors import Illegal
from scorekeeper.game.moves import Bank, Move, SetTurn, Skip
from scorekeeper.game.play import apply, why_not_bank
from scorekeeper.game.state import Game
from scorekeeper.referee import people, referee
from scorekeeper.table.events import Prompt
from scorekeeper.table.state import Result, TableState, ruled, undo
from scorekeeper.wording import say

# All in seconds.
DOUBLE_PRESS = 1.0
LATE_PRESS = 5.0  # a press this soon after a turn's end was meant for that turn
SKIP_WITHIN = 20.0  # long enough to hear six players' totals first
REMIND_AFTER = 12.0
REMATCH_AFTER = 10.0


def press(state: TableState, now: float) -> Result:
    log, memory, was_paused = state.log, state.memory, state.paused
    doubled = now - state.pressed_at < DOUBLE_PRESS
    state = replace(state, pressed_at=now)
    if doubled:
        return Result(state)
    state = replace(state, paused=False, restarted=False)
    if was_paused:
        return Result(state)
    if not log or not memory:
        return Result(state, say("table.start_on_phone"))
    if log.game.winner is not None:
        return Result(state, rematch=now - state.won_at >= REMATCH_AFTER)
    if refusal := log.game.computers_turn:
        return Result(state, refusal)
    if state.phase != "waiting":
        return Result(replace(state, memory=referee.await_dice(memory, now)))
    return ruled(state, people.press(memory, log, now))


def hold(state: TableState) -> Result:
    state = replace(state, paused=False, restarted=False)
    if not state.log or not state.memory:
        return Result(state, say("table.start_on_phone"))
    try:
        if state.log.asked:
            return ruled(state, people.say_no(state.memory, state.log, state.log.asked))
        return ruled(state, undo(state.memory, state.log))
    except Illegal as refusal:
        return Result(state, str(refusal))


def between_turns(result: Result) -> Result:
    """A press that found nothing to bank tells the standings, and a second one skips a player.

    The referee weighs each press first, because it may yet be the bank of a throw in the air.
    """
    state, log, memory = result.state, result.state.log, result.state.memory
    if not log or not memory or not result.refusal or log.game.turn or log.asked:
        return result
    game, pressed = log.game, state.pressed_at
    if result.refusal != why_not_bank(game) or pressed - state.changed_at < LATE_PRESS:
        return result
    if len(game.players) == 1:
        return Result(state, prompt=Prompt("standings", say("calls.up", name=game.player.name)))
    if pressed <= state.skip_until:
        return ruled(state, people.obey(memory, log, _skip(game)))
    offer = Prompt("skip", say("table.press_to_skip", name=game.player.name))
    return Result(replace(state, skip_until=pressed + SKIP_WITHIN), prompt=offer)


def _skip(game: Game) -> Move:
    """Before the first turn this only chooses who starts, so nobody loses a turn by it."""
    after = apply(game, Skip(), 0)
    if not game.turns:
        return SetTurn(after.player.id)
    # Naming the next player keeps this true when an earlier turn is given to someone else.
    return Skip(after.player.id if after.winner is None else None)


def reminder_time(game: Game, now: float) -> float:
    """When to ask for the press, if no further throw would come to bank these points."""
    if not game.can_bank or game.player.computer:
        return inf
    banked = apply(game, Bank(), 0)
    takes_lead = banked.last_round and banked.leader.id == game.player.id
    return now + REMIND_AFTER if takes_lead or banked.winner is not None else inf


def remind(state: TableState, now: float) -> Result:
    """Once for each throw, and only while the table is still."""
    if not state.log or state.paused or state.log.asked or state.phase != "waiting":
        return Result(replace(state, remind_at=now + REMIND_AFTER))
    game = state.log.game
    text = say("table.press_to_bank", name=game.player.name, points=game.turn_points)
    return Result(replace(state, remind_at=inf), prompt=Prompt("bank", text))
