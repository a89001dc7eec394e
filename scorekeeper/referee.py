"""The referee: from what was seen and the game's state, a move, a question or nothing.

Pure: each function takes the referee's memory and gives the next one in its `Ruling`.
"""

from collections import Counter
from dataclasses import dataclass, replace

from scorekeeper.checks import ALL_DICE, Dice
from scorekeeper.moves import Bank, Move, Throw, Undo
from scorekeeper.scoring import without
from scorekeeper.sighting import UNKNOWN, Answer, Held, Kind, Memory, Press, Seen, Sighting
from scorekeeper.state import Game
from scorekeeper.verdict import NO_THROW, could_be_kept, weigh, without_keeper

# These are about a real throw, so picking its dice up does not settle them.
LASTING: frozenset[Kind] = frozenset({"doubt", "knock", "obscured", "unbanked", "whose", "again"})
ABOUT_THE_BANK: frozenset[Kind] = frozenset({"unbanked", "whose"})
MAX_BACKLOG = 400  # rests and presses: about a whole game


@dataclass(frozen=True)
class Recheck:
    """The game has changed, so weigh the held throw again."""


@dataclass(frozen=True)
class Hold:
    """The button was held down."""


Event = Sighting | Press | Hold | Answer | Recheck


@dataclass(frozen=True)
class Ruling:
    memory: Memory
    moves: tuple[Move, ...] = ()
    then: tuple[Event, ...] = ()  # to be ruled on next, once the moves are made
    scored: Sighting | None = None  # what showed the throw among the moves


def rule(memory: Memory, game: Game, event: Event) -> Ruling:
    match event:
        case Sighting():
            return _see(memory, game, event)
        case Press():
            return _press(memory, game, event)
        case Hold():
            if memory.held or memory.press is not None:
                return rule(replace(memory, press=None), game, NO_THROW)
            return Ruling(memory, (Undo(),))
        case Answer():
            memory = replace(memory, held=event.held, question=None, cup=memory.cup or event.cup)
            if event.first:  # the press, if any, was for this bank
                return Ruling(replace(memory, press=None), event.first, (Recheck(),))
            return _settle(memory, game)
        case Recheck():
            return _settle(memory, game)


def follow(memory: Memory, throw: Dice) -> Memory:
    """People have changed the last throw. Pass no dice if it is another throw altogether."""
    if not throw or len(throw) != len(memory.throw):
        return replace(memory, throw=(), lying=(), spare=())
    wrong = without(memory.throw, throw)
    lying = tuple((die, UNKNOWN if face in wrong else face) for die, face in memory.lying)
    return replace(memory, throw=throw, lying=lying)


def _settle(memory: Memory, game: Game) -> Ruling:
    """Score the held throw or ask about it. With nothing held, let what was waiting through."""
    held, moves = memory.held, tuple[Move, ...]()
    if held and game.winner is None:
        while held.knocked and len(held.dice) > 1 and len({d.face for d in held.dice}) == 1:
            held = without_keeper(held, held.dice[0])
        verdict = weigh(held, memory, game)
        if not isinstance(verdict, Throw):
            return Ruling(replace(memory, held=held, question=verdict))
        lying = tuple((die.id, die.face) for die in held.dice)
        memory, moves = replace(memory, throw=verdict.dice, lying=lying, spare=()), (verdict,)
    waiting = () if memory.press is None else (Press(memory.press),)
    cleared = replace(memory, held=None, question=None, backlog=(), press=None)
    return Ruling(
        cleared, moves, waiting + memory.backlog, held.sighting if held and moves else None
    )


def _press(memory: Memory, game: Game, press: Press) -> Ruling:
    question = memory.question
    played_on = any(isinstance(each, Sighting) and each.arrivals for each in memory.backlog)
    if question and question.kind in ABOUT_THE_BANK and not played_on:
        return (
            rule(memory, game, question.answers[0]) if game.can_bank else Ruling(memory, (Bank(),))
        )
    if memory.backlog:
        return Ruling(replace(memory, backlog=(*memory.backlog, press)[:MAX_BACKLOG]))
    if question or press.moving:
        return Ruling(replace(memory, press=memory.press or press.time))
    return Ruling(memory, (Bank(),))


def _see(memory: Memory, game: Game, sighting: Sighting) -> Ruling:
    if game.winner is not None:
        return Ruling(memory)
    if memory.held and memory.question:
        return _see_while_asking(memory, memory.held, memory.question.kind, game, sighting)
    if memory.press is not None and sighting.began is not None and memory.press < sighting.began:
        return Ruling(replace(memory, press=None), (Bank(),), (sighting,))

    fresh = sighting.arrivals
    if memory.cup:  # under a cup, a die that lands on the same face looks as if it was pushed
        fresh += tuple(die for die in sighting.dice if die.change == "moved")
    knocked = _knocked(memory, game, sighting)
    memory = _look_over(memory, sighting, fresh)
    if not fresh:
        return _settle(memory, game)
    if _are_keepers(memory, game, fresh):
        return _settle(_put_back(memory, fresh), game)

    open_points: set[Kind] = {"obscured"} if sighting.obscured else set()
    if not _any_rolled(fresh) and (not memory.cup or _were_picked_up(memory, fresh)):
        open_points.add("unseen")
    held = Held(fresh, sighting, frozenset(open_points), knocked)
    roll = game.open_roll
    if roll and knocked and len(fresh) + len(memory.lying) + len(knocked) == len(roll.dice):
        held = replace(held, knocked=(), kept_too=knocked)  # they were knocked out of view
    return _settle(replace(memory, held=held), game)


def _any_rolled(dice: tuple[Seen, ...]) -> bool:
    return any(die.change == "rolled" for die in dice)


def _lifted(memory: Memory) -> Dice:
    """The faces of the last throw's dice that are out of view."""
    return without(memory.throw, memory.lying_faces)


def _were_picked_up(memory: Memory, dice: tuple[Seen, ...]) -> bool:
    return Counter(die.face for die in dice) <= Counter(_lifted(memory) + memory.spare)


def _look_over(memory: Memory, sighting: Sighting, fresh: tuple[Seen, ...]) -> Memory:
    """Note which dice have gone."""
    present = {die.id for die in sighting.dice if die not in fresh}
    ours = dict(memory.lying)
    gone = tuple(die.face for die in memory.view if die.id not in present and die.id not in ours)
    return replace(
        memory,
        view=sighting.dice,
        lying=tuple(entry for entry in memory.lying if entry[0] in present),
        spare=(memory.spare + gone)[-ALL_DICE:],
    )


def _knocked(memory: Memory, game: Game, sighting: Sighting) -> Dice:
    """Keepers that went missing as the new dice rolled, and so may be among them."""
    if not _any_rolled(sighting.arrivals) or not (game.turn or game.offer):
        return ()
    ours, present = dict(memory.lying) if game.turn else {}, {die.id for die in sighting.dice}
    gone = [die.id for die in memory.view if die.id not in present | sighting.taken]
    # Once the others are in the hand, a keeper that vanishes unseen was most likely hit.
    ready = len(memory.lying) < len(memory.throw) and could_be_kept(memory.lying_faces, game)
    if not ready or len(sighting.arrivals) - len(gone) not in game.next_sizes:
        gone = [die for die in gone if die in sighting.knocked]
    return tuple(ours.get(die, UNKNOWN) for die in gone)


def _are_keepers(memory: Memory, game: Game, fresh: tuple[Seen, ...]) -> bool:
    """Are these dice being put down, rather than thrown?"""
    if len(fresh) >= ALL_DICE or not memory.throw:
        return False
    if not could_be_kept(memory.lying_faces, game):  # a die that did not score lies untouched
        scorers = max((len(without(k.dice, memory.lying_faces)) for k in game.keeps), default=0)
        return not _any_rolled(fresh) or len(fresh) <= scorers
    if _any_rolled(fresh) or not game.keeps or (memory.cup and len(fresh) in game.next_sizes):
        return False
    return _were_picked_up(memory, fresh) and could_be_kept(
        _put_back(memory, fresh).lying_faces, game
    )


def _put_back(memory: Memory, dice: tuple[Seen, ...]) -> Memory:
    """Tie dice that were put down to the ones picked up: by face, or else by elimination."""
    lifted, spare, lying, turned = list(_lifted(memory)), list(memory.spare), [], []
    for die in dice:
        if die.face in lifted:
            lifted.remove(die.face)
            lying.append((die.id, die.face))
        elif die.face in spare:
            spare.remove(die.face)
        else:
            turned.append(die.id)
    if len(turned) < len(lifted):
        # Some are still in the hand, so a face that matches may be a keeper that was turned.
        lifted = [UNKNOWN] * len(lifted)
    lying += zip(turned, lifted, strict=False)
    together = (*memory.lying, *lying)[: len(memory.throw)]
    return replace(memory, lying=together, spare=tuple(spare))


def _see_while_asking(
    memory: Memory, held: Held, kind: Kind, game: Game, sighting: Sighting
) -> Ruling:
    now, fresh = {die.id: die for die in sighting.dice}, sighting.arrivals
    remaining = [die for die in held.dice if die.id in now]
    disturbed = any(die.id > 0 and die.id not in now and not die.doubt for die in held.dice)
    afresh = replace(memory, held=None, question=None, backlog=())

    if disturbed and kind in LASTING or memory.backlog:
        played_on = any(isinstance(each, Press) or each.arrivals for each in memory.backlog)
        all_again = _any_rolled(fresh) and len(fresh) == len(held.dice) and not remaining
        if all_again and not played_on and kind not in ABOUT_THE_BANK:
            return Ruling(replace(afresh, view=()), then=(sighting,))
        return Ruling(replace(memory, backlog=(*memory.backlog, sighting)[:MAX_BACKLOG]))
    if kind == "unseen" and _any_rolled(fresh):
        return Ruling(_put_back(afresh, tuple(remaining)), then=(sighting,))
    if disturbed and not remaining:
        return Ruling(replace(afresh, view=()), then=(sighting,))

    memory = _look_over(memory, sighting, fresh)
    if disturbed and fresh:
        return _settle(replace(memory, held=Held(fresh, sighting, frozenset({"again"}))), game)
    if kind == "obscured" and not sighting.obscured:
        clear = Held(held.dice + fresh, sighting, held.open_points - {"obscured"}, held.knocked)
        return _settle(replace(memory, held=clear), game)
    # A doubtful die that was straightened where it lies can be read now.
    dice = tuple(now.get(die.id, die) if die.doubt else die for die in held.dice)
    if disturbed or not fresh and [d.doubt for d in dice] == [d.doubt for d in held.dice]:
        return Ruling(memory)
    replaced = [die for die in dice if die.doubt and die.id not in now][: len(fresh)]
    dice = tuple(die for die in dice if die not in replaced) + fresh
    return _settle(replace(memory, held=replace(held, dice=dice, sighting=sighting)), game)
