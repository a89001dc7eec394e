"""Builds the Flask application, and turns every refusal into a sentence and a status."""

import mimetypes

from flask import Flask, Response, jsonify, make_response, render_template, request
from werkzeug.exceptions import HTTPException

from scorekeeper.errors import Illegal, Malformed, NotFound, Refusal, StorageError
from scorekeeper.wording import say
from web import guard, owner, retry
from web.context import Context
from web.routes import (
    button,
    camera,
    coach,
    game,
    history,
    joining,
    pages,
    panel,
    recording,
    rules,
    speech,
    system,
    wording,
)

STATUSES = {Malformed: 400, owner.Locked: 401, NotFound: 404, Illegal: 409, StorageError: 507}
PLAIN = {404: "server.absent", 405: "server.wrong_method", 500: "server.failed"}
# Windows takes these from its registry, which may say text/plain. Browsers then refuse the file.
FILE_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def _refuse(status: int, message: str, **details: object) -> Response:
    if request.path.startswith("/api/") or status == 403:
        return make_response(jsonify(error=message, **details), status)
    return make_response(render_template("error.html", message=message, **details), status)


def create_app(context: Context) -> Flask:
    for ending, kind in FILE_TYPES.items():
        mimetypes.add_type(kind, ending)
    app = Flask(__name__)
    app.extensions["context"] = context
    wording.install(app)
    guard.install(app, context)
    retry.install(app)
    for blueprint in (
        owner.routes,
        game.routes,
        button.routes,
        camera.routes,
        panel.routes,
        joining.routes,
        history.routes,
        rules.routes,
        pages.routes,
        coach.routes,
        speech.routes,
        system.routes,
    ):
        app.register_blueprint(blueprint)
    app.register_blueprint(recording.routes(context.table))
    app.add_url_rule("/api/events", "events", context.streams.open)

    @app.errorhandler(Refusal)
    def refused(error: Refusal) -> Response:
        status = next(code for kind, code in STATUSES.items() if isinstance(error, kind))
        return _refuse(status, str(error), **error.details)

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> Response:
        status = error.code or 500
        return _refuse(status, say(PLAIN[status]) if status in PLAIN else str(error.description))

    return app
