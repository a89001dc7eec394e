"""Who may use each route. The guard looks every request up here."""

from enum import Enum, auto

from flask import request


class Role(Enum):
    ANYONE = auto()  # watches the scores, even where there is a PIN
    GUEST = auto()  # plays, puts scores right and sees the play area, unless there is a PIN
    OWNER = auto()


_ROUTES = {
    Role.ANYONE: (
        "GET /",
        "GET /card",
        "GET /games/<game_id>",
        "GET /healthz",
        "GET /history",
        "GET /language/<code>",
        "GET /new",
        "GET /rules",
        "GET /sheet",
        "GET /speech",
        "GET /static/<path:filename>",
        "GET /tv",
        "GET /wording/<topic>.js",
        "GET /api/calls",
        "GET /api/chances",
        "GET /api/colours",
        "GET /api/events",
        "GET /api/export.csv",
        "GET /api/export.json",
        "GET /api/game",
        "GET /api/game/advice",
        "GET /api/game/advice/offer",
        "GET /api/games",
        "GET /api/games/<game_id>",
        "GET /api/games/<game_id>/chances",
        "GET /api/games/<game_id>/records",
        "GET /api/games/<game_id>/review",
        "GET /api/question",
        "GET /api/rules",
        "GET /api/rules/preview",
        "GET /api/speech",
        "GET /api/stats",
        "GET /api/status",
        "POST /api/unlock",
    ),
    Role.GUEST: (
        "GET /api/camera",
        "GET /api/camera/view.jpg",
        "GET /api/game/throws/<int:throw>/picture.jpg",
        "GET /api/question/picture.jpg",
        "GET /api/recording.zip",
        "POST /api/button",
        "POST /api/chances",
        "POST /api/game/<kind>",
        "POST /api/game/rematch",
        "POST /api/games",
        "POST /api/games/<game_id>/<kind>",
        "POST /api/games/<game_id>/preview/<kind>",
        "POST /api/games/<game_id>/resume",
        "POST /api/pause",
        "POST /api/photo",
        "POST /api/question",
        "POST /api/rules",
        "POST /api/speech",
        "POST /api/speech/test",
    ),
    Role.OWNER: (
        "GET /camera",
        "GET /system",
        "GET /api/cameras",
        "GET /api/panel",
        "GET /api/speech/natural",
        "GET /api/system",
        "GET /api/system/log",
        "GET /api/system/wifi",
        "GET /api/unlock",
        "POST /api/camera/area",
        "POST /api/camera/focus",
        "POST /api/import",
        "POST /api/panel/buttons",
        "POST /api/panel/signals",
        "POST /api/regulars/forget",
        "POST /api/rules/forget",
        "POST /api/speech/natural",
        "POST /api/system",
        "POST /api/system/clock",
        "POST /api/system/shutdown",
        "POST /api/system/wifi",
        "DELETE /api/games/<game_id>",
    ),
}
ROLES = {route: role for role, routes in _ROUTES.items() for route in routes}


def needed() -> Role:
    """For this request. A route that is not listed is the owner's."""
    if request.url_rule is None:  # it will be refused as absent
        return Role.ANYONE
    method = "GET" if request.method == "HEAD" else request.method
    return ROLES.get(f"{method} {request.url_rule.rule}", Role.OWNER)
