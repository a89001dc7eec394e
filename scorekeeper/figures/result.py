"""What one game comes to. It is stored beside the log, so lists and figures replay nothing."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TypedDict

from scorekeeper.game.saved import SavedGame
from scorekeeper.game.state import Game, Player, Turn
from scorekeeper.rules.dice import FACES

EDITION = 3  # rises when results are counted differently, so that stored ones are worked out again
MAX_PEOPLE = 100  # of one game, counting those who came and went


class Placing(TypedDict):
    name: str
    total: int


class Part(TypedDict):
    """One person's share of a game. Computer players have none."""

    name: str
    total: int
    won: bool
    turns: int
    points: int  # after wipes and penalties
    zeros: int
    best: int
    loss: int
    placed: bool  # the outcome is theirs; not so if somebody else took over their seat


class Result(TypedDict):
    edition: int
    id: str
    started: str
    players: list[Placing]
    winner: int | None
    target: int
    solo: bool
    seat_shared: bool  # the winner took over a seat or had an adjustment: no record for turns
    people: list[Part]
    faces: list[int]  # of real dice


class Swing(NamedTuple):
    turn: Turn
    name: str  # of the person who took it
    gain: int  # what the total changed by
    thrown: int  # its points, unless they were set by hand
    loss: int  # the points at risk that were thrown away, and what the total fell by


def _thrown_away(turn: Turn) -> int:
    """Points that are taken over become a player's own only once a throw has scored."""
    if turn.ending in ("zero", "wipe") and any(each.outcome == "scored" for each in turn.throws):
        return turn.throws[-1].carried
    return 0


def swings(game: Game) -> Iterator[Swing]:
    """For each turn that a person has finished."""
    for turn, gain, _ in game.lines():
        if isinstance(turn, Turn) and turn.ending and not turn.player.computer:
            thrown = 0 if turn.ending == "set" else turn.points
            yield Swing(
                turn, game.name_of(turn.player), gain, thrown, _thrown_away(turn) + max(-gain, 0)
            )


def is_solo(game: Game) -> bool:
    return len({p.id for p in game.players} | {turn.player.id for turn in game.turns}) == 1


def is_shared(game: Game, seat: Player) -> bool:
    """Whether some of this seat's total is not the work of whoever has it now."""
    own = (turn for turn in game.turns if turn.player.id == seat.id)
    adjusted = any(each.player.id == seat.id for each in game.adjustments)
    return adjusted or any(game.name_of(turn.player) != seat.name for turn in own)


def _part(name: str, total: int = 0, won: bool = False, placed: bool = False) -> Part:
    return Part(
        name=name, total=total, won=won, placed=placed, turns=0, points=0, zeros=0, best=0, loss=0
    )


def result_of(saved: SavedGame) -> Result:
    game = saved.game
    winner = None if game.winner is None else game.players[game.winner]
    have_played = {turn.player.id for turn in game.turns}
    seats = game.players + tuple(each for each in game.departed if each.id in have_played)
    people = {
        (seat.id, seat.name): _part(seat.name, seat.total, seat is winner, placed=True)
        for seat in seats
        if not seat.computer
    }
    for turn, name, gain, thrown, loss in swings(game):
        part = people.setdefault((turn.player.id, name), _part(name))
        part["turns"] += 1
        part["points"] += gain
        part["zeros"] += 1 if turn.ending == "zero" else 0
        part["best"], part["loss"] = max(part["best"], thrown), max(part["loss"], loss)
    real = (turn for turn in game.all_turns if not turn.player.computer)
    faces = Counter(face for turn in real for throw in turn.throws for face in throw.dice)
    return Result(
        edition=EDITION,
        id=saved.id,
        started=saved.started,
        players=[Placing(name=each.name, total=each.total) for each in game.players],
        winner=game.winner,
        target=game.rules.target,
        solo=is_solo(game),
        seat_shared=bool(winner and is_shared(game, winner)),
        people=list(people.values())[:MAX_PEOPLE],
        faces=[faces[face] for face in FACES],
    )
