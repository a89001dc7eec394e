"""What the table publishes. Each event holds the snapshot from just after it happened."""

from dataclasses import dataclass
from typing import Literal

from scorekeeper.game.moves import Move, Verdict
from scorekeeper.game.state import Game, Player, Throw, Turn
from scorekeeper.rules.dice import Dice
from scorekeeper.table.commands import Command
from scorekeeper.table.snapshot import Snapshot

HowAmended = Literal[
    "corrected",
    "score set",
    "turn given",
    "handed over",
    "removed",
    "picked",
    "confirmed",
    "revised",
    "adjusted",
    "rules changed",
]


@dataclass(frozen=True)
class Event:
    snapshot: Snapshot


@dataclass(frozen=True)
class Commanded(Event):
    """For recordings alone. It comes before the command is obeyed, and so does its snapshot."""

    command: Command
    time: float


@dataclass(frozen=True)
class GameChanged(Event):
    """The game on the table is not as it was. One command can give several of these."""


@dataclass(frozen=True)
class Started(GameChanged):
    resumed: bool = False


@dataclass(frozen=True)
class Cleared(GameChanged):
    """The game on the table was deleted."""


@dataclass(frozen=True)
class Thrown(GameChanged):
    throw: Throw
    turn: Turn  # that it belongs to; a zero has ended it
    assumed: Verdict | None = None  # when it is marked
    heard: bool = False  # its points have been called already, perhaps as a question


@dataclass(frozen=True)
class Kept(GameChanged):
    dice: Dice


@dataclass(frozen=True)
class Banked(GameChanged):
    """With `unpressed`, the dice were passed on; then the turn may have ended with nothing."""

    turn: Turn
    unpressed: bool = False


@dataclass(frozen=True)
class Marked(GameChanged):
    """The referee has assumed something about an earlier move, or that this one was nothing."""

    verdict: Verdict


@dataclass(frozen=True)
class Undone(GameChanged):
    move: Move  # that was reversed; a `Verdict` that was "asked" is an open question's dice
    before: Game


@dataclass(frozen=True)
class Amended(GameChanged):
    """A throw, a turn or a total counts differently. "revised" is the referee's own doing."""

    how: HowAmended
    turn: Turn | None  # as it now stands; None if it is gone
    before: Game
    revised: Game | None = None  # if the referee did it: without the play that made it do so


@dataclass(frozen=True)
class TurnGiven(GameChanged):
    """People have said whose turn it is."""


@dataclass(frozen=True)
class Skipped(GameChanged):
    player: Player


@dataclass(frozen=True)
class Reseated(GameChanged):
    """Players have joined, left, changed places or been renamed."""


@dataclass(frozen=True)
class Won(GameChanged):
    """Follows the event that ended the game, or that changed its winner."""

    in_doubt: bool  # a marked turn could change it


@dataclass(frozen=True)
class Asked(Event):
    """A question has opened, or puts another reading; it is in the snapshot's status."""


@dataclass(frozen=True)
class Refused(Event):
    """The button or the camera could not be obeyed. A page gets its own refusals as replies."""

    text: str


@dataclass(frozen=True)
class Prompt:
    """What a press would do next: skip the player whose turn it is, or bank enough to win."""

    about: Literal["standings", "skip", "bank"]
    text: str


@dataclass(frozen=True)
class Prompted(Event):
    prompt: Prompt


@dataclass(frozen=True)
class HistoryChanged(Event):
    """A game that is not on the table was imported, amended or deleted."""


@dataclass(frozen=True)
class StatusChanged(Event):
    """Something has changed that no other event tells of. Also a new listener's first event."""
