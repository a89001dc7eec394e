"""A game's recording: how it stood when it came to the table, and every command since.

The referee is pure and starts afresh from the log, so the same commands give the same rulings.
A recording is JSON lines: an opening, then commands, and the score whenever it changes.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Annotated, Any

from scorekeeper.errors import Malformed, Refusal
from scorekeeper.game import moves
from scorekeeper.game.saved import SavedGame
from scorekeeper.game.state import Game
from scorekeeper.referee.sighting import Seconds
from scorekeeper.schema import Text, Whole, parse, plain
from scorekeeper.table import events
from scorekeeper.table.commands import CameraNews, Command, Hold, Pause, Play, Press, See
from scorekeeper.table.old_recordings import Upgrade
from scorekeeper.table.table import Table
from scorekeeper.wording import say

FORMAT = 3
Number = Annotated[int, Whole(-(2**62), 2**62)]


@dataclass(frozen=True)
class Opening:
    game: Annotated[SavedGame, lambda value, _: SavedGame.from_json(value)]
    format: Annotated[int, Whole(1, FORMAT)]


@dataclass(frozen=True)
class Score:
    totals: tuple[Number, ...]
    current: Number
    turn_points: Number

    @classmethod
    def of(cls, game: Game) -> "Score":
        return cls(tuple(each.total for each in game.players), game.current, game.turn_points)


@dataclass(frozen=True)
class Frame:
    """A picture beside the recording, which the tracker was given."""

    file: Annotated[str, Text(r"\d{8}-frame\.jpg", "recording.file_name")]
    area: Annotated[object, lambda value, _: value] = None


@dataclass(frozen=True)
class Line:
    time: Seconds
    what: Opening | Score | Frame | Command


KINDS: dict[str, Any] = {
    "opening": Opening,
    "score": Score,
    "frame": Frame,
    "see": See,
    "press": Press,
    "hold": Hold,
    "pause": Pause,
    "camera": CameraNews,
    "play": Play,
}
_NAMES = {kind: name for name, kind in KINDS.items()}


def as_line(entry: Line) -> bytes:
    match what := entry.what:
        case Opening(game):
            values = {"format": what.format, "game": game.to_json()}
        case Play(move):
            values = {"move": moves.to_json(move)}
        case _:
            values = plain(what)
    line = {"t": entry.time, "is": _NAMES[type(what)], **values}
    return json.dumps(line, separators=(",", ":")).encode() + b"\n"


@dataclass(frozen=True)
class _Head:
    t: Seconds
    kind: Annotated[str, Text("|".join(KINDS), "recording.kind")]


def entries(lines: Iterable[bytes]) -> Iterator[Line]:
    """A last line that a power cut has left unfinished is passed over."""
    upgrade = Upgrade(FORMAT)
    for number, line in enumerate(lines, 1):
        try:
            values = dict(json.loads(line))
            head = parse(
                _Head, {"t": values.pop("t", None), "kind": values.pop("is", None)}, "line"
            )
            if head.kind == "opening":
                upgrade = Upgrade(values.get("format", FORMAT))
            values = upgrade.line(values)
            yield Line(head.t, parse(KINDS[head.kind], values, head.kind))
        except Refusal as problem:
            raise Malformed(say("recording.bad_line", number=number, reason=problem)) from None
        except (ValueError, TypeError, RecursionError):
            if line.endswith(b"\n") and line.strip():
                raise Malformed(say("recording.not_json", number=number)) from None


def follow(table: Table, write: Callable[[Line], None]) -> Callable[[], None]:
    """Give `write` each entry as it comes, under the table's lock. Returns how to stop."""
    opened, paused = False, False

    def note(event: events.Event) -> None:
        nonlocal opened, paused
        saved, status = event.snapshot.saved, event.snapshot.status
        if not saved:
            return
        time = event.time if isinstance(event, events.Commanded) else table.clock()
        if isinstance(event, events.Started) or not opened:
            opened, paused = True, False
            write(Line(time, Opening(saved, FORMAT)))
            write(Line(time, CameraNews(status.camera_fault)))
            write(Line(time, See(status.phase)))
        if status.paused and not paused:  # a restart pauses with no command of its own
            write(Line(time, Pause(True)))
        paused = status.paused
        if isinstance(event, events.Commanded):
            command = event.command
            if isinstance(command, See) and command.sighting:
                command = replace(command, sighting=replace(command.sighting, picture=None))
            write(Line(time, command))
        elif isinstance(event, events.GameChanged):
            write(Line(time, Score.of(saved.game)))

    return table.subscribe(note)
