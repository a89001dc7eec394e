"""A game with its id and date: the unit that is stored, exported and imported."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Annotated, Any

from scorekeeper.errors import Illegal, Malformed
from scorekeeper.game import moves
from scorekeeper.game.log import Log
from scorekeeper.game.moves import Move
from scorekeeper.game.state import RULINGS, Game
from scorekeeper.rules.house import Rules
from scorekeeper.schema import Text, Whole, parse, wrong
from scorekeeper.wording import say, shown

MAX_MOVES = 50_000  # that a game takes in play, or from a file


def _moment(value: object, name: str) -> str:
    text = value if isinstance(value, str) and value.isascii() else ""
    try:
        datetime.fromisoformat(text)
    except ValueError:
        raise Malformed(say("input.date", value=shown(value)), field=name) from None
    return text


@dataclass(frozen=True)
class _Heading:
    id: Annotated[str, Text("[0-9a-f]{32}", "input.game_id")]
    started: Annotated[str, _moment]
    players: Annotated[object, lambda value, _: value]  # checked as the game begins
    rules: Annotated[Rules, lambda value, _: Rules.from_json(value)]
    rulings: Annotated[int, Whole(1, 2**31)] = 1


@dataclass(frozen=True)
class SavedGame:
    id: str
    started: str  # ISO 8601, for people to read: a Pi's clock is too unreliable to order by
    log: Log

    @property
    def game(self) -> Game:
        return self.log.game

    def play(self, move: Move) -> "SavedGame":
        return self.continued(self.log.play(move))

    def continued(self, log: Log) -> "SavedGame":
        if len(log.moves) > MAX_MOVES:
            raise Illegal(say("log.too_long", most=MAX_MOVES))
        return replace(self, log=log)

    def heading(self) -> dict[str, Any]:
        start = self.log.start
        players = [
            {"name": each.name, "computer": each.computer} if each.computer else each.name
            for each in start.players
        ]
        return {
            "id": self.id,
            "started": self.started,
            "players": players,
            "rules": start.rules.to_json(),
            "rulings": start.rulings,
        }

    def to_json(self) -> dict[str, Any]:
        return {**self.heading(), "moves": [moves.to_json(move) for move in self.log.moves]}

    @classmethod
    def restore(cls, heading: object, stored: Iterable[Any]) -> "SavedGame":
        """Every move that can be read is kept, whether or not it fits."""
        given = parse(_Heading, heading, "game")
        if given.rulings > RULINGS:
            raise Malformed(say("log.newer_rulings"))
        log = Log.begin(given.players, given.rules, given.rulings)
        return cls(given.id, given.started, log.replay(map(moves.from_json, stored)))

    @classmethod
    def from_json(cls, value: object) -> "SavedGame":
        heading = dict(value) if isinstance(value, dict) else value
        stored = heading.pop("moves", None) if isinstance(heading, dict) else []
        if not isinstance(stored, list) or len(stored) > MAX_MOVES:
            raise wrong("moves", stored, say("input.list_of_at_most", most=MAX_MOVES))
        return cls.restore(heading, stored)
