"""Decides what a game from elsewhere adds: nothing, more moves, or a second copy."""

import hashlib
import json
import time
from dataclasses import dataclass, field
from typing import NamedTuple

from scorekeeper.errors import Refusal
from scorekeeper.figures.result import Result
from scorekeeper.game import moves
from scorekeeper.game.saved import SavedGame
from scorekeeper.storage import order
from scorekeeper.storage.database import Store
from scorekeeper.storage.transcript import Transcript, compact
from scorekeeper.wording import joined, say

MOST_NAMED = 5  # altered games in a remark


@dataclass
class Imported:
    games: int = 0  # added or brought up to date
    copies: int = 0  # those of them that went on differently here, and are now kept twice
    rules: int = 0
    choices: int = 0  # preferences and regulars
    altered: list[Result] = field(default_factory=list)  # added, though changed in the file
    missing: int = 0  # games that were cut out of the file

    def remarks(self) -> list[str]:
        """What the number of games does not tell."""
        said = [_altered(self.altered)] if self.altered else []
        said += [say("backup.missing", count=self.missing)] if self.missing else []
        said += [say("backup.copies", count=self.copies)] if self.copies else []
        said += [say("backup.rules", count=self.rules)] if self.rules else []
        return said + ([say("backup.choices")] if self.choices and not self.games else [])


def _altered(results: list[Result]) -> str:
    def called(result: Result) -> str:
        names = [seat["name"] for seat in result["players"]]
        return say("backup.game", names=names, day=result["started"][:10])

    games = [called(result) for result in results[:MOST_NAMED]]
    more = ["…"] if len(results) > MOST_NAMED else []
    return say("backup.altered", count=len(results), games=joined(games + more, "; "))


class Match(NamedTuple):
    game: Transcript  # under the id that it has here
    is_news: bool
    is_copy: bool = False  # it went on differently here, so both are kept


def match(game: Transcript, store: Store) -> Match:
    """Where its id is taken by a game that went on differently, an earlier copy may fit it."""
    if not store.position(game.id):
        return Match(game, is_news=True)
    if found := _fit(game, store.transcript(game.id)):
        return found
    for other in store.ids_begun_at(game.result["started"]):
        if found := _fit(_with_id(game, other), store.transcript(other)):
            return found
    free = game.id
    while store.position(free):  # every scorekeeper gives a game's first copy the same id
        free = hashlib.sha256(free.encode()).hexdigest()[:32]
    return Match(_with_id(game, free), is_news=True, is_copy=True)


def _fit(theirs: Transcript, ours: Transcript) -> Match | None:
    pairs = zip(theirs.facts, ours.facts, strict=False)
    if all(one == other or _meaning(one) == _meaning(other) for one, other in pairs):
        return Match(theirs, is_news=len(theirs.facts) > len(ours.facts))
    return None


def _meaning(fact: str) -> object:
    """Formats differ in which defaults they spell out."""
    value = json.loads(fact)
    try:
        return moves.from_json(value) if "move" in value else SavedGame.restore(value, ())
    except Refusal:  # it is from a later version
        return value


def _with_id(game: Transcript, game_id: str) -> Transcript:
    heading = compact(json.loads(game.facts[0]) | {"id": game_id})
    return Transcript([heading, *game.facts[1:]], {**game.result, "id": game_id})


def position_by_date(game: Transcript, store: Store) -> int:
    """Just before any game that began here in the same second."""
    position = order.position_at(game.result["started"])
    on_table = store.position(store.head.current)
    if on_table and position > time.time() * order.PER_SECOND:
        position = on_table  # one of the clocks is wrong, and tonight's game is the later one
    return max(position - order.PER_SECOND, 0)
