"""The pages that have no routes of their own, the players' colours and the health check."""

from typing import Any

from flask import Blueprint, render_template, request

from scorekeeper.game.names import MAX_PLAYERS
from scorekeeper.view.colours import colours
from scorekeeper.wording import joined, say
from web.compress import compress
from web.context import context

routes = Blueprint("views", __name__)
routes.after_app_request(compress)


@routes.app_context_processor
def everywhere() -> dict[str, Any]:
    owners = context().owners
    pin_lost = None if owners.pin or owners.guests_may_play else say("system.pin.lost")
    return {
        "warning": joined([context().table.archive.warning, pin_lost]),
        "max_players": MAX_PLAYERS,
        "colours": {each.name: each.colour for each in context().table.archive.regulars()},
    }


@routes.get("/")
def scoreboard() -> str:
    return render_template("scoreboard.html")


@routes.get("/tv")
def tv() -> str:
    return render_template("scoreboard.html", tv=True)


@routes.get("/sheet")
@routes.get("/games/<game_id>")
def sheet(game_id: str = "") -> str:
    return render_template("sheet.html", game_id=game_id)


@routes.get("/history")
def history() -> str:
    return render_template("history.html")


@routes.get("/camera")
def camera() -> str:
    return render_template("camera.html", is_pi=context().is_pi)


@routes.get("/card")
def card() -> str:
    return render_template("card.html")


@routes.get("/api/colours")
def table_colours() -> dict[str, list[int]]:
    return {"colours": colours(request.args.getlist("name"), context().table.archive.regulars())}


@routes.get("/healthz")
def health() -> tuple[dict[str, Any], int]:
    report = context().health()
    return report, 200 if report["alive"] else 503
