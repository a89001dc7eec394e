"""Routes for the coach: advice, the chances of winning, and a game's review."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypedDict, TypeVar

from flask import Blueprint

from scorekeeper.coach.advice import Advice, ForWinning, advise, advise_on_offer
from scorekeeper.coach.chances import are_reliable
from scorekeeper.coach.hindsight import chances_by_id, chances_by_turn
from scorekeeper.coach.review import Review, review
from scorekeeper.game.saved import SavedGame
from scorekeeper.game.state import Game
from web import body
from web.context import context

routes = Blueprint("coach", __name__, url_prefix="/api")
CHANCES = "chances"  # the preference, and the event that tells the pages of it
T = TypeVar("T")


class _Latest(Generic[T]):
    """Many screens ask the same thing at once; one works it out, and the others wait for that."""

    def __init__(self, work: Callable[[Game], T]) -> None:
        self._work, self._lock = work, threading.Lock()
        self._known: tuple[object, T] | None = None

    def __call__(self, saved: SavedGame) -> T:
        key = saved.id, len(saved.log.moves), saved.game.players, saved.game.turn
        with self._lock:
            if not self._known or self._known[0] != key:
                self._known = key, self._work(saved.game)
            return self._known[1]


_advice, _offer, _review = _Latest(advise), _Latest(advise_on_offer), _Latest(review)
_chances, _chart = _Latest(chances_by_id), _Latest(chances_by_turn)


@dataclass(frozen=True)
class Showing:
    shown: bool


class AdviceJson(Advice):
    version: int


class OfferAdviceJson(TypedDict):
    win: ForWinning
    version: int


class ChancesJson(TypedDict):
    shown: bool
    reliable: bool  # if not, the game on the table gets none
    version: int
    chances: list[float] | None  # by seat


class LineJson(TypedDict):
    player: int
    name: str
    chances: list[float]  # before each turn of the game, and now


def _is_reliable(game: Game) -> bool:
    return are_reliable(game.rules, len(game.players))


def _was_reliable(game: Game) -> bool:
    """Under all the rules that it has been played by."""
    earlier = {turn.rules for turn in game.turns}
    return _is_reliable(game) and all(are_reliable(each, len(game.players)) for each in earlier)


def _is_shown() -> bool:
    return context().table.archive.preference(CHANCES) is True


@routes.get("/game/advice")
def advice() -> AdviceJson:
    snapshot = context().table.snapshot
    return {**_advice(snapshot.require()), "version": snapshot.version}


@routes.get("/game/advice/offer")
def offer() -> OfferAdviceJson:
    snapshot = context().table.snapshot
    return {"win": _offer(snapshot.require()), "version": snapshot.version}


@routes.get("/chances")
def chances() -> ChancesJson:
    snapshot, shown = context().table.snapshot, _is_shown()
    saved, by_seat = snapshot.saved, None
    reliable = not saved or _is_reliable(saved.game)
    if shown and reliable and saved and len(saved.game.players) > 1:
        by_seat = [round(_chances(saved)[player.id], 4) for player in saved.game.players]
    return {"shown": shown, "reliable": reliable, "version": snapshot.version, "chances": by_seat}


@routes.post("/chances")
def show_chances() -> ChancesJson:
    context().table.archive.remember(CHANCES, body.read(Showing).shown)
    context().streams.publish(CHANCES, now := chances())
    return now


@routes.get("/games/<game_id>/chances")
def chart(game_id: str) -> dict[str, list[LineJson]]:
    """No lines unless the table wants them, and they can be relied on."""
    saved = context().table.archive.load(game_id)
    everyone = saved.game.players + saved.game.departed
    if not _is_shown() or len(everyone) == 1 or not _was_reliable(saved.game):
        return {"players": []}
    by_turn = _chart(saved)
    return {
        "players": [
            {
                "player": player.id,
                "name": player.name,
                "chances": [round(each.get(player.id, 0), 4) for each in by_turn],
            }
            for player in everyone
        ]
    }


@routes.get("/games/<game_id>/review")
def reviewed(game_id: str) -> dict[str, list[Review]]:
    return {"players": _review(context().table.archive.load(game_id))}
