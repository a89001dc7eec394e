"""The facts that a game's log is made of, and their JSON form."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from scorekeeper.errors import Malformed
from scorekeeper.game.names import Seats
from scorekeeper.rules.dice import ALL_DICE, STEP, Dice, Face
from scorekeeper.rules.house import Rules
from scorekeeper.schema import Text, Whole, parse, plain
from scorekeeper.wording import say, shown

MAX_ID = 1_000_000
MAX_TURN_SCORE = 1_000_000
Id = Annotated[int, Whole(0, MAX_ID)]
Size = Annotated[int, Whole(0, 2 * ALL_DICE)]
Code = Annotated[str, Text("[a-z_]{0,24}", "input.code")]
_turn_score = Whole(0, MAX_TURN_SCORE, STEP)
SignedPoints = Annotated[int, Whole(-MAX_TURN_SCORE, MAX_TURN_SCORE, STEP)]


@dataclass(frozen=True)
class ThrowDice:
    dice: Dice
    kept: Dice | None = None  # what was seen to be kept from the throw before
    virtual: bool = False  # a computer's; the log sets it, so that such dice never go to a person


@dataclass(frozen=True)
class KeepDice:
    dice: Dice


@dataclass(frozen=True)
class Bank:
    pass


@dataclass(frozen=True)
class Pass:
    """The dice went on with no press: bank the turn in play, or else end it with 0."""


@dataclass(frozen=True)
class Skip:
    """The current player misses a turn. With `to`, so does everyone up to that player."""

    to: Id | None = None


@dataclass(frozen=True)
class SetScore:
    """A turn is over, and worth these points.

    A request that names no turn means the one in play. The log names it, and fills in the rest.
    With no turn in play, the score is a turn of its own.
    """

    points: Annotated[int, lambda value, _: _turn_score(value, "turn_score")]
    turn: Id | None = None
    last: Id | None = None  # the turn's last move; formats 1 and 2 did not note it
    in_turn: bool = False  # it counts from the end of the turn, and not only from now
    ends: Id | None = None  # in format 2, the turn that was in play


@dataclass(frozen=True)
class SetTurn:
    """A turn is this player's, and the later ones follow on.

    A request that names no turn means the one in play, and the log names it. A turn that has not
    begun goes by the id of this move.
    """

    player: Id
    turn: Id | None = None


@dataclass(frozen=True)
class Adjust:
    """Adds points to a total, or takes them off."""

    player: Id
    points: SignedPoints

    def __post_init__(self) -> None:
        if not self.points:
            raise Malformed(say("input.no_adjustment"), field="points")


@dataclass(frozen=True)
class ChangeRules:
    """The turn in play and all later ones are scored by these rules."""

    rules: Annotated[Rules, lambda value, _: Rules.from_json(value)]


@dataclass(frozen=True)
class Seat:
    """Everyone who plays on, in order."""

    players: Seats


Playing = ThrowDice | KeepDice | Bank  # what only the player whose turn it is may do
ByHand = SetScore | SetTurn | Seat | Adjust | ChangeRules
Step = Playing | Pass | Skip | ByHand  # what the rules of play take


@dataclass(frozen=True)
class Explanation:
    """What one rest or press may have been. With no dice, no pass and no bank, it was nothing."""

    why: Code  # what it assumes above all; the wording has a label for each
    dice: Dice | None = None
    kept: Dice | None = None
    passes: bool = False  # the turn in play had ended before it
    banks: bool = False
    face: Face | None = None  # the one face that it had to guess
    player: Id | None = None  # whose turn these dice opened; anyone before them was skipped

    @property
    def steps(self) -> tuple[Step, ...]:
        steps: list[Step] = []
        if self.passes or self.player is not None:
            steps.append(Pass())  # between turns, this does nothing
        if self.player is not None:
            steps.append(Skip(self.player))
        if self.dice:
            steps.append(ThrowDice(self.dice, self.kept))
        if self.banks:
            steps.append(Bank())
        return tuple(steps)


@dataclass(frozen=True)
class Doubt:
    """What the referee was unsure of."""

    kind: Code
    seen: Size = 0
    expected: tuple[Size, ...] = ()
    where: Code = ""


@dataclass(frozen=True)
class Verdict:
    """The referee's explanations of one rest or press, and the one that it takes.

    While it is "asked", nothing of it counts. Later play only adds explanations, so an answer
    that is on its way still names the right one. A change to earlier play removes the illegal ones.
    """

    explanations: tuple[Explanation, ...]
    taken: Id = 0
    standing: Literal["clear", "marked", "asked", "confirmed"] = "clear"
    doubt: Doubt | None = None
    close: tuple[Id, ...] = ()  # the other explanations that are nearly as likely
    throw: Id | None = None  # the earlier move that this revises
    order: tuple[Id, ...] = ()  # while it is asked: those that nobody has said no to, best first

    def __post_init__(self) -> None:
        if self.taken >= len(self.explanations) or (self.is_open and not self.doubt):
            raise Malformed(say("input.verdict"))

    @property
    def explanation(self) -> Explanation:
        return self.explanations[self.taken]

    @property
    def is_open(self) -> bool:
        return self.standing in ("marked", "asked")


@dataclass(frozen=True)
class Pick:
    """People say which of a verdict's explanations is true."""

    throw: Id
    answer: Id


@dataclass(frozen=True)
class Correct:
    dice: Dice
    throw: Id | None = None  # the last throw, unless one is named


@dataclass(frozen=True)
class HandOver:
    """The turn was banked before this throw, which was the next player's first."""

    throw: Id | None = None


@dataclass(frozen=True)
class Stray:
    """A throw was not part of the game. Later turns go to whoever then had the dice."""

    throw: Id | None = None
    # If its turn has later throws, the log notes the turn's first and last moves, so that it stays.
    turn: Id | None = None
    last: Id | None = None


@dataclass(frozen=True)
class Undo:
    pass


Amendment = Pick | Correct | HandOver | Stray  # people's changes to an earlier throw
Move = Step | Amendment | Verdict | Undo

BY_PEOPLE: dict[str, type[Move]] = {
    "throw": ThrowDice,
    "keep": KeepDice,
    "bank": Bank,
    "undo": Undo,
    "correct": Correct,
    "hand-over": HandOver,
    "stray": Stray,
    "pick": Pick,
    "score": SetScore,
    "turn": SetTurn,
    "players": Seat,
    "adjust": Adjust,
    "rules": ChangeRules,
}
KINDS = BY_PEOPLE | {"verdict": Verdict, "pass": Pass, "skip": Skip}
_NAMES = {kind: name for name, kind in KINDS.items()}


def from_json(value: object) -> Move:
    """Read a move such as {"move": "throw", "dice": [1, 5, 3]}."""
    given = dict(value) if isinstance(value, dict) else {}
    name = given.pop("move", None)
    if not isinstance(name, str) or name not in KINDS:
        raise Malformed(say("input.no_such_move", name=shown(name)))
    kind: Any = KINDS[name]
    move: Move = parse(kind, given, "move")
    return move


def to_json(move: Move) -> dict[str, Any]:
    values = plain(move)
    if isinstance(move, Seat):  # scripts that read a backup find an id for every seat
        values["players"] = [{"id": None, **seat} for seat in values["players"]]
    return {"move": _NAMES[type(move)], **values}


def checked(move: Move) -> Move:
    """Whatever is stored must be readable again."""
    return from_json(to_json(move))


def is_about_the_past(move: Move) -> bool:
    """Only these may be made in a game that has left the table."""
    if isinstance(move, SetScore | SetTurn):
        return move.turn is not None
    return isinstance(move, Amendment | Adjust | Undo)
