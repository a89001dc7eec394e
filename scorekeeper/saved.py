"""A game with its id and dates: the unit that is stored, exported and imported."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import count
from typing import Any

from scorekeeper import checks, moves
from scorekeeper.errors import Malformed, Refusal
from scorekeeper.moves import Move
from scorekeeper.record import Record
from scorekeeper.rules import Rules
from scorekeeper.state import Game

MAX_MOVES = 50_000  # in a game that is read from a file


@dataclass(frozen=True)
class Saved:
    id: str
    started: str  # ISO 8601, for people to read: a Pi's clock is too unreliable to order by
    record: Record

    @property
    def game(self) -> Game:
        return self.record.game

    def play(self, move: Move) -> "Saved":
        return replace(self, record=self.record.play(move))

    def heading(self) -> dict[str, Any]:
        start = self.record.start
        return {
            "id": self.id,
            "started": self.started,
            "players": [player.name for player in start.players],
            "rules": start.rules.to_json(),
        }

    def to_json(self) -> dict[str, Any]:
        return {**self.heading(), "moves": [moves.to_json(move) for move in self.record.moves]}

    def summary(self) -> dict[str, Any]:
        """The result, stored beside the log so that a list of games replays none of them."""
        return {
            "id": self.id,
            "started": self.started,
            "players": [{"name": each.name, "total": each.total} for each in self.game.players],
            "winner": self.game.winner,
        }

    @classmethod
    def salvage(cls, facts: dict[int, Any]) -> "Saved | None":
        """From a heading, numbered 0, and moves: the game up to its first unusable move."""
        saved = None
        with suppress(KeyError, TypeError, Refusal):
            saved = cls.from_json({**facts[0], "moves": []})
            for number in count(1):
                saved = saved.play(moves.from_json(facts[number]))
        return saved

    @classmethod
    def from_json(cls, value: object) -> "Saved":
        given = checks.mapping(value, "a game", ("id", "started", "players", "rules", "moves"))
        game_id, started, log = given.get("id"), given.get("started"), given.get("moves")
        if not isinstance(game_id, str) or not re.fullmatch(r"[0-9a-f]{32}", game_id):
            raise Malformed("A game's id must be 32 hexadecimal digits.")
        try:
            datetime.fromisoformat(
                started if isinstance(started, str) and started.isascii() else ""
            )
        except ValueError:
            raise Malformed(f"{checks.shown(started)} is not a date and time.") from None
        if not isinstance(log, list) or len(log) > MAX_MOVES:
            raise Malformed(f"A game's moves must be a list of at most {MAX_MOVES:,}.")
        record = Record.begin(given.get("players"), Rules.from_json(given.get("rules")))
        return cls(game_id, given["started"], record.replay(tuple(map(moves.from_json, log))))
