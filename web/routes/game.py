"""Routes for the game on the table: its state, its moves and the referee's question."""

from dataclasses import dataclass
from typing import Annotated

from flask import Blueprint, abort

from scorekeeper.game import moves
from scorekeeper.game.names import Seats, check_distinct
from scorekeeper.rules.house import Rules
from scorekeeper.schema import Whole, parse, wrong
from scorekeeper.view.doubts import QuestionJson, question_json
from scorekeeper.view.preview import PreviewJson, preview
from scorekeeper.view.state import SheetJson, StateJson, sheet, state
from scorekeeper.view.status import StatusJson, status_json
from scorekeeper.wording import say
from web import body
from web.context import context, zero

routes = Blueprint("game", __name__, url_prefix="/api")
Count = Annotated[int, Whole(0, 2**62)]


@dataclass(frozen=True, kw_only=True)
class Versioned:
    version: Count | None = None


@dataclass(frozen=True, kw_only=True)
class NewGame(Versioned):
    players: Seats
    rules: Annotated[Rules, lambda value, _: Rules.from_json(value)] | None = None
    shuffle: bool = False
    head_starts: tuple[moves.SignedPoints, ...] = ()

    def __post_init__(self) -> None:
        if len(self.head_starts) > len(self.players):
            expected = say("input.list_of_at_most", most=len(self.players))
            raise wrong("head_starts", self.head_starts, expected)


@dataclass(frozen=True, kw_only=True)
class Rematch(Versioned):
    rotate: bool = False
    shuffle: bool = False


@dataclass(frozen=True)
class Pausing:
    paused: bool


@dataclass(frozen=True)
class Answer:
    id: Count
    answer: Count


def _move(kind: str) -> tuple[moves.Move, int | None]:
    if kind not in moves.BY_PEOPLE:
        abort(404)
    given = body.parsed()
    version = parse(Versioned, {"version": given.pop("version", None)}, "request").version
    if kind == "rules" and given.get("rules") is not None:
        given["rules"] = context().table.snapshot.require().game.rules.with_changes(given["rules"])
    return moves.from_json({**given, "move": kind}), version


@routes.post("/games")
def start() -> StateJson:
    given = body.read(NewGame)
    check_distinct(given.players)
    options = given.rules, given.version, given.shuffle, given.head_starts
    return state(context().table.start(given.players, *options), zero())


@routes.post("/game/rematch")
def rematch() -> StateJson:
    given = body.read(Rematch)
    return state(context().table.rematch(given.version, given.rotate, given.shuffle), zero())


@routes.get("/game")
def current() -> StateJson:
    return state(context().table.snapshot, zero())


@routes.post("/game/<kind>")
def play(kind: str) -> StateJson:
    return state(context().table.tap(*_move(kind)), zero())


@routes.post("/games/<game_id>/<kind>")
def amend(game_id: str, kind: str) -> SheetJson:
    return sheet(*context().table.amend(game_id, *_move(kind)), zero())


@routes.post("/games/<game_id>/preview/<kind>")
def try_out(game_id: str, kind: str) -> PreviewJson:
    move, _ = _move(kind)
    before, after, version = context().table.preview(game_id, move)
    return preview(before.game, after.game, move, version)


@routes.get("/status")
def status() -> StatusJson:
    return status_json(context().table.snapshot.status, zero())


@routes.post("/pause")
def pause() -> StatusJson:
    return status_json(context().table.pause(body.read(Pausing).paused).status, zero())


@routes.get("/question")
def question() -> dict[str, QuestionJson | None]:
    return {"question": question_json(context().table.snapshot.status.question, zero())}


@routes.post("/question")
def answer() -> StatusJson:
    given = body.read(Answer)
    return status_json(context().table.answer(given.id, given.answer).status, zero())
