"""Routes for past games: lists, score sheets, the family's figures, export and import."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, TypedDict

from flask import Blueprint, Response, abort, current_app, request

from scorekeeper.errors import Malformed
from scorekeeper.figures import records
from scorekeeper.figures.book import CareerRow, Rivalry
from scorekeeper.figures.fairness import Fairness, fairness
from scorekeeper.figures.result import Placing
from scorekeeper.game.names import check_name
from scorekeeper.game.saved import SavedGame
from scorekeeper.storage import backup, spreadsheet
from scorekeeper.view.state import SheetJson, StateJson, sheet, state
from scorekeeper.wording import say
from web import body
from web.context import context, zero

routes = Blueprint("history", __name__, url_prefix="/api")
PAGE = 20
MAX_DOWNLOADS = 4  # each holds one of the server's threads for as long as its client takes
MAX_IMPORTS = 1


class SeatJson(Placing):
    colour: int | None


class CareerJson(CareerRow):
    colour: int | None


class RegularJson(TypedDict):
    name: str
    colour: int


class Listed(TypedDict):
    position: int
    id: str
    started: str
    players: list[SeatJson]
    winner: int | None
    solo: bool


class Games(TypedDict):
    games: list[Listed]
    next: int | None
    current: str | None


class Figures(TypedDict):
    players: list[CareerJson]
    dice: Fairness
    records: list[records.Held]
    head_to_head: list[Rivalry]
    regulars: list[RegularJson]


class Feats(TypedDict):
    records: list[records.Broken]
    solo: records.Solo | None


@dataclass(frozen=True)
class Person:
    name: Annotated[str, check_name]


@routes.after_app_request
def note_warning_shown(response: Response) -> Response:
    """Every page carries the archive's warning."""
    if response.status_code == 200 and response.mimetype == "text/html":
        context().table.archive.warning_shown()
    return response


@routes.get("/games")
def games() -> Games:
    before = request.args.get("before")
    if before is not None and not (before.isdecimal() and len(before) < 18):
        raise Malformed(say("history.bad_page"))
    table = context().table
    found = table.archive.results(PAGE + 1, int(before) if before else None)
    listed = [
        Listed(
            position=position,
            id=result["id"],
            started=result["started"],
            players=[
                SeatJson(**p, colour=table.archive.colour(p["name"])) for p in result["players"]
            ],
            winner=result["winner"],
            solo=result["solo"],
        )
        for position, result in found[:PAGE]
    ]
    saved, more = table.snapshot.saved, len(found) > PAGE
    return Games(
        games=listed, next=found[PAGE - 1][0] if more else None, current=saved.id if saved else None
    )


def _game(game_id: str) -> SavedGame:
    saved = context().table.snapshot.saved
    return saved if saved and saved.id == game_id else context().table.archive.load(game_id)


@routes.get("/games/<game_id>")
def score_sheet(game_id: str) -> SheetJson:
    version = context().table.snapshot.version  # first, so that it is never newer than the game
    return sheet(_game(game_id), version, zero())


@routes.get("/games/<game_id>/records")
def feats(game_id: str) -> Feats:
    game, others = _game(game_id).game, context().table.archive.book(without=game_id)
    return Feats(records=records.broken(game, others), solo=records.solo(game, others))


@routes.post("/games/<game_id>/resume")
def resume(game_id: str) -> StateJson:
    return state(context().table.resume(game_id), zero())


@routes.delete("/games/<game_id>")
def delete(game_id: str) -> dict[str, str]:
    context().table.delete(game_id)
    return {"deleted": game_id}


@routes.get("/stats")
def figures() -> Figures:
    archive = context().table.archive
    book = archive.figures()
    return Figures(
        players=[
            CareerJson(**row, colour=archive.colour(row["name"])) for row in book.career_rows()
        ],
        dice=fairness(book.faces),
        records=records.held(book),
        head_to_head=book.rivalries(),
        regulars=[RegularJson(name=each.name, colour=each.colour) for each in archive.regulars()],
    )


@routes.post("/regulars/forget")
def forget() -> dict[str, str]:
    name = body.read(Person).name
    context().table.archive.forget_regular(name)
    return {"forgotten": name}


def _take_place(kind: str, places: int) -> Callable[[], None]:
    """One of a few places for long work, so that threads are left for moves. Gives its release."""
    all_places: dict[str, threading.Semaphore] = current_app.extensions
    free = all_places.setdefault(kind, threading.Semaphore(places))
    if not free.acquire(blocking=False):
        abort(503, say("backup.busy"))
    return free.release


def _download(pieces: Iterator[str], name: str, mimetype: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    response = Response(pieces, mimetype=mimetype, headers=headers)
    response.call_on_close(_take_place("downloads", MAX_DOWNLOADS))
    return response


@routes.get("/export.json")
def export_json() -> Response:
    return _download(context().table.archive.export(), "ten-thousand.json", "application/json")


@routes.get("/export.csv")
def export_csv() -> Response:
    pieces = spreadsheet.as_csv(context().table.archive.games())
    return _download(pieces, "ten-thousand.csv", "text/csv")


@routes.post("/import")
def restore() -> dict[str, object]:
    release = _take_place("imports", MAX_IMPORTS)
    try:
        table, file = context().table, body.file(backup.MAX_BYTES, say("backup.name"))
        imported = table.restore(backup.Backup(file, known=table.archive.known))
    finally:
        release()
    remarks = imported.remarks()
    return {"added": imported.games, "remarks": remarks} if remarks else {"added": imported.games}
